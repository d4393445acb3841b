"""Sums columns of words and products in a multiplier's accumulator, as Comba does.

A column of n products needs about log2(n) bits above two words. An accumulator that lacks them
wraps, and its carries are counted in a word of their own.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from limbsmith.arith.builder import Builder, Word
from limbsmith.arith.words.numbers import Number, Numbers
from limbsmith.ir.ops import Kind

# The instructions that load the accumulator, and that read the carry out of its last column.
_TO_START = 3


@dataclass
class Column:
    """Words, products, and products that count twice."""

    words: list[Word] = field(default_factory=list)
    products: list[tuple[Word, Word]] = field(default_factory=list)
    doubled: list[tuple[Word, Word]] = field(default_factory=list)

    @property
    def is_one_word(self) -> bool:
        return len(self.words) <= 1 and not self.products and not self.doubled


class Columns(defaultdict[int, Column]):
    """Terms by the word that they are added to."""

    def __init__(self, numbers: Numbers) -> None:
        super().__init__(Column)
        self._numbers = numbers

    def add_words(self, words: Iterable[Word], at: int = 0) -> None:
        for place, word in enumerate(words, at):
            if word.hi:
                self[place].words.append(self._numbers.word(word))

    def add_product(self, at: int, x: Word, y: Word) -> None:
        numbers = self._numbers
        x, y = sorted((x, y), key=lambda factor: (factor.hi > 1, not factor.is_constant))
        if x.lo == x.hi == 1:
            self.add_words([y], at)
        elif x.width == 1 and x.hi * y.hi:
            self.add_words([numbers.builder.select(x, numbers.zero, numbers.word(y))], at)
        elif x.hi * y.hi:
            self[at].products.append((numbers.word(y), numbers.word(x)))

    def add_numbers(self, a: Number, b: Number) -> None:
        """The terms of a b."""
        if a == b:
            self._add_square(a)
            return
        for i, x in enumerate(a.words):
            for j, y in enumerate(b.words):
                self.add_product(i + j, x, y)

    def _add_square(self, a: Number) -> None:
        """Each word times itself, and times twice all that lies above it."""
        numbers, target = self._numbers, self._numbers.builder.target
        words = numbers.padded(a, 0)
        doubles = target.offers("mla2u", target.accumulator_bits) and has_guard_bits(numbers)
        for i, x in enumerate(words):
            self.add_product(2 * i, x, x)
            above = words[i + 1 :]
            for at, y in enumerate(above if doubles else self._twice(above), 2 * i + 1):
                if doubles and x.hi * y.hi:
                    self[at].doubled.append((x, y))
                else:
                    self.add_product(at, x, y)

    def _twice(self, words: Sequence[Word]) -> Iterable[Word]:
        builder, top = self._numbers.builder, self._numbers.bits - 1
        below = self._numbers.zero
        for word in words:
            yield builder.join(builder.shr(below, top), word, 1)
            below = word
        if below.hi >> top:
            yield builder.operation("bit", (below,), (0, 1), top)


def has_guard_bits(numbers: Numbers) -> bool:
    return numbers.builder.target.accumulator_bits > 2 * numbers.bits


class Accumulator:
    """It starts at zero."""

    def __init__(self, numbers: Numbers) -> None:
        self._numbers, self._builder = numbers, numbers.builder
        self._width = numbers.builder.target.accumulator_bits
        self._empty = self._total = self._builder.const(0, self._width)
        self._carries = numbers.zero

    def add(self, column: Column) -> None:
        """The words go first, while there is sure to be room for them."""
        builder, words = self._builder, list(column.words)
        if words and not self._total.hi:
            self._total = builder.resized(words.pop(), self._width)
        if builder.target.offers("addau", self._width):
            for x, y in zip_longest(words[::2], words[1::2], fillvalue=self._numbers.zero):
                self._accumulate("addau", x, y, x.hi + y.hi)
        else:
            for x in words:
                self._multiply(x, builder.const(1))
        for x, y in column.products:
            self._multiply(x, y)
        for x, y in column.doubled:
            self._accumulate("mla2u", x, y, 2 * x.hi * y.hi)

    def low(self) -> Word:
        return self._low_word(self._total)

    def shift(self) -> None:
        """Drops the low word."""
        builder, bits, total = self._builder, self._numbers.bits, self._total
        self._total = builder.operation("shr", (total,), (0, total.hi >> bits), bits, self._width)
        if self._carries.hi:
            halves = self.low(), self._carries
            most = halves[0].hi + (halves[1].hi << bits)
            self._total = builder.operation("pack", halves, (0, most), width=self._width)
            self._carries = self._numbers.zero

    def emptied(self) -> list[Word]:
        """All that it holds, from the low word."""
        words = []
        while self._total.hi:
            words.append(self.low())
            self.shift()
        self._total = self._empty
        return words

    def _low_word(self, x: Word) -> Word:
        builder, mask = self._builder, self._numbers.mask
        low = builder.operation("trunc", (x,), (0, min(x.hi, mask)))
        # The mask costs nothing. It makes the prover cut the word here.
        masked = low, builder.const(mask)
        return builder.operation("and", masked, (0, mask)) if x.hi > mask else low

    def _accumulate(self, kind: Kind, x: Word, y: Word, most: int) -> None:
        args, bounds = (self._total, x, y), (0, self._total.hi + most)
        self._total = self._builder.operation(kind, args, bounds, self._numbers.bits, self._width)

    def _multiply(self, x: Word, y: Word) -> None:
        builder, most, full = self._builder, x.hi * y.hi, (1 << self._width) - 1
        if self._total.hi + most <= full:
            self._accumulate("mlau", x, y, most)
            return
        product = builder.operation("mulu", (x, y), (0, most), self._numbers.bits, self._width)
        args = self._total, product
        self._total = builder.operation("adc", args, (0, full), width=self._width)
        carry = self._numbers.word(builder.operation("carry", args, (0, 1)))
        self._carries = builder.add(self._carries, carry)


def summed(numbers: Numbers, columns: Columns, size: int) -> list[Word]:
    """The sum in `size` words. Above the last product, it may be cheaper in general registers."""
    words: list[Word] = []
    while len(words) < size and (lone := columns[len(words)]).is_one_word:
        words += lone.words or [numbers.zero]
    multiplied = (at + 1 for at in range(size) if columns[at].products or columns[at].doubled)
    end = max(multiplied, default=len(words))
    if _accumulates_faster(numbers, [columns[at].words for at in range(end, size)]):
        end = size
    accumulator = Accumulator(numbers)
    for at in range(len(words), end):
        accumulator.add(columns[at])
        words.append(accumulator.low())
        accumulator.shift()
    columns.add_words(accumulator.emptied(), end)
    for at in range(end, size):
        total = numbers.zero
        for word in sorted(columns[at].words, key=lambda word: word.hi):
            total, carry = numbers.step(total, word, None)
            columns.add_words([carry] if carry else [], at + 1)
        words.append(total)
    return words


def _accumulates_faster(numbers: Numbers, columns: Sequence[Sequence[Word]]) -> bool:
    """By a count of instructions. In registers, a long word takes a sum, a comparison for its
    carry, and a sum of the carries; a short one joins the carries."""
    target = numbers.builder.target
    by_twos = target.offers("addau", target.accumulator_bits)
    to_move_on = 2 if has_guard_bits(numbers) else 4
    inside, outside = _TO_START, 0
    for words in filter(None, columns):
        inside += to_move_on + (-(-len(words) // 2) if by_twos else 2 * len(words))
        outside += sum(3 if word.bits > numbers.bits // 2 else 1 for word in words) - 1
    return inside < outside


class AccumulatedNumbers(Numbers):
    def combined(self, terms: Sequence[tuple[int, Number, int]], hi: int) -> Number:
        """All that is added is summed by columns, and so is all that is taken off."""
        sides = {1: Columns(self), -1: Columns(self)}
        for sign, x, at in terms:
            sides[sign].add_words(x.words, at)
        size = self.size(hi)
        added, taken = (summed(self, columns, size) for columns in sides.values())
        return self.settled(self.chained(added, dict(enumerate(taken)), size, subtract=True)[0], hi)


def numbers_of(builder: Builder) -> Numbers:
    return AccumulatedNumbers(builder) if builder.target.accumulator_bits else Numbers(builder)
