"""The group law of -x^2 + y^2 = 1 + d x^2 y^2, by Hisil, Wong, Carter and Dawson's formulas.

A point is (x : y : z : t), with x y = z t. One that is to be added is given as an entry,
(plus : minus : cross : weight) = (y + x : y - x : 2 d t : 2 z), so no formula mentions d. The entry
of its negative has plus and minus swapped, and cross negated. Where d is not a square, the formulas
hold for all points.
"""

from dataclasses import replace

from limbsmith.fields.curves.edwards import EDWARDS_CURVES
from limbsmith.fields.expressions import Expr, constant, select
from limbsmith.formulas.formula import trace
from limbsmith.formulas.loops import Loop
from limbsmith.formulas.packing import packed
from limbsmith.targets.target import Target

_ENTRY = ("plus", "minus", "cross", "weight")
# (e, f, g, h) stands for the point (e / g, h / f).
_Fractions = tuple[Expr, Expr, Expr, Expr]


def points(curve: str, _target: Target) -> Loop:
    """A point in each lane. It keeps t as two factors, which only an addition multiplies, as
    Hamburg does. `add` takes an entry of weight 1, and negates its cross if `negative`. For any
    other weight, `weigh` comes first."""
    _require_twisted(curve)

    def copy(x: Expr, y: Expr, z: Expr, e: Expr, h: Expr) -> dict[str, Expr]:
        return {"x": x, "y": y, "z": z, "e": e, "h": h}

    def enter(new_x: Expr, new_y: Expr, new_z: Expr, new_e: Expr, new_h: Expr) -> dict[str, Expr]:
        return copy(new_x, new_y, new_z, new_e, new_h)

    def leave(x: Expr, y: Expr, z: Expr, e: Expr, h: Expr) -> dict[str, Expr]:
        return {f"last_{name}": value for name, value in copy(x, y, z, e, h).items()}

    def factored(e: Expr, f: Expr, g: Expr, h: Expr) -> dict[str, Expr]:
        return copy(e * f, g * h, f * g, e, h)

    def add(
        x: Expr,
        y: Expr,
        z: Expr,
        e: Expr,
        h: Expr,
        plus: Expr,
        minus: Expr,
        cross: Expr,
        negative: Expr,
    ) -> dict[str, Expr]:
        e, f, g, h = _sum((y + x) * plus, (y - x) * minus, e * h * cross, z)
        return factored(e, select(negative, f, g), select(negative, g, f), h)

    steps = (
        trace("point_add", add, negative="lanes"),
        trace("point_double", lambda x, y, z: factored(*_doubled(x, y, z))),
        trace("point_weigh", lambda z, weight: {"z": z * weight}),
    )
    ends = trace("point_enter", enter), trace("point_leave", leave)
    return Loop("point", ends[0], steps, ends[1], runs={"point_weigh": 0})


def sums(curve: str, target: Target) -> Loop:
    """Just the addition of `points`, which is all that a comb needs."""
    loop = points(curve, target)
    return replace(loop, steps=loop.steps[:1])


def within_a_job(curve: str, target: Target) -> Loop:
    """One point, which starts as the neutral one. Each step is two rounds of four products."""
    _require_twisted(curve)

    def enter() -> dict[str, Expr]:
        zero, one = constant(0), constant(1)
        return {"x": zero, "y": one, "z": one, "t": zero} | dict.fromkeys(_ENTRY, zero)

    def extended(e: Expr, f: Expr, g: Expr, h: Expr) -> dict[str, Expr]:
        return {"x": e * f, "y": g * h, "z": f * g, "t": e * h}

    def add(
        x: Expr,
        y: Expr,
        z: Expr,
        t: Expr,
        plus: Expr,
        minus: Expr,
        cross: Expr,
        weight: Expr,
    ) -> dict[str, Expr]:
        return extended(*_sum((y + x) * plus, (y - x) * minus, t * cross, z * weight))

    loop = Loop(
        "walk",
        trace("walk_enter", enter),
        (
            trace("walk_double", lambda x, y, z: extended(*_doubled(x, y, z))),
            trace("walk_add", add),
        ),
        trace("walk_leave", lambda y, z: {"last_y": y, "last_z": z}),
        parts={"entry": _ENTRY},
    )
    return packed(loop, target, "walk")


def _doubled(x: Expr, y: Expr, z: Expr) -> _Fractions:
    xx, yy, zz = x.square(), y.square(), z.square()
    g, h = yy - xx, yy + xx
    return (x + y).square() - h, zz + zz - g, g, h


def _sum(pluses: Expr, minuses: Expr, crosses: Expr, weights: Expr) -> _Fractions:
    """From the products of a point's own plus, minus, t and z with an entry."""
    return pluses - minuses, weights - crosses, weights + crosses, pluses + minuses


def _require_twisted(curve: str) -> None:
    if EDWARDS_CURVES[curve].a != -1:
        raise ValueError(f"these formulas need a = -1, which {curve} does not have")
