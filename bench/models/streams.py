"""The instructions that a call executes under qemu, and llvm-mca's cycles for them."""

import re
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby, pairwise
from pathlib import Path

from limbsmith.errors import CannotCheckError
from limbsmith.toolchain.emulation import Architecture, installed

_ITERATIONS = 30
_TRACED = re.compile(r"^Trace .*\[[0-9a-f]+/([0-9a-f]+)/.*\] ?(.*)$", re.MULTILINE)
_LISTED = re.compile(r"^ *([0-9a-f]+):\s+(.*)$", re.MULTILINE)
_COMMENT = re.compile(r"\s(//|@|# ).*")
_TRANSFER = re.compile(
    r"(?P<vector>v?)(?P<kind>push|pop|ldm|stm)\S*\s+((?P<base>\w+)!?, )?\{(?P<list>.*)\}"
)
_ADDRESS = re.compile(r"0x[0-9a-f]+ <[^>]*>")


@dataclass(frozen=True)
class Core:
    """A CPU by LLVM's name, with the features that the name does not imply."""

    name: str
    features: str = ""

    @property
    def options(self) -> tuple[str, ...]:
        return (f"--mcpu={self.name}", *[f"--mattr={self.features}"] * bool(self.features))


def llvm_tool(name: str) -> str:
    return shutil.which(f"{name}-19") or installed(name)


def executed(
    program: Path, architecture: Architecture, core: Core, functions: Sequence[str]
) -> list[list[str]]:
    """For each function that `main` calls, its last call, without the taken branches.

    That includes what `main` does just before, or else a repeat of the stream would take the last
    one's results for its arguments.
    """
    log, qemu = program.with_suffix(".log"), installed(architecture.qemu)
    logging = (_one_at_a_time(qemu), "-d", "exec,nochain", "-D", str(log))
    _output(qemu, "-cpu", architecture.cpu, *logging, str(program))
    trace = [(int(pc, 16), symbol) for pc, symbol in _TRACED.findall(log.read_text())]
    # By turns, a stretch of `main` and all that a call from it runs.
    stretches = [list(run) for _, run in groupby(trace, key=lambda entry: entry[1] == "main")]
    calls = {stretch[0][1]: index for index, stretch in enumerate(stretches)}
    streams = []
    for function in functions:
        if function not in calls:
            raise CannotCheckError(f"qemu's log shows no call of {function}")
        index = calls[function]
        counters = [pc for stretch in stretches[index - 1 : index + 1] for pc, _ in stretch]
        texts = _disassembly(program, core, min(counters), max(counters))
        following = dict(pairwise(texts))
        streams.append([texts[pc] for pc, to in pairwise(counters) if following.get(pc) == to])
    return streams


def modelled_cycles(stream: Sequence[str], architecture: Architecture, core: Core) -> float:
    return repeated_cycles(stream, architecture.triplet.replace("arm-", "armv7a-"), core)


def repeated_cycles(stream: Sequence[str], triple: str, core: Core) -> float:
    """For each pass, when the stream repeats."""
    machine = (f"-mtriple={triple}", *core.options)
    views = ("-all-views=false", "-summary-view", f"-iterations={_ITERATIONS}")
    text = "\n".join(("anywhere:", *(line for each in stream for line in _singly(each)), ""))
    found = re.search(
        r"Total Cycles: +(\d+)", _output(llvm_tool("llvm-mca"), *machine, *views, given=text)
    )
    assert found
    return int(found[1]) / _ITERATIONS


def _singly(instruction: str) -> list[str]:
    """llvm-mca cannot time 32-bit Arm's transfers of a list, so each register goes by itself."""
    match = _TRANSFER.fullmatch(instruction)
    if not match:
        return [instruction]
    mnemonic = match["vector"] + ("ldr" if match["kind"] in ("pop", "ldm") else "str")
    return [f"{mnemonic} {name}, [{match['base'] or 'sp'}]" for name in match["list"].split(", ")]


def _disassembly(program: Path, core: Core, first: int, last: int) -> dict[int, str]:
    """In a form that assembles again, though every address has become the same label."""
    span = (f"--start-address={first:#x}", f"--stop-address={last + 1:#x}")
    options = ("-d", "--no-show-raw-insn", *core.options, *span)
    listing = _output(llvm_tool("llvm-objdump"), *options, str(program))
    return {
        int(pc, 16): _ADDRESS.sub("anywhere", _COMMENT.sub("", text))
        for pc, text in _LISTED.findall(listing)
    }


@cache
def _one_at_a_time(qemu: str) -> str:
    """qemu 8.1 renamed the option."""
    return "-one-insn-per-tb" if "-one-insn-per-tb" in _output(qemu, "-h") else "-singlestep"


def _output(*command: str, given: str = "") -> str:
    """llvm-mca skips a line that it cannot read, and still succeeds."""
    done = subprocess.run(command, input=given, capture_output=True, text=True, check=False)
    if done.returncode or "error:" in done.stderr:
        raise CannotCheckError(f"{Path(command[0]).name} failed: {done.stderr[:300]}")
    return done.stdout
