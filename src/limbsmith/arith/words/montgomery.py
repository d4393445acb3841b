"""Montgomery's reduction on full words, for any odd prime.

Each function returns the n low words that it has made zero, and the number above them, which is
less than its input / 2^span + p. Where the low word of p is all ones, a quotient digit is the low
word itself, and the multiple of p is that of p + 1 with the low word struck out.
"""

from collections.abc import Sequence

from limbsmith.arith.builder import Word
from limbsmith.arith.layout import Layout
from limbsmith.arith.words.accumulator import Accumulator, Columns, has_guard_bits
from limbsmith.arith.words.folds import subtract
from limbsmith.arith.words.numbers import Number, Numbers
from limbsmith.arith.words.products import add_products, add_row

Cleared = tuple[list[Word], Number]


class _Modulus:
    def __init__(self, numbers: Numbers, p: int) -> None:
        self._numbers = numbers
        self._factor = -pow(p, -1, numbers.mask + 1) & numbers.mask
        self.is_friendly = self._factor == 1
        self.words = numbers.const(p + self.is_friendly).words

    def digit(self, low: Word) -> tuple[Word, Word]:
        """The m for which m p clears this word, and the word that m times `words` is added to."""
        numbers, builder = self._numbers, self._numbers.builder
        low, full = numbers.word(low), (0, numbers.mask)
        if not self.is_friendly:
            m = builder.operation("mul", (low, builder.const(self._factor)), full)
            return builder.copy(m), low
        m = builder.copy(low)
        return m, low if low.hi == 0 else builder.operation("sub", (low, m), full)


def _clear_word(numbers: Numbers, p: int, total: Number) -> tuple[Word, Number]:
    modulus = _Modulus(numbers, p)
    m, low = modulus.digit(total.words[0])
    hi = total.hi + m.hi * p
    row = [(at, m, word) for at, word in enumerate(modulus.words)]
    given, by_shifts = [low, *total.words[1:]], numbers.builder.target.slow_products
    words = add_products(numbers, given, row, numbers.size(hi), by_shifts=by_shifts)
    return words[0], numbers.settled(words, hi, zeros=1)


def product_by_rows(numbers: Numbers, layout: Layout, a: Number, b: Number) -> Cleared:
    """Operand scanning: a row of the product, and then a row of the reduction, by turns."""
    zeros, total = [], numbers.const(0)
    for word in numbers.padded(b, layout.count):
        total = add_row(numbers, total, a, word) if word.hi else total
        zero, total = _clear_word(numbers, layout.field.modulus, total)
        zeros.append(zero)
    return zeros, total


def _clear_words(numbers: Numbers, p: int, total: Number, count: int) -> Cleared:
    zeros = []
    for _ in range(count):
        zero, total = _clear_word(numbers, p, total)
        zeros.append(zero)
    return zeros, total


def reduce_by_rows(numbers: Numbers, layout: Layout, x: Number) -> Cleared:
    """Operand scanning of a finished product. Its upper half is added last: no carry runs far."""
    lower = numbers.below(x, layout.span)
    zeros, total = _clear_words(numbers, layout.field.modulus, lower, layout.count)
    return zeros, numbers.add(total, numbers.above(x, layout.span))


def can_end_downward(numbers: Numbers, layout: Layout, most: int) -> bool:
    """Whether `reduce_downward` brings any number up to `most` below p."""
    p = layout.field.modulus
    rows_fit = (p + numbers.mask + 1) >> layout.span == 0
    return rows_fit and (most >> layout.span) + (p >> numbers.bits) + 2 < p


def reduce_downward(numbers: Numbers, layout: Layout, x: Number) -> Cleared:
    """The same, but the last row takes its multiple of p off, and p goes back where that borrows.

    That needs no word above the top and no trial subtraction, and the result is below p.
    """
    p, builder, full = layout.field.modulus, numbers.builder, (0, numbers.mask)
    zeros, total = _clear_words(numbers, p, numbers.below(x, layout.span), layout.count - 1)
    upper = numbers.above(x, layout.span)
    low, *rest = numbers.padded(total, layout.count)
    hi = upper.hi + (total.hi >> numbers.bits) + 1
    friendly = (p + 1) & numbers.mask == 0
    if friendly:
        # m is -low, so low + m is just the borrow, one word up.
        m, flag = numbers.step(numbers.zero, low, None, subtract=True)
    else:
        inverse = builder.const(pow(p, -1, numbers.mask + 1))
        m, flag = builder.operation("mul", (low, inverse), full), None
    words = []
    for a, b in zip(numbers.padded(upper, layout.count), [*rest, numbers.zero], strict=True):
        word, flag = numbers.step(a, b, flag)
        words.append(word)
    kept = numbers.settled(words, hi)
    if friendly:
        zero, row = numbers.zero, _multiple(numbers, builder.copy(m), (p + 1) >> numbers.bits)
    else:
        row = _multiple(numbers, builder.copy(m), p)
        zero = builder.operation("sub", (low, row.words[0]), full)
        row = numbers.above(row, numbers.bits)
    return [*zeros, zero], subtract(numbers, layout, kept, row)


def _multiple(numbers: Numbers, m: Word, k: int) -> Number:
    row = [(at, m, word) for at, word in enumerate(numbers.const(k).words)]
    size, by_shifts = numbers.size(m.hi * k), numbers.builder.target.slow_products
    words = add_products(numbers, [numbers.zero], row, size, by_shifts=by_shifts)
    return numbers.settled(words, m.hi * k)


def reduce_by_columns(numbers: Numbers, layout: Layout, factors: Sequence[Number]) -> Cleared:
    """Product scanning, of one finished product or of two factors, whose products then go into
    each column beside those of the reduction."""
    p, count = layout.field.modulus, layout.count
    modulus, (a, *other) = _Modulus(numbers, p), factors
    b = other[0] if other else numbers.const(1)
    hi = a.hi * b.hi + ((1 << layout.span) - 1) * p
    size = max(numbers.size(hi), count + 1)
    scan = _scan_in_accumulator if numbers.builder.target.accumulator_bits else _scan
    words = scan(numbers, modulus, (a, b), count, size)
    return [*map(numbers.word, words[:count])], numbers.settled(words, hi, zeros=count)


def _scan(
    numbers: Numbers, modulus: _Modulus, factors: tuple[Number, Number], count: int, size: int
) -> list[Word]:
    a, b = factors
    words: list[Word] = []
    digits: list[Word] = []
    for column in range(size):
        for xs, ys in ((a.words, b.words), (digits, modulus.words)):
            for i, x in enumerate(xs):
                if 0 <= column - i < len(ys):
                    words = add_products(numbers, words, [(column, x, ys[column - i])], size)
        words += [numbers.zero] * (column + 1 - len(words))
        if column < count:
            m, words[column] = modulus.digit(words[column])
            digits.append(m)
            words = add_products(numbers, words, [(column, m, modulus.words[0])], size)
    return words


def _scan_in_accumulator(
    numbers: Numbers, modulus: _Modulus, factors: tuple[Number, Number], count: int, size: int
) -> list[Word]:
    """A digit's own multiplication takes the accumulator. Guard bits cannot be put back, so an
    accumulator that has them is emptied into the columns ahead."""
    columns, accumulator, words = Columns(numbers), Accumulator(numbers), []
    columns.add_numbers(*factors)
    for column in range(size):
        accumulator.add(columns[column])
        del columns[column]
        word = accumulator.low()
        if column < count:
            if has_guard_bits(numbers) and not modulus.is_friendly:
                columns.add_words(accumulator.emptied(), column)
            m, word = modulus.digit(word)
            for at, digit in enumerate(modulus.words, column):
                columns.add_product(at, m, digit)
            if not modulus.is_friendly:
                accumulator.add(columns[column])
                word = accumulator.low()
        words.append(word)
        accumulator.shift()
    return words
