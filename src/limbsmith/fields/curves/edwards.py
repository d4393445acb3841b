"""Edwards curves a x^2 + y^2 = 1 + d x^2 y^2 that have names, with exact affine arithmetic."""

from dataclasses import dataclass

from flint import fmpz

from limbsmith.fields.prime import PrimeField

Point = tuple[int, int]
NEUTRAL: Point = (0, 1)


@dataclass(frozen=True)
class EdwardsCurve:
    """a is a square and d is not, so one law adds every pair of points.

    The group has `cofactor * order` points. The base point has the prime `order`, and is given as
    it is encoded: by its y, and the lowest bit of its x.
    """

    modulus: int
    a: int
    d: int
    order: int
    cofactor: int
    base_y: int
    base_sign: int

    @property
    def field(self) -> PrimeField:
        return PrimeField(self.modulus)

    @property
    def base(self) -> Point:
        p, yy = self.modulus, self.base_y**2
        x = int(fmpz((1 - yy) * pow(self.a - self.d * yy, -1, p) % p).sqrtmod(p))
        return (x if x % 2 == self.base_sign else p - x), self.base_y

    def contains(self, point: Point) -> bool:
        xx, yy = (each**2 for each in point)
        return (self.a * xx + yy - 1 - self.d * xx * yy) % self.modulus == 0

    def add(self, first: Point, second: Point) -> Point:
        p, (x1, y1), (x2, y2) = self.modulus, first, second
        e = self.d * x1 * x2 * y1 * y2 % p
        return (
            (x1 * y2 + y1 * x2) * pow(1 + e, -1, p) % p,
            (y1 * y2 - self.a * x1 * x2) * pow(1 - e, -1, p) % p,
        )

    def multiply(self, scalar: int, point: Point) -> Point:
        """For a scalar of 0 or more."""
        total = NEUTRAL
        for bit in f"{scalar:b}":
            total = self.add(total, total)
            if bit == "1":
                total = self.add(total, point)
        return total


_P25519 = 2**255 - 19

EDWARDS_CURVES = {
    "edwards25519": EdwardsCurve(
        modulus=_P25519,
        a=-1,
        d=-121665 * pow(121666, -1, _P25519) % _P25519,
        order=2**252 + 27742317777372353535851937790883648493,
        cofactor=8,
        base_y=4 * pow(5, -1, _P25519) % _P25519,
        base_sign=0,
    ),
    "curve41417": EdwardsCurve(
        modulus=2**414 - 17,
        a=1,
        d=3617,
        order=2**411 - 33364140863755142520810177694098385178984727200411208589594759,
        cofactor=8,
        base_y=34,
        base_sign=1,
    ),
}


def with_base_point(name: str) -> dict[str, bytes]:
    """What C must know of the curve, little-endian. `base` is x, t, y and z in extended
    coordinates."""
    curve = EDWARDS_CURVES[name]
    x, y = curve.base

    def encoded(*values: int) -> bytes:
        size = curve.field.byte_length
        return b"".join((value % curve.modulus).to_bytes(size, "little") for value in values)

    return {"a": encoded(curve.a), "d": encoded(curve.d), "base": encoded(x, x * y, y, 1)}
