"""Calls code for another architecture, in a static program that runs under qemu (see server.c)."""

import ctypes
import os
import subprocess
import weakref
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from limbsmith.errors import CannotCheckError, LimbsmithError
from limbsmith.toolchain.compiler import Compiler
from limbsmith.toolchain.emulation import Architecture, installed
from limbsmith.toolchain.symbols import symbols_of

Buffer = ctypes.Array[ctypes.c_char]
Argument = Buffer | int

_WRITE, _READ, _CALL, _FLUSH = range(4)
_SLOTS, _SLOT_BYTES, _PAGE = 6, 1 << 20, 4096
_MARGIN = b"\xc3" * 64


class CrashError(LimbsmithError):
    """The emulated code died, or wrote beside a buffer."""


def build_server(compiler: Compiler, output: Path, *arguments: str | Path) -> Path:
    """Links the sources or objects among the arguments with a server for the plainest CPU."""
    source = Path(__file__).with_suffix(".c")
    server = Compiler(compiler.command).run(output.with_suffix(".server.o"), "-c", source)
    return compiler.run(output, "-static", server, *arguments)


class Emulated:
    """A running server, whose functions take up to eight integers or buffers, six of them buffers.

    A buffer is copied there and back. It keeps its place within a page, so that it is just as
    aligned, and one that touches the edge of a page lies against a page that faults. Two
    arguments may be the same buffer, but may not overlap otherwise.
    """

    def __init__(
        self,
        path: Path,
        architecture: Architecture,
        cpu: str | None = None,
        environment: Mapping[str, str] | None = None,
        options: Sequence[str] = (),
    ) -> None:
        self.architecture = architecture
        self.byte_order = architecture.byte_order
        self._symbols = {symbol.name: symbol.value for symbol in symbols_of(path)}
        self._process = subprocess.Popen(
            [installed(architecture.qemu), "-cpu", cpu or architecture.cpu, *options, str(path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**os.environ, **(environment or {})},
            # Where qemu would leave a core file.
            cwd=path.parent,
        )
        self.close = weakref.finalize(self, _stop, self._process)
        self._slots = [self._receive_word() for _ in range(_SLOTS)]

    def address(self, symbol: str) -> int:
        if symbol not in self._symbols:
            raise CannotCheckError(f"the code does not export {symbol}")
        return self._symbols[symbol]

    def write(self, address: int, data: bytes) -> None:
        self._send(self.words(_WRITE, address, len(data)) + data)

    def read(self, address: int, count: int) -> bytes:
        self._send(self.words(_READ, address, count, _FLUSH, 0, 0))
        return self._receive(count)

    def words(self, *values: int) -> bytes:
        size, order = self.architecture.pointer_bytes, self.architecture.byte_order
        return b"".join((value % 256**size).to_bytes(size, order) for value in values)

    def call(self, symbol: str, *arguments: Argument) -> int:
        """The whole result register; the caller knows how much of it counts."""
        given = (a for a in arguments if not isinstance(a, int))
        buffers = {ctypes.addressof(each): each for each in sorted(given, key=len)}
        places, copies, writes, reads = {}, [], b"", b""
        for slot, (here, each) in zip(self._slots, buffers.items(), strict=False):
            offset = _offset_in_slot(here, len(each))
            before, after = _MARGIN[:offset], _MARGIN[: _SLOT_BYTES - offset - len(each)]
            start, data = slot + offset - len(before), before + each.raw + after
            writes += self.words(_WRITE, start, len(data)) + data
            reads += self.words(_READ, start, len(data))
            places[here] = slot + offset
            copies.append((each, before, after))
        words = [a if isinstance(a, int) else places[ctypes.addressof(a)] for a in arguments]
        call = self.words(_CALL, self.address(symbol), len(words), *words)
        self._send(writes + call + reads + self.words(_FLUSH, 0, 0))
        result, intact = self._receive_word(), True
        for each, before, after in copies:
            intact &= self._receive(len(before)) == before
            each.raw = self._receive(len(each))
            intact &= self._receive(len(after)) == after
        if not intact:
            raise CrashError(f"{symbol} writes outside a buffer")
        return result

    def _send(self, data: bytes) -> None:
        assert self._process.stdin
        # If the server has died, the next answer says why.
        with suppress(BrokenPipeError):
            self._process.stdin.write(data)
            self._process.stdin.flush()

    def _receive(self, count: int) -> bytes:
        assert self._process.stdout
        assert self._process.stderr
        data: bytes = self._process.stdout.read(count)
        if len(data) < count:
            said = self._process.stderr.read().decode(errors="replace").strip()
            raise CrashError(f"the code crashed under {self.architecture.qemu}: {said}")
        return data

    def _receive_word(self) -> int:
        data = self._receive(self.architecture.pointer_bytes)
        return int.from_bytes(data, self.architecture.byte_order)


def _offset_in_slot(address: int, size: int) -> int:
    """In the slot's last page if the buffer ends near the end of a page, or else in its first."""
    if size > _SLOT_BYTES - _PAGE:
        raise CannotCheckError(f"a buffer of {size} bytes is too long for the server")
    gap = -(address + size) % _PAGE
    return _SLOT_BYTES - gap - size if gap < address % _PAGE else address % _PAGE


def _stop(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    with suppress(BrokenPipeError), process:
        pass
