"""Field operations on limbs with room to spare. None of them carries unasked."""

from collections.abc import Sequence
from dataclasses import replace

from limbsmith.arith import carries, codecs, montgomery, products, sums
from limbsmith.arith.builder import UnfitError, Word
from limbsmith.arith.columns import Columns
from limbsmith.arith.folds import FOLDS
from limbsmith.arith.methods import Product
from limbsmith.arith.scheme import Scheme
from limbsmith.fields.expressions import Expr
from limbsmith.formulas.elements import Element, Elements

# A bias that starts a column must survive being halved for each doubling in that column.
HEAD_START_GRANULE = 4
_MAX_ESTIMATES = 4


class LimbElements(Elements):
    def __init__(self, scheme: Scheme) -> None:
        if scheme.layout.signed and not scheme.target.offers("muls", scheme.target.wide_bits):
            raise UnfitError("the multiplier takes no signed factors")
        if min(limb.lo for limb in scheme.stored) < -(1 << (scheme.target.word_bits - 1)):
            raise UnfitError("a limb is wider than a word")
        super().__init__(scheme)

    def constant(self, node: Expr) -> Element:
        """In one limb where the multiplier can take it whole, so that a product by it is short."""
        layout = self._layout
        digits = layout.digits(node.value)
        if 0 <= node.value < 1 << (self._scheme.target.factor_bits - 1) and not layout.montgomery:
            digits = [node.value] + [0] * (layout.count - 1)
        return Element(node, tuple(self.builder.const(digit) for digit in digits))

    def from_u32(self, node: Expr, word: Word) -> Element:
        if self._layout.montgomery:
            return self._converted(node, codecs.in_radix(self.builder, self._layout, [word], [0]))
        return Element(node, (word, *[self.builder.const(0)] * (self._layout.count - 1)))

    def is_below_p(self, encoding: Sequence[Word]) -> Word:
        return codecs.unpack(self.builder, self._layout, encoding)[1]

    def from_bytes(self, node: Expr, encoding: Sequence[Word]) -> Element:
        limbs = codecs.unpack(self.builder, self._layout, encoding)[0]
        return (
            self._converted(node, limbs) if self._layout.montgomery else self.made(node, limbs, ())
        )

    def from_fields(self, node: Expr, words: Sequence[Word], starts: Sequence[int]) -> Element:
        """An integer no longer than p, from words that lie at the given bits and do not overlap."""
        if self._layout.montgomery:
            raise UnfitError("blocks are split only into limbs that fold")
        return self.made(node, codecs.in_limbs(self.builder, self._layout, words, starts), ())

    def to_bytes(self, canonical: Element) -> Sequence[Word]:
        return codecs.pack(self.builder, self._layout, canonical.limbs)

    def add(self, node: Expr, a: Element, b: Element) -> Element:
        limbs = [self.builder.add(x, y) for x, y in zip(a.limbs, b.limbs, strict=True)]
        return self.made(node, limbs, (a, b), loose=a.loose or b.loose)

    def sub(self, node: Expr, a: Element, b: Element) -> Element:
        """Unsigned limbs stay non-negative: `a` first gets what bias it lacks."""
        minuend = a.limbs
        if not self._layout.signed:
            minuend = self._at_least(minuend, [y.hi for y in b.limbs], 1)
        limbs = [self.builder.sub(x, y) for x, y in zip(minuend, b.limbs, strict=True)]
        return self.made(node, limbs, (a, b), loose=a.loose or b.loose)

    def product(
        self, node: Expr, operands: Sequence[Element], head_start: Sequence[int] = ()
    ) -> Element:
        a, b, *addends = operands
        return self.sum_of_products(node, [(a, b)], addends, head_start)

    def sum_of_products(
        self,
        node: Expr,
        pairs: Sequence[tuple[Element, Element]],
        addends: Sequence[Element],
        head_start: Sequence[int] = (),
    ) -> Element:
        builder, layout, method = self.builder, self._layout, self._scheme.method
        rows = [addend.limbs for addend in addends]
        if head_start and not addends:
            rows = [tuple(map(builder.const, layout.bias(head_start, HEAD_START_GRANULE)))]
        columns = products.columns_for(builder, layout, method, len(pairs))
        for row in rows:
            for column, x in enumerate(row, layout.count * layout.montgomery):
                columns.add_word(x, column)
        fold = FOLDS.get(self._scheme.reduction)
        factors = [(a.limbs, b.limbs) for a, b in pairs]
        folded = bool(fold and fold.in_factors)
        sums.add_products(builder, layout, columns, factors, method, folded=folded)
        operands = [*(x for pair in pairs for x in pair), *addends]
        if fold is None:
            return self._cleared(node, columns, operands, 2 * layout.offset)
        return self.made(node, fold.finish(builder, layout, columns), operands, loose=True)

    def is_factor(self, x: Element) -> bool:
        return all(map(self.builder.is_factor, x.limbs))

    def is_carried(self, x: Element) -> bool:
        return all(
            carries.is_carried(self.builder, self._layout, i, limb)
            and limb.width == self._scheme.target.word_bits
            for i, limb in enumerate(x.limbs)
        )

    def carried(self, x: Element) -> Element:
        """In Montgomery's form nothing wraps round, so p is taken off the top limb instead."""
        layout = self._layout
        for _ in range(_MAX_ESTIMATES):
            if self.is_carried(x):
                return x
            *lower, top = x.limbs
            incoming = sum(w.hi << at for w, at in zip(lower, layout.positions, strict=False))
            incoming = (incoming >> layout.positions[-1]) + 1
            most = layout.carried[-1].hi
            if layout.montgomery and top.hi + incoming > most > 8 * incoming:
                limbs = montgomery.subtract_estimate(self.builder, layout, x.limbs)
                x = self.made(x.node, limbs, (x,), loose=x.loose)
            method = carries.carry if x.loose else carries.carry_lightly
            result = method(self.builder, layout, self._scheme.carries, x.limbs)
            self.carry_rounds.append(result.rounds)
            x = self.made(x.node, result.limbs, (x,))
        raise UnfitError("the top limb does not come back into range")

    def lifted(self, x: Element, minimums: Sequence[int]) -> Element:
        limbs = self._at_least(x.limbs, minimums, HEAD_START_GRANULE)
        return x if limbs == x.limbs else self.made(x.node, limbs, (x,))

    def canonical(self, x: Element) -> Element:
        if self._layout.montgomery:
            x = self.carried(x)
            columns = Columns(self.builder, self._layout, by_column=True)
            for column, limb in enumerate(x.limbs):
                columns.add_word(limb, column)
            x = self._cleared(x.node, columns, (x,), self._layout.offset)
        x = self.made(
            x.node, codecs.below_twice_p(self.builder, self._layout, x.limbs), (x,), offset=0
        )
        limbs = codecs.canonical(self.builder, self._layout, x.limbs)
        return self.made(x.node, limbs, (x,), canonical=True, offset=0)

    def _converted(self, node: Expr, limbs: Sequence[Word]) -> Element:
        """Into Montgomery's form, by a product with 2^(2 span)."""
        builder, layout = self.builder, self._layout
        plain = self.made(node, limbs, (), offset=0)
        square = tuple(map(builder.const, layout.residue(1 << (2 * layout.span))))
        columns = Columns(builder, layout, by_column=True)
        products.multiply(builder, layout, columns, (plain.limbs, square), Product("comba"))
        return self.carried(self._cleared(node, columns, (plain,), 2 * layout.offset))

    def _cleared(
        self, node: Expr, columns: Columns, sources: Sequence[Element], offset: int
    ) -> Element:
        """Montgomery's reduction of columns whose lowest is worth 2^offset."""
        by_row = self._scheme.reduction == "montgomery-operand"
        words = montgomery.clear_low_columns(self.builder, self._layout, columns, by_row=by_row)
        x = self.made(node, words, sources, loose=True, offset=offset)
        return replace(x, limbs=x.limbs[self._layout.count :])

    def _at_least(
        self, limbs: tuple[Word, ...], minimums: Sequence[int], granule: int
    ) -> tuple[Word, ...]:
        lacking = [least - x.lo for x, least in zip(limbs, minimums, strict=True)]
        bias = self._layout.bias(lacking, granule)
        return tuple(
            self.builder.add(x, self.builder.const(k)) for x, k in zip(limbs, bias, strict=True)
        )
