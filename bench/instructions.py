"""The length of `fe_mul` for 2^127 - 1, against the 33 instructions of Sanal and Hisil (2017)."""

import shlex
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection
from iced_x86 import Decoder, FlowControl

from bench.figures.results import CANNOT_RUN, Absent, show
from bench.multipliers import contestants
from bench.multipliers.generated import Recipe, build
from bench.multipliers.primes import M127
from bench.multipliers.timing import check
from limbsmith.toolchain.compiler import find_compiler

RECIPE = Recipe(M127, "x86-64")
_PUBLISHED = 33


def count_before_ret(path: Path, function: str) -> int | Absent:
    """Only straight-line code has a count: a jump or a call could hide any amount of work."""
    if not path.read_bytes().startswith(b"\x7fELF"):
        return CANNOT_RUN
    with path.open("rb") as file:
        elf = ELFFile(file)
        symbols = elf.get_section_by_name(".symtab")
        assert isinstance(symbols, SymbolTableSection)
        (symbol,) = symbols.get_symbol_by_name(function) or []
        code = elf.get_section(symbol["st_shndx"]).data()[symbol["st_value"] :]
    count, last = next(
        (count, instruction)
        for count, instruction in enumerate(Decoder(64, code))
        if instruction.flow_control != FlowControl.NEXT
    )
    if last.flow_control != FlowControl.RETURN:
        return Absent("no count", f"`{last}` comes before any `ret`")
    return count


def main() -> None:
    compiler, built = find_compiler(), build([RECIPE])[RECIPE]
    count: int | Absent
    if isinstance(built, Absent):
        count = built
    else:
        multiplier = contestants.ours(RECIPE, built)
        assert not isinstance(multiplier, Absent)
        check(RECIPE, multiplier, "throughput")
        compiled = compiler.run(built.source.with_suffix(".o"), "-c", built.source)
        count = count_before_ret(compiled, "fe_mul")
    rows: list[list[object]] = [
        ["field", "target", "instructions", "published"],
        [RECIPE.prime.label, RECIPE.target, count, _PUBLISHED],
    ]
    command = shlex.join((*compiler.command, *compiler.flags))
    show(f"Instructions before `ret` in fe_mul, compiled by `{command}`", rows, "<<>>")


if __name__ == "__main__":
    main()
