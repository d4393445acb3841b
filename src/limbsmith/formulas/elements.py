"""Field elements under construction, each tied to the hint that lets the prover follow it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

from limbsmith.arith import carries, codecs, products
from limbsmith.arith.builder import Builder, UnfitError, Word
from limbsmith.arith.scheme import Scheme
from limbsmith.fields.expressions import Expr
from limbsmith.prove.claim import Hint, Limb, Value

# A bias that starts a column must survive being halved for each doubling in that column.
HEAD_START_GRANULE = 4


@dataclass(frozen=True)
class Element:
    """Limbs that are worth `node`; a condition is one word.

    `via` holds the hint that says so, unless they come straight from an input or a constant.
    `loose` marks limbs that hold an uncarried product.
    """

    node: Expr
    limbs: tuple[Word, ...]
    via: tuple[int, ...] = ()
    loose: bool = False


class Elements:
    """One field operation at a time, on the limbs that it is given. None of them carries unasked;
    each raises UnfitError where the ranges do not allow it."""

    def __init__(self, scheme: Scheme) -> None:
        if scheme.layout.signed and not scheme.target.offers("muls", scheme.target.wide_bits):
            raise UnfitError("the multiplier takes no signed factors")
        self.builder = Builder(scheme.target)
        self.hints: list[Hint] = []
        self.carry_rounds: list[tuple[tuple[int, ...], ...]] = []
        self._scheme = scheme
        self._layout = scheme.layout

    def constant(self, node: Expr) -> Element:
        """In one limb where the multiplier can take it whole, so that a product by it is short."""
        digits = self._layout.digits(node.value)
        if 0 <= node.value < 1 << (self._scheme.target.factor_bits - 1):
            digits = [node.value] + [0] * (self._layout.count - 1)
        return Element(node, tuple(self.builder.const(digit) for digit in digits))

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

    def select(self, node: Expr, condition: Element, a: Element, b: Element) -> Element:
        (flag,) = condition.limbs
        limbs = [self.builder.select(flag, x, y) for x, y in zip(a.limbs, b.limbs, strict=True)]
        return self.made(node, limbs, (condition, a, b), loose=a.loose or b.loose)

    def product(
        self, node: Expr, operands: Sequence[Element], head_start: Sequence[int] = ()
    ) -> Element:
        """a b, plus a third operand if there is one, or else a bias of at least `head_start`."""
        a, b, *rest = operands
        addend: Sequence[Word] = rest[0].limbs if rest else ()
        if head_start and not rest:
            addend = [
                self.builder.const(k) for k in self._layout.bias(head_start, HEAD_START_GRANULE)
            ]
        methods = (self._scheme.product, self._scheme.reduction)
        limbs = products.multiply(self.builder, self._layout, methods, (a.limbs, b.limbs), addend)
        return self.made(node, limbs, operands, loose=True)

    def is_carried(self, x: Element) -> bool:
        return all(
            carries.is_carried(self.builder, self._layout, i, limb)
            and limb.width == self._scheme.target.word_bits
            for i, limb in enumerate(x.limbs)
        )

    def carried(self, x: Element) -> Element:
        if self.is_carried(x):
            return x
        method = carries.carry if x.loose else carries.carry_lightly
        result = method(self.builder, self._layout, self._scheme.carries, x.limbs)
        self.carry_rounds.append(result.rounds)
        return self.made(x.node, result.limbs, (x,))

    def lifted(self, x: Element, minimums: Sequence[int]) -> Element:
        """The same value, with each limb at least its minimum."""
        limbs = self._at_least(x.limbs, minimums, HEAD_START_GRANULE)
        return x if limbs == x.limbs else self.made(x.node, limbs, (x,))

    def canonical(self, x: Element) -> Element:
        limbs = codecs.canonical(self.builder, self._layout, x.limbs)
        return self.made(x.node, limbs, (x,), canonical=True)

    def test(self, node: Expr, canonical: Element) -> Element:
        if node.kind == "is_even":
            word = self.builder.low_bits(canonical.limbs[0], 1)
        else:
            word = reduce(self.builder.either, canonical.limbs)
        return self.made(node, [self.builder.is_zero(word)], (canonical,))

    def made(
        self,
        node: Expr,
        limbs: Sequence[Word],
        sources: Sequence[Element],
        *,
        loose: bool = False,
        canonical: bool = False,
    ) -> Element:
        """Records that these limbs, computed from the sources, are worth the node."""
        words, shape = [], []
        for x, position in zip(limbs, self._layout.positions, strict=False):
            bare = x if canonical else self.builder.unmasked(x)
            words.append(bare.id)
            bits = None if bare is x else self._scheme.target.factor_bits
            shape.append(Limb(position, x.lo, x.hi, bits))
        via = tuple(index for source in sources for index in source.via)
        self.hints.append(Hint(tuple(words), Value(tuple(shape), node, canonical, via)))
        return Element(node, tuple(limbs), (len(self.hints) - 1,), loose)

    def _at_least(
        self, limbs: tuple[Word, ...], minimums: Sequence[int], granule: int
    ) -> tuple[Word, ...]:
        lacking = [least - x.lo for x, least in zip(limbs, minimums, strict=True)]
        bias = self._layout.bias(lacking, granule)
        return tuple(
            self.builder.add(x, self.builder.const(k)) for x, k in zip(limbs, bias, strict=True)
        )
