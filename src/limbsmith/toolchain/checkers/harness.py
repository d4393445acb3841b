"""Builds a harness of cases (see cases.h), and tells where in it an address lies."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from elftools.elf.elffile import ELFFile

from limbsmith.errors import CannotCheckError
from limbsmith.toolchain.compiler import Compiler
from limbsmith.toolchain.symbols import symbols_of

SECRET_BYTES = 8192


def secrets() -> Iterator[bytes]:
    """All zeros, all ones, single bits (in every 32 bytes, and then in just one place), random."""
    yield bytes(SECRET_BYTES)
    yield b"\xff" * SECRET_BYTES
    for bit in (3, 253):
        yield (1 << bit).to_bytes(32, "little") * (SECRET_BYTES // 32)
    yield (1 << 100).to_bytes(SECRET_BYTES, "little")
    for seed in (1, 2):
        yield random.Random(seed).randbytes(SECRET_BYTES)


@dataclass(frozen=True)
class Finding:
    """What a checker saw in one case, and the instruction at which it saw it."""

    case: str
    problem: str
    function: str
    instruction: str

    def __str__(self) -> str:
        return f"{self.problem}, at `{self.instruction}` in {self.function} (case {self.case})"


@dataclass(frozen=True)
class Harness:
    """`exact_doubles` says that the code computes with doubles, and is proved to meet no subnormal
    one. Their sums and products then take a fixed time."""

    path: Path
    exact_doubles: bool = False

    @cached_property
    def functions(self) -> list[tuple[str, range]]:
        """Each function, and where it lies from the start of the library."""
        return [(symbol.name, symbol.code) for symbol in symbols_of(self.path) if symbol.code]

    @cached_property
    def cases(self) -> dict[str, int]:
        """Where each case starts."""
        found = {
            name: span.start for name, span in self.functions if re.fullmatch(r"case_\w+", name)
        }
        return {name.removeprefix("case_"): found[name] for name in sorted(found)}

    def with_cases(self) -> "Harness":
        if not self.cases:
            raise CannotCheckError("the cases cannot be found: do the flags strip symbols?")
        return self

    def function_at(self, offset: int) -> str:
        for name, span in self.functions:
            if offset in span:
                return f"{name}+{offset - span.start:#x}"
        return "the C library"

    def code(self, span: range) -> bytes:
        for start, data in self._segments:
            if start <= span.start < start + len(data):
                return data[span.start - start : span.stop - start]
        raise CannotCheckError(f"the file holds no code at {span.start:#x}")

    @cached_property
    def _segments(self) -> list[tuple[int, bytes]]:
        with self.path.open("rb") as file:
            loaded = ELFFile(file).iter_segments("PT_LOAD")
            return [(segment["p_vaddr"], segment.data()) for segment in loaded]


def cases_object(compiler: Compiler, output: Path, cases: Path, includes: Sequence[Path]) -> Path:
    """A file of cases, compiled without the flags that are under test."""
    folders = (f"-I{folder}" for folder in (Path(__file__).parent, *includes))
    return Compiler(compiler.command).run(output, "-fPIC", "-c", *folders, cases)


def build_harness(
    compiler: Compiler, output: Path, cases: Path, includes: Sequence[Path], *linked: str | Path
) -> Harness:
    """Links a file of cases with the code under test, which is compiled as it will be shipped."""
    plain = cases_object(compiler, output.with_suffix(".o"), cases, includes)
    # Bound at once and to itself, so that no first call takes a detour through the loader.
    library = compiler.shared_library(output, "-Wl,-Bsymbolic,-z,now", plain, *linked)
    return Harness(library).with_cases()
