"""Constant time under qemu: several secrets must give the same code and memory addresses.

Unlike the stepper, this follows no taint, so it misses a branch that none of the secrets takes.
"""

import re
import subprocess
from array import array
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from tempfile import mkdtemp

from limbsmith.errors import CannotCheckError
from limbsmith.toolchain.checkers.disassembly import instruction_at
from limbsmith.toolchain.checkers.harness import SECRET_BYTES, Finding, Harness, secrets
from limbsmith.toolchain.checkers.runs import PAINT, Runs
from limbsmith.toolchain.compiler import Compiler, find_compiler
from limbsmith.toolchain.emulation import Architecture, installed
from limbsmith.toolchain.server import CrashError, Emulated, build_server

_HERE = Path(__file__).parent
_STACK_BYTES = 256 * 1024


def build_emulated_harness(
    compiler: Compiler, output: Path, cases: Path, includes: Sequence[Path], *linked: str | Path
) -> Harness:
    """As `build_harness`, but with a cross compiler, and into a server."""
    folders = [f"-I{folder}" for folder in (_HERE, *includes)]
    objects = [
        Compiler(compiler.command).run(output.with_suffix(f".{each.stem}.o"), "-c", *folders, each)
        for each in (cases, _HERE / "traced_call.c")
    ]
    return Harness(build_server(compiler, output, *objects, *linked)).with_cases()


class EmulatedTracer(Runs[bytes]):
    """Runs the cases of a harness under qemu_plugin.c. It keeps its files beside the harness."""

    def __init__(
        self,
        harness: Harness,
        architecture: Architecture,
        items: int,
        cpu: str | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__()
        self._harness, self._architecture, self._items = harness, architecture, items
        self._cpu, self._environment = cpu, environment
        self._folder = Path(mkdtemp(dir=harness.path.parent))
        self._plugin = _build_plugin(architecture, self._folder)
        self._out = self._folder / "trace"
        self._hashing = self._start(log=False)

    def leak(self, case: str) -> Finding | None:
        """The first branch or access that goes elsewhere for another secret."""
        reference, *others = secrets()
        expected = self._run(case, reference)[0]
        for secret in others:
            if self._run(case, secret)[0] != expected:
                return self._divergence(case, reference, secret)
        return None

    def functions_run(self, case: str) -> set[str]:
        (events,) = self._events(case, bytes(SECRET_BYTES))
        return {self._harness.function_at(pc).partition("+")[0] for pc in set(events[::2])}

    def _start(self, *, log: bool) -> Emulated:
        starts = {name: span.start for name, span in self._harness.functions}
        settings = (
            self._plugin,
            f"begin={starts['trace_begin']}",
            f"end={starts['trace_end']}",
            f"out={self._out}",
            f"log={'on' if log else 'off'}",
        )
        options = ("-plugin", ",".join(str(each).replace(",", ",,") for each in settings))
        try:
            server = Emulated(
                self._harness.path, self._architecture, self._cpu, self._environment, options
            )
        except CrashError as error:
            raise CannotCheckError(f"qemu does not start with our plugin ({error})") from None
        server.write(server.address("items"), server.words(self._items))
        return server

    def _trace(self, server: Emulated, case: str, secret: bytes) -> bytes:
        self._out.write_bytes(b"")
        server.write(server.address("secret"), secret)
        server.call("traced_call", server.address(f"case_{case}"))
        if not (trace := self._out.read_bytes()):
            raise CannotCheckError("qemu ran the code, but our plugin saw none of it")
        return trace

    def _run_afresh(self, case: str, secret: bytes) -> tuple[bytes, bytes]:
        server = self._hashing
        digest = self._trace(server, case, secret)
        return digest, server.read(server.address("stack_after"), _STACK_BYTES).lstrip(PAINT)

    def _events(self, case: str, *each: bytes) -> list["array[int]"]:
        """For each secret: an address of code, the address that it accessed or 0, and so on."""
        server = self._start(log=True)
        self._trace(server, case, each[0])
        return [array("Q", self._trace(server, case, secret))[:-1] for secret in each]

    def _divergence(self, case: str, one: bytes, other: bytes) -> Finding:
        first, second = self._events(case, one, other)
        pairs = enumerate(zip_longest(first, second))
        at = next((at for at, (x, y) in pairs if x != y), None)
        if at is None:
            return Finding(case, "the trace differs, but not every time", f"case_{case}", "?")
        event = at - at % 2
        # An instruction under a condition makes its access in just one of the traces.
        accessing = [t[event] for t in (first, second) if any(t[event + 1 : event + 2])]
        if accessing:
            what, pc = "a memory access", accessing[0]
        else:
            blocks = (first[i] for i in range(event - 2, -1, -2) if not first[i + 1])
            what, pc = "a branch", next(blocks)
        instruction = instruction_at(self._architecture, self._harness.path, pc)
        function = self._harness.function_at(pc)
        return Finding(case, f"{what} depends on a secret", function, instruction)


def _build_plugin(architecture: Architecture, folder: Path) -> Path:
    command = [installed(architecture.qemu), "--version"]
    banner = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    version = f"-DPLUGIN_VERSION={1 if re.search(r'version [0-8][.]', banner) else 2}"
    return find_compiler().shared_library(folder / "plugin.so", version, _HERE / "qemu_plugin.c")
