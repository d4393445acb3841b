"""Binary fields. A polynomial over GF(2) is an integer whose bit i is the coefficient of t^i."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from limbsmith.errors import InputError
from limbsmith.fields.spelling import describe_number

MIN_DEGREE = 2
MAX_DEGREE = 571


@dataclass(frozen=True)
class BinaryField:
    """GF(2)[t] modulo an irreducible polynomial."""

    modulus: int

    @property
    def bits(self) -> int:
        return self.modulus.bit_length() - 1

    @property
    def byte_length(self) -> int:
        return (self.bits + 7) // 8

    @property
    def exponents(self) -> tuple[int, ...]:
        """Of the modulus's terms, from the highest."""
        return tuple(i for i in range(self.bits, -1, -1) if self.modulus >> i & 1)

    def traces(self, start: int, count: int) -> int:
        """Bit i is the trace of t^(start + i), for a start that is not positive. Newton's
        identities give the first m, and from there they follow the modulus in either direction."""
        exponents, m = self.exponents, self.bits
        sums = {0: m % 2}
        for k in range(1, max(start + count, m)):
            gaps = (m - exponent for exponent in exponents[1:] if m - exponent <= k)
            sums[k] = sum(sums[k - gap] if gap < k else k for gap in gaps) % 2
        for k in range(-1, start - 1, -1):
            sums[k] = sum(sums[k + exponent] for exponent in exponents[:-1]) % 2
        return sum(sums[start + i] << i for i in range(count))

    @property
    def brief(self) -> str:
        """For messages. It may leave terms out, which `str` never does."""
        return str(self) if len(self.exponents) <= 5 else f"GF(2^{self.bits})"

    def __str__(self) -> str:
        terms = ({0: "1", 1: "t"}.get(i, f"t^{i}") for i in self.exponents)
        return f"GF(2^{self.bits})/({' + '.join(terms)})"


def polynomial_of(exponents: Iterable[int]) -> int:
    return sum(1 << exponent for exponent in exponents)


def check_degree(m: int) -> None:
    if not MIN_DEGREE <= m <= MAX_DEGREE:
        raise InputError(
            f"a binary field of degree {describe_number(m)} is too "
            f"{'small' if m < MIN_DEGREE else 'large'}: "
            f"limbsmith supports GF(2^m) for m from {MIN_DEGREE} to {MAX_DEGREE}"
        )


@lru_cache
def binary_field(modulus: int) -> BinaryField:
    """The field of this polynomial, or an InputError that says why there is none on offer."""
    field = BinaryField(modulus)
    check_degree(field.bits)
    if degree := _least_factor_degree(modulus):
        raise InputError(
            f"{field.brief} is not a field: its polynomial is reducible over GF(2), "
            f"with a factor of degree {degree}"
        )
    return field


@lru_cache
def lowest_weight_field(m: int) -> BinaryField:
    """By the rule of IEEE 1363: the least irreducible trinomial, or else the least pentanomial."""
    check_degree(m)
    trinomials = ((k,) for k in range(1, m // 2 + 1))
    pentanomials = ((a, b, c) for a in range(3, m) for b in range(2, a) for c in range(1, b))
    candidates = (polynomial_of((m, *middle, 0)) for middle in chain(trinomials, pentanomials))
    return BinaryField(next(f for f in candidates if _least_factor_degree(f) is None))


def _least_factor_degree(f: int) -> int | None:
    """Ben-Or's test: t^(2^d) - t is the product of the irreducibles whose degree divides d."""
    power = 0b10
    for degree in range(1, (f.bit_length() - 1) // 2 + 1):
        power = _square(power, f)
        a, b = f, power ^ 0b10
        while b:
            a, b = b, remainder(a, b)
        if a != 1:
            return degree
    return None


def _square(a: int, f: int) -> int:
    """Squaring spreads the bits apart."""
    return remainder(int(f"{a:b}", 4), f)


def remainder(a: int, b: int) -> int:
    length = b.bit_length()
    while (shift := a.bit_length() - length) >= 0:
        a ^= b << shift
    return a
