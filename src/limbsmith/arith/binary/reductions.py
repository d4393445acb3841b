"""Reduction modulo a polynomial f = t^d + tail.

A fold replaces t^d by the tail. With the multiplier, that is repeated until nothing is left above
t^d. With shifts, and where a tail far above d/2 would take many folds, the whole quotient comes
first and one fold does. With u = tail / t^d, it is the high part times
1 / (1 + u) = (1 + u)(1 + u^2)(1 + u^4)..., and each of those factors is as sparse as f.
Montgomery's reduction serves any f.
"""

from limbsmith.arith.binary.builder import Builder
from limbsmith.arith.binary.columns import (
    Columns,
    Polynomial,
    above,
    below,
    columns_of,
    constant,
    gathered,
    length_of,
    shifted,
    summed,
)
from limbsmith.arith.binary.products import exponents_of, multiply
from limbsmith.arith.binary.scheme import BASELINES, BY_SHIFTS, BinaryScheme
from limbsmith.arith.methods import Product
from limbsmith.ir.ops import carryless, low

_MOST_FOLDS = 3


def fold(builder: Builder, scheme: BinaryScheme, x: Columns, degree: int) -> Polynomial:
    """Something congruent to x and below t^degree, which is at least that of the field."""
    field = scheme.layout.field
    tail = low(field.modulus, field.bits) << degree - field.bits
    gap = degree + 1 - tail.bit_length()
    high = _above(builder, x, degree)
    if scheme.reduction.startswith(BY_SHIFTS) or length_of(high) > _MOST_FOLDS * gap:
        steps = [degree - exponent for exponent in exponents_of(tail)]
        while steps := [step for step in steps if step < length_of(high)]:
            high = gathered(builder, shifted(builder, high, [0, *(-step for step in steps)]))
            steps = [2 * step for step in steps]
        x = summed(builder, [(x, 0), (_by_tail(builder, scheme, high, tail), 0)])
        return gathered(builder, x, degree)
    while length_of(high):
        folded = _by_tail(builder, scheme, high, tail)
        x, high = summed(builder, [(x, 0), (folded, 0)]), _above(builder, folded, degree)
    return gathered(builder, x, degree)


def montgomery(builder: Builder, scheme: BinaryScheme, x: Polynomial) -> Polynomial:
    """x / t^span. With q = x / f modulo t^span, that is the top of x + q f. No carry comes up from
    the low half, so each of the two products is only half computed."""
    span, modulus = scheme.layout.span, scheme.layout.field.modulus
    inverse = 1
    for _ in range(span.bit_length()):
        inverse = low(carryless(carryless(inverse, inverse), modulus), span)
    quotient = gathered(builder, times(builder, scheme, below(builder, x, span), inverse), span)
    total = summed(
        builder, [(columns_of(builder, x), 0), (times(builder, scheme, quotient, modulus), 0)]
    )
    return _above(builder, total, span)


def _above(builder: Builder, x: Columns, bits: int) -> Polynomial:
    limbs, rest = divmod(bits, builder.target.factor_bits)
    return above(builder, gathered(builder, summed(builder, [(x, -limbs)])), rest)


def _by_tail(builder: Builder, scheme: BinaryScheme, x: Polynomial, value: int) -> Columns:
    if scheme.reduction.startswith(BY_SHIFTS):
        return shifted(builder, x, exponents_of(value))
    return times(builder, scheme, x, value)


def times(builder: Builder, scheme: BinaryScheme, x: Polynomial, value: int) -> Columns:
    """x times a constant. A power of t is a shift."""
    if value.bit_count() == 1 or scheme.product in BASELINES:
        return shifted(builder, x, exponents_of(value))
    return multiply(builder, x, constant(builder, value), Product("comba"))
