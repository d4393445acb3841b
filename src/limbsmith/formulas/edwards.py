"""Multiples of a point on any Edwards curve a x^2 + y^2 = 1 + d x^2 y^2, by signed windows.

The formulas are those of Hisil, Wong, Carter and Dawson (2008), and are right for every pair of
points. As Bernstein, Chuengsatiansup and Lange (2014) use them, a point (x : y : z) gets its
t = x y / z only ahead of an addition, and an entry of the table holds d t.

With eight lanes there is room to start before the root that decompression needs is known. Then x
and t are in units of the root of some s, the point also has sx = s x and st = s t, and every
doubling squares `power`, which takes s most of the way to its root.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from limbsmith.fields.curves.edwards import EDWARDS_CURVES, EdwardsCurve
from limbsmith.fields.expressions import Expr, nodes_of, select, variable
from limbsmith.formulas.formula import Formula
from limbsmith.formulas.loops import Loop
from limbsmith.formulas.packing import packed
from limbsmith.ir.program import PortKind

_Members = Mapping[str, Expr]
_WIDTH = 5
_ONE_VECTOR, _ROOM_FOR_THE_ROOT = 4, 8


@dataclass(frozen=True)
class _Law:
    """Each step takes the whole state, and gives the members that it changes."""

    curve: EdwardsCurve
    lanes: int

    @property
    def defers_root(self) -> bool:
        return self.lanes >= _ROOM_FOR_THE_ROOT

    def double(self, p: _Members) -> _Members:
        x, y, z = p["x"], p["y"], p["z"]
        xx, yy, zz = x * p.get("sx", x), y.square(), z.square()
        axx = self._times_a(xx)
        g = axx + yy
        f = g - (zz + zz)
        if self.lanes < _ONE_VECTOR:
            return _point([(x + y).square() - (g if axx is xx else xx + yy)], f, g, axx - yy)
        # A product costs less here than a square with a sum ahead of it, and x y = t z.
        halves = [p[t] * z for t in ("t", "st") if t in p]
        doubled = _point([half + half for half in halves], f, g, g - (yy + yy))
        return {**doubled, "power": p["power"].square()} if self.defers_root else doubled

    def add(self, p: _Members) -> _Members:
        """Adds the entry, or subtracts it if `minus`."""
        signed = {m: select(p["minus"], p[m], -p[m]) for m in ("ex", "edt", "esx") if m in p}
        x, y, ex, ey = p["x"], p["y"], signed["ex"], p["ey"]
        xx, yy, tt, zz = p.get("sx", x) * ex, y * ey, p["t"] * signed["edt"], p["z"] * p["ez"]
        if self.defers_root:
            es = [x * ey + y * ex, p["sx"] * ey + y * signed["esx"]]
        else:
            es = [(x + y) * (ex + ey) - (xx + yy)]
        return _point(es, zz - tt, zz + tt, yy - self._times_a(xx))

    def as_entry(self, p: _Members) -> _Members:
        entry = {"ex": p["x"], "edt": p.get("st", p["t"]) * self.curve.d, "ey": p["y"]}
        return entry | {"ez": p["z"]} | ({"esx": p["sx"]} if self.defers_root else {})

    def _times_a(self, value: Expr) -> Expr:
        return value if self.curve.a == 1 else value * self.curve.a


def _point(es: list[Expr], f: Expr, g: Expr, h: Expr) -> _Members:
    """(e / g, h / f) in extended coordinates. A second e is s times the first."""
    point = {"y": g * h, "z": f * g}
    for prefix, e in zip(("", "s"), es, strict=False):
        point |= {f"{prefix}x": e * f, f"{prefix}t": h * e}
    return point


def windows(curve: EdwardsCurve, lanes: int) -> Loop:
    """The state is a point and an entry of the table. `enter` and `leave` take and give the point
    in place. With one lane, there are also steps that leave t out."""
    law = _Law(curve, lanes)
    point = ("x", "t", "y", "z", *("sx", "st", "power") * law.defers_root)
    state = {name: variable(name) for name in (*point, "minus")}
    entry = tuple(law.as_entry(state))
    state |= {name: variable(name) for name in entry}

    def formula(name: str, outputs: _Members) -> Formula:
        used = nodes_of(outputs.values())
        inputs = {port: node for port, node in state.items() if node in used}
        kinds: dict[str, PortKind] = {
            port: "lanes" if port == "minus" else "limbs" for port in (*inputs, *outputs)
        }
        return Formula(f"windows_{name}", inputs, outputs, kinds)

    steps = []
    for name, step in (("double", law.double), ("add", law.add)):
        steps.append(formula(f"{name}_extended", step(state)))
        if lanes == 1:
            steps.append(formula(name, {m: x for m, x in step(state).items() if m != "t"}))
    same = {name: state[name] for name in point}
    runs = {"double": _WIDTH - 1, "as_entry": 0} if lanes == 1 else {"double_extended": _WIDTH}
    return Loop(
        "windows",
        # The entry means nothing yet.
        formula("enter", same | dict(zip(entry, same.values(), strict=False))),
        (*steps, formula("as_entry", law.as_entry(state))),
        formula("leave", same),
        runs={f"windows_{name}": count for name, count in runs.items()},
        parts={"point": point, "entry": entry},
    )


def within_a_job(curve: str, lanes: int) -> Loop:
    """The steps share their products, unless each has only two."""
    loop = windows(EDWARDS_CURVES[curve], lanes)
    loop = packed(loop, lanes, loop.name) if lanes > 1 else loop
    return replace(loop, staged=[s.name for s in loop.steps if lanes < _ROOM_FOR_THE_ROOT])
