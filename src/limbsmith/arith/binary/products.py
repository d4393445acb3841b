"""Products of polynomials over a carry-less multiplier, and squares.

The orders and Karatsuba's method are those of prime fields, with XOR for every sum and difference.
A square has no cross terms: it is n products, or with no multiplier a spreading of the bits.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations, zip_longest

from limbsmith.arith.binary.baselines import comb, shift_and_xor
from limbsmith.arith.binary.builder import Builder, Word
from limbsmith.arith.binary.columns import (
    Columns,
    Polynomial,
    length_of,
    limbs_per_word,
    shifted,
    summed,
)
from limbsmith.arith.binary.scheme import BASELINES, COMB
from limbsmith.arith.karatsuba import karatsuba
from limbsmith.arith.methods import Product
from limbsmith.arith.products import pairs_of
from limbsmith.ir.ops import low
from limbsmith.targets.carryless import multiplies_in_software

# A word, and which of its limbs is meant.
_Limb = tuple[Word, int]
_Limbs = tuple[_Limb, ...]


def multiply(
    builder: Builder,
    a: Polynomial,
    b: Polynomial,
    method: Product,
    shorten: Callable[[Columns], Columns] = dict,
) -> Columns:
    """a b. The reduced variant of Karatsuba's method passes a part of it through `shorten`."""
    if method.order in BASELINES:
        if all(word.is_constant for word in b):
            value = sum(word.bits << i * word.width for i, word in enumerate(b))
            return shifted(builder, a, exponents_of(value))
        return (comb if method.order == COMB else shift_and_xor)(builder, a, b)
    algebra, left, right = (
        _Algebra(builder, method, shorten),
        _limbs(builder, a),
        _limbs(builder, b),
    )
    if method.variant == "pairs" and len(left) == len(right):
        return algebra.by_pairs(left, right)
    return karatsuba(algebra, left, right, method)


def square(builder: Builder, a: Polynomial) -> Columns:
    limbs = _limbs(builder, a)
    if not multiplies_in_software(builder.target):
        terms = [(2 * i, x, x) for i, x in enumerate(limbs)]
        return _sum_of_products(builder, terms, by_column=True)
    half = builder.target.word_bits // 2
    halves = (
        part for x in a for part in (builder.masked(x, low(-1, half)), builder.shift(x, -half))
    )
    return {i: _spread(builder, x) for i, x in enumerate(halves)}


def exponents_of(value: int) -> list[int]:
    return [i for i in range(value.bit_length()) if value >> i & 1]


def every_other(run: int, width: int) -> int:
    """Runs of ones and of zeros in turn, from ones."""
    return low(-1, width) // ((1 << run) + 1)


def _spread(builder: Builder, x: Word) -> Word:
    """Bit i of the low half moves to bit 2i."""
    run = x.width // 4
    while run:
        x = builder.masked(builder.xor(x, builder.shift(x, run)), every_other(run, x.width))
        run //= 2
    return x


def _limbs(builder: Builder, x: Polynomial) -> _Limbs:
    step, count = limbs_per_word(builder), -(-length_of(x) // builder.target.factor_bits)
    return tuple((x[i // step], i % step) for i in range(count))


def _sum_of_products(
    builder: Builder, terms: Sequence[tuple[int, _Limb, _Limb]], *, by_column: bool
) -> Columns:
    """Each term is a column and two factors. One accumulator can only go by columns: it hands out
    its low limb, and keeps the rest for the next."""
    target = builder.target
    size, running = target.factor_bits, target.offers("clmla", target.wide_bits)
    wide: Columns = {}
    words: Columns = {}

    def finish(column: int) -> None:
        if column in wide and target.wide_bits > target.word_bits:
            total = wide.pop(column)
            rest = builder.shift(total, -size)
            parts = {column: total} if running else {column: total, column + 1: rest}
            narrow = {at: builder.moved("trunc", (x,), width=size) for at, x in parts.items()}
            words.update(summed(builder, [(words, 0), (narrow, 0)]))
            if running and rest.bits:
                wide[column + 1] = rest

    ordered = sorted(terms, key=lambda term: term[0]) if by_column or running else terms
    done = 0
    for column, x, y in ordered:
        while (by_column or running) and done < column:
            finish(done)
            done += 1
        wide[column] = builder.clmul(*x, *y, wide.get(column))
    for column in range(done, max(wide, default=0) + 2):
        finish(column)
    return words | wide


class _Algebra:
    """For Karatsuba's method: factors are limbs from the lowest, and sums are columns."""

    def __init__(
        self, builder: Builder, method: Product, shorten: Callable[[Columns], Columns]
    ) -> None:
        self._builder = builder
        self._method = replace(method, depth=0)
        self.reduce = shorten

    def halves(self, a: _Limbs, b: _Limbs) -> tuple[int, _Limbs, _Limbs, _Limbs, _Limbs] | None:
        """Between two words if it can, so that one XOR adds two limbs of each half."""
        if len(a) != len(b) or len(a) < 2:
            return None
        cut = (len(a) + 1) // 2
        cut += -cut % limbs_per_word(self._builder) * (len(a) > 2)
        return cut, a[:cut], a[cut:], b[:cut], b[cut:]

    def add(self, a: _Limbs, b: _Limbs) -> _Limbs:
        return tuple(self._add(x, y) if y else x for x, y in zip_longest(a, b))

    def multiply(self, a: _Limbs, b: _Limbs) -> Columns:
        order = self._method.order
        pairs = pairs_of(range(len(a)), range(len(b)), order == "recursive")
        terms = [(i + j, a[i], b[j]) for i, j in pairs]
        return _sum_of_products(self._builder, terms, by_column=order in ("comba", "scheduled"))

    def combine(
        self,
        limbs: int,
        terms: Sequence[tuple[int, Columns, int]],
        equal_to: Sequence[tuple[_Limbs, _Limbs]] = (),
    ) -> Columns:
        return summed(self._builder, ((x, power * limbs) for _, x, power in terms))

    def by_pairs(self, a: _Limbs, b: _Limbs) -> Columns:
        """Weimerskirch and Paar's form, in n (n + 1) / 2 products:
        a_i b_j + a_j b_i = (a_i + a_j)(b_i + b_j) + a_i b_i + a_j b_j."""
        builder, count = self._builder, len(a)
        own = [(i, a[i], b[i]) for i in range(count)]
        diagonal = _sum_of_products(builder, own, by_column=True)
        mixed = [
            (i + j, self._add(a[i], a[j]), self._add(b[i], b[j]))
            for i, j in combinations(range(count), 2)
        ]
        cross = _sum_of_products(builder, mixed, by_column=True)
        return summed(builder, [*((diagonal, j) for j in range(count)), (cross, 0)])

    def _add(self, x: _Limb, y: _Limb) -> _Limb:
        (first, i), (second, j) = x, y
        if i != j:
            second = self._builder.join(second, 1, second, 0)
        return self._builder.xor(first, second), i
