"""limbsmith gen '2^448 - 2^224 - 1' --formula curve448_ladder.py"""

from typing import NamedTuple

from limbsmith.formula import Condition, Value, cswap

A = 156326


class Points(NamedTuple):
    x2: Value
    z2: Value
    x3: Value
    z3: Value


def ladder_step(x1: Value, x2: Value, z2: Value, x3: Value, z3: Value, swap: Condition) -> Points:
    """One step of Montgomery's ladder on Curve448. Swaps the points (x2 : z2) and (x3 : z3) if
    asked, then doubles the first and adds the two. Their difference has the coordinate x1."""
    x2, x3 = cswap(x2, x3, swap)
    z2, z3 = cswap(z2, z3, swap)
    a, b = x2 + z2, x2 - z2
    da, cb = (x3 - z3) * a, (x3 + z3) * b
    aa, bb = a**2, b**2
    e = aa - bb
    return Points(aa * bb, e * (aa + (A - 2) // 4 * e), (da + cb) ** 2, x1 * (da - cb) ** 2)
