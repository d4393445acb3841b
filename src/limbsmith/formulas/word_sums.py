"""Sums of products on full words, and products by a key whose low bits are clamped away."""

from collections.abc import Sequence
from functools import reduce

from limbsmith.arith.builder import UnfitError, Word
from limbsmith.arith.scheme import Scheme
from limbsmith.arith.words import products
from limbsmith.arith.words.numbers import Number
from limbsmith.fields.expressions import Expr
from limbsmith.formulas.elements import Element
from limbsmith.formulas.word_elements import WordElements

_Factors = list[tuple[Word, Word]]


class SummingWordElements(WordElements):
    def __init__(self, scheme: Scheme) -> None:
        if scheme.method.variant == "pairs":
            raise UnfitError("full words have no room for the sum of two")
        super().__init__(scheme)
        # For each word of a key that was moved up into place, the word as it came and how far.
        self._moved: dict[int, tuple[Word, int]] = {}

    def from_fields(self, node: Expr, words: Sequence[Word], starts: Sequence[int]) -> Element:
        """An integer no longer than p, from one field of bits for each word."""
        if self._layout.montgomery:
            raise UnfitError("blocks are split only into limbs that fold")
        placed = []
        for word, start in zip(words, starts, strict=True):
            shift = start % self._numbers.bits
            placed.append(self.builder.join(self._numbers.zero, word, shift) if shift else word)
            self._moved |= {placed[-1].id: (word, shift)} if shift else {}
        return self.from_bytes(node, placed)

    def product(
        self, node: Expr, operands: Sequence[Element], head_start: Sequence[int] = ()
    ) -> Element:
        if self._moved.keys().isdisjoint(x.id for x in operands[1].limbs):
            return super().product(node, operands, head_start)
        total = self._folded_in_factors(*map(self._number, operands))
        # One fold leaves a top word so short that it needs no second, and no long products.
        return self._reduced(self._worth(node, total, operands), 2 << self._layout.field.bits)

    def sum_of_products(
        self, node: Expr, pairs: Sequence[tuple[Element, Element]], addends: Sequence[Element]
    ) -> Element:
        numbers, method = self._numbers, self._scheme.method
        terms = (
            products.multiply(numbers, self._number(a), self._number(b), method, self._p)
            for a, b in pairs
        )
        total = reduce(numbers.add, map(self._number, addends), reduce(numbers.add, terms))
        operands = [*(x for pair in pairs for x in pair), *addends]
        return self._reduced(self._worth(node, total, operands), self._factor)

    def _folded_in_factors(self, a: Number, b: Number, *addends: Number) -> Number:
        """Something congruent to a b and the addends. Where the clear low bits of a word of b lift
        a product to 2^k or above, it is taken with c times that word, and lands k bits lower."""
        numbers, field = self._numbers, self._layout.field
        columns: dict[int, _Factors] = {}
        for at, word in (each for addend in addends for each in enumerate(addend.words)):
            columns.setdefault(at, []).append((word, self.builder.const(1)))
        for i, x in enumerate(a.words):
            for j, y in enumerate(b.words):
                bare, shift = self._moved.get(y.id, (y, 0))
                at, rest = divmod((i + j) * numbers.bits + shift - field.bits, numbers.bits)
                most = bare.hi * field.c << rest
                if shift and at >= 0 and most <= numbers.mask:
                    factors = bare, self.builder.const(field.c << rest)
                    scaled = self.builder.operation("mul", factors, (0, most))
                    columns.setdefault(at, []).append((x, scaled))
                else:
                    columns.setdefault(i + j, []).append((x, y))
        terms = [(1, self._column(factors), at) for at, factors in self._in_order(columns)]
        return numbers.combined(terms, sum(x.hi << at * numbers.bits for _, x, at in terms))

    def _in_order(self, columns: dict[int, _Factors]) -> list[tuple[int, _Factors]]:
        """Short products come just after the lowest column, where they raise no carry."""
        if self.builder.target.accumulator_bits:
            return sorted(columns.items())
        lowest, *others = sorted(columns.items())
        short: dict[int, _Factors] = {}
        long: dict[int, _Factors] = {}
        for at, (x, y) in ((at, pair) for at, factors in others for pair in factors):
            side = short if x.hi * y.hi < self._numbers.mask else long
            side.setdefault(at, []).append((x, y))
        return [lowest, *short.items(), *long.items()]

    def _column(self, factors: Sequence[tuple[Word, Word]]) -> Number:
        numbers, words = self._numbers, [self._numbers.zero]
        most = sum(x.hi * y.hi for x, y in factors)
        for x, y in factors:
            words = products.add_products(numbers, words, [(0, x, y)], numbers.size(most))
        return numbers.settled(words, most)
