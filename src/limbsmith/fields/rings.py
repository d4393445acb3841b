"""Rings GF(q)[x]/(f), for an odd prime q and a sparse, monic f."""

from dataclasses import dataclass

MAX_DEGREE = 1280
MAX_PRIME_BITS = 32
# Of f, with its leading term.
MAX_TERMS = 8


@dataclass(frozen=True)
class PolynomialRing:
    """The ring in which x^degree is the sum of c x^e over the pairs (e, c) of `tail`.

    The exponents fall, and each c is nonzero and centred on zero.
    """

    q: int
    degree: int
    tail: tuple[tuple[int, int], ...]

    @property
    def modulus(self) -> list[int]:
        """The coefficients of f in 0..q-1, from x^0 upward."""
        tail = dict(self.tail)
        return [*(-tail.get(e, 0) % self.q for e in range(self.degree)), 1]

    @property
    def coefficient_bytes(self) -> int:
        return ((self.q - 1).bit_length() + 7) // 8

    @property
    def byte_length(self) -> int:
        return self.degree * self.coefficient_bytes

    @property
    def brief(self) -> str:
        return str(self)

    def __str__(self) -> str:
        terms = "".join(f" {'-' if c > 0 else '+'} {_term(abs(c), e)}" for e, c in self.tail)
        return f"GF({self.q})[x]/({_term(1, self.degree)}{terms})"


def _term(coefficient: int, exponent: int) -> str:
    power = {0: "", 1: "x"}.get(exponent, f"x^{exponent}")
    return power if coefficient == 1 and power else f"{coefficient}{power}"
