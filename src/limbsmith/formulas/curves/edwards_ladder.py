"""Multiples of a compressed point on x^2 + y^2 = 1 + d x^2 y^2, by Montgomery's ladder on y.

Eight lanes take a ladder's step in two products, and it needs no x. So the square root that gives
x can be taken meanwhile, in a spare lane. With x^2 = n / m and t = n m, the lane squares t once a
step. Modulo p = 2^k - c, where p is 3 modulo 4, k - 2 squarings give t^((c - 1) / 4) times a root
of t, if it has one. The inversion at the end takes that factor out.
"""

from functools import reduce
from operator import mul

from limbsmith.fields.curves.edwards import EDWARDS_CURVES, EdwardsCurve
from limbsmith.fields.expressions import Expr, constant
from limbsmith.formulas.curves.ladder import IN_EIGHT_LANES, eight_products
from limbsmith.formulas.formula import Formula, trace
from limbsmith.formulas.loops import Loop
from limbsmith.formulas.packing import packed
from limbsmith.targets.target import Target

_Ports = dict[str, Expr]


def ladder(curve: EdwardsCurve) -> Loop:
    """`enter` and `leave` take and give the points in place. On the Montgomery curve,
    u = (1 + y) / (1 - y) and a24 = d / (1 - d)."""
    step = trace("ladder_step", eight_products(-curve.d, curve.d - 1), swap="lanes")
    points = {name: step.inputs[name] for name in IN_EIGHT_LANES}
    power, given = (Expr("input", name=name) for name in ("power", "t"))

    def formula(name: str, inputs: _Ports, outputs: _Ports) -> Formula:
        kinds = dict.fromkeys((*inputs, *outputs), step.kinds["p"])
        return Formula(f"ladder_{name}", inputs, outputs, kinds | {"swap": step.kinds["swap"]})

    return Loop(
        "ladder",
        formula("enter", points | {"t": given}, points | {"power": given}),
        (
            formula(
                "step", {**step.inputs, "power": power}, {**step.outputs, "power": power.square()}
            ),
        ),
        formula("leave", points | {"power": power}, points | {"t": power}),
        parts={"points": IN_EIGHT_LANES},
        in_runs=("ladder_step",),
    )


def ends(curve: EdwardsCurve) -> Loop:
    """What comes before and after the ladder. The state is the base point, less the sign of x."""
    extra = (curve.field.c - 1) // 4

    def enter(ordinate: Expr) -> _Ports:
        return {"y": ordinate, "one": constant(1), "d": constant(curve.d)}

    def fraction(y: Expr, one: Expr, d: Expr) -> tuple[Expr, Expr]:
        yy = y.square()
        return one - yy, one - d * yy

    def start(y: Expr, one: Expr, d: Expr) -> _Ports:
        """The members that are not 0 or 1, and t. It is zero just if y is 1 or -1."""
        n, m = fraction(y, one, d)
        return {"z3": (one - y).square(), "x3": n, "x4": (one + y).square(), "t": n * m}

    def point(
        y: Expr,
        one: Expr,
        d: Expr,
        z3: Expr,
        x3: Expr,
        p: Expr,
        q: Expr,
        s: Expr,
        r: Expr,
        power: Expr,
    ) -> _Ports:
        """The multiple as (u / w, v / w), if the base point has the x that is base / w. There is a
        base point if `excess` is zero, and then w is zero only if t is.

        The ladder gives the y of Q and of Q + P. Their addition law then gives x(P) x(Q).
        """
        n, m = fraction(y, one, d)
        t, zq, yq, zr, yr = n * m, p + q, s - r, x3 + z3, x3 - z3
        factor, both = reduce(mul, [t] * extra), y * yq
        above, below = both * zr - yr * zq, zq * zr - d * both * yr
        scale, root = factor * t * below, power * zq
        return {
            "u": above * m * root,
            "v": yq * scale,
            "w": zq * scale,
            "base": below * n * root,
            "excess": power.square() - factor.square() * t,
        }

    steps = trace("ends_start", start), trace("ends_point", point)
    leave = trace("ends_leave", lambda y: {"ordinate": y})
    return Loop("ends", trace("ends_enter", enter), steps, leave, runs={s.name: 0 for s in steps})


def within_a_job(curve: str, target: Target) -> Loop:
    return packed(ladder(_untwisted(curve)), target, "single")


def around_a_ladder(curve: str, _target: Target) -> Loop:
    return ends(_untwisted(curve))


def _untwisted(name: str) -> EdwardsCurve:
    curve = EDWARDS_CURVES[name]
    if curve.a != 1 or curve.modulus % 4 != 3 or not 4 < curve.field.c < 64:
        raise ValueError(f"{name} does not have a = 1 and a prime 2^k - c that is 3 modulo 4")
    return curve
