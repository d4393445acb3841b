"""What the lanes of doubles share. They hold only integers, and the proofs keep those exact.

Sums and products are exact however a compiler groups or fuses them, since a proof bounds the sum
of their terms' magnitudes. Only the estimate of a quotient is inexact. It is rounded to an integer
by an instruction that ignores the rounding mode, and hidden from the optimiser on the way.
"""

from collections.abc import Mapping

from limbsmith.ir.arrays.ops import RECIPROCAL_BITS

SCALE = f"0x1p-{RECIPROCAL_BITS}"


def barrier(c_type: str, constraint: str, attribute: str = "") -> Mapping[str, str]:
    return {
        "@_settled": f"""\
/* No compiler option, not even -ffast-math, may regroup the arithmetic on either side of this. */
{attribute}static inline {c_type} @_settled({c_type} x)
{{
    __asm__("" : "+{constraint}"(x));
    return x;
}}

"""
    }


def fused_ops(plain: Mapping[str, str], nearest: str, constant: str) -> dict[str, str]:
    """`plain` spells add, sub, mul, madd and msub over {0}, {1} and {2}."""

    def op(kind: str, *args: str) -> str:
        return f"@_settled({plain[kind].format(*args)})"

    def remainder(x: str, v: str, s: str, m: str) -> str:
        reciprocal = op("mul", op("mul", v, s), constant.format(SCALE))
        return op("msub", f"@_settled({nearest.format(op('mul', x, reciprocal))})", m, x)

    x, y = "@_settled(a)", "@_settled(b)"
    rounded = op("mul", x, y)
    return {kind: spelling.format(*"abc") for kind, spelling in plain.items()} | {
        "reduce": remainder(x, *"bcd"),
        "mulmod": op("sub", remainder(rounded, *"cde"), op("msub", x, y, rounded)),
    }
