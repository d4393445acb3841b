"""Between limbs and little-endian bytes, and the canonical form that bytes and tests need."""

from collections.abc import Sequence

from limbsmith.arith.builder import Builder, Word
from limbsmith.arith.folds import add_carry_out
from limbsmith.arith.layout import Layout
from limbsmith.prove.claim import Limb, Shape


def encoding_shape(layout: Layout, word_bits: int) -> Shape:
    """The bytes of an element, as whole words and a last part."""
    total = 8 * layout.field.byte_length
    return tuple(
        Limb(start, 0, (1 << min(word_bits, total - start)) - 1)
        for start in range(0, total, word_bits)
    )


def _bit_field(
    builder: Builder, words: Sequence[Word], starts: Sequence[int], start: int, width: int
) -> Word:
    """`width` bits from `start` upward, of a number cut into words that do not overlap."""
    field = builder.const(0)
    for word, position in zip(words, starts, strict=True):
        if position <= start < position + word.bits:
            field = builder.shr(word, start - position)
        elif start < position < start + width:
            field = builder.join(field, word, position - start)
    return builder.low_bits(field, width)


def unpack(builder: Builder, layout: Layout, words: Sequence[Word]) -> tuple[list[Word], Word]:
    """Limbs worth an encoding modulo p, and the condition that it was below p. They are never in
    Montgomery's form, and for such a layout they may number one more."""
    field = layout.field
    starts = [limb.position for limb in encoding_shape(layout, builder.target.word_bits)]
    limbs = in_limbs(builder, layout, words, starts)
    excess = _bit_field(builder, words, starts, field.bits, 8)
    canonical = builder.is_zero(builder.add(_reaches_p(builder, layout, limbs), excess))
    if layout.montgomery:
        return in_radix(builder, layout, words, starts), canonical
    return add_carry_out(builder, layout, limbs, excess), canonical


def in_limbs(
    builder: Builder, layout: Layout, words: Sequence[Word], starts: Sequence[int]
) -> list[Word]:
    """As much of an integer as lies below the top of the prime, from words at those positions."""
    return [
        _bit_field(builder, words, starts, position, width)
        for position, width in zip(layout.positions, layout.widths, strict=True)
    ]


def in_radix(
    builder: Builder, layout: Layout, words: Sequence[Word], starts: Sequence[int]
) -> list[Word]:
    """The same integer, cut into as many limbs of a whole radix as it needs."""
    radix = layout.span // layout.count
    ends = range(0, starts[-1] + words[-1].bits, radix)
    return [_bit_field(builder, words, starts, start, radix) for start in ends]


def pack(builder: Builder, layout: Layout, limbs: Sequence[Word]) -> list[Word]:
    """The words of the encoding of canonical limbs."""
    bits = builder.target.word_bits
    return [
        _bit_field(builder, limbs, layout.positions, word.position, bits)
        for word in encoding_shape(layout, bits)
    ]


def below_twice_p(builder: Builder, layout: Layout, given: Sequence[Word]) -> list[Word]:
    """Non-negative limbs of a value below 2p, from limbs that are carried or nearly so."""
    top = layout.widths[-1]
    bias = layout.bias([-x.lo for x in given])
    limbs = [builder.add(x, builder.const(k)) for x, k in zip(given, bias, strict=True)]
    most = sum(x.hi << at for x, at in zip(limbs, layout.positions, strict=True))
    if most < 2 * layout.field.modulus:
        return limbs
    carry_out, limbs[-1] = builder.shr(limbs[-1], top), builder.low_bits(limbs[-1], top)
    return add_carry_out(builder, layout, limbs, carry_out)


def canonical(builder: Builder, layout: Layout, given: Sequence[Word]) -> list[Word]:
    """The limbs of the representative in 0..p-1 of a value x below 2p.

    q = floor((x + c) / 2^k) tells whether x >= p, and x - q p is x + q c without its top bit.
    """
    limbs = list(given)
    q, carry = _reaches_p(builder, layout, limbs), builder.const(0)
    for i, (digit, width) in enumerate(zip(layout.cut(layout.field.c), layout.widths, strict=True)):
        total = builder.add(limbs[i], builder.add_times(carry, q, digit))
        limbs[i], carry = builder.low_bits(total, width), builder.shr(total, width)
    return limbs


def _reaches_p(builder: Builder, layout: Layout, limbs: Sequence[Word]) -> Word:
    """floor((x + c) / 2^k)."""
    carry = builder.const(0)
    for x, digit, width in zip(limbs, layout.cut(layout.field.c), layout.widths, strict=True):
        carry = builder.shr(builder.add(builder.add(x, builder.const(digit)), carry), width)
    return carry
