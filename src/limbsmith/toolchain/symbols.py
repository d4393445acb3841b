"""Reads the symbols of an ELF file. pyelftools takes half a second over a static program's."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

_FUNCTION, _KIND = 2, 0xF


@dataclass(frozen=True)
class Symbol:
    """`code` is where a function's instructions lie, and is empty for anything else."""

    name: str
    value: int
    code: range


def symbols_of(path: Path) -> Iterator[Symbol]:
    # An optional package, which code for this machine does without.
    from elftools.elf.elffile import ELFFile

    with path.open("rb") as file:
        elf = ELFFile(file)
        if (table := elf.get_section_by_name(".symtab")) is None:
            return
        entries, names = table.data(), elf.get_section(table["sh_link"]).data()
    order, is_wide = "<" if elf.little_endian else ">", elf.elfclass == 64
    thumb_bit = int(elf["e_machine"] == "EM_ARM")
    for at, *rest in struct.iter_unpack(order + ("IB3xQQ" if is_wide else "IIIB3x"), entries):
        info, value, size = rest if is_wide else (rest[2], *rest[:2])
        start = value & ~thumb_bit
        code = range(start, start + size * (info & _KIND == _FUNCTION))
        yield Symbol(names[at : names.index(0, at)].decode(errors="replace"), value, code)
