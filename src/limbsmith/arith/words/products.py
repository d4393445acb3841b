"""Products of full words.

Each of the n^2 word products has a low and a high half, and the orders differ in how those meet:

    schoolbook  a row at a time; 4 additions for each product, or 2 if products spare the flags
    comba       a column at a time, in three words; 3 additions
    recursive   four products of half the size, down to blocks of two words by two
    scheduled   products whose halves do not overlap share one carry chain; 2 additions

A square sums the products off the diagonal in that order, doubles them, and adds the diagonal.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from limbsmith.arith.builder import UnfitError, Word
from limbsmith.arith.karatsuba import karatsuba
from limbsmith.arith.methods import Product
from limbsmith.arith.words.accumulator import Columns, summed
from limbsmith.arith.words.numbers import Number, Numbers, Piece
from limbsmith.arith.words.sparse import halves_by_shifts, is_sparse

Pairs = list[tuple[int, int]]
# Without `mulx`, a chain's products are taken first while they and the sum fit this many words.
_WORDS_AT_HAND = 14


def _is_shift(numbers: Numbers, k: Word, x: Word) -> bool:
    """Whether k x is best taken by shifts. Two of those, with their copies, lose to one
    multiplication that gives both halves and spares the flags."""
    target = numbers.builder.target
    is_cheap = target.products_spare_flags and not target.slow_products
    is_power = k.is_constant and k.lo.bit_count() == 1
    return is_power and not (is_cheap and k.lo * x.hi > numbers.mask and x.hi >> numbers.bits - 1)


def halves(numbers: Numbers, x: Word, y: Word) -> tuple[Word, Word]:
    """The low and the high word of x y."""
    builder, bits = numbers.builder, numbers.bits
    flag, other = sorted((x, y), key=lambda factor: factor.width)
    if builder.target.slow_products and flag.width == 1 and not flag.is_constant:
        return builder.select(flag, numbers.zero, numbers.word(other)), numbers.zero
    x, y = numbers.word(x), numbers.word(y)
    most = x.hi * y.hi
    if most == 0 or (x.is_constant and y.is_constant):
        return builder.const(most & numbers.mask), builder.const(most >> bits)
    for factor, other in ((x, y), (y, x)):
        if _is_shift(numbers, factor, other):
            shift = factor.lo.bit_length() - 1
            if shift == 0:
                return other, numbers.zero
            return builder.join(numbers.zero, other, shift), builder.shr(other, bits - shift)
    if most <= numbers.mask:
        return builder.operation("mul", (x, y), (0, most)), numbers.zero
    low = builder.operation("mullo", (x, y), (0, numbers.mask))
    return low, builder.operation("mulhi", (x, y), (0, most >> bits))


def _pieces(
    numbers: Numbers,
    factors: Sequence[tuple[int, Word, Word]],
    *,
    lazily: bool,
    by_shifts: bool = False,
) -> tuple[dict[int, Piece], dict[int, Piece]]:
    """The low halves and the high halves of products, by the word that each is added to.

    Shifts and short products spoil the flags, so they are never left until inside the chain.
    """

    def half(x: Word, y: Word, which: int) -> Word:
        return halves(numbers, x, y)[which]

    lows: dict[int, Piece] = {}
    highs: dict[int, Piece] = {}
    for at, x, y in factors:
        is_shift = _is_shift(numbers, x, y) or _is_shift(numbers, y, x)
        if by_shifts and x.hi * y.hi > numbers.mask and is_sparse(y):
            lows[at], highs[at + 1] = halves_by_shifts(numbers, x, y)
        elif lazily and x.hi * y.hi > numbers.mask and not is_shift:
            lows[at], highs[at + 1] = partial(half, x, y, 0), partial(half, x, y, 1)
        elif x.hi * y.hi:
            lows[at], high = halves(numbers, x, y)
            highs |= {at + 1: high} if high.hi else {}
    return lows, highs


def add_products(
    numbers: Numbers,
    given: Sequence[Word],
    factors: Sequence[tuple[int, Word, Word]],
    size: int,
    *,
    by_shifts: bool = False,
) -> list[Word]:
    """The words, plus x y moved up to each place, for (place, x, y) in rising order of place.
    With `by_shifts`, a sparse constant y takes no product."""
    factors = [(at, x, y) for at, x, y in factors if x.hi * y.hi]
    if numbers.builder.target.accumulator_bits:
        return _accumulated(numbers, given, factors, size)
    places = {at for at, _, _ in factors}
    overlap = any(at + 1 in places and x.hi * y.hi > numbers.mask for at, x, y in factors)
    target = numbers.builder.target
    if overlap and not target.products_spare_flags:
        return _with_carry_word(numbers, given, factors, size)
    crowded = len(given) + 2 * len(factors) > _WORDS_AT_HAND and len(factors) > 1
    lazily = target.products_spare_flags or crowded
    lows, highs = _pieces(numbers, factors, lazily=lazily, by_shifts=by_shifts)
    if overlap:
        return numbers.added_both(given, highs, lows, size)
    return numbers.added(given, lows | highs, size)


def _accumulated(
    numbers: Numbers, given: Sequence[Word], factors: Sequence[tuple[int, Word, Word]], size: int
) -> list[Word]:
    """Where every product fits a word, the sum can do without the accumulator."""
    columns, short = Columns(numbers), all(x.hi * y.hi <= numbers.mask for _, x, y in factors)
    columns.add_words(given)
    for at, x, y in factors:
        if short:
            columns.add_words(halves(numbers, x, y), at)
        else:
            columns.add_product(at, x, y)
    return summed(numbers, columns, size)


def _with_carry_word(
    numbers: Numbers, given: Sequence[Word], factors: Sequence[tuple[int, Word, Word]], size: int
) -> list[Word]:
    """x y + word + carry always fits two words, so no flag outlives a multiplication."""
    by_place = {at: (x, y) for at, x, y in factors}
    end = min(max(by_place) + 1, size)
    words, carry = [*given, *[numbers.zero] * (end - len(given))], numbers.zero
    for at in range(min(by_place), end):
        x, y = by_place.get(at, (numbers.zero, numbers.zero))
        pair, lost = list(halves(numbers, x, y)), None
        for addend in (words[at], carry):
            pair, flag = numbers.chained(pair, {0: addend}, 2)
            lost = lost or flag
        if lost:
            total = x.hi * y.hi + words[at].hi + carry.hi
            pair = numbers.padded(numbers.settled(pair, total), 2)
        words[at], carry = pair
    return numbers.added(words, {end: carry}, size)


def add_row(numbers: Numbers, total: Number, x: Number, y: Word, at: int = 0) -> Number:
    """total + x y, moved up by `at` words."""
    hi = total.hi + (x.hi * y.hi << (at * numbers.bits))
    row = [(at + i, y, word) for i, word in enumerate(x.words)]
    return numbers.settled(add_products(numbers, total.words, row, numbers.size(hi)), hi)


def _groups(pairs: Pairs, order: str) -> Iterator[Pairs]:
    """The products that are added together, a group at a time."""
    if order == "comba":
        yield from ([pair] for pair in sorted(pairs, key=sum))
    elif order == "scheduled":
        left, chains = sorted(pairs, key=sum), []
        while left:
            chain: Pairs = []
            for pair in left:
                if not chain or sum(pair) == sum(chain[-1]) + 2:
                    chain.append(pair)
            chains.append(chain)
            left = [pair for pair in left if pair not in chain]
        # From the shortest, so that no carry has far to run past the end of its chain.
        yield from reversed(chains)
    else:
        yield from ([p for p in pairs if p[0] == row] for row in sorted({i for i, _ in pairs}))


def _sum_of(numbers: Numbers, a: Number, b: Number, pairs: Pairs, order: str, hi: int) -> Number:
    """The sum of the products a_i b_j in place, which is at most `hi`."""
    words, most, by_column = [numbers.zero], 0, order == "comba"
    for group in _groups(pairs, order):
        factors = [(i + j, a.words[i], b.words[j]) for i, j in group]
        most += sum(x.hi * y.hi << (at * numbers.bits) for at, x, y in factors)
        words = add_products(
            numbers, words, factors, numbers.size(hi if by_column else min(most, hi))
        )
        if not by_column and most < hi:
            words = list(numbers.settled(words, most).words)
    return numbers.settled(words, min(most, hi))


def _square(numbers: Numbers, a: Number, order: str) -> Number:
    count, hi = len(a.words), a.hi**2
    size = numbers.size(hi)
    pairs = [(i, j) for i in range(count) for j in range(i + 1, count)]
    cross = _sum_of(numbers, a, a, pairs, order, 1 << (2 * count * numbers.bits))
    diagonal = [(2 * i, x, x) for i, x in enumerate(a.words)]
    again = {at: word for at, word in enumerate(cross.words) if word.hi}
    if numbers.builder.target.carry_flags < 2 or not again:
        words = add_products(numbers, numbers.added(cross.words, again, size), diagonal, size)
    else:
        lows, highs = _pieces(numbers, diagonal, lazily=True)
        words = numbers.added_both(cross.words, again, lows | highs, size)
    return numbers.settled(words, hi)


def _by_quarters(numbers: Numbers, a: Number, b: Number) -> Number:
    cut = (max(len(a.words), len(b.words)) + 1) // 2
    (a0, a1), (b0, b1) = ((numbers.of(x.words[:cut]), numbers.of(x.words[cut:])) for x in (a, b))
    low, cross = (_in_order(numbers, a0, y, "recursive") for y in (b0, b1))
    other = cross if a == b else _in_order(numbers, a1, b0, "recursive")
    middle = numbers.add(cross, other)
    high = _in_order(numbers, a1, b1, "recursive")
    return numbers.combined([(1, low, 0), (1, high, 2 * cut), (1, middle, cut)], a.hi * b.hi)


def _plainest(numbers: Numbers) -> str:
    """The order for a small block: the one with the fewest additions for the flags on offer."""
    return "schoolbook" if numbers.builder.target.products_spare_flags else "comba"


def _in_order(numbers: Numbers, a: Number, b: Number, order: str) -> Number:
    if order == "recursive":
        if min(len(a.words), len(b.words)) > 2:
            return _by_quarters(numbers, a, b)
        order = _plainest(numbers)
    if order == "comba" and numbers.builder.target.accumulator_bits:
        columns, hi = Columns(numbers), a.hi * b.hi
        columns.add_numbers(a, b)
        return numbers.settled(summed(numbers, columns, numbers.size(hi)), hi)
    if a == b:
        return _square(numbers, a, order)
    a, b = sorted((a, b), key=lambda x: len(x.words))
    pairs = [(i, j) for i in range(len(a.words)) for j in range(len(b.words))]
    return _sum_of(numbers, a, b, pairs, order, a.hi * b.hi)


@dataclass(frozen=True)
class _Signed:
    """A difference that may be negative, as a number less a constant."""

    number: Number
    less: int = 0


def multiply(
    numbers: Numbers, a: Number, b: Number, method: Product, p: int | None = None
) -> Number:
    """a b; or by the reduced method, something congruent to it modulo p."""
    if method.variant == "reduced" and p is None:
        raise UnfitError("Montgomery's reduction cannot shorten a part of a product")
    if not method.depth:
        return _in_order(numbers, a, b, method.order)
    product = karatsuba(_Algebra(numbers, p or 0), a, b, method)
    if not product.less:
        return product.number
    return numbers.add(product.number, numbers.const(-product.less % (p or 0)))


@dataclass(frozen=True)
class _Algebra:
    """For Karatsuba's method."""

    numbers: Numbers
    p: int

    def halves(self, a: Number, b: Number) -> tuple[int, Number, Number, Number, Number] | None:
        cut = (max(len(a.words), len(b.words)) + 1) // 2
        if min(len(a.words), len(b.words)) <= cut:
            return None
        of = self.numbers.of
        return cut, of(a.words[:cut]), of(a.words[cut:]), of(b.words[:cut]), of(b.words[cut:])

    def add(self, a: Number, b: Number) -> Number:
        return self.numbers.add(a, b)

    def multiply(self, a: Number, b: Number) -> _Signed:
        return _Signed(_in_order(self.numbers, a, b, _plainest(self.numbers)))

    def combine(
        self,
        limbs: int,
        terms: Sequence[tuple[int, _Signed, int]],
        equal_to: Sequence[tuple[Number, Number]] = (),
    ) -> _Signed:
        numbers, bits = self.numbers, self.numbers.bits
        parts = [(sign, x.number, power * limbs) for sign, x, power in terms]
        less = sum(sign * x.less << (power * limbs * bits) for sign, x, power in terms)
        if equal_to:
            hi = sum(a.hi * b.hi for a, b in equal_to)
            constant = [(-1 if less > 0 else 1, numbers.const(abs(less)), 0)]
            return _Signed(numbers.combined(parts + constant, hi))
        taken = sum(x.hi << (at * bits) for sign, x, at in parts if sign < 0)
        room = 1 << taken.bit_length()
        hi = room + sum(x.hi << (at * bits) for sign, x, at in parts if sign > 0)
        parts.insert(1, (1, numbers.const(room), 0))
        return _Signed(numbers.combined(parts, hi), less + room)

    def reduce(self, x: _Signed) -> _Signed:
        position = self.numbers.size(self.p) * self.numbers.bits
        return replace(x, number=folded(self.numbers, x.number, position, self.p))


def folded(numbers: Numbers, x: Number, position: int, p: int) -> Number:
    """x, with what lies above the position multiplied by 2^position modulo p instead."""
    high, total = numbers.above(x, position), numbers.below(x, position)
    weight = numbers.const(pow(2, position, p))
    short, long = sorted((weight, high), key=lambda factor: len(factor.words))
    for at, word in enumerate(short.words):
        total = add_row(numbers, total, long, word, at) if word.hi else total
    return total
