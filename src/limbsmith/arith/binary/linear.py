"""The square root and the trace, which are linear over GF(2) and so need no chain of squarings."""

from limbsmith.arith.binary.builder import Builder, Word
from limbsmith.arith.binary.columns import Polynomial, gathered, limbs_per_word, padded, summed
from limbsmith.arith.binary.products import every_other
from limbsmith.arith.binary.reductions import times
from limbsmith.arith.binary.scheme import BinaryScheme
from limbsmith.fields.exact import exact
from limbsmith.ir.ops import low


def unreduced_root(builder: Builder, scheme: BinaryScheme, a: Polynomial) -> Polynomial:
    """With a = E(t^2) + t O(t^2), the root is E(t) + sqrt(t) O(t). It comes in the form of a
    product of two stored elements."""
    layout, arithmetic = scheme.layout, exact(scheme.layout.field)
    for_even = arithmetic.reduce(1 << -3 * layout.offset // 2)
    for_odd = arithmetic.mul(for_even, arithmetic.power(0b10, arithmetic.size // 2))
    parts = (
        (times(builder, scheme, _alternate_bits(builder, a, first), factor), 0)
        for first, factor in enumerate((for_even, for_odd))
    )
    return gathered(builder, summed(builder, parts))


def trace(builder: Builder, scheme: BinaryScheme, a: Polynomial) -> Polynomial:
    """The parity of those bits whose power of t has the trace 1. It comes as a stored element."""
    layout, size = scheme.layout, builder.target.word_bits
    mask = layout.field.traces(layout.offset, layout.degree)
    total = builder.xor(*(builder.masked(x, low(mask >> i * size, size)) for i, x in enumerate(a)))
    if limbs_per_word(builder) > 1:
        total = builder.xor(total, builder.join(total, 1, builder.zero, 0))
    for run in reversed(range(layout.limb_bits.bit_length() - 1)):
        total = builder.xor(total, builder.shift(total, -(1 << run)))
    bit, one = (builder.masked(total, 1),), exact(layout.field).reduce(1 << -layout.offset)
    return gathered(builder, times(builder, scheme, bit, one))


def _alternate_bits(builder: Builder, a: Polynomial, first: int) -> Polynomial:
    """Bit `first` and every second one after it, side by side."""
    size, step = builder.target.factor_bits, limbs_per_word(builder)
    halves = padded(builder, tuple(_squeezed(builder, x, first) for x in a), len(a) + len(a) % 2)
    words = []
    for x, y in zip(halves[::2], halves[1::2], strict=True):
        lower, upper = (builder.join(x, i, y, i) for i in (0, 1)) if step > 1 else (x, y)
        words.append(builder.xor(lower, builder.shift(upper, size // 2)))
    return tuple(words)


def _squeezed(builder: Builder, x: Word, first: int) -> Word:
    """Into the low half of each limb."""
    x, run = builder.masked(builder.shift(x, -first), every_other(1, x.width)), 1
    while 2 * run < builder.target.factor_bits:
        x = builder.masked(builder.xor(x, builder.shift(x, -run)), every_other(2 * run, x.width))
        run *= 2
    return x
