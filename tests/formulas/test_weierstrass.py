"""The ladder's formulas against the plain group law, and the argument about exceptional cases."""

from itertools import pairwise

import pytest

from limbsmith.fields.curves.weierstrass import WEIERSTRASS_CURVES, WeierstrassCurve, constants
from limbsmith.fields.expressions import evaluate
from limbsmith.formulas.curves.weierstrass import ends, ladder
from support.weierstrass import CURVES, Curve


def run(formula, p, **inputs):
    return {name: evaluate(node, inputs, p) for name, node in formula.outputs.items()}


def multiply(curve, scalar, point, negate):
    """The formulas on all the bits of a scalar; None if they meet an exceptional case."""
    p, loop = curve.p, ladder()
    around = ends(WeierstrassCurve(p, curve.order, curve.b, point))
    _, tangent, finish = around.steps
    base = run(around.enter, p, u=point[0], v=point[1])
    state = run(loop.enter, p, **{f"{k}0": x for k, x in run(tangent, p, **base).items()})
    bits = list(map(int, f"{scalar:b}"))
    for above, bit in pairwise(bits):
        state = run(loop.steps[0], p, **state, swap=above ^ bit)
    u, v, w = run(finish, p, **base, **state, take_r=1 - bits[-1], negate=negate).values()
    return (u * pow(w, -1, p) % p, v * pow(w, -1, p) % p) if w else None


class Tiny(Curve):
    """A curve that is small enough to try every scalar on every point."""

    def __init__(self, p, b):
        self.p, self.b = p, b
        self.points = [q for q in map(self.lift, range(p)) if q]
        self.order = 2 * len(self.points) + 1


TINY = Tiny(31, 7)


def test_every_scalar_on_every_point_of_a_tiny_curve():
    n = TINY.order
    assert all(n % d for d in range(2, n))
    assert {0, 1} <= {x for x, _ in TINY.points}
    for point in TINY.points:
        for k in range(1, n):
            folded = min(k, n - k)
            assert multiply(TINY, folded + 3 * n, point, folded != k) == TINY.times(k, point)


def test_without_the_folding_the_largest_scalars_would_fail():
    n = TINY.order
    failed = [k for k in range(1, n) if multiply(TINY, k + 3 * n, TINY.points[0], 0) is None]
    assert failed == [n - 4, n - 3, n - 2, n - 1]


@pytest.mark.parametrize("name", CURVES)
def test_the_catalogue_agrees_with_cryptography(name):
    theirs = CURVES[name]
    assert WEIERSTRASS_CURVES[name] == WeierstrassCurve(
        theirs.p, theirs.order, theirs.b, theirs.base
    )
    assert constants(name) == {
        "order": theirs.number(theirs.order),
        "base": theirs.encode(theirs.base),
    }


def test_an_order_that_would_leave_the_top_bit_clear_is_refused(monkeypatch):
    monkeypatch.setitem(WEIERSTRASS_CURVES, "low", WeierstrassCurve(167, 163, 1, (0, 1)))
    with pytest.raises(ValueError, match="too far below"):
        constants("low")
