"""Montgomery's reduction on full words, where its last row subtracts."""

import random
from dataclasses import replace

import pytest

from limbsmith.arith.carries import Chain
from limbsmith.arith.layout import Layout
from limbsmith.arith.scheme import Scheme
from limbsmith.fields.prime import PrimeField
from limbsmith.prove.claim import ProofError
from limbsmith.prove.programs import prove
from limbsmith.schedule.back_ends import assemble
from limbsmith.targets import TARGETS
from support.breaking import breaks, hostile_inputs
from support.primes import PRIMES
from support.schemes import lowered

WORD_TARGETS = [
    name for name, target in TARGETS.items() if target.carry_flags and target.word_bits == 64
]


def kernel(name, p, target):
    count = -(-p.bit_length() // 64)
    layout = Layout(PrimeField(p), count, 64 * count, montgomery=True)
    return lowered(
        name, Scheme(TARGETS[target], layout, "schoolbook", "montgomery-operand", Chain())
    )


def tries_a_subtraction(program):
    return any("subtract a multiple of p" in op.phase for op in program.ops)


@pytest.mark.parametrize("target", WORD_TARGETS)
@pytest.mark.parametrize(
    ("prime", "downward"),
    [("P-256", True), ("shapeless-128", True), ("shapeless-256", True), ("secp256k1", False)],
)
def test_a_product_needs_no_trial_subtraction_unless_p_nearly_fills_its_words(
    target, prime, downward
):
    rng = random.Random(prime)
    for name in ("mul", "sqr"):
        made = kernel(name, PRIMES[prime], target)
        prove(made.program, made.claim)
        assert tries_a_subtraction(made.program) != downward
        for _ in range(20):
            assert not breaks(made.program, made.claim, hostile_inputs(rng, made.claim))


@pytest.mark.parametrize("prime", ["P-256", "secp256k1", "P-192", "shapeless-64"])
def test_a_short_factor(prime):
    made, rng = kernel("mul_u32", PRIMES[prime], "x86-adx"), random.Random(prime)
    prove(made.program, made.claim)
    assert not any(breaks(made.program, made.claim, hostile_inputs(rng, made.claim)) for _ in "abc")


@pytest.mark.parametrize("prime", ["P-256", "shapeless-128"])
def test_any_lost_flag_or_swapped_choice_at_the_end_is_refused(prime):
    made = kernel("sqr", PRIMES[prime], "x86-adx")
    ops, faults = made.program.ops, []
    for at, op in list(enumerate(ops))[-45:]:
        if op.kind == "select":
            faults.append((at, replace(op, args=(op.args[0], op.args[2], op.args[1]))))
        elif op.kind in ("adc", "sbb") and len(op.args) == 3:
            faults.append((at, replace(op, args=op.args[:2])))
    assert len(faults) > 6
    for at, op in faults:
        with pytest.raises(ProofError):
            prove(replace(made.program, ops=(*ops[:at], op, *ops[at + 1 :])), made.claim)


def test_x86_puts_p_back_through_a_mask():
    listing = assemble(kernel("mul", PRIMES["P-256"], "x86-adx").program, TARGETS["x86-adx"], ())
    mnemonics = [line.mnemonic for line in listing.lines]
    assert not any(each.startswith(("cmov", "set")) for each in mnemonics)
    assert mnemonics.count("and") == 2
