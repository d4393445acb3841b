"""Rings GF(q)[x]/(f), for an odd prime q and a sparse, monic f."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from flint import fmpz, nmod_poly

from limbsmith.errors import InputError
from limbsmith.fields.spelling import describe_number

MIN_DEGREE = 2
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
    def least_factor_degree(self) -> int:
        """Among the irreducible factors of f."""
        return _least_factor_degree(self)

    @property
    def is_field(self) -> bool:
        return self.least_factor_degree == self.degree

    @property
    def brief(self) -> str:
        return str(self)

    def __str__(self) -> str:
        terms = "".join(f" {'-' if c > 0 else '+'} {_term(abs(c), e)}" for e, c in self.tail)
        return f"GF({self.q})[x]/({_term(1, self.degree)}{terms})"


def _term(coefficient: int, exponent: int) -> str:
    power = {0: "", 1: "x"}.get(exponent, f"x^{exponent}")
    return power if coefficient == 1 and power else f"{coefficient}{power}"


def check_coefficients(q: int) -> None:
    """Refuses a q that is not an odd prime within the limit."""
    shown = describe_number(q)
    if q < 2:
        raise InputError(f"q = {shown} is not prime")
    if q.bit_length() > MAX_PRIME_BITS:
        raise InputError(f"q = {shown} is too large: a ring's q has at most {MAX_PRIME_BITS} bits")
    if q % 2 == 0:
        raise InputError(f"q = {shown} is even: a ring needs an odd prime q")
    if not fmpz(q).is_prime():
        factor = min(prime for prime, _ in fmpz(q).factor())
        raise InputError(f"q = {shown} is composite, not prime: it is divisible by {factor}")


def check_degree(degree: int) -> None:
    if not MIN_DEGREE <= degree <= MAX_DEGREE:
        raise InputError(
            f"a ring of degree {describe_number(degree)} is too "
            f"{'small' if degree < MIN_DEGREE else 'large'}: "
            f"limbsmith supports degrees from {MIN_DEGREE} to {MAX_DEGREE}"
        )


def polynomial_ring(q: int, terms: Mapping[int, int]) -> PolynomialRing:
    """GF(q)[x] modulo the sum of c x^e over `terms`, or an InputError that names the cause."""
    check_coefficients(q)
    degree, *lower = sorted(terms, reverse=True)
    check_degree(degree)
    if terms[degree] % q == 0:
        raise InputError(f"the polynomial's leading coefficient is zero mod {q}")
    scale = pow(-terms[degree], -1, q)
    tail = tuple((e, (terms[e] * scale + q // 2) % q - q // 2) for e in lower if terms[e] % q)
    if len(tail) >= MAX_TERMS:
        raise InputError(
            f"the polynomial has {len(tail) + 1} terms: a ring's may have at most {MAX_TERMS}"
        )
    return PolynomialRing(q, degree, tail)


def least_binomial_field(q: int, m: int) -> PolynomialRing | None:
    """The field modulo x^m - w with the least w, if any binomial of that degree is irreducible."""
    primes = [int(prime) for prime, _ in fmpz(m).factor()]
    if any((q - 1) % r for r in primes) or (m % 4 == 0 and q % 4 != 1):
        return None
    w = next(w for w in range(2, q) if all(pow(w, (q - 1) // r, q) != 1 for r in primes))
    return polynomial_ring(q, {m: 1, 0: -w})


@lru_cache
def _least_factor_degree(ring: PolynomialRing) -> int:
    _, factors = nmod_poly(ring.modulus, ring.q).factor()
    return min(int(factor.degree()) for factor, _ in factors)
