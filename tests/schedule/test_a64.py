"""What is particular to the AArch64 back end."""

import random
import re

import pytest

from limbsmith.ir.ops import low
from limbsmith.plan.choices import Choices
from limbsmith.schedule.a64.moves import is_logical_immediate
from limbsmith.schedule.back_ends import assemble
from limbsmith.targets import TARGETS
from limbsmith.toolchain.loaded import LoadedField, compiler_for
from limbsmith.workflows.check.comparison import compare
from limbsmith.workflows.generate import generate
from support.primes import PRIMES
from support.schemes import CLASSICS, lowered, scheme
from support.tools import loadable, need_to_run, tool

TARGET = TARGETS["aarch64"]


def mnemonics_of(name, of):
    return [line.mnemonic for line in assemble(lowered(name, of).program, TARGET).lines]


def test_logical_immediates_are_the_5334_repeated_rotated_runs():
    patterns = set()
    for size in (2, 4, 8, 16, 32, 64):
        for run in (2**ones - 1 for ones in range(1, size)):
            for turn in range(size):
                element = low(run << turn | run >> (size - turn), size)
                patterns.add(sum(element << at for at in range(0, 64, size)))
    assert len(patterns) == 5334
    rng = random.Random(0)
    for k in (0, 2**64 - 1, *patterns, *(k ^ 1 << rng.randrange(64) for k in sorted(patterns))):
        assert is_logical_immediate(k) == (k in patterns)


def test_a_product_of_four_words_moves_them_in_pairs_and_never_saves_a_flag():
    mnemonics = mnemonics_of("mul", CLASSICS["aarch64"])
    assert (mnemonics.count("ldp"), mnemonics.count("stp")) == (4, 2)
    assert not {"ldr", "str", "cset", "cmp"} & set(mnemonics)
    assert mnemonics.count("umulh") == 4 * 4 + 4


def test_montgomerys_reduction_modulo_p256_needs_no_product():
    of = scheme(TARGET, 4, "montgomery-operand", p=PRIMES["P-256"], span=256, product="schoolbook")
    mnemonics = mnemonics_of("mul", of)
    assert mnemonics.count("mul") == mnemonics.count("umulh") == 4 * 4


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    """Seven words by Karatsuba's method need every register and the stack."""
    need_to_run(TARGET)
    folder = tmp_path_factory.mktemp("a64")
    choices = Choices(product="karatsuba", reduction="fold-bits")
    done = generate("2^414 - 17", [TARGET.name], folder, "fe", choices)
    return folder / "fe.c", done.plans[0].module.scheme


def test_the_platforms_registers_are_left_alone(crowded):
    source = crowded[0].read_text()
    assert set(re.findall(r"\bx(\d+)\b", source)) == {str(n) for n in range(29) if n != 18}
    depths = re.findall(r"sub sp, sp, #(\d+)", source)
    assert depths
    assert all(int(depth) % 16 == 0 for depth in depths)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("flags", ["-O0", "-O3 -fno-omit-frame-pointer"])
def test_the_assembly_survives_every_way_of_compiling(crowded, compiler, flags):
    source, of = crowded
    strict = f"{flags} -std=c11 -Wall -Wextra -Wpedantic -Werror"
    assert compare(LoadedField(loadable(TARGET, source, compiler, strict), "fe", of), 4)


def test_the_assembly_compiles_with_sanitizers(crowded, tmp_path):
    clang = tool("clang")
    for command in (None, clang):
        compiler = compiler_for(TARGET, command, "-O0 -Werror -fsanitize=address,undefined -c")
        compiler.run(tmp_path / "fe.o", crowded[0])
