"""Field elements under construction, each tied to the hint that lets the prover follow it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

from limbsmith.arith.builder import Builder, Word
from limbsmith.arith.scheme import Scheme
from limbsmith.fields.expressions import Expr
from limbsmith.prove.claim import Hint, Limb, Shape, Value, capped


@dataclass(frozen=True)
class Element:
    """Limbs that are worth `node`; a condition is one word.

    `via` holds the hint that says so, unless they come straight from an input or a constant.
    `loose` marks limbs that hold an uncarried product. Full words have a `total`, as a shape may.
    """

    node: Expr
    limbs: tuple[Word, ...]
    via: tuple[int, ...] = ()
    loose: bool = False
    total: int | None = None


class Elements(ABC):
    """One field operation at a time, on the limbs that it is given. Each raises UnfitError where
    the ranges do not allow it."""

    def __init__(self, scheme: Scheme) -> None:
        self.builder = Builder(scheme.target)
        self.carry_rounds: list[tuple[tuple[int, ...], ...]] = []
        self._scheme = scheme
        self._layout = scheme.layout

    @abstractmethod
    def constant(self, node: Expr) -> Element: ...

    @abstractmethod
    def from_u32(self, node: Expr, word: Word) -> Element: ...

    @abstractmethod
    def is_below_p(self, encoding: Sequence[Word]) -> Word: ...

    @abstractmethod
    def from_bytes(self, node: Expr, encoding: Sequence[Word]) -> Element: ...

    @abstractmethod
    def to_bytes(self, canonical: Element) -> Sequence[Word]: ...

    @abstractmethod
    def add(self, node: Expr, a: Element, b: Element) -> Element: ...

    @abstractmethod
    def sub(self, node: Expr, a: Element, b: Element) -> Element: ...

    @abstractmethod
    def product(
        self, node: Expr, operands: Sequence[Element], head_start: Sequence[int] = ()
    ) -> Element:
        """a b, plus a third operand if there is one, or else a bias of at least `head_start`."""

    @abstractmethod
    def is_factor(self, x: Element) -> bool: ...

    @abstractmethod
    def is_carried(self, x: Element) -> bool:
        """Whether x may be stored as it is."""

    @abstractmethod
    def carried(self, x: Element) -> Element: ...

    @abstractmethod
    def canonical(self, x: Element) -> Element:
        """The representative in 0..p-1, which is never in Montgomery's form."""

    def lifted(self, x: Element, minimums: Sequence[int]) -> Element:
        """The same value, with each limb at least its minimum where limbs have room for that."""
        return x

    def select(self, node: Expr, condition: Element, a: Element, b: Element) -> Element:
        (flag,) = condition.limbs
        # The limbs of constants repeat, and a hint must not name one word twice.
        pairs = zip(a.limbs, b.limbs, strict=True)
        limbs = [self.builder.seal(self.builder.select(flag, x, y)) for x, y in pairs]
        total = None if a.total is None or b.total is None else max(a.total, b.total)
        return self.made(node, limbs, (condition, a, b), loose=a.loose or b.loose, total=total)

    def pick(self, node: Expr, a: Element, b: Element, *steering: Element) -> Element:
        flags, pairs = [x.limbs[0] for x in steering], zip(a.limbs, b.limbs, strict=True)
        limbs = [self.builder.pick(x, y, node.value, *flags) for x, y in pairs]
        offset = 0 if limbs[0].width == 1 else None
        return self.made(node, limbs, (a, b, *steering), loose=a.loose or b.loose, offset=offset)

    def test(self, node: Expr, canonical: Element) -> Element:
        if node.kind == "is_even":
            word = self.builder.low_bits(canonical.limbs[0], 1)
        else:
            word = reduce(self.builder.either, canonical.limbs)
        return self.made(node, [self.builder.is_zero(word)], (canonical,), offset=0)

    def shape_of(self, x: Element) -> Shape:
        return self._shape(x.limbs, self._layout.offset, x.total)

    def made(
        self,
        node: Expr,
        limbs: Sequence[Word],
        sources: Sequence[Element],
        *,
        loose: bool = False,
        canonical: bool = False,
        offset: int | None = None,
        total: int | None = None,
    ) -> Element:
        """Records that these limbs, computed from the sources, are worth the node. The lowest is
        worth 2^offset, which is as in a stored element unless it is given."""
        builder = self.builder
        shape = list(self._shape(limbs, self._layout.offset if offset is None else offset, total))
        bare = [x if canonical or x.is_constant else builder.unmasked(x) for x in limbs]
        for i, x in enumerate(limbs):
            if bare[i] is not x:
                shape[i] = Limb(shape[i].position, x.lo, x.hi, self._scheme.target.factor_bits)
        via = tuple(index for source in sources for index in source.via)
        value = Value(tuple(shape), node, canonical, via)
        builder.hints.append(Hint(tuple(builder.seal(x).id for x in bare), value))
        return Element(node, tuple(limbs), (len(builder.hints) - 1,), loose, total)

    def _shape(self, limbs: Sequence[Word], offset: int, total: int | None) -> Shape:
        at = self._layout.column_position
        shape = tuple(Limb(offset + at(i), x.lo, x.hi) for i, x in enumerate(limbs))
        return shape if total is None else capped(shape, total)
