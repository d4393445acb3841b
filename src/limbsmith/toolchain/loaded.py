"""Compiled code, ready to be called: directly, under the stepper, or under qemu."""

import ctypes
import sys
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from limbsmith.arith.scheme import AnyScheme, is_signed
from limbsmith.errors import CannotCheckError
from limbsmith.targets.target import Target
from limbsmith.toolchain.compiler import Compiler, find_compiler
from limbsmith.toolchain.emulation import cross_compiler, foreign_architecture
from limbsmith.toolchain.host import can_step, runs_here
from limbsmith.toolchain.server import Argument, Buffer, Emulated, build_server

if TYPE_CHECKING:
    from limbsmith.toolchain.stepper.machine import Machine


@cache
def machine() -> "Machine":
    """This process's stepper. Importing it needs the optional dependencies."""
    from limbsmith.toolchain.stepper.machine import Machine

    return Machine()


def buffer(data: bytes) -> Buffer:
    return ctypes.create_string_buffer(data, len(data))


class Loaded:
    """A shared library whose functions take pointers or integers."""

    def __init__(self, path: Path, *, stepped: bool) -> None:
        self.stepped = stepped
        self.byte_order = sys.byteorder
        try:
            self.library = ctypes.CDLL(str(path))
        except OSError as error:
            problem = f"the code does not load; is it for another CPU? ({error})"
            raise CannotCheckError(problem) from None

    def address(self, symbol: str) -> int:
        try:
            return ctypes.addressof(ctypes.c_char.in_dll(self.library, symbol))
        except ValueError:
            raise CannotCheckError(f"the code does not export {symbol}") from None

    def call(self, symbol: str, *arguments: Argument) -> int:
        """The whole result register; the caller knows how much of it counts."""
        words = [a if isinstance(a, int) else ctypes.addressof(a) for a in arguments]
        if self.stepped:
            return machine().call(self.address(symbol), *words).result
        function: Callable[..., int] = ctypes.CFUNCTYPE(
            ctypes.c_size_t, *[ctypes.c_size_t] * len(words)
        )(self.address(symbol))
        return function(*words)


def can_run(target: Target) -> bool:
    return runs_here(target) or (can_step() and target.needs_avx512)


def compiler_for(target: Target, command: str | None = None, flags: str = "-O2") -> Compiler:
    """A compiler for the target's architecture, with any flags that the target needs."""
    if architecture := foreign_architecture(target):
        return cross_compiler(architecture, target, command, flags)
    found = find_compiler(command, flags)
    return Compiler(found.command, (*target.compiler_flags, *found.flags))


def build_loadable(
    target: Target, output: Path, *arguments: str | Path, compiler: Compiler | None = None
) -> Path:
    """What `load` takes: a shared library, or for another architecture a server."""
    compiler = compiler or compiler_for(target)
    if foreign_architecture(target):
        return build_server(compiler, output, *arguments)
    return compiler.shared_library(output, *arguments)


def load(path: Path, target: Target) -> Loaded | Emulated:
    if architecture := foreign_architecture(target):
        return Emulated(path, architecture)
    return Loaded(path, stepped=not runs_here(target))


class LoadedField:
    """A generated field, with access to the limbs of its elements."""

    def __init__(self, path: Path, name: str, scheme: AnyScheme) -> None:
        self.scheme = scheme
        self.lanes = scheme.target.lanes
        self.loaded = load(path, scheme.target)
        self._order = self.loaded.byte_order
        self._name = name
        self._word = scheme.target.word_bits // 8

    def call(self, function: str, *arguments: Argument) -> int:
        return self.loaded.call(f"{self._name}_{function}", *arguments) & 0xFFFFFFFF

    def element(self, lanes: Sequence[Sequence[int]] = ()) -> Buffer:
        """An element with these limbs in each lane, or all zero."""
        limbs = zip(*(lanes or [[0] * len(self.scheme.stored)] * self.lanes), strict=True)
        words = (limb % (1 << 8 * self._word) for column in limbs for limb in column)
        return buffer(b"".join(word.to_bytes(self._word, self._order) for word in words))

    def limbs(self, element: Buffer) -> list[list[int]]:
        """The limbs of each lane."""
        raw, size, signed = element.raw, self._word, is_signed(self.scheme)
        words = [
            int.from_bytes(raw[at : at + size], self._order, signed=signed)
            for at in range(0, len(raw), size)
        ]
        return [words[lane :: self.lanes] for lane in range(self.lanes)]

    def encode(self, values: Sequence[int]) -> Buffer:
        size = self.scheme.layout.field.byte_length
        return buffer(b"".join(value.to_bytes(size, "little") for value in values))

    def decode(self, packed: Buffer) -> list[int]:
        raw, size = packed.raw, self.scheme.layout.field.byte_length
        return [int.from_bytes(raw[at : at + size], "little") for at in range(0, len(raw), size)]
