"""Hamburg's Montgomery ladder (2020) on y^2 = x^3 - 3x + b, for any such curve of odd order.

Three points P, Q and R lie on a line, so that they sum to zero. P is the base, and Q and R are kP
and -(k + 1)P in either order. They share a Jacobian Z, which is never computed. The state is

    xq = (x(Q) - x(P)) Z^2      yq = 2 y(Q) Z^3      g = (xr - xq)^2
    xr = (x(R) - x(P)) Z^2      yr = 2 y(R) Z^3      m = 2 Z times the slope of the line

A step multiplies Z by yr (xr - xq). So it is right unless Q = R or Q = -R, and the second would
make P zero: the one exceptional case is that Q - R, a point of the next state, is zero.
"""

from dataclasses import replace

from limbsmith.fields.curves.weierstrass import WEIERSTRASS_CURVES, WeierstrassCurve
from limbsmith.fields.expressions import Expr, constant, select
from limbsmith.formulas.formula import trace
from limbsmith.formulas.loops import Loop
from limbsmith.formulas.packing import packed
from limbsmith.targets.target import Target

_Ports = dict[str, Expr]


def _enter(xr0: Expr, yq0: Expr, yr0: Expr, g0: Expr) -> _Ports:
    """Q is P. No step reads m."""
    return {"xq": constant(0), "xr": xr0, "yq": yq0, "yr": yr0, "g": g0, "m": constant(0)}


def _step(xq: Expr, xr: Expr, yq: Expr, yr: Expr, g: Expr, swap: Expr) -> _Ports:
    """(Q, R) becomes (Q - R, 2R), after an exchange if `swap`: 8 products and 3 squares.
    The signs leave only differences, which cost less than sums on full words."""
    kept, doubled = select(swap, xq, xr) * g, select(swap, xr, xq) * g
    yy, h = yq * yr, select(swap, yr, yq).square()
    j = doubled - yy
    hj = h - j
    m, e = hj - doubled, hj * yy - h * kept
    xs, ys, run = h * yy, h * e, e - j.square()
    return {"xq": xs, "xr": xs - run, "yq": ys, "yr": ys - m * run, "g": run.square(), "m": m}


def _leave(xq: Expr, xr: Expr, yq: Expr, m: Expr) -> _Ports:
    return {"xq1": xq, "xr1": xr, "yq1": yq, "m1": m}


def ladder() -> Loop:
    """The same for every curve. It is entered and left by way of `ends`."""
    step = trace("ladder_step", _step, swap="lanes")
    return Loop("ladder", trace("ladder_enter", _enter), (step,), trace("ladder_leave", _leave))


def _thrice(x: Expr) -> Expr:
    return x + x + x


def ends(curve: WeierstrassCurve) -> Loop:
    """What comes before and after a ladder, once each. The state is the base point (x, y)."""

    def enter(u: Expr, v: Expr) -> _Ports:
        """As members of the state, the constants need no sums and products of their own."""
        constants = {"one": 1, "half": (curve.modulus + 1) // 2, "b": curve.b}
        return {"x": u, "y": v} | {name: constant(k) for name, k in constants.items()}

    def cubic(x: Expr, one: Expr, b: Expr) -> _Ports:
        """The square of the ordinate that goes with x."""
        return {"square": (x.square() - _thrice(one)) * x + b}

    def tangent(x: Expr, y: Expr, one: Expr) -> _Ports:
        """The state for k = 1, with Z = 2y."""
        zz, slope = (y + y).square(), _thrice(x.square() - one)
        xr, yq = slope.square() - _thrice(x * zz), zz.square()
        return {"xr": xr, "yq": yq, "yr": (slope + slope) * xr + yq, "g": xr.square()}

    def point(
        x: Expr,
        y: Expr,
        half: Expr,
        xq: Expr,
        xr: Expr,
        yq: Expr,
        m: Expr,
        take_r: Expr,
        negate: Expr,
    ) -> _Ports:
        """Q, or R if `take_r`, negated or not, as (u / w, v / w).

        The line and its three points fix the curve's coefficient -3 Z^4, and the ordinate of P
        gives Z^3. Neither can be zero, as x(P) Z^2 can.
        """
        slope, yp, xk = m * half, yq - m * xq, select(take_r, xq, xr)
        nine_z4 = (slope.square() - xq - xr).square() - _thrice(xq * xr + slope * yp)
        root = _thrice(select(negate, yp, m * xq - yq))
        w = root.square()
        u = x * w + xk * nine_z4 * (y + y).square()
        return {"u": u, "v": _thrice(yp + m * xk) * root * y, "w": w}

    steps = (
        trace("ends_cubic", cubic),
        trace("ends_tangent", tangent),
        trace("ends_point", point, take_r="lanes", negate="lanes"),
    )
    leave = trace("ends_leave", lambda y: {"ordinate": y})
    return Loop("ends", trace("ends_enter", enter), steps, leave, runs={s.name: 0 for s in steps})


def across_jobs(_curve: str, _target: Target) -> Loop:
    return ladder()


def around_a_ladder(curve: str, _target: Target) -> Loop:
    return ends(WEIERSTRASS_CURVES[curve])


def within_a_job(_curve: str, target: Target) -> Loop:
    return packed(replace(ladder(), in_runs=("ladder_step",)), target, "single")
