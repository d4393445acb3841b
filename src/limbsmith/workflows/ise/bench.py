"""Builds one ELF file of the study, and times its functions while it checks what they return."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import TypeVar

from limbsmith.arith.scheme import AnyScheme
from limbsmith.emit.files import kernel_files
from limbsmith.emit.functions import definition
from limbsmith.emit.programs import program_function
from limbsmith.emit.sections import with_helpers
from limbsmith.errors import LimbsmithError
from limbsmith.ir.ops import low
from limbsmith.plan.module import Module
from limbsmith.prove.claim import Proof
from limbsmith.simulator.core import Core
from limbsmith.simulator.machine import Machine
from limbsmith.toolchain.mips import build_elf, load

FUNCTIONS = ("from_bytes", "to_bytes", "add", "mul", "sqr", "inv")
_RANDOM_OPERANDS = 4
_START = "start.h"

Point = tuple[int, int]
_Case = TypeVar("_Case", bound=tuple[int, ...])


class StudyError(LimbsmithError):
    """A simulated function gave a wrong result, or took a time that depends on its operands."""


class Bench:
    """The sources are written to a folder beside the ELF file, under its name."""

    def __init__(self, elf: Path, sources: Mapping[str, str], core: Core) -> None:
        folder = elf.with_suffix("")
        folder.mkdir()
        for name, text in sources.items():
            (folder / name).write_text(text)
        self._name = elf.name
        files = (folder / name for name in sources if name.endswith(".c"))
        self._machine: Machine = load(build_elf(elf, *files), core)

    def operation(
        self,
        function: str,
        sizes: Sequence[int],
        operands: Sequence[int],
        is_right: Callable[..., bool],
    ) -> int:
        """The cycles of a function of a result and its operands, each of which takes all the
        values. `is_right` is given the same."""
        cases = ((0, *given) for given in product(operands, repeat=len(sizes) - 1))
        return self.cycles(function, sizes, cases, lambda x, after: is_right(after[0], *x[1:]))

    def cycles(
        self,
        function: str,
        sizes: Sequence[int],
        cases: Iterable[_Case],
        holds: Callable[[_Case, list[int]], bool],
    ) -> int:
        """From the first instruction to the return's delay slot, which must be the same in all
        cases. Each parameter points to a little-endian integer of its size in bytes, and
        `holds` is given them all before and after."""
        machine, counts = self._machine, set()
        buffers = [(machine.allocate(size), size) for size in sizes]
        for case in cases:
            for (address, size), operand in zip(buffers, case, strict=True):
                machine.write(address, operand.to_bytes(size, "little"))
            counts.add(machine.call(function, *(address for address, _ in buffers)).cycles)
            if not holds(case, [int.from_bytes(machine.read(*x), "little") for x in buffers]):
                shown = ", ".join(f"{operand:#x}" for operand in case)
                raise StudyError(f"{function}({shown}) in {self._name} gives a wrong result")
        if len(counts) != 1:
            raise StudyError(f"{function} in {self._name} takes {sorted(counts)} cycles")
        return counts.pop()


def samples(limit: int, *special: int) -> list[int]:
    """Numbers below the limit: at its ends, the special ones, and a few that are always the same
    but have no pattern."""
    rng = random.Random(limit)
    return [0, 1, limit - 1, *special, *(rng.randrange(limit) for _ in range(_RANDOM_OPERANDS))]


def word_functions(proofs: Iterable[Proof], scheme: AnyScheme) -> str:
    """A source file for Programs whose ports are bare arrays of words, of any length."""
    functions = (program_function(proof, scheme) for proof in proofs)
    code = "".join(
        definition(replace(x, signature=x.signature.replace("@_t", "uint32_t")), public=True)
        for x in functions
    )
    return f"#include <stdint.h>\n\n{with_helpers(code, scheme.target)}".replace("@", "fe")


@dataclass(frozen=True)
class Curve:
    """`loop` names the header that holds the scalar loop, and `add` is the affine group law."""

    loop: str
    base: Point
    order: int
    add: Callable[[Point, Point], Point]

    @cached_property
    def multiples(self) -> dict[int, Point]:
        """Of the base point, by an odd scalar from the lower half of the range, and by the last."""
        points = {}
        for scalar in (random.Random(self.order).randrange(self.order // 2) | 1, self.order - 1):
            total = self.base
            for bit in f"{scalar:b}"[1:]:
                total = self.add(total, total)
                total = self.add(total, self.base) if bit == "1" else total
            points[scalar] = total
        return points

    def sources(self, module: Module, parts: Sequence[Proof] = ()) -> dict[str, str]:
        """The field as `fe`, the parts of its product, the scalar loop and a start."""
        words = module.scheme.layout.count
        scalar, point = next(iter(self.multiples.items()))

        def array(name: str, value: int) -> str:
            digits = ", ".join(f"{low(value >> 32 * i, 32):#x}u" for i in range(words))
            return f"uint32_t {name}[WORDS] = {{{digits}}};"

        lines = (
            f'#include "fe.h"\n\n#define HAS_PARTS {int(bool(parts))}\nenum {{ WORDS = {words} }};',
            f"static const {array('ORDER', self.order)}",
            *map(array, ("SCALAR", "X", "Y", "KX", "KY"), (scalar, *self.base, *point)),
            f'\n#include "{self.loop}"\n#include "{_START}"\n',
        )
        return {
            **kernel_files("", "fe", module, "limbsmith ise table"),
            **({"parts.c": word_functions(parts, module.scheme)} if parts else {}),
            **{name: Path(__file__).with_name(name).read_text() for name in (self.loop, _START)},
            "main.c": "\n".join(lines),
        }

    def cycles(self, bench: Bench, size: int) -> int:
        """Of a scalar multiplication, with coordinates and a scalar of so many bytes."""
        cases = {(*self.base, scalar): point for scalar, point in self.multiples.items()}
        return bench.cycles("scalarmult", [size] * 3, cases, lambda x, r: (r[0], r[1]) == cases[x])
