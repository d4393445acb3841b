"""Montgomery's ladder on the x-line of y^2 = x^3 + a x^2 + x, for any such curve."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from limbsmith.fields.catalogue import MONTGOMERY_CURVES, MontgomeryCurve
from limbsmith.fields.expressions import Expr, constant, select
from limbsmith.formulas.formula import trace
from limbsmith.formulas.loops import Loop
from limbsmith.formulas.packing import packed
from limbsmith.targets.target import Target

_Function = Callable[..., Mapping[str, Expr]]
# Members that are added and subtracted lie side by side, where a move costs least.
IN_EIGHT_LANES = ("z3", "x3", "z4", "x4", "p", "q", "s", "r")


def ladder(curve: MontgomeryCurve) -> Loop:
    """The state is two points (x2 : z2) and (x3 : z3), whose difference has the coordinate x1."""

    def enter(u: Expr) -> dict[str, Expr]:
        return {"x1": u, "x2": constant(1), "z2": constant(0), "x3": u, "z3": constant(1)}

    def step(x1: Expr, x2: Expr, z2: Expr, x3: Expr, z3: Expr, swap: Expr) -> dict[str, Expr]:
        """Doubles the first point, or the second if `swap`, and adds the two.

        The sum is the same either way round, so only the doubling needs a selection. The order
        keeps a product from standing just after one that it waits for; it was found by timing.
        """
        d, a, c, b = x3 - z3, x2 + z2, x3 + z3, x2 - z2
        plus, minus = select(swap, a, c), select(swap, b, d)
        cb, aa, bb, da = c * b, plus.square(), minus.square(), d * a
        e, gap = aa - bb, da - cb
        x, tangent, gap, total = aa * bb, aa + e * curve.a24, gap.square(), da + cb
        return {"x2": x, "z2": e * tangent, "x3": total.square(), "z3": gap * x1}

    loop = _loop(enter, step, lambda x2, z2: {"x": x2, "z": z2})
    return replace(loop, steps=(replace(loop.steps[0], is_in_order=True),))


def four_at_once(curve: MontgomeryCurve) -> Loop:
    """A step of four products, four squares and four products.

    With a = x + z, b = z - x and e = a^2 - b^2, the double of (x : z) has a = a^4 + a24 e^2 and
    b = (a24 + 1) e^2 - b^4. The first point is kept as these four terms, a = p + q and b = r - s,
    so that the state is all products.
    """

    def enter(u: Expr) -> dict[str, Expr]:
        return {"x1": u, **_first_terms(u)}

    def step(
        x1: Expr, p: Expr, q: Expr, r: Expr, s: Expr, x3: Expr, z3: Expr, swap: Expr
    ) -> dict[str, Expr]:
        a, b, c, d = q + p, r - s, x3 + z3, x3 - z3
        da, cb = d * a, c * b
        aa, bb = select(swap, a, c).square(), select(swap, b, d).square()
        ee = (aa - bb).square()
        return {
            "p": aa.square(),
            "q": ee * curve.a24,
            "r": ee * (curve.a24 + 1),
            "s": bb.square(),
            "x3": (da - cb).square(),
            "z3": (cb + da).square() * x1,
        }

    return _loop(enter, step, _from_terms)


def eight_at_once(curve: MontgomeryCurve) -> Loop:
    def enter(u: Expr) -> dict[str, Expr]:
        members = {**_first_terms(u), "x4": u.square(), "z4": u}
        return {name: members[name] for name in IN_EIGHT_LANES}

    return _loop(enter, eight_products(curve.a24, 1), _from_terms)


def eight_products(above: int, below: int) -> _Function:
    """A step of six products, some by small constants, and eight more, for a24 = above / below.

    The state is that of `four_at_once`, without x1. With the difference at (x1 : z1), it has the
    second point twice: (x3, z3) times z1, and (x4, z4) times x1. So those factors come in with the
    first round of products, and need no third.
    """

    def times_square(k: int, x: Expr, minus_x: Expr) -> Expr:
        signed = x if k > 0 else minus_x
        return x * (signed if abs(k) == 1 else signed * abs(k))

    def step(
        p: Expr, q: Expr, r: Expr, s: Expr, x3: Expr, z3: Expr, x4: Expr, z4: Expr, swap: Expr
    ) -> dict[str, Expr]:
        a, b, c, d = p + q, r - s, z3 + x3, x3 - z3
        da, cb, da1, cb1 = d * a, c * b, (x4 - z4) * a, (z4 + x4) * b
        x, z, x1x, x1z = da - cb, cb + da, da1 - cb1, cb1 + da1
        aa, bb = select(swap, a, c).square(), select(swap, b, d).square()
        e, f = aa - bb, bb - aa
        return {
            "p": times_square(below, aa, -aa),
            "q": times_square(above, e, f),
            "r": times_square(above + below, f, e),
            "s": times_square(below, bb, -bb),
            "x3": x.square(),
            "z3": z * x1z,
            "x4": x1x * x,
            "z4": x1z.square(),
        }

    return step


def _first_terms(u: Expr) -> dict[str, Expr]:
    zero, one = constant(0), constant(1)
    return {"q": zero, "r": zero, "x3": u, "z3": one, "p": one, "s": one}


def _from_terms(p: Expr, q: Expr, r: Expr, s: Expr) -> dict[str, Expr]:
    a, b = q + p, r - s
    return {"x": a - b, "z": a + b}


def _loop(enter: _Function, step: _Function, leave: _Function) -> Loop:
    steps = (trace("ladder_step", step, swap="lanes"),)
    return Loop("ladder", trace("ladder_enter", enter), steps, trace("ladder_leave", leave))


def across_jobs(curve: str, _target: Target) -> Loop:
    return ladder(MONTGOMERY_CURVES[curve])


def within_a_job(curve: str, target: Target) -> Loop:
    form = {4: four_at_once, 8: eight_at_once}.get(target.lanes, ladder)
    loop = form(MONTGOMERY_CURVES[curve])
    return packed(replace(loop, in_runs=("ladder_step",)), target, "single")
