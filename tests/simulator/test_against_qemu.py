"""Results on the base instructions must be qemu's, in both byte orders."""

import random
import re
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from limbsmith.simulator.core import EXTENSION
from limbsmith.simulator.elf import read_elf
from limbsmith.simulator.isa import OPERATIONS
from limbsmith.simulator.machine import Machine
from limbsmith.toolchain.compiler import find_compiler
from limbsmith.toolchain.mips import GCC
from support.mips import assembled, compiled, word
from support.tools import tool

QEMU = {"-EL": "qemu-mipsel", "-EB": "qemu-mips"}
PROGRAM = Path(__file__).with_name("program.c")

# $30 points to scratch memory, $29 to the log and $28 to operands. $1 is the sequences' own.
_FREE = (0, *range(2, 28), 31)
_SCRATCH_BYTES = 64
_ROUNDS = 40
_PLAIN = {
    "{} {d}, {s}, {t}": "addu subu and or xor nor slt sltu movz movn sllv srlv srav rotrv mul",
    "{} {d}, {s}, {shift}": "sll srl sra rotr",
    "{} {d}, {s}, {signed}": "addiu slti sltiu",
    "{} {d}, {s}, {unsigned}": "andi ori xori",
    "{} {d}, {unsigned}": "lui",
    "{} {d}, {s}": "clz clo wsbh seb seh",
    "{} {d}, {s}, {shift}, {size}": "ext ins",
    "{} {s}, {t}": "mult multu madd maddu msub msubu",
    "{} $0, {s}, {t}": "div divu",
    "{} {d}": "mfhi mflo mthi mtlo",
    "{} {d}, {byte}($30)": "lb lbu lwl lwr sb swl swr",
    "{} {d}, {half}($30)": "lh lhu sh",
    "{} {d}, {full}($30)": "lw sw",
    "{} 0, {byte}($30)": "pref",
    "{} {byte}($30)": "synci",
    "{}": "sync",
}
_SEQUENCES = {
    # Halved operands cannot overflow.
    "sra $1, {s}, 1; sra {d}, {t}, 1; {} {d}, $1, {d}": "add sub",
    "sra $1, {s}, 1; {} {d}, $1, {signed}": "addi",
    "{} {d}, {full}($30); addiu $1, {s}, 1; sc $1, {full}($30); move {d}, $1": "ll",
    "{} $f20, {double}($30); sdc1 $f20, 8($30)": "ldc1",
    "{} {s}, {t}, 1f; {slot}; {skipped}; 1:": "beq bne beql bnel",
    "{} {s}, 1f; {slot}; {skipped}; 1:": "blez bgtz bltz bgez blezl bgtzl bltzl bgezl",
    "move $1, {s}; {} $1, 1f; {slot}; {skipped}; 1:": "bltzal bgezal bltzall bgezall",
    "li $1, 3; 1: addiu $1, $1, -1; {skipped}; {} $1, $0, 1b; {slot}": "bne bnel",
    "{} 1f; {slot}; {skipped}; 1:": "j jal",
    "la $1, 1f; {} $1; {slot}; {skipped}; 1:": "jr jr.hb jalr jalr.hb",
    # Each trap, just short of its condition.
    "{} {s}, {s}": "tne tlt tltu",
    "li $1, -1; {} $1, $0": "tge teq tltu",
    "li $1, -1; {} $0, $1": "tgeu tlt",
    "li $1, -2; {} $1, -2": "tnei tlti tltiu",
    "li $1, -2; {} $1, -1": "tgei tgeiu teqi",
}
# qemu would give its own thread's pointer, and `break` ends a program.
_TESTED_ELSEWHERE = {"rdhwr", "break", *EXTENSION}


def _choices(table):
    return [(form, name) for form, names in table.items() for name in names.split()]


def _statement(rng, form, name):
    """Its text, and the registers that it names."""
    shift, byte = rng.randrange(32), rng.randrange(-_SCRATCH_BYTES // 2, _SCRATCH_BYTES // 2)
    fields = {key: f"${rng.choice(_FREE)}" for key in "dst" if f"{{{key}}}" in form}
    registers = list(fields.values())
    if "{slot}" in form:
        fields["slot"], more = _statement(rng, *rng.choice(_choices(_PLAIN)))
        fields["skipped"] = "addiu $2, $2, 1"
        registers += [*more, "$2", "$31"]
    unsigned = word(rng) & 0xFFFF
    text = form.format(
        name,
        **fields,
        shift=shift,
        size=rng.randint(1, 32 - shift),
        unsigned=unsigned,
        signed=(unsigned ^ 0x8000) - 0x8000,
        byte=byte,
        half=byte & -2,
        full=byte & -4,
        double=byte & -8,
    )
    return text, registers


def random_program(seed):
    """Every form in a random order, in a loop that gives each fresh operands. It writes a log."""
    rng, choices = random.Random(seed), _choices(_PLAIN) + _choices(_SEQUENCES)
    rng.shuffle(choices)
    lines, logged = [], 0
    for form, name in choices:
        text, registers = _statement(rng, form, name)
        lines += [f"lw {each}, {4 * rng.randrange(200)}($28)" for each in registers[:3]]
        lines.append(text)
        readings = [("", each) for each in registers]
        if "$30" in text:
            at = int(re.search(r"(-?\d+)\(\$30", text)[1]) & -4
            readings.append((f"lw $1, {at}($30)", "$1"))
        if re.search(r"\b(mult|madd|msub|div|mt)", text):
            readings += [("mfhi $1", "$1"), ("mflo $1", "$1")]
        for fetch, register in readings:
            lines.append(f"{fetch}; sw {register}, {logged}($29)")
            logged += 4
    scratch = ", ".join(map(str, rng.randbytes(_SCRATCH_BYTES)))
    operands = ", ".join(str(word(rng) * (rng.random() > 0.15)) for _ in range(200 + _ROUNDS))
    return "\n".join(
        [
            ".set hardfloat; .globl __start; __start: mthi $0; mtlo $0",
            *(f"move ${register}, $0" for register in _FREE),
            f"la $30, scratch + {_SCRATCH_BYTES // 2}; la $29, log; la $28, operands; round:",
            *lines,
            f"addiu $28, $28, 4; la $1, operands + {4 * _ROUNDS}",
            f"bne $28, $1, round; addiu $29, $29, {logged}",
            "li $4, 1; la $5, log; subu $6, $29, $5; li $2, 4004; syscall",
            "li $4, 0; li $2, 4001; syscall",
            f".data; .align 3; scratch: .byte {scratch}; operands: .word {operands}",
            f".bss; .align 2; log: .space {logged * _ROUNDS}",
        ]
    )


def on_qemu(path, order="-EL", arguments=()):
    done = subprocess.run(
        [tool(QEMU[order]), path, *arguments], input=b"", capture_output=True, check=False
    )
    return done.returncode, done.stdout


def on_ours(path, arguments=(), trace=None):
    written = []
    machine = Machine(read_elf(path), output=lambda _, data: written.append(data))
    return machine.run([b"program", *arguments], trace=trace).result, b"".join(written)


@pytest.mark.parametrize("order", QEMU)
def test_random_sequences_of_every_instruction(order, tmp_path, campaign):
    seen = set()
    for seed in range({"quick": 1, "ci": 3, "full": 100}[campaign]):
        path = assembled(tmp_path, random_program(f"{order}{seed}"), order)
        expected = on_qemu(path, order)
        assert expected[0] == 0
        assert len(expected[1]) > 1000 * _ROUNDS
        assert on_ours(path) == expected
    assert on_ours(path, trace=lambda step: seen.add(step.instruction.name)) == expected
    assert seen == OPERATIONS.keys() - _TESTED_ELSEWHERE


@pytest.mark.parametrize(
    ("name", "like"),
    [
        ("srav", "srlv"),
        *(
            pytest.param(*each, marks=pytest.mark.longer)
            for each in [("msubu", "msub"), ("bgezl", "bgtzl"), ("swl", "swr")]
        ),
    ],
)
def test_the_sequences_catch_a_planted_fault(name, like, tmp_path, plant):
    path = assembled(tmp_path, random_program("planted"))
    plant(replace(OPERATIONS[name], meaning=OPERATIONS[like].meaning))
    assert on_ours(path) != on_qemu(path)


@pytest.mark.parametrize(
    ("order", "flags"),
    [
        ("-EL", "-O2"),
        pytest.param("-EB", "-O0", marks=pytest.mark.longer),
        pytest.param("-EB", "-O3 -march=mips32r2 -mbranch-likely", marks=pytest.mark.longer),
        pytest.param("-EL", "-Os", marks=pytest.mark.longer),
    ],
)
def test_a_compiled_program(order, flags, tmp_path):
    path = compiled(tmp_path, PROGRAM.read_text(), flags=f"{order} {flags}")
    expected = on_qemu(path, order)
    assert b"cbf43926" in expected[1]  # The check value of CRC-32.
    assert on_ours(path) == expected


@pytest.mark.longer
def test_a_program_with_the_c_library(tmp_path):
    source = tmp_path / "hello.c"
    source.write_text(r"""
        #include <errno.h>
        #include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        static _Thread_local int bias = 40;
        static int order(const void *a, const void *b) { return *(char *)a - *(char *)b; }
        int main(int argc, char **argv) {
            char *small = strdup(argv[1]), *large = calloc(1 << 20, 1);
            qsort(small, strlen(small), 1, order);
            large[999999] += getchar() == EOF;
            strtol("99999999999", NULL, 10);
            printf("%s %d %d %llx\n", small, large[999999], errno, -1ull / argc / 7);
            free(large);
            return bias + argc;
        }""")
    path = find_compiler(tool(GCC)).run(tmp_path / "hello", "-static", source)
    expected = on_qemu(path, arguments=["limbsmith"])
    assert expected == (42, b"bhiilmmst 1 34 1249249249249249\n")
    assert on_ours(path, [b"limbsmith"]) == expected
