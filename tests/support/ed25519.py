"""edwards25519 in plain Python, from RFC 8032's equations. It shares nothing with the generator."""

from functools import cache
from hashlib import sha512

P = 2**255 - 19
L = 2**252 + 27742317777372353535851937790883648493
D = -121665 * pow(121666, -1, P) % P
NEUTRAL = (0, 1)


def little(n, size=32):
    return n.to_bytes(size, "little")


def number(data):
    return int.from_bytes(data, "little")


def _projective_sum(first, second):
    (x1, y1, z1), (x2, y2, z2) = first, second
    z = z1 * z2 % P
    e = D * (x1 * x2 % P) * (y1 * y2 % P) % P
    f, g = (z * z - e) % P, (z * z + e) % P
    return z * f * (x1 * y2 + y1 * x2) % P, z * g * (y1 * y2 + x1 * x2) % P, f * g % P


def _affine(x, y, z):
    inverse = pow(z, -1, P)
    return x * inverse % P, y * inverse % P


def add(first, second):
    return _affine(*_projective_sum((*first, 1), (*second, 1)))


@cache
def multiply(scalar, point):
    """A negative scalar counts modulo the size of the whole group."""
    total = (*NEUTRAL, 1)
    for bit in f"{scalar % (8 * L):b}":
        total = _projective_sum(total, total)
        if bit == "1":
            total = _projective_sum(total, (*point, 1))
    return _affine(*total)


def encode(point):
    x, y = point
    return little(y | x % 2 << 255)


def point_at(y, sign=0):
    """Or None, if no point has that y."""
    xx = (y * y - 1) * pow(D * y * y + 1, -1, P) % P
    root = pow(xx, (P + 3) // 8, P)
    for x in (root, root * pow(2, (P - 1) // 4, P) % P):
        if x * x % P == xx:
            return (x if x % 2 == sign else -x % P), y % P
    return None


def challenge(r, pub, message):
    return number(sha512(r + pub + message).digest()) % L


BASE = point_at(4 * pow(5, -1, P) % P)
_SMALL = (multiply(L, point) for y in range(2, 99) if (point := point_at(y)))
_ORDER_8 = next(point for point in _SMALL if multiply(4, point) != NEUTRAL)
# The eight points of small order; the one at i is i times that at 1.
TORSION = [multiply(i, _ORDER_8) for i in range(8)]
