"""The plain affine group law of y^2 + xy = x^3 + ax^2 + b, on arithmetic of its own."""

from functools import cache

from limbsmith.fields.curves.binary import BINARY_CURVES


class Curve:
    """A point is a pair, or None at infinity. The degree is odd."""

    def __init__(self, name, openssl_name, given):
        self.name, self.openssl_name = name, openssl_name
        self.f, self.a, self.b = given.field.modulus, given.a, given.b
        self.order, self.base = given.order, given.base
        self.m = self.f.bit_length() - 1
        self.size = (self.m + 7) // 8

    def mul(self, x, y):
        product = 0
        for bit in f"{y:b}":
            product = product << 1 ^ (x if bit == "1" else 0)
            if product >> self.m:
                product ^= self.f
        return product

    def divide(self, x, y):
        u, v, g, h = y, self.f, 1, 0
        while u != 1:
            if u.bit_length() < v.bit_length():
                u, v, g, h = v, u, h, g
            shift = u.bit_length() - v.bit_length()
            u, g = u ^ v << shift, g ^ h << shift
        return self.mul(x, g)

    def add(self, first, second):
        if first is None or second is None:
            return first or second
        (x1, y1), (x2, y2) = first, second
        if x1 == x2 and y1 ^ y2 == x1:
            return None
        slope = x1 ^ self.divide(y1, x1) if x1 == x2 else self.divide(y1 ^ y2, x1 ^ x2)
        x = self.mul(slope, slope ^ 1) ^ x1 ^ x2 ^ self.a
        return x, self.mul(slope, x1 ^ x) ^ x ^ y1

    @cache  # noqa: B019
    def times(self, k, point):
        total = None
        for bit in f"{k:b}":
            total = self.add(self.add(total, total), point if bit == "1" else None)
        return total

    @cache  # noqa: B019
    def lift(self, x):
        """A point with this x, if there is one: by the half-trace, or for 0 by a square root."""
        if x == 0:
            y = self.b
            for _ in range(self.m - 1):
                y = self.mul(y, y)
            return 0, y
        z = c = x ^ self.a ^ self.divide(self.b, self.mul(x, x))
        for _ in range(self.m // 2):
            z = self.mul(z, z)
            z = self.mul(z, z) ^ c
        return (x, self.mul(x, z)) if self.mul(z, z ^ 1) == c else None

    def is_in_subgroup(self, point):
        return point is not None and self.times(self.order, point) is None

    def number(self, n):
        return n.to_bytes(self.size)

    def encode(self, point):
        return b"\4" + b"".join(map(self.number, point))

    def compress(self, point):
        x, y = point
        return bytes([2 + (x and self.divide(y, x) % 2)]) + self.number(x)


CURVES = {
    "B-233": Curve("b233", "sect233r1", BINARY_CURVES["B-233"]),
    "c2tnb191v1": Curve("c2tnb191v1", "c2tnb191v1", BINARY_CURVES["c2tnb191v1"]),
}
