"""Montgomery's ladder on the x-line of y^2 = x^3 + a x^2 + x, for any such curve."""

from limbsmith.fields.catalogue import MONTGOMERY_CURVES, MontgomeryCurve
from limbsmith.fields.expressions import Expr, constant, select
from limbsmith.formulas.formula import trace
from limbsmith.formulas.loops import Loop
from limbsmith.formulas.packing import packed


def ladder(curve: MontgomeryCurve) -> Loop:
    """The state is two points (x2 : z2) and (x3 : z3), whose difference has the coordinate x1."""

    def enter(u: Expr) -> dict[str, Expr]:
        return {"x1": u, "x2": constant(1), "z2": constant(0), "x3": u, "z3": constant(1)}

    def step(x1: Expr, x2: Expr, z2: Expr, x3: Expr, z3: Expr, swap: Expr) -> dict[str, Expr]:
        """Doubles the first point, or the second if `swap`, and adds the two.

        The sum is the same either way round, so only the doubling needs a selection.
        """
        a, b, c, d = x2 + z2, x2 - z2, x3 + z3, x3 - z3
        da, cb = d * a, c * b
        aa, bb = select(swap, a, c).square(), select(swap, b, d).square()
        e = aa - bb
        return {
            "x2": aa * bb,
            "z2": e * (aa + e * curve.a24),
            "x3": (da + cb).square(),
            "z3": (da - cb).square() * x1,
        }

    return Loop(
        "ladder",
        trace("ladder_enter", enter),
        (trace("ladder_step", step, swap="lanes"),),
        trace("ladder_leave", lambda x2, z2: {"x": x2, "z": z2}),
    )


def across_jobs(curve: str, _lanes: int) -> Loop:
    return ladder(MONTGOMERY_CURVES[curve])


def within_a_job(curve: str, lanes: int) -> Loop:
    return packed(ladder(MONTGOMERY_CURVES[curve]), lanes, "single")
