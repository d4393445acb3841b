"""Curve41417 from its definition, in plain affine arithmetic on integers."""

from functools import cache

P, D = 2**414 - 17, 3617
ORDER = 2**411 - 33364140863755142520810177694098385178984727200411208589594759
NEUTRAL = (0, 1)


def add(first, second):
    (x1, y1), (x2, y2) = first, second
    e = D * x1 * x2 * y1 * y2
    inverse = pow(1 - e * e, -1, P)
    return (x1 * y2 + y1 * x2) * (1 - e) * inverse % P, (y1 * y2 - x1 * x2) * (1 + e) * inverse % P


@cache
def multiply(scalar, point):
    total = NEUTRAL
    for bit in f"{scalar:b}":
        total = add(total, total)
        total = add(total, point) if bit == "1" else total
    return total


def lifted(y, sign=0):
    """The point with this y, or None."""
    square = (1 - y * y) * pow(1 - D * y * y, -1, P) % P
    x = pow(square, (P + 1) // 4, P)
    return ((x if x % 2 == sign else -x % P), y) if x * x % P == square else None


def as_bytes(number):
    return number.to_bytes(52, "little")


def encoded(point):
    return as_bytes(point[1] | point[0] % 2 << 415)


def clamped(secret):
    return int.from_bytes(secret, "little") & (2**414 - 8) | 2**413


BASE = lifted(34, 1)
