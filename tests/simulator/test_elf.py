"""The reader takes sound files of both byte orders, and names what is wrong with the others."""

import struct

import pytest
from fuzz.readers.elf import sample

from limbsmith.errors import InputError
from limbsmith.simulator.elf import parse_elf, read_elf
from limbsmith.simulator.machine import Machine

_TEXT, _DATA, _SYMBOLS = 52, 84, len(sample()) - 80


@pytest.mark.parametrize("order", "<>")
def test_runs_either_byte_order(order):
    written = []
    run = Machine(parse_elf(sample(order)), output=lambda _, data: written.append(data)).run()
    assert (run.result, written) == (0, [b"\x7fELF"])
    assert {name: cost.instructions for name, cost in run.functions.items()} == {
        "__start": 10,
        "divide": 3,
    }


@pytest.mark.parametrize(
    ("offset", "layout", "value", "message"),
    [
        (0, "B", 0, "not an ELF file"),
        (4, "B", 2, "not a 32-bit"),
        (5, "B", 3, "no byte order"),
        (16, "H", 1, "an object file"),
        (16, "H", 3, "position-independent"),
        (18, "H", 40, "not for MIPS"),
        (28, "I", 2**32 - 1, "end of its program headers"),
        (32, "I", 2**31, "end of its section headers"),
        (36, "I", 0x20, "n32"),
        (36, "I", 0x02000000, "microMIPS"),
        (36, "I", 0x90000000, "release 6"),
        (42, "H", 31, "31 bytes each, not 32"),
        (44, "H", 0, "no segment"),
        (44, "H", 65535, "the limit is 64"),
        (_TEXT + 4, "I", 1 << 20, "end of its segments"),
        (_TEXT + 20, "I", 4, "stores more bytes than it holds"),
        (_DATA, "I", 3, "linked dynamically"),
        (_DATA + 8, "I", 0x400010, "overlap at 0x00400010"),
        (_DATA + 8, "I", 0x3F000010, "overlaps the stack"),
        (_DATA + 20, "I", 2**32 - 1, "past the end of memory"),
        (_SYMBOLS + 20, "I", 2**32 - 16, "end of its symbols"),
        (_SYMBOLS + 24, "I", 3, "no table of names"),
    ],
)
def test_names_the_flaw(offset, layout, value, message):
    data = bytearray(sample())
    struct.pack_into(f"<{layout}", data, offset, value)
    with pytest.raises(InputError, match=message):
        Machine(parse_elf(bytes(data)))


def test_refuses_a_file_cut_short_anywhere():
    for length in range(len(sample())):
        with pytest.raises(InputError):
            parse_elf(sample()[:length])


def test_runs_without_symbols():
    data = bytearray(sample())
    data[48:50] = bytes(2)
    assert list(Machine(parse_elf(bytes(data))).run().functions) == ["?"]


def test_escapes_what_a_terminal_would_obey():
    names = parse_elf(sample(names=b"\0\x1b[2J\n\xff\x7f\0" + b"x" * 999)).symbols
    assert set(names) == {r"\x1b[2J\n\xff\x7f", "x" * 200}


def test_says_which_file_it_cannot_read(tmp_path):
    with pytest.raises(InputError, match=r"cannot read .*absent.*No such file"):
        read_elf(tmp_path / "absent")
    with pytest.raises(InputError, match="Is a directory"):
        read_elf(tmp_path)
