"""A MIPS32 ELF file, as `ise run` reads and then runs it.

A text is the file's 32-bit words in hexadecimal, so that a mutation changes a field, and seldom
moves all that follows it.
"""

import contextlib
import re
import struct

from limbsmith.simulator.elf import parse_elf
from limbsmith.simulator.faults import SimulationError
from limbsmith.simulator.machine import Machine

_BASE = 0x400000
# write(1, its own header, 4), a call to a division, and exit(0).
_CODE = (0x24040001, 0x3C050040, 0x24060004, 0x24020FA4, 0x0000000C, 0x04110004, 0x8FA40000)
_CODE += (0x24040000, 0x24020FA1, 0x0000000C, 0x00A4001B, 0x03E00008, 0x00001012)
_NAMES = b"\0__start\0divide\0"


def sample(order="<", names=_NAMES):
    """A small executable: the header, two segments, code, symbols, their names, three sections."""

    def pack(layout, *values):
        return struct.pack(order + layout, *values)

    code_at = 52 + 2 * 32
    symbols_at = code_at + 4 * len(_CODE)
    names_at = symbols_at + 3 * 16
    sections_at = names_at + len(names)
    start = _BASE + code_at
    return b"".join(
        [
            b"\x7fELF\1" + (b"\1" if order == "<" else b"\2") + b"\1" + bytes(9),
            pack("HHIIIIIHHHHHH", 2, 8, 1, start, 52, sections_at, 0x1000, 52, 32, 2, 40, 3, 0),
            pack("8I", 1, 0, _BASE, 0, symbols_at, symbols_at, 5, 4),
            pack("8I", 1, 0, _BASE + 0x10000, 0, 0, 64, 6, 4),
            pack(f"{len(_CODE)}I", *_CODE),
            bytes(16),
            pack("IIIBBH", 1, start, 40, 0x12, 0, 1),
            pack("IIIBBH", 9, start + 40, 0, 0x10, 0, 1),
            names,
            bytes(40),
            pack("10I", 0, 2, 0, 0, symbols_at, 3 * 16, 2, 1, 4, 16),
            pack("10I", 0, 3, 0, 0, names_at, len(names), 0, 0, 1, 0),
        ]
    )


SEEDS = tuple(sample(order).hex(" ", 4) for order in "<>")
TOKENS = (
    "00",
    "01",
    "03",
    "08",
    "1b",
    "7f",
    "80",
    "ff",
    "ffff",
    "ffffffff",
    "0000003f",
    "3f000000",
)


def read(text):
    words = (re.sub("[^0-9a-f]", "", word)[:8].ljust(8, "0") for word in text.split(" "))
    executable = parse_elf(bytes.fromhex("".join(words)))
    assert all(name.isascii() and name.isprintable() for name in executable.symbols)
    machine = Machine(executable)
    with contextlib.suppress(SimulationError):
        machine.run(limit=2000)
