"""Exact arithmetic in a field of either kind, with integers for its elements."""

from dataclasses import dataclass

from limbsmith.fields.binary import BinaryField, remainder
from limbsmith.fields.prime import PrimeField

Field = PrimeField | BinaryField


@dataclass(frozen=True)
class Residues:
    """The integers modulo p."""

    modulus: int

    @property
    def size(self) -> int:
        """How many elements there are. They are the integers below that."""
        return self.modulus

    def reduce(self, x: int) -> int:
        return x % self.modulus

    def add(self, x: int, y: int) -> int:
        return self.reduce(x + y)

    def sub(self, x: int, y: int) -> int:
        return self.reduce(x - y)

    def mul(self, x: int, y: int) -> int:
        return self.reduce(x * y)

    def power(self, x: int, exponent: int) -> int:
        """A negative exponent needs a nonzero x."""
        return pow(x, exponent, self.modulus)

    def inverse(self, x: int) -> int:
        """It is 0 for 0."""
        return self.reduce(x) and self.power(x, -1)


class Polynomials(Residues):
    """Polynomials over GF(2) modulo an irreducible one. An integer stands for the polynomial with
    its bits, and so does its negative."""

    @property
    def size(self) -> int:
        return 1 << self.modulus.bit_length() - 1

    def reduce(self, x: int) -> int:
        return remainder(abs(x), self.modulus)

    def add(self, x: int, y: int) -> int:
        return self.reduce(abs(x) ^ abs(y))

    sub = add

    def mul(self, x: int, y: int) -> int:
        product = 0
        for bit in f"{abs(y):b}":
            product = product << 1 ^ abs(x) * int(bit)
        return self.reduce(product)

    def power(self, x: int, exponent: int) -> int:
        base, result = self._inverted(x) if exponent < 0 else x, 1
        for bit in f"{abs(exponent):b}":
            result = self.reduce(int(f"{result:b}", 4))
            result = self.mul(result, base) if bit == "1" else result
        return result

    def _inverted(self, x: int) -> int:
        """By Euclid's algorithm, which keeps a = j x and b = k x."""
        (a, j), (b, k) = (self.reduce(x), 1), (self.modulus, 0)
        while a > 1:
            if a < b:
                (a, j), (b, k) = (b, k), (a, j)
            shift = a.bit_length() - b.bit_length()
            a, j = a ^ b << shift, j ^ k << shift
        return self.reduce(j)


def exact(field: Field) -> Residues:
    return (Polynomials if isinstance(field, BinaryField) else Residues)(field.modulus)
