"""Multiples of an Edwards curve's base point, and the constants that signatures need, as bytes.

An entry is that of formulas/curves/twisted_edwards.py, with weight 1: (y + x) / 2, (y - x) / 2
and d x y.
"""

from collections.abc import Iterable, Iterator
from itertools import accumulate, repeat

from limbsmith.fields.curves.edwards import EDWARDS_CURVES, EdwardsCurve, Point

_COMB_WIDTH = 5
_ODD_WIDTH = 7


def signature_tables(name: str) -> dict[str, bytes]:
    """`comb` has a row for each signed window of a scalar, with the entries of the window's values
    from 1 up. `odd` has odd multiples of the base point, and then of its multiple by the square
    root of `radix`; each is followed by its cross negated. `points` is the size of the group."""
    curve = EDWARDS_CURVES[name]
    size = curve.field.byte_length
    p, bits = curve.modulus, 8 * size

    def packed(values: Iterable[int]) -> bytes:
        return b"".join(value.to_bytes(size, "little") for value in values)

    odd: list[int] = []
    for start in (curve.base, curve.multiply(1 << (bits // 2), curve.base)):
        for point in _progression(curve, start, curve.add(start, start), 1 << (_ODD_WIDTH - 2)):
            plus, minus, cross = _entry(curve, point)
            odd += [plus, minus, cross, -cross % p]
    constants = {
        "a": curve.a % p,
        "d": curve.d,
        "twice_d": 2 * curve.d % p,
        "half": pow(2, -1, p),
        "points": curve.cofactor * curve.order,
        "radix": (1 << bits) % curve.order,
    }
    return {key: packed([value]) for key, value in constants.items()} | {
        "comb": packed(value for point in _comb(curve, bits) for value in _entry(curve, point)),
        "odd": packed(odd),
    }


def _comb(curve: EdwardsCurve, bits: int) -> Iterator[Point]:
    unit = curve.base
    for _ in range(bits // _COMB_WIDTH + 1):
        row = _progression(curve, unit, unit, 1 << (_COMB_WIDTH - 1))
        yield from row
        unit = curve.add(row[-1], row[-1])


def _progression(curve: EdwardsCurve, start: Point, step: Point, count: int) -> list[Point]:
    return list(accumulate(repeat(step, count - 1), curve.add, initial=start))


def _entry(curve: EdwardsCurve, point: Point) -> tuple[int, int, int]:
    (x, y), p = point, curve.modulus
    half = pow(2, -1, p)
    return (y + x) * half % p, (y - x) * half % p, curve.d * x * y % p
