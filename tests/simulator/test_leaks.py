"""The constant-time check finds each planted leak, and blames the right instruction."""

import pytest

from limbsmith.simulator.core import Core
from limbsmith.simulator.leaks import find_leak, sample_secrets
from limbsmith.simulator.machine import Machine
from support.mips import functions

# The secret is in $4, and a full public word in $5.
BODIES = {
    "masks": "sra $8, $4, 31; and $2, $5, $8; movn $2, $5, $4; sw $4, 0($sp)",
    "branch": "bltz $4, 1f; nop; nop; b 2f; nop; 1: nop; nop; nop; 2:",
    "likely": "bltzl $4, 1f; nop; 1:",
    "index": "andi $8, $4, 12; addu $8, $8, $sp; lw $2, 0($8)",
    "division": "divu $0, $4, $5; mflo $2",
    "secret_rt": "maddu $5, $4; mflo $2",
    "secret_rs": "maddu $4, $5; mflo $2",
    "polynomial": "maddu $5, $4; nop; maddgf2 5, 4; maddu $5, $4",
    "hidden": "maddu $5, $4; nop; mflo $2",
    "last": "jr $31; mul $2, $5, $4",
}
_TIME = "the time of a multiplication"


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return functions(tmp_path_factory.mktemp("leaks"), BODIES)


def leak_in(program, function, core):
    machine = Machine(program, core)

    def run(secret, trace):
        machine.call(function, int.from_bytes(secret), 0x89ABCDEF, trace=trace)

    leak = find_leak(run, sample_secrets(4))
    return leak and (leak.problem.removesuffix(" depends on a secret"), leak.instruction.name)


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        ("masks", None),
        ("branch", ("a branch", "bltz")),
        ("likely", ("a branch", "bltzl")),
        ("index", ("a memory address", "lw")),
        ("division", ("the time of a division", "divu")),
    ],
)
def test_planted_leaks(program, function, expected):
    assert leak_in(program, function, Core()) == expected


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        ("secret_rt", (_TIME, "maddu")),
        ("polynomial", (_TIME, "maddgf2")),
        ("last", (_TIME, "mul")),
        ("secret_rs", None),
        ("hidden", None),
    ],
)
def test_only_the_multiplier_that_finishes_early_leaks(program, function, expected):
    assert leak_in(program, function, Core(finishes_early=True)) == expected
    assert leak_in(program, function, Core()) is None
