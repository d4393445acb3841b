"""The plain group law of y^2 = x^3 - 3x + b, with constants that come from `cryptography`."""

from functools import cache

from cryptography.hazmat.primitives.asymmetric import ec


class Curve:
    """A point is a pair, or None at infinity."""

    def __init__(self, name, reference, p):
        self.name, self.reference, self.p = name, reference, p
        self.order, self.size = reference.group_order, reference.key_size // 8
        numbers = ec.derive_private_key(1, reference).public_key().public_numbers()
        self.base = x, y = numbers.x, numbers.y
        self.b = (y * y - x**3 + 3 * x) % p

    def add(self, first, second):
        if first is None or second is None:
            return first or second
        (x1, y1), (x2, y2), p = first, second, self.p
        if x1 == x2 and y1 != y2:
            return None
        rise, run = (3 * x1 * x1 - 3, 2 * y1) if x1 == x2 else (y2 - y1, x2 - x1)
        slope = rise * pow(run, -1, p)
        x = (slope * slope - x1 - x2) % p
        return x, (slope * (x1 - x) - y1) % p

    @cache  # noqa: B019
    def times(self, k, point):
        total = None
        for bit in f"{k:b}":
            total = self.add(self.add(total, total), point if bit == "1" else None)
        return total

    def lift(self, x):
        """A point with this x, if there is one."""
        square = (x**3 - 3 * x + self.b) % self.p
        y = pow(square, (self.p + 1) // 4, self.p)
        return (x, y) if y * y % self.p == square else None

    def number(self, n):
        return n.to_bytes(self.size)

    def encode(self, point):
        return b"\4" + b"".join(map(self.number, point))

    def compress(self, point):
        return bytes([2 + point[1] % 2]) + self.number(point[0])


CURVES = {
    "P-256": Curve("p256", ec.SECP256R1(), 2**256 - 2**224 + 2**192 + 2**96 - 1),
    "P-192": Curve("p192", ec.SECP192R1(), 2**192 - 2**64 - 1),
}
