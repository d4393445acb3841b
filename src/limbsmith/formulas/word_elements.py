"""Field operations on full words. Each reduces its result just until it can be multiplied."""

from collections.abc import Sequence
from dataclasses import replace
from math import isqrt

from limbsmith.arith.builder import Word
from limbsmith.arith.scheme import Scheme
from limbsmith.arith.words import folds, montgomery, products
from limbsmith.arith.words.accumulator import numbers_of
from limbsmith.arith.words.numbers import Number
from limbsmith.fields.expressions import Expr
from limbsmith.formulas.elements import Element, Elements
from limbsmith.prove.claim import ceiling

_FEW_WORDS = 4


class WordElements(Elements):
    def __init__(self, scheme: Scheme) -> None:
        super().__init__(scheme)
        layout = scheme.layout
        self._numbers = numbers_of(self.builder)
        self._p = layout.field.modulus
        self._stored = ceiling(scheme.stored)
        self._factor = (1 << layout.span) - 1
        if layout.montgomery:
            # A product of two such factors comes out below 2p.
            self._factor = max(self._stored, isqrt(self._factor * self._p))

    def constant(self, node: Expr) -> Element:
        x = self._numbers.const((node.value << -self._layout.offset) % self._p)
        return Element(node, tuple(self._numbers.padded(x, self._layout.count)), total=x.hi)

    def from_u32(self, node: Expr, word: Word) -> Element:
        return self.from_bytes(node, [word])

    def is_below_p(self, encoding: Sequence[Word]) -> Word:
        numbers = self._numbers
        p = dict(enumerate(numbers.const(self._p).words))
        borrow = numbers.chained(encoding, p, self._layout.count, subtract=True)[1]
        return borrow or self.builder.const(0, 1)

    def from_bytes(self, node: Expr, encoding: Sequence[Word]) -> Element:
        numbers, layout = self._numbers, self._layout
        x = numbers.of(encoding)
        if not layout.montgomery:
            return Element(node, tuple(numbers.padded(x, layout.count)), total=x.hi)
        square = numbers.const(pow(2, 2 * layout.span, self._p))
        cleared = montgomery.product_by_rows(numbers, layout, square, x)
        return self._reduced(self._cleared(node, cleared, (), 2 * layout.offset), self._factor)

    def to_bytes(self, canonical: Element) -> Sequence[Word]:
        return canonical.limbs

    def add(self, node: Expr, a: Element, b: Element) -> Element:
        total = self._numbers.add(self._number(a), self._number(b))
        return self._reduced(self._worth(node, total, (a, b)), self._factor)

    def sub(self, node: Expr, a: Element, b: Element) -> Element:
        if self._layout.montgomery:
            b = self.carried(b)
        difference = folds.subtract(self._numbers, self._layout, self._number(a), self._number(b))
        return self._reduced(self._worth(node, difference, (a, b)), self._factor)

    def product(
        self, node: Expr, operands: Sequence[Element], head_start: Sequence[int] = ()
    ) -> Element:
        numbers, layout = self._numbers, self._layout
        a, b, *rest = map(self._number, operands)
        if not layout.montgomery:
            total = products.multiply(numbers, a, b, self._scheme.method, self._p)
            for addend in rest:
                total = numbers.add(total, addend)
            return self._reduced(self._worth(node, total, operands), self._factor)
        zeros, total = self._montgomery_product(a, b)
        for addend in rest:
            total = numbers.add(total, addend)
        x = self._cleared(node, (zeros, total), operands, 2 * layout.offset)
        return self._reduced(x, self._factor)

    def is_factor(self, x: Element) -> bool:
        return self._number(x).hi <= self._factor

    def is_carried(self, x: Element) -> bool:
        return self._number(x).hi <= self._stored

    def carried(self, x: Element) -> Element:
        return self._reduced(x, self._stored)

    def canonical(self, x: Element) -> Element:
        most = 2 * self._p - 1
        x = self._reduced(x, min(most, self._stored if self._layout.montgomery else self._factor))
        if self._layout.montgomery:
            cleared = montgomery.reduce_by_rows(self._numbers, self._layout, self._number(x))
            x = self._cleared(x.node, cleared, (x,), self._layout.offset)
        while self._number(x).hi >= self._p:
            lower = folds.subtract_once(self._numbers, self._p, self._number(x))
            x = self._worth(x.node, lower, (x,), offset=0)
        limbs = self._numbers.padded(self._number(x), self._layout.count)
        return self.made(x.node, limbs, (x,), canonical=True, offset=0, total=x.total)

    def _montgomery_product(self, a: Number, b: Number) -> montgomery.Cleared:
        """A product and a reduction that go the same way, by rows or by columns, are woven;
        unless the whole product fits the registers, and ending downward spares a subtraction."""
        numbers, layout, method = self._numbers, self._layout, self._scheme.method
        by_rows = self._scheme.reduction == "montgomery-operand"
        most = a.hi * b.hi
        overshoots = (most >> layout.span) + self._p > self._factor
        downward = by_rows and overshoots and montgomery.can_end_downward(numbers, layout, most)
        if downward and (a == b or layout.count <= _FEW_WORDS):
            product = products.multiply(numbers, a, b, method)
            return montgomery.reduce_downward(numbers, layout, product)
        weaves = a != b or (self._scheme.target.accumulator_bits and not by_rows)
        if weaves and method.order == ("schoolbook" if by_rows else "comba"):
            if by_rows:
                return montgomery.product_by_rows(numbers, layout, a, b)
            return montgomery.reduce_by_columns(numbers, layout, (a, b))
        product = products.multiply(numbers, a, b, method)
        if by_rows:
            return montgomery.reduce_by_rows(numbers, layout, product)
        return montgomery.reduce_by_columns(numbers, layout, (product,))

    def _reduced(self, x: Element, most: int) -> Element:
        numbers, layout, phase = self._numbers, self._layout, self.builder.phase
        while (number := self._number(x)).hi > most:
            if layout.montgomery:
                self.builder.phase = f"{phase}: subtract a multiple of p"
                number = folds.subtract_once(numbers, self._p, number)
            else:
                self.builder.phase = f"{phase}: fold {number.hi.bit_length()} bits"
                number = folds.fold(numbers, layout, self._scheme.reduction, number)
            x = self._worth(x.node, number, (x,))
        self.builder.phase = phase
        return replace(x, limbs=tuple(numbers.padded(self._number(x), layout.count)))

    def _number(self, x: Element) -> Number:
        number = self._numbers.of(x.limbs)
        return (
            number
            if x.total is None
            else self._numbers.bounded(number.words, min(number.hi, x.total))
        )

    def _worth(
        self, node: Expr, x: Number, sources: Sequence[Element], offset: int | None = None
    ) -> Element:
        return self.made(node, x.words, sources, offset=offset, total=x.hi)

    def _cleared(
        self, node: Expr, cleared: montgomery.Cleared, sources: Sequence[Element], offset: int
    ) -> Element:
        zeros, x = cleared
        words = [*(replace(zero, lo=0, hi=0) for zero in zeros), *x.words]
        whole = self.made(node, words, sources, offset=offset, total=x.hi << self._layout.span)
        return replace(whole, limbs=x.words, total=x.hi)
