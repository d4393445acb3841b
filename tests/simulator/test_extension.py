"""The five added instructions and the accumulator's top bits, against their definitions."""

import random
from functools import reduce
from operator import xor

import pytest

from limbsmith.errors import InputError
from limbsmith.simulator.core import EXTENSION, Core
from limbsmith.simulator.faults import SimulationError
from limbsmith.simulator.machine import Machine
from support.mips import EXTREMES, functions, word


def carryless(a, b):
    return reduce(xor, (a << bit for bit in range(32) if b >> bit & 1), 0)


def signed(a):
    return a - (a >> 31 << 32)


DEFINITIONS = {
    "m2addu 4, 5": lambda acc, a, b: acc + 2 * a * b,
    "addau 4, 5": lambda acc, a, b: acc + a + b,
    "sha": lambda acc, a, b: acc // 2**32,
    "mulgf2 4, 5": lambda acc, a, b: carryless(a, b),
    "maddgf2 4, 5": lambda acc, a, b: acc ^ carryless(a, b),
    "maddu $4, $5": lambda acc, a, b: acc + a * b,
    "msubu $4, $5": lambda acc, a, b: acc - a * b,
    "madd $4, $5": lambda acc, a, b: acc + signed(a) * signed(b),
    "multu $4, $5": lambda acc, a, b: a * b,
    "mult $4, $5": lambda acc, a, b: signed(a) * signed(b) % 2**64,
    "mthi $4": lambda acc, a, b: a * 2**32 + acc % 2**32,
    "mtlo $4": lambda acc, a, b: acc - acc % 2**32 + a,
}
# Makes the accumulator HI:LO + top * 2^64 from the three words at $6, and leaves it there after.
_FILL = """lw $8, 0($6); lw $9, 4($6); lw $10, 8($6); mtlo $8; mthi $9; lui $11, 0x8000
    1: beqz $10, 2f; addiu $10, $10, -1; .rept 4; maddu $11, $11; .endr; b 1b; nop; 2:"""
_DRAIN = "mflo $8; mfhi $9; sha; mfhi $10; sw $8, 0($6); sw $9, 4($6); sw $10, 8($6)"


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    bodies = {f"f_{text.split()[0]}": f"{_FILL}; {text}; {_DRAIN}" for text in DEFINITIONS}
    bodies |= {f"only_{text.split()[0]}": text for text in DEFINITIONS}
    return functions(tmp_path_factory.mktemp("extension"), bodies)


@pytest.mark.parametrize("text", DEFINITIONS)
def test_changes_the_accumulator_as_defined(program, text):
    machine, rng = Machine(program), random.Random(text)
    state = machine.allocate(12)
    cases = [(2**72 - 1, a, a) for a in EXTREMES] + [(0, a, 0xFFFFFFFF) for a in EXTREMES]
    cases += [(rng.getrandbits(67), word(rng), word(rng)) for _ in range(100)]
    for acc, a, b in cases:
        machine.write(state, acc.to_bytes(12, "little"))
        machine.call(f"f_{text.split()[0]}", a, b, state)
        found = int.from_bytes(machine.read(state, 12), "little")
        assert found == DEFINITIONS[text](acc, a, b) % 2**72


@pytest.mark.parametrize("name", sorted(EXTENSION))
def test_an_instruction_that_the_core_lacks_is_illegal(program, name):
    machine = Machine(program, Core().without(name.upper()))
    for other in EXTENSION - {name}:
        machine.call(f"only_{other}")
    with pytest.raises(SimulationError, match=rf"illegal instruction \(this core lacks {name}\)"):
        machine.call(f"only_{name}")


def test_refuses_a_core_that_does_not_exist():
    with pytest.raises(InputError, match="32, 16 or 12, not 8"):
        Core(8)
    with pytest.raises(InputError, match="'maddu' is not in the extension"):
        Core().without("maddu")
