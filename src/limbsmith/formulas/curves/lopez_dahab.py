"""The ladder of Lopez and Dahab (1999) on y^2 + xy = x^3 + ax^2 + b over GF(2^m).

The state is jP and (j + 1)P, in either order, as (x1 : z1) and (x2 : z2); z = 0 at infinity. It
starts at j = 0. The step has no exceptional case unless x, the abscissa of P, is zero.
"""

from limbsmith.fields.curves.binary import BINARY_CURVES, BinaryCurve
from limbsmith.fields.exact import exact
from limbsmith.fields.expressions import Expr, constant, select
from limbsmith.formulas.formula import trace
from limbsmith.formulas.loops import Loop
from limbsmith.targets.target import Target

_Ports = dict[str, Expr]


def _step(x: Expr, root: Expr, x1: Expr, z1: Expr, x2: Expr, z2: Expr, swap: Expr) -> _Ports:
    """Doubles the first point, or the second if `swap`, and adds the two: 6 products, 4 squares.

    The sum is the same either way round, so only the doubling needs a selection.
    """
    first, second = x1 * z2, x2 * z1
    xx, zz = select(swap, x1, x2).square(), select(swap, z1, z2).square()
    z = (first + second).square()
    return {"x1": (xx + root * zz).square(), "z1": xx * zz, "x2": x * z + first * second, "z2": z}


def _obstacle(root: Expr, inverse: Expr) -> _Ports:
    """From 1/x, the root of b/x^2, which has the same trace."""
    return {"obstacle": root * inverse}


def _leave(z1: Expr, z2: Expr) -> _Ports:
    """Zero if either point is at infinity."""
    return {"zz": z1 * z2}


def _point(
    x: Expr, x1: Expr, z1: Expr, x2: Expr, z2: Expr, zz: Expr, y: Expr, swap: Expr, last: Expr
) -> _Ports:
    """jP as (u / w, v / w), given the ordinate of P. It is the second point if `swap`.

    `last` says that (j + 1)P is at infinity. Then jP is -P, which is (x, x + y).
    """
    xj, zj, xzz = select(swap, x1, x2), select(swap, z1, z2), x * zz
    scale = select(last, xzz, x)
    u, w = scale * xj, scale * zj
    line = (x1 + x * z1) * (x2 + x * z2) + (x.square() + y) * zz
    return {"u": u, "v": select(last, (xj + x * zj) * line, u) + y * w, "w": w}


def ladder(curve: BinaryCurve) -> Loop:
    def enter(u: Expr) -> _Ports:
        zero, one, root = map(
            constant, (0, 1, exact(curve.field).power(curve.b, 1 << curve.field.bits - 1))
        )
        return {"x": u, "root": root, "x1": one, "z1": zero, "x2": u, "z2": one}

    def equation(x: Expr, root: Expr, y: Expr) -> _Ports:
        """Zero if (x, y) is on the curve."""
        return {"excess": (y + root).square() + x * (y + x * (x + curve.a))}

    rare = (
        trace("ladder_equation", equation),
        trace("ladder_obstacle", _obstacle),
        trace("ladder_point", _point, swap="lanes", last="lanes"),
    )
    steps = (trace("ladder_step", _step, swap="lanes"), *rare)
    leave = trace("ladder_leave", _leave)
    runs = {formula.name: 0 for formula in (*rare, leave)}
    return Loop("ladder", trace("ladder_enter", enter), steps, leave, runs=runs)


def across_jobs(curve: str, _target: Target) -> Loop:
    return ladder(BINARY_CURVES[curve])
