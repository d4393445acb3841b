"""Polynomials in words, and sums of words that start at any limb.

Where a word holds two limbs, one that starts at an odd limb straddles two words of the result.
All such words are summed first, so that each column is moved into place only once.
"""

from collections.abc import Iterable
from dataclasses import replace

from limbsmith.arith.binary.builder import Builder, Word
from limbsmith.ir.ops import low

# The words of a polynomial, from the lowest.
Polynomial = tuple[Word, ...]
# For some limbs, a word that starts there.
Columns = dict[int, Word]


def limbs_per_word(builder: Builder) -> int:
    return builder.target.word_bits // builder.target.factor_bits


def length_of(x: Polynomial) -> int:
    """The bits that it can have."""
    return max((i * w.width + w.bits.bit_length() for i, w in enumerate(x) if w.bits), default=0)


def constant(builder: Builder, value: int) -> Polynomial:
    size = builder.target.word_bits
    return tuple(builder.const(low(value >> at, size)) for at in range(0, value.bit_length(), size))


def padded(builder: Builder, x: Polynomial, count: int) -> Polynomial:
    return (*x, *[builder.zero] * (count - len(x)))[:count]


def columns_of(builder: Builder, x: Polynomial, limbs: int = 0) -> Columns:
    """The polynomial, moved up by so many limbs."""
    return {limbs + i * limbs_per_word(builder): word for i, word in enumerate(x) if word.bits}


def summed(builder: Builder, sums: Iterable[tuple[Columns, int]]) -> Columns:
    """Each of the sums is moved up by its number of limbs."""
    total: Columns = {}
    for columns, limbs in sums:
        for column, word in columns.items():
            at = column + limbs
            total[at] = builder.xor(total[at], word) if at in total else word
    return total


def shifted(builder: Builder, x: Polynomial, counts: Iterable[int]) -> Columns:
    """The sum of x t^count over the counts, which may be negative."""
    size, whole = builder.target.factor_bits, columns_of(builder, x)
    sums = []
    for count in counts:
        limbs, bits = divmod(count, size)
        sums.append(({at: builder.shift(word, bits) for at, word in whole.items()}, limbs))
        if bits:
            sums.append(({at: builder.shift(w, bits - size) for at, w in whole.items()}, limbs + 1))
    return summed(builder, sums)


def gathered(builder: Builder, columns: Columns, bits: int | None = None) -> Polynomial:
    """The part of the sum from t^0 up to t^bits, or to its end."""
    target, step, zero = builder.target, limbs_per_word(builder), builder.zero
    ends = (at * target.factor_bits + x.bits.bit_length() for at, x in columns.items() if x.bits)
    end = max(ends, default=0)
    end = end if bits is None else min(end, bits)
    words = []
    for start in range(0, end, target.word_bits):
        at = start // target.factor_bits
        word = columns.get(at, zero)
        if step > 1:
            across = builder.join(columns.get(at - 1, zero), 1, columns.get(at + 1, zero), 0)
            word = builder.xor(word, across)
        words.append(builder.masked(word, (1 << end - start) - 1))
    return tuple(words)


def added(builder: Builder, x: Polynomial, y: Polynomial) -> Polynomial:
    count = max(len(x), len(y))
    return tuple(map(builder.xor, padded(builder, x, count), padded(builder, y, count)))


def below(builder: Builder, x: Polynomial, bits: int) -> Polynomial:
    """x modulo t^bits."""
    return gathered(builder, columns_of(builder, x), bits)


def known_below(x: Polynomial, bits: int) -> Polynomial:
    """The same words, where terms are known to cancel from t^bits up."""
    rests = ((word, bits - i * word.width) for i, word in enumerate(x))
    return tuple(replace(word, bits=low(word.bits, rest)) for word, rest in rests if rest > 0)


def above(builder: Builder, x: Polynomial, bits: int) -> Polynomial:
    """x / t^bits, rounded down."""
    return gathered(builder, shifted(builder, x, [-bits]))
