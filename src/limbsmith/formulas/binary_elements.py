"""Elements of a binary field under construction, each tied to the hint that states its worth."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from limbsmith.arith.binary import columns
from limbsmith.arith.binary.builder import Builder, Word
from limbsmith.arith.binary.columns import Columns, Polynomial, columns_of, gathered, length_of
from limbsmith.arith.binary.products import multiply, square
from limbsmith.arith.binary.reductions import fold, montgomery, times
from limbsmith.arith.binary.scheme import BinaryScheme
from limbsmith.fields.exact import exact
from limbsmith.fields.expressions import Expr
from limbsmith.ir.program import Port, PortKind, Program, needed_for
from limbsmith.prove.claim import Claim, Hint, Limb, Shape, Value


@dataclass(frozen=True)
class Element:
    """Words that are worth `node` once they are multiplied by t^offset. A condition is one word.

    `via` holds the hint that says so, unless they come straight from an input or a constant.
    """

    node: Expr
    words: Polynomial
    offset: int = 0
    via: tuple[int, ...] = ()


class BinaryElements:
    """One field operation at a time. A product is not reduced until that is asked for."""

    def __init__(self, scheme: BinaryScheme, *, hinted: bool = True) -> None:
        self._is_hinted = hinted
        self.builder = Builder(scheme.target)
        self._scheme, self._layout = scheme, scheme.layout
        self._hints: list[Hint] = []
        self._inputs: dict[Port, Shape] = {}

    def input(self, node: Expr, name: str, kind: PortKind, shape: Shape) -> Element:
        words = tuple(self.builder.input(x.hi, 1 if kind == "lanes" else None) for x in shape)
        self._inputs[Port(name, kind, tuple(word.id for word in words))] = shape
        return Element(node, words, shape[0].position)

    def constant(self, node: Expr, offset: int) -> Element:
        value = exact(self._layout.field).reduce(node.value << -offset)
        return Element(node, columns.constant(self.builder, value), offset)

    def add(self, node: Expr, a: Element, b: Element) -> Element:
        offset, size = min(a.offset, b.offset), self._layout.limb_bits
        terms = ((columns_of(self.builder, x.words), (x.offset - offset) // size) for x in (a, b))
        total = gathered(self.builder, columns.summed(self.builder, terms))
        return self._made(node, total, offset, (a, b))

    def product(self, node: Expr, a: Element, b: Element, *, whole: bool = False) -> Element:
        """Unless it must be `whole`, Karatsuba's reduced variant may leave something congruent."""
        builder, method = self.builder, self._scheme.method
        whole |= method.variant != "reduced" or a.node is b.node
        if a.node is b.node:
            total = square(builder, a.words)
        else:
            factors = (b.words, a.words) if a.node.kind == "constant" else (a.words, b.words)
            total = multiply(builder, *factors, method, dict if whole else self._shortened)
        words = gathered(builder, total)
        if whole:
            words = columns.known_below(words, length_of(a.words) + length_of(b.words) - 1)
        return self._made(node, words, a.offset + b.offset, (a, b))

    def select(self, node: Expr, condition: Element, a: Element, b: Element) -> Element:
        builder, count = self.builder, max(len(a.words), len(b.words))
        pairs = zip(*(columns.padded(builder, x.words, count) for x in (a, b)), strict=True)
        words = tuple(builder.select(condition.words[0], x, y) for x, y in pairs)
        return self._made(node, words, a.offset, (condition, a, b))

    def is_zero(self, node: Expr, reduced: Element) -> Element:
        flag = self.builder.all_zero(reduced.words or (self.builder.zero,))
        return self._made(node, (flag,), 0, (reduced,))

    def is_canonical(self, node: Expr, encoding: Element) -> Element:
        excess = columns.above(self.builder, encoding.words, self._layout.field.bits)
        return self._made(node, (self.builder.all_zero(excess or (self.builder.zero,)),), 0, ())

    def stored(self, x: Element) -> Element:
        layout = self._layout
        if x.offset > layout.offset:
            factor = exact(layout.field).reduce(1 << 2 * layout.span)
            total = times(self.builder, self._scheme, x.words, factor)
            x = self._made(x.node, gathered(self.builder, total), 2 * layout.offset, (x,))
        return self._divided(x) if x.offset < layout.offset else self.folded(x, layout.degree)

    def canonical(self, x: Element) -> Element:
        """From a stored element to the one of degree below m, never in Montgomery's form."""
        return self._divided(x) if x.offset else self.folded(x, self._layout.field.bits)

    def folded(self, x: Element, degree: int) -> Element:
        if length_of(x.words) <= degree:
            return x
        words = fold(self.builder, self._scheme, columns_of(self.builder, x.words), degree)
        return self._made(x.node, words, x.offset, (x,))

    def finished(
        self, name: str, outputs: Mapping[str, tuple[PortKind, Element, Shape]]
    ) -> tuple[Program, Claim]:
        ports, values = [], {}
        for port, (kind, x, shape) in outputs.items():
            words = columns.padded(self.builder, x.words, len(shape))
            ports.append(Port(port, kind, tuple(word.id for word in words)))
            values[port] = Value(shape, x.node, kind == "bytes", x.via)
        ops = self.builder.ops
        live = needed_for(ops, (word for port in ports for word in port.words))
        hinted = needed_for(ops, (word for hint in self._hints for word in hint.words))
        needed = tuple(op for op in ops if op.out in live)
        claim = Claim(
            self._layout.field.modulus,
            {port.name: shape for port, shape in self._inputs.items()},
            values,
            tuple(self._hints),
            tuple(op for op in ops if op.out in hinted and op.out not in live),
        )
        assembly = self._scheme.target.carry_flags > 0
        return Program(name, tuple(self._inputs), tuple(ports), needed, assembly), claim

    def _divided(self, x: Element) -> Element:
        words = montgomery(self.builder, self._scheme, x.words)
        return self._made(x.node, words, x.offset + self._layout.span, (x,))

    def _shortened(self, x: Columns) -> Columns:
        return columns_of(self.builder, fold(self.builder, self._scheme, x, self._layout.degree))

    def _made(
        self, node: Expr, words: Sequence[Word], offset: int, sources: Sequence[Element]
    ) -> Element:
        if not self._is_hinted:
            return Element(node, tuple(words), offset)
        shape = tuple(Limb(offset + i * x.width, 0, _ones(x.bits)) for i, x in enumerate(words))
        via = tuple(dict.fromkeys(index for source in sources for index in source.via))
        self._hints.append(Hint(tuple(x.id for x in words), Value(shape, node, via=via)))
        self.builder.forget()
        # The prover will know no more of these words than the hint says.
        known = tuple(x if x.is_constant else replace(x, bits=_ones(x.bits)) for x in words)
        return Element(node, known, offset, (len(self._hints) - 1,))


def _ones(bits: int) -> int:
    return (1 << bits.bit_length()) - 1
