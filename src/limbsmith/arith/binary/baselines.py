"""Products of polynomials with no multiplier at all, against which the others are measured."""

from limbsmith.arith.binary.builder import Builder
from limbsmith.arith.binary.columns import (
    Columns,
    Polynomial,
    added,
    columns_of,
    gathered,
    padded,
    shifted,
    summed,
)
from limbsmith.ir.ops import TABLE_BITS, low


def shift_and_xor(builder: Builder, a: Polynomial, b: Polynomial) -> Columns:
    """Adds a t^i under a mask for each bit i of b. One shift of `a` serves a bit of every word."""
    total: Columns = {}
    for bit in range(builder.target.word_bits):
        moved = gathered(builder, shifted(builder, a, [bit]))
        for j, word in enumerate(b):
            condition = builder.op("bit", (word,), word.bits >> bit & 1, bit, 1)
            for i, x in enumerate(moved if condition.bits else ()):
                term = builder.select(condition, builder.zero, x)
                total[i + j] = builder.xor(total.get(i + j, builder.zero), term)
    return total


def comb(builder: Builder, a: Polynomial, b: Polynomial) -> Columns:
    """Lopez and Dahab's left-to-right comb. A table holds the 16 multiples of `a` below t^4 a, and
    each digit of b picks one: by its address, which is what makes the comb leak."""
    multiples: list[Polynomial] = [(), a]
    for n in range(2, 1 << TABLE_BITS):
        if n % 2:
            multiples.append(added(builder, multiples[-1], a))
        else:
            multiples.append(gathered(builder, shifted(builder, multiples[n // 2], [1])))
    size, count = builder.target.word_bits, len(multiples[-1])
    tables = list(
        map(builder.table, zip(*(padded(builder, x, count) for x in multiples), strict=True))
    )
    total: Columns = {}
    for at in reversed(range(0, size, TABLE_BITS)):
        moved = shifted(builder, gathered(builder, total), [TABLE_BITS])
        total = columns_of(builder, gathered(builder, moved))
        for j, word in enumerate(b):
            digit = builder.masked(builder.shift(word, -at), low(-1, TABLE_BITS))
            for i, table in enumerate(tables if digit.bits else ()):
                entry = builder.op("lookup", (table, digit), table.bits, width=size)
                total = summed(builder, [(total, 0), ({i: entry}, j)])
    return total
