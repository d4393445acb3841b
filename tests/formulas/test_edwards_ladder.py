"""The ladder on y and its ends, on integers, against the affine law."""

import random

import pytest

from limbsmith.fields.curves.edwards import EDWARDS_CURVES, EdwardsCurve
from limbsmith.fields.expressions import evaluate
from limbsmith.formulas.curves import edwards_ladder
from limbsmith.targets import TARGETS

# 2^7 - 21 is prime, and 2 is no square modulo it. The ladder needs no order or base point.
TINY = EdwardsCurve(107, 1, 2, 0, 0, 0, 0)


def run(formula, given, p):
    return {port: evaluate(node, given, p) for port, node in formula.outputs.items()}


def multiple(curve, scalar, y):
    """What the ends give for an even scalar, as the library calls them."""
    p, bits = curve.modulus, curve.field.bits
    ladder, ends = edwards_ladder.ladder(curve), edwards_ladder.ends(curve)
    base = run(ends.enter, {"ordinate": y}, p)
    first = run(ends.steps[0], base, p)
    state = run(ladder.enter, {**first, "z4": first["x3"], "p": 1, "q": 0, "s": 1, "r": 0}, p)
    powers = []
    for bit in reversed(range(bits)):
        powers.append(state["power"])
        state = run(ladder.steps[0], state | {"swap": (scalar >> bit ^ scalar >> bit + 1) & 1}, p)
    return run(ends.steps[1], base | state | {"power": powers[bits - 2]}, p)


def check(curve, scalar, point):
    p, given = curve.modulus, multiple(curve, scalar, point[1])
    x, u, v = (given[port] * pow(given["w"], -1, p) % p for port in ("base", "u", "v"))
    assert given["excess"] == 0
    assert x in (point[0], p - point[0])
    assert (u, v) == curve.multiply(scalar, (x, point[1]))


def test_every_y_of_a_tiny_curve():
    p, rng = TINY.modulus, random.Random(1)
    for y in (0, *range(2, p - 1)):
        xs = [x for x in range(p) if TINY.contains((x, y))]
        for scalar in (0, 4, 8, 2 * rng.randrange(64)) if xs else ():
            check(TINY, scalar, (xs[0], y))
        assert xs or multiple(TINY, 8, y)["excess"] != 0


def test_curve41417():
    curve, rng = EDWARDS_CURVES["curve41417"], random.Random(1)
    check(curve, 8 * rng.getrandbits(411), curve.multiply(77, curve.base))


def test_refuses_a_curve_whose_root_takes_more_than_squarings():
    with pytest.raises(ValueError, match="edwards25519 does not have a = 1"):
        edwards_ladder.within_a_job("edwards25519", TARGETS["avx512ifma"])
