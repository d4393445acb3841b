"""Faults planted in split products, and the rules of their operations against exact arithmetic."""

import math
import random
from dataclasses import replace
from fractions import Fraction

import pytest

from limbsmith.arith.rings import doubles, splits
from limbsmith.arith.rings.workshop import Workshop
from limbsmith.fields.rings import polynomial_ring
from limbsmith.ir.arrays.ops import MEANINGS, RECIPROCAL_BITS
from limbsmith.ir.arrays.procedures import Loop, Stage
from limbsmith.plan.ring_products import build_product
from limbsmith.prove.arrays.forms import Algebra
from limbsmith.prove.arrays.proofs import prove_book
from limbsmith.prove.arrays.rules import RULES
from limbsmith.prove.claim import ProofError
from limbsmith.targets.units.x86 import YMM

RING = polynomial_ring(4591, {24: 1, 1: -1, 0: -1})
METHOD = "toom-3,karatsuba-refined-2,fma"


def built(ring=RING, method=METHOD):
    shop = Workshop(YMM)
    return shop.book([build_product(shop, ring, method, "mul", ring.q // 2)]), shop.claims


def planted(body, kind, change):
    """Changes the first operation of that kind in each Stage."""
    for statement in body:
        if isinstance(statement, Loop):
            yield replace(statement, body=tuple(planted(statement.body, kind, change)))
        elif isinstance(statement, Stage):
            at = next((i for i, op in enumerate(statement.ops) if op.kind == kind), None)
            ops = (change(op) if i == at else op for i, op in enumerate(statement.ops))
            yield replace(statement, ops=tuple(ops))
        else:
            yield statement


@pytest.mark.parametrize(
    ("kind", "change"),
    [
        ("madd", lambda op: replace(op, kind="msub")),
        ("sub", lambda op: replace(op, args=op.args[::-1])),
        ("pick", lambda op: replace(op, args=op.args[::-1])),
        ("load", lambda op: replace(op, place=op.place + 1)),
        ("reduce", lambda op: replace(op, args=(*op.args[:3], op.args[2]))),
    ],
)
def test_a_fault_at_any_level_is_refused(kind, change):
    book, claims = built()
    faults = 0
    for name, procedure in book.procedures.items():
        faulty = replace(procedure, body=tuple(planted(procedure.body, kind, change)))
        if faulty != procedure:
            faults += 1
            with pytest.raises(ProofError):
                prove_book(replace(book, procedures={**book.procedures, name: faulty}), claims)
    assert faults


def test_a_batch_must_be_claimed_as_it_is():
    book, claims = built()
    prove_book(book, claims)
    (name,) = (name for name, claim in claims.items() if claim.value.batch > 1)
    for batch in (1, 2, 3):
        claim = replace(claims[name], value=replace(claims[name].value, batch=batch))
        with pytest.raises(ProofError):
            prove_book(book, {**claims, name: claim})


def test_an_interpolation_for_another_prime_is_refused(monkeypatch):
    inverses = splits._inverses
    monkeypatch.setattr(splits, "_inverses", lambda k, q: inverses(k, 4621))
    with pytest.raises(ProofError, match="not as claimed"):
        prove_book(*built())


def test_a_double_that_would_round_is_refused(monkeypatch):
    monkeypatch.setattr(
        "limbsmith.arith.rings.stages.RANGES", {"f64": (0, 2**62), "i64": (0, 2**63 - 1)}
    )
    monkeypatch.setattr(doubles.DoubleResidues, "operand", lambda self, x: x)
    with pytest.raises(ProofError, match="does not fit"):
        prove_book(*built(polynomial_ring(2**27 - 39, {8: 1, 0: -2}), "fma"))


def applied(kind, m, most, *constants):
    cells = ((value, value, None) for value in (*constants, m))
    return RULES[kind](Algebra(m), 64, (-most, most, {"x": 1}), *cells)


@pytest.mark.parametrize("m", [3, 4591, 2**31 - 1, 2**32 - 5])
def test_a_remainder_is_in_its_range_however_its_estimate_is_rounded(m):
    rng, step = random.Random(m), 1 << 32 - m.bit_length()
    v = (1 << RECIPROCAL_BITS) // (step * m)
    for most in (2**30, 2**48, 2**53):
        _, bound, form = applied("reduce", m, most, v, step)
        assert form == {"x": 1}
        for _ in range(200):
            x = min(most, rng.randrange(most // 2, most) // m * m + m // 2 + rng.randint(0, 1))
            estimate = float(Fraction(x * v * step, 1 << RECIPROCAL_BITS))
            for towards in (0, math.inf):
                assert abs(x - m * round(math.nextafter(estimate, towards))) <= bound


@pytest.mark.parametrize(
    ("m", "constants"), [(2**31 - 1, (30, 1, 1)), (4591, (32, 2**42 // 4591, 10)), (7, (40, 9, 1))]
)
def test_a_trimmed_value_is_in_its_range(m, constants):
    rng, most = random.Random(m), 2**62
    _, bound, _ = applied("trim", m, most, *constants)
    for x in (most, -most, most - 1, *(rng.randint(-most, most) for _ in range(500))):
        assert abs(MEANINGS["trim"]((x, *constants, m), 64)) <= bound


def test_estimates_that_would_overflow_or_round_are_refused():
    with pytest.raises(ProofError, match="does not fit"):
        applied("trim", 4591, 2**62, 8, 2**20, 24)
    with pytest.raises(ProofError, match="exact"):
        applied("reduce", 4591, 2**40, 2**52, 3)
