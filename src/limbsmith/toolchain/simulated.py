"""Calls code that only our simulator can run, as `server.Emulated` calls code under qemu."""

import ctypes
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from limbsmith.errors import CannotCheckError, InputError
from limbsmith.simulator.leaks import Leak, find_leak, sample_secrets
from limbsmith.simulator.machine import Trace
from limbsmith.toolchain.compiler import Compiler
from limbsmith.toolchain.mips import load
from limbsmith.toolchain.server import Argument, CrashError

_WORD_BYTES = 4


def build_simulated(compiler: Compiler, output: Path, *arguments: str | Path) -> Path:
    """A static program with no entry point, whose functions are called one at a time."""
    return compiler.run(output, "-static", "-nostartfiles", "-Wl,-e,0", *arguments)


class Simulated:
    """A buffer is copied there and back, and keeps its place within a word. Two arguments may be
    the same buffer, but may not overlap otherwise."""

    def __init__(self, path: Path) -> None:
        self._machine = load(path)
        self.byte_order: Literal["little", "big"] = self._machine.executable.byte_order
        self._slots: dict[tuple[int, int], int] = {}

    def call(self, symbol: str, *arguments: Argument, trace: Trace | None = None) -> int:
        machine = self._machine
        if symbol not in machine.executable.symbols:
            raise CannotCheckError(f"the code does not export {symbol}")
        given = sorted((a for a in arguments if not isinstance(a, int)), key=len)
        buffers = {ctypes.addressof(each): each for each in given}
        places = {}
        for index, (here, each) in enumerate(buffers.items()):
            offset = here % _WORD_BYTES
            places[here] = self._slot(index, offset + len(each)) + offset
            machine.write(places[here], each.raw)
        words = (a if isinstance(a, int) else places[ctypes.addressof(a)] for a in arguments)
        try:
            result = machine.call(symbol, *words, trace=trace).result
        except InputError as error:
            raise CrashError(f"{symbol} crashed on the simulator: {error}") from None
        for here, each in buffers.items():
            each.raw = machine.read(places[here], len(each))
        return result

    def leaks(self, cases: Sequence[str], items: int) -> Iterator[tuple[str, Leak, str]]:
        """For a harness of cases (see cases.h): each one that leaks, how, and where."""
        machine = self._machine
        machine.write_words("items", [items])
        secrets = sample_secrets(machine.executable.sizes["secret"])
        for case in cases:

            def run(secret: bytes, trace: Trace, case: str = case) -> None:
                machine.write("secret", secret)
                self.call(f"case_{case}", trace=trace)

            if leak := find_leak(run, secrets):
                yield case, leak, machine.executable.place(leak.instruction.pc)

    def _slot(self, index: int, size: int) -> int:
        if (index, size) not in self._slots:
            self._slots[index, size] = self._machine.allocate(max(size, 1))
        return self._slots[index, size]
