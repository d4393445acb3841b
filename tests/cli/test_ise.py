import json

import pytest
from click.testing import CliRunner

from limbsmith.cli.grammar import LIMBSMITH
from limbsmith.errors import InputError, LimbsmithError
from support.mips import assembled
from support.tools import limbsmith

PROGRAM = """
    .globl __start, square
    __start: jal square; li $4, 3
        li $4, 1; lw $5, 8($sp); li $6, 2; li $2, 4004; syscall
        li $4, 7; li $2, 4001; syscall
    square: lui $8, %hi(key); lw $8, %lo(key)($8); m2addu 4, 8; jr $31; mflo $2
    .data; .type key, @object; .size key, 4; key: .word 5
"""


@pytest.fixture(scope="module")
def elf(tmp_path_factory):
    return assembled(tmp_path_factory.mktemp("ise"), PROGRAM)


def ise(*arguments):
    words = ["ise", *map(str, arguments)]
    return CliRunner().invoke(LIMBSMITH, words, catch_exceptions=False).stdout


def test_reports_cycles_by_function_and_stalls_by_cause(elf):
    lines = ise("run", elf, "hi", "--multiplier", "32x12").splitlines()
    assert lines[:3] == [
        "hi",
        "Exit status 7 after 17 cycles, on a 32x12 multiplier of fixed latency.",
        "Stalls: load 1, multiplier 1.",
    ]
    assert [line.split() for line in lines[4:]] == [
        ["function", "calls", "cycles", "share", "instructions", "load", "multiplier"],
        ["__start", "1", "10", "58.8%", "10", "0", "0"],
        ["square", "1", "7", "41.2%", "5", "1", "1"],
        ["total", "2", "17", "100.0%", "15", "1", "1"],
    ]


def test_json_holds_the_programs_output_too(elf):
    record = json.loads(ise("run", elf, "hi", "--json", "--multiplier", "32x12", "--early-finish"))
    assert (record["exit_status"], record["stdout"], record["cycles"]) == (7, "hi", 16)
    assert record["functions"]["square"]["stalls"]["load"] == 1


def test_traces_a_call(elf):
    lines = ise("run", elf, "--call", "square", "0x10", "--trace").splitlines()
    assert lines[2].split()[0] == "3"
    assert lines[2].split()[2:] == [
        "(square+0x8)",
        "m2addu",
        "a0,",
        "t0",
        "acc=0xa0",
        "waited",
        "1",
        "(load)",
    ]
    assert lines[5].startswith("Result 0xa0 after 6 cycles")


def test_check_finds_the_leak_of_finishing_early(elf):
    arguments = ("check", elf, "hi", "--secret", "key", "--multiplier", "32x12")
    assert ise(*arguments).startswith("ok")
    with pytest.raises(LimbsmithError, match=r"a multiplication .* `m2addu a0, t0`") as caught:
        ise(*arguments, "--early-finish")
    assert not isinstance(caught.value, InputError)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run --without m2addu", "this core lacks m2addu"),
        ("run --without all", "this core lacks m2addu"),
        ("run --without nop", "not in the extension"),
        ("run --multiplier 16", "one of 32x32, 32x16, 32x12"),
        ("run --max-cycles 3", "limit of 3 cycles"),
        ("run --call cube", "no symbol 'cube'"),
        ("run --call square 0x100000000", "does not fit"),
        ("check --secret square", "no variable 'square'"),
    ],
)
def test_refuses_with_the_cause(elf, arguments, message):
    command, *options = arguments.split()
    with pytest.raises(InputError, match=message):
        ise(command, elf, *options)


def test_a_malformed_file_gets_one_line_and_status_2(elf, tmp_path):
    (tmp_path / "cut").write_bytes(elf.read_bytes()[:60])
    done = limbsmith("ise", "run", "cut", cwd=tmp_path)
    message = "limbsmith: cannot run 'cut': the file ends before the end of its program headers\n"
    assert (done.returncode, done.stdout, done.stderr) == (2, "", message)
