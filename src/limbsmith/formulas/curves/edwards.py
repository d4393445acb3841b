"""Multiples of a point on any Edwards curve a x^2 + y^2 = 1 + d x^2 y^2, by signed windows.

The formulas are those of Hisil, Wong, Carter and Dawson (2008), and are right for every pair of
points. As Bernstein, Chuengsatiansup and Lange (2014) use them, a point (x : y : z) gets its
t = x y / z only ahead of an addition, and an entry of the table holds d t.
"""

from collections.abc import Mapping

from limbsmith.fields.curves.edwards import EDWARDS_CURVES, EdwardsCurve
from limbsmith.fields.expressions import Expr, nodes_of, select, variable
from limbsmith.formulas.formula import Formula
from limbsmith.formulas.loops import Loop
from limbsmith.formulas.packing import packed
from limbsmith.ir.program import PortKind
from limbsmith.targets.target import Target

_Members = Mapping[str, Expr]
_WIDTH = 5


def _double(curve: EdwardsCurve, p: _Members) -> _Members:
    x, y, z = p["x"], p["y"], p["z"]
    xx, yy, zz = x.square(), y.square(), z.square()
    axx = _times_a(curve, xx)
    g = axx + yy
    return _point((x + y).square() - (g if axx is xx else xx + yy), g - (zz + zz), g, axx - yy)


def _add(curve: EdwardsCurve, p: _Members) -> _Members:
    """Adds the entry, or subtracts it if `minus`."""
    ex, edt = (select(p["minus"], p[m], -p[m]) for m in ("ex", "edt"))
    x, y, ey = p["x"], p["y"], p["ey"]
    xx, yy, tt, zz = x * ex, y * ey, p["t"] * edt, p["z"] * p["ez"]
    return _point((x + y) * (ex + ey) - (xx + yy), zz - tt, zz + tt, yy - _times_a(curve, xx))


def _times_a(curve: EdwardsCurve, value: Expr) -> Expr:
    return value if curve.a == 1 else value * curve.a


def _point(e: Expr, f: Expr, g: Expr, h: Expr) -> _Members:
    """(e / g, h / f) in extended coordinates."""
    return {"y": g * h, "z": f * g, "x": e * f, "t": h * e}


def windows(curve: EdwardsCurve, lanes: int) -> Loop:
    """The state is a point and an entry of the table. `enter` and `leave` take and give the point
    in place. With one lane, there are also steps that leave t out."""
    point, entry = ("x", "t", "y", "z"), ("ex", "edt", "ey", "ez")
    state = {name: variable(name) for name in (*point, "minus", *entry)}
    x, t, y, z = (state[name] for name in point)

    def formula(name: str, outputs: _Members) -> Formula:
        used = nodes_of(outputs.values())
        inputs = {port: node for port, node in state.items() if node in used}
        kinds: dict[str, PortKind] = {
            port: "lanes" if port == "minus" else "limbs" for port in (*inputs, *outputs)
        }
        return Formula(f"windows_{name}", inputs, outputs, kinds)

    steps = []
    for name, step in (("double", _double), ("add", _add)):
        steps.append(formula(f"{name}_extended", step(curve, state)))
        if lanes == 1:
            steps.append(formula(name, {m: v for m, v in step(curve, state).items() if m != "t"}))
    steps.append(formula("as_entry", dict(zip(entry, (x, t * curve.d, y, z), strict=True))))
    same = {name: state[name] for name in point}
    runs = {"double": _WIDTH - 1, "as_entry": 0} if lanes == 1 else {"double_extended": _WIDTH}
    return Loop(
        "windows",
        # The entry means nothing yet.
        formula("enter", same | dict(zip(entry, same.values(), strict=True))),
        tuple(steps),
        formula("leave", same),
        runs={f"windows_{name}": count for name, count in runs.items()},
        parts={"point": point, "entry": entry},
    )


def within_a_job(curve: str, target: Target) -> Loop:
    loop = windows(EDWARDS_CURVES[curve], target.lanes)
    return packed(loop, target, loop.name) if target.lanes > 1 else loop
