"""Multiples of a point on any Edwards curve a x^2 + y^2 = 1 + d x^2 y^2, by signed windows.

The formulas are those of Hisil, Wong, Carter and Dawson (2008), and are right for every pair of
points. As Bernstein, Chuengsatiansup and Lange (2014) use them, a point (x : y : z) gets its
t = x y / z only ahead of an addition, and an entry of the table holds d t.
"""

from collections.abc import Callable
from dataclasses import replace

from limbsmith.fields.edwards import EDWARDS_CURVES, EdwardsCurve
from limbsmith.fields.expressions import Expr, select
from limbsmith.formulas.formula import Formula, trace
from limbsmith.formulas.loops import Loop
from limbsmith.formulas.packing import packed

_Members = dict[str, Expr]
_POINT, _ENTRY = ("x", "y", "z", "t"), ("ex", "edt", "ey", "ez")
_DOUBLINGS_PER_ADDITION = 5
# With more lanes than this, the first products of an addition all fit into one vector.
_FEW_LANES = 4


def windows(curve: EdwardsCurve, lanes: int = 1) -> Loop:
    """The state is a point and an entry of the table. `enter` and `leave` take and give the point
    in place. A step that leaves t out exists only where that saves a vector of products."""

    def times_a(value: Expr) -> Expr:
        return value if curve.a == 1 else value * curve.a

    def double(x: Expr, y: Expr, z: Expr) -> _Members:
        xx, yy, zz = x.square(), y.square(), z.square()
        g, h = times_a(xx) + yy, times_a(xx) - yy
        return _point((x + y).square() - (xx + yy), g - (zz + zz), g, h)

    def double_in_one_vector(x: Expr, y: Expr, z: Expr, t: Expr) -> _Members:
        """With x y = t z, a product stands in for the square and for the sum ahead of it."""
        xx, yy, zz, tz = times_a(x * x), y * y, z * z, t * z
        g = xx + yy
        return _point(tz + tz, g - (zz + zz), g, g - (yy + yy))

    def add(  # noqa: PLR0913, PLR0917
        x: Expr, y: Expr, z: Expr, t: Expr, ex: Expr, edt: Expr, ey: Expr, ez: Expr, minus: Expr
    ) -> _Members:
        ex, edt = select(minus, ex, -ex), select(minus, edt, -edt)
        xx, yy, tt, zz = x * ex, y * ey, t * edt, z * ez
        e = x * ey + y * ex if lanes > _FEW_LANES else (x + y) * (ex + ey) - (xx + yy)
        return _point(e, zz - tt, zz + tt, yy - times_a(xx))

    def enter(x: Expr, y: Expr, z: Expr, t: Expr) -> _Members:
        """The entry means nothing yet."""
        return dict(zip((*_POINT, *_ENTRY), (x, y, z, t) * 2, strict=True))

    def as_entry(x: Expr, y: Expr, z: Expr, t: Expr) -> _Members:
        return {"ex": x, "edt": t * curve.d, "ey": y, "ez": z}

    def variants(name: str, step: Callable[..., _Members], shorter: bool) -> list[Formula]:
        whole = trace(f"windows_{name}_extended", step, minus="lanes")
        whole = replace(whole, kinds={p: whole.kinds[p] for p in (*whole.inputs, *whole.outputs)})
        outputs = {port: node for port, node in whole.outputs.items() if port != "t"}
        return [whole, *[replace(whole, name=f"windows_{name}", outputs=outputs)] * shorter]

    steps = (*variants("double", double if lanes <= 2 else double_in_one_vector, lanes == 1), *variants("add", add, lanes == 1))
    return Loop(
        "windows",
        trace("windows_enter", enter),
        (*steps, trace("windows_as_entry", as_entry)),
        trace("windows_leave", lambda x, y, z, t: {"x": x, "y": y, "z": z, "t": t}),
        runs={"windows_double_extended": _DOUBLINGS_PER_ADDITION, "windows_as_entry": 0},
        parts={"point": _POINT, "entry": _ENTRY},
    )


def _point(e: Expr, f: Expr, g: Expr, h: Expr) -> _Members:
    """(e / g, h / f), in extended coordinates."""
    return {"x": e * f, "y": g * h, "z": f * g, "t": h * e}


def within_a_job(curve: str, lanes: int) -> Loop:
    loop = windows(EDWARDS_CURVES[curve], lanes)
    loop = packed(loop, lanes, loop.name) if lanes > 1 else loop
    return replace(loop, staged=[step.name for step in loop.steps])
