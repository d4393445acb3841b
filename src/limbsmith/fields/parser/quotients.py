"""Reads a binary field or a ring from the pieces of its text."""

import re
from collections.abc import Callable
from contextlib import suppress

from flint import fmpz

from limbsmith.errors import InputError
from limbsmith.fields import binary, rings
from limbsmith.fields.binary import BinaryField
from limbsmith.fields.ntruprime import PARAMETER_SETS
from limbsmith.fields.parser.names import named_quotient
from limbsmith.fields.parser.polynomials import Terms
from limbsmith.fields.parser.quotient_text import (
    base_and_exponent,
    field_sizes,
    has_polynomial,
    pieces,
)
from limbsmith.fields.parser.refusals import agreed, needs_modulus, unreadable_quotient
from limbsmith.fields.quotient_catalogue import Quotient, default_binary_field
from limbsmith.fields.rings import PolynomialRing
from limbsmith.fields.spelling import describe_number

NumberReader = Callable[[str], int]


def is_quotient(text: str, number: NumberReader) -> bool:
    """Whether the text has a polynomial, or a field whose size is a proper power."""
    if has_polynomial(text):
        return True
    unlabelled = re.sub(r"^\w+ ?=", "", text)  # F_128 = ... names a variable
    with suppress(InputError):
        return any(_power(size, number)[1] > 1 for size in field_sizes(unlabelled))
    return False


def read_quotient(text: str, number: NumberReader) -> Quotient:
    found = pieces(text)
    powers = [_power(size, number) for size in found.fields]
    powers += [(number(modulus), 1) for modulus in found.moduli]
    q = agreed(base for base, _ in powers) if powers else None
    degrees = [degree for _, degree in powers if degree != 1]
    m = agreed(degrees) if degrees else None
    if q == 2 and m is not None:
        binary.check_degree(m)
    given, words = list[Quotient](), found.rest
    packed = re.match(r"(?:\d\w*(?: |$))+", words)
    if q == 2 and m and packed and not found.polynomials:
        given.append(_packed(packed[0].split(), m, number))
        words = words[packed.end() :]
    if words:
        named = named_quotient(words)
        if named is None:
            raise unreadable_quotient(f"unexpected {words.split()[0][:20]!a}")
        given.append(named)
    given += (_quotient(q, terms) for terms in found.polynomials)
    if not given:
        if q is None or m is None:
            raise unreadable_quotient("it has no polynomial")
        return _default(q, m)
    quotient = agreed(given)
    _check_size(quotient, q, m)
    return quotient


def _power(size: str, number: NumberReader) -> tuple[int, int]:
    """The size as a base and a degree. GF(256) is GF(2^8)."""
    base, degree = map(number, base_and_exponent(size))
    if 1 < base < 1 << 64:
        (prime, count), *others = fmpz(base).factor()
        return (base, degree) if others else (int(prime), int(count) * degree)
    if base > 1 and base.bit_count() == 1:
        return 2, (base.bit_length() - 1) * degree
    return base, degree


def _quotient(q: int | None, terms: Terms) -> Quotient:
    if q is None and set(terms.values()) != {1}:
        raise needs_modulus()
    if q is not None and q != 2:
        return rings.polynomial_ring(q, terms)
    binary.check_degree(max(terms))
    if terms[max(terms)] % 2 == 0:
        raise InputError("the polynomial's leading coefficient is zero mod 2")
    return binary.binary_field(binary.polynomial_of(e for e, c in terms.items() if c % 2))


def _packed(words: list[str], m: int, number: NumberReader) -> BinaryField:
    """The polynomial of GF(2^m) from its bits as one number, or from a list of its exponents."""
    first, *others = numbers = list(map(number, words))
    if not others:
        if first.bit_length() != m + 1:
            raise InputError(f"the polynomial {words[0][:20]} must have bit {m} as its highest")
        return binary.binary_field(first)
    if first != m or numbers != sorted(set(numbers), reverse=True):
        raise InputError(f"a list of the polynomial's exponents must fall, from {m} to 0")
    return binary.binary_field(binary.polynomial_of(numbers))


def _default(q: int, m: int) -> Quotient:
    """GF(q^m), where the size alone settles the polynomial."""
    if q == 2:
        return default_binary_field(m)
    rings.check_coefficients(q)
    rings.check_degree(m)
    for named in PARAMETER_SETS:
        if (named.q, named.p) == (q, m):
            return named.ring
    binomial = rings.least_binomial_field(q, m)
    example = f"such as {binomial}" if binomial else f"as in GF({q})[x]/(f)"
    raise InputError(f"GF({q}^{m}) is ambiguous: give its polynomial, {example}")


def _check_size(quotient: Quotient, q: int | None, m: int | None) -> None:
    own_q, own_m = (
        (2, quotient.bits) if isinstance(quotient, BinaryField) else (quotient.q, quotient.degree)
    )
    if q is not None and q != own_q:
        raise InputError(f"the coefficients of {quotient.brief} are not mod {describe_number(q)}")
    if m is not None and m != own_m:
        raise InputError(
            f"the polynomial has degree {own_m}, but the field has degree {describe_number(m)}; "
            "coefficients must lie in a prime field"
        )
    if m and isinstance(quotient, PolynomialRing) and not quotient.is_field:
        raise InputError(
            f"the polynomial is reducible mod {q}, with a factor of degree "
            f"{quotient.least_factor_degree}: for the ring, write {quotient}"
        )
