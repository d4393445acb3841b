"""Lowers a formula to a Program and its Claim, with only the carries that the ranges need.

Each lane computes the whole formula for a job of its own.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from limbsmith.arith import codecs
from limbsmith.arith.binary.scheme import BinaryScheme
from limbsmith.arith.builder import UnfitError
from limbsmith.arith.scheme import AnyScheme, Scheme
from limbsmith.fields.expressions import Expr, nodes_of, spell
from limbsmith.formulas.binary_lowering import lower_binary
from limbsmith.formulas.elements import Element
from limbsmith.formulas.formula import Formula
from limbsmith.formulas.limb_elements import LimbElements
from limbsmith.formulas.sums import Terms, just_in_time, sums_in, terms_of
from limbsmith.formulas.word_sums import SummingWordElements
from limbsmith.ir.program import Port, Program, needed_for
from limbsmith.prove.claim import CONDITION, Claim, Limb, Shape, Value

_U32: Shape = (Limb(0, 0, 2**32 - 1),)
_ENCODED = ("bytes", "shared")
_OF_ONE_JOB = ("blocks", "shared")

Minimums = tuple[int, ...]


@dataclass(frozen=True)
class Ranges:
    """Where a formula departs from carried limbs at its ports.

    Attributes:
        inputs: the shapes of inputs that are not carried.
        free: outputs that need only fit a word, with the least value of each limb.
        factors: outputs that need only fit the multiplier.
        head_starts: products whose columns start from a bias of at least these limbs.
    """

    inputs: Mapping[str, Shape] = field(default_factory=dict)
    free: Mapping[str, Minimums] = field(default_factory=dict)
    head_starts: Mapping[Expr, Minimums] = field(default_factory=dict)
    factors: Collection[str] = ()


@dataclass(frozen=True)
class Lowered:
    """A Program with its Claim, not yet scheduled or proved.

    Attributes:
        carry_rounds: for each carry chain, the limbs that it carries from in each round.
        subtracted: for each value that is subtracted from, the most that is taken off each limb.
    """

    program: Program
    claim: Claim
    carry_rounds: tuple[tuple[tuple[int, ...], ...], ...]
    subtracted: Mapping[Expr, Minimums]


def lower(formula: Formula, scheme: AnyScheme, ranges: Ranges | None = None) -> Lowered:
    """Raises UnfitError if the scheme cannot compute the formula, wherever it puts the carries.
    A binary field has no carries, so all its ports hold stored elements."""
    if isinstance(scheme, BinaryScheme):
        return Lowered(*lower_binary(formula, scheme), (), {})
    if formula.methods:
        scheme = replace(scheme, product=formula.methods[0], reduction=formula.methods[1])
    return _Lowering(formula, scheme, ranges or Ranges()).run()


def defers_carries(scheme: AnyScheme) -> bool:
    """Whether products are best left uncarried until they are multiplied again.

    That is so where a sum of two carried elements is too wide to multiply: it needs a carry
    anyway, and one carry then does for both.
    """
    target = scheme.target
    if isinstance(scheme, BinaryScheme) or target.wide_bits > target.word_bits:
        return False
    return 2 * max(limb.hi for limb in scheme.layout.carried) >> target.factor_bits > 0


class _Lowering:
    def __init__(self, formula: Formula, scheme: Scheme, ranges: Ranges) -> None:
        self._formula = formula
        self._scheme = scheme
        self._ranges = ranges
        self._defers = defers_carries(scheme)
        self._elements = (SummingWordElements if scheme.target.carry_flags else LimbElements)(
            scheme
        )
        self._builder = self._elements.builder
        self._builder.is_latency_bound = any(x in _OF_ONE_JOB for x in formula.kinds.values())
        self._nodes = _in_order(formula, scheme)
        self._users: dict[Expr, list[Expr]] = {node: [] for node in self._nodes}
        for node in self._nodes:
            for arg in node.args:
                self._users[arg].append(node)
        self._multiplied: set[Expr] = set()
        for node in reversed(self._nodes):
            if node.kind == "mul" or (node.kind in ("select", "pick") and node in self._multiplied):
                self._multiplied.update(node.args)
        self._names: dict[Expr, str] = {}
        self._raw: dict[Expr, Element] = {}
        self._carried: dict[Expr, Element] = {}
        self._reduced: dict[Expr, Element] = {}
        self._subtracted: dict[Expr, Minimums] = {}
        # Montgomery's reduction of full words is woven into one product.
        is_woven = scheme.target.carry_flags and scheme.layout.montgomery
        self._sums = {} if is_woven else sums_in(self._nodes, self._is_open)
        self._summed = {x for terms in self._sums.values() for x in (*terms.products, *terms.inner)}

    def run(self) -> Lowered:
        inputs = {name: self._input(name, node) for name, node in self._formula.inputs.items()}
        for node in self._nodes:
            if node not in self._raw and node not in self._summed and not self._is_fused(node):
                self._builder.phase = self._label(node)
                self._raw[node] = self._build(node)
                if self._is_due(node):
                    self._carry(node)
        outputs = {name: self._output(name, node) for name, node in self._formula.outputs.items()}
        ops, hints = self._builder.ops, self._builder.hints
        results = {word for port, _ in outputs.values() for word in port.words}
        live, assembly = needed_for(ops, results), self._scheme.target.carry_flags > 0
        needed = tuple(op for op in ops if op.out in live)
        hinted = needed_for(ops, (word for hint in hints for word in hint.words))
        program = Program(
            self._formula.name,
            tuple(port for port, _ in inputs.values()),
            tuple(port for port, _ in outputs.values()),
            just_in_time(needed, results) if self._sums and not assembly else needed,
            assembly,
        )
        claim = Claim(
            self._scheme.layout.field.modulus,
            {name: shape for name, (_, shape) in inputs.items()},
            {name: value for name, (_, value) in outputs.items()},
            tuple(hints),
            tuple(op for op in ops if op.out in hinted and op.out not in live),
        )
        return Lowered(program, claim, tuple(self._elements.carry_rounds), self._subtracted)

    def _input(self, name: str, node: Expr) -> tuple[Port, Shape]:
        builder, layout = self._builder, self._scheme.layout
        kind = self._formula.kinds[name]
        usual = {"limbs": self._scheme.stored, "u32": _U32, "lanes": CONDITION}
        encoding = codecs.encoding_shape(layout, builder.target.word_bits)
        fields = self._formula.fields.get(name)
        shape = fields or self._ranges.inputs.get(name) or usual.get(kind, encoding)
        builder.phase = ""
        words = [builder.input(x.lo, x.hi, 1 if kind == "lanes" else None) for x in shape]
        self._raw[node] = Element(node, tuple(words), total=shape[-1].total)
        if kind == "u32":
            self._raw[node] = self._elements.from_u32(node, words[0])
        if fields:
            builder.phase = f"split {name}"
            self._raw[node] = self._elements.from_fields(node, words, [x.position for x in shape])
        elif kind in _ENCODED:
            builder.phase = f"unpack {name}"
            # This is a fact about the words as given, so it is stated before the limbs are.
            for test in self._users.get(node, ()):
                if test.kind == "is_canonical":
                    flag = self._elements.is_below_p(words)
                    self._raw[test] = self._elements.made(test, [flag], (), offset=0)
            self._raw[node] = self._elements.from_bytes(node, words)
        return Port(name, kind, tuple(word.id for word in words)), shape

    def _output(self, name: str, node: Expr) -> tuple[Port, Value]:
        builder, layout = self._builder, self._scheme.layout
        kind = self._formula.kinds[name]
        if kind == "lanes":
            x = self._raw[node]
            limbs, shape = list(x.limbs), CONDITION
        elif kind in _ENCODED:
            x = self._canonical(node)
            builder.phase = f"pack {name}"
            limbs = list(self._elements.to_bytes(x))
            shape = codecs.encoding_shape(layout, builder.target.word_bits)
        elif name in self._ranges.free or name in self._ranges.factors:
            x = self._factor(node) if name in self._ranges.factors else self._addend(node)
            if any(limb.width > builder.target.word_bits for limb in x.limbs):
                x = self._carry(node)
            builder.phase = f"bias {name}"
            if self._ranges.free.get(name):
                x = self._elements.lifted(x, self._ranges.free[name])
            limbs, shape = list(x.limbs), self._elements.shape_of(x)
        else:
            x = self._carry(node)
            limbs, shape = list(x.limbs), self._scheme.stored
        port = Port(name, kind, tuple(limb.id for limb in limbs))
        return port, Value(shape, node, kind in _ENCODED, x.via)

    def _build(self, node: Expr) -> Element:
        elements = self._elements
        match node.kind:
            case "constant":
                return elements.constant(node)
            case "mul":
                return self._product(node, node.args, ())
            case "add" if node in self._sums:
                return self._sum(node)
            case "add":
                for product, addend in (node.args[::-1], node.args):
                    if self._is_fused(product):
                        return self._product(node, product.args, (addend,))
                return self._fitted(node.args, self._addend, lambda x: elements.add(node, *x))
            case "sub":
                return self._fitted(node.args, self._addend, lambda x: self._sub(node, *x))
            case "select":
                condition, *arms = node.args
                form = self._factor if self._is_multiplied(node) else self._addend
                flag = self._raw[condition]
                return self._fitted(arms, form, lambda x: elements.select(node, flag, *x))
            case "pick":
                early = self._is_multiplied(node) and not self._merges(node)
                form = self._factor if early else self._addend
                steering = [self._raw[arg] for arg in node.args[2:]]
                return self._fitted(
                    node.args[:2], form, lambda x: elements.pick(node, *x, *steering)
                )
            case _:
                phase = self._builder.phase
                subject = self._canonical(node.args[0])
                self._builder.phase = phase
                return elements.test(node, subject)

    def _sub(self, node: Expr, a: Element, b: Element) -> Element:
        difference = self._elements.sub(node, a, b)
        self._subtracted[a.node] = tuple(limb.hi for limb in b.limbs)
        return difference

    def _product(self, node: Expr, factors: Sequence[Expr], addend: Sequence[Expr]) -> Element:
        head_start = self._ranges.head_starts.get(node, ())
        return self._fitted(
            (*factors, *addend),
            lambda arg: self._factor(arg) if arg in factors else self._addend(arg),
            lambda operands: self._elements.product(node, operands, head_start),
        )

    def _sum(self, node: Expr) -> Element:
        """With one carry for all its products. If they are too many for the accumulators, a part
        of the sum that holds about half of them is computed first."""
        while True:
            terms = terms_of(node, self._is_open)
            try:
                return self._sum_at_once(node, terms)
            except UnfitError:
                if len(terms.products) < 2 and not terms.inner:
                    raise
            part = min((*terms.inner, *terms.products), key=partial(self._imbalance, terms))
            phase, self._builder.phase = self._builder.phase, self._label(part)
            self._raw[part] = self._sum(part) if part.kind == "add" else self._build(part)
            self._builder.phase = phase

    def _imbalance(self, whole: Terms, part: Expr) -> int:
        held = len(terms_of(part, self._is_open).products) if part.kind == "add" else 1
        return abs(2 * held - len(whole.products))

    def _sum_at_once(self, node: Expr, terms: Terms) -> Element:
        factors = [arg for product in terms.products for arg in product.args]
        elements, count = self._elements, len(factors)

        def build(x: list[Element]) -> Element:
            if count > 2 or len(x) > count + 1:
                pairs = list(zip(x[:count:2], x[1:count:2], strict=True))
                return elements.sum_of_products(node, pairs, x[count:])
            return elements.product(node, x)

        def form(arg: Expr) -> Element:
            return self._factor(arg) if arg in factors else self._addend(arg)

        if not factors and not terms.inner:
            return self._fitted(node.args, form, lambda x: elements.add(node, *x))
        if not factors:
            raise UnfitError("there is no product to accumulate onto")
        return self._fitted((*factors, *terms.addends), form, build)

    def _fitted(
        self,
        args: Sequence[Expr],
        form: Callable[[Expr], Element],
        build: Callable[[list[Element]], Element],
    ) -> Element:
        """Builds an operation, carrying its widest operand for as long as it does not fit."""
        operands = [form(arg) for arg in args]
        while True:
            try:
                with self._builder.tentatively():
                    return build(operands)
            except UnfitError:
                uncarried = [x for x in operands if not self._elements.is_carried(x)]
                if not uncarried:
                    raise
                widest = max(uncarried, key=lambda x: max(w.hi - w.lo for w in x.limbs)).node
                operands = [self._carry(widest) if x.node is widest else x for x in operands]

    def _addend(self, node: Expr) -> Element:
        return self._raw[node] if self._defers else self._carried.get(node, self._raw[node])

    def _factor(self, node: Expr) -> Element:
        x = self._carried.get(node, self._raw[node])
        return x if self._elements.is_factor(x) else self._carry(node)

    def _carry(self, node: Expr) -> Element:
        if node not in self._carried:
            phase = self._builder.phase
            self._builder.phase = f"carry {self._name(node)}"
            self._carried[node] = self._elements.carried(self._raw[node])
            self._builder.phase = phase
        return self._carried[node]

    def _canonical(self, node: Expr) -> Element:
        if node not in self._reduced:
            x = self._carry(node) if self._raw[node].loose else self._raw[node]
            self._builder.phase = f"bring {self._name(node)} below p"
            self._reduced[node] = self._elements.canonical(x)
        return self._reduced[node]

    def _is_multiplied(self, node: Expr) -> bool:
        return node in self._multiplied

    def _merges(self, pick: Expr) -> bool:
        """Whether one carry after this pick does for both of its sources."""
        sources = {self._carried.get(arg, self._raw[arg]) for arg in pick.args[:2]}
        return sum(not self._elements.is_factor(x) for x in sources) > 1

    def _may_merge(self, node: Expr) -> bool:
        """Whether the value reaches the multiplier only through one pick."""
        ways = {u for u in self._users[node] if u.kind == "mul" or self._passes_on(u)}
        return [way.kind for way in ways] == ["pick"]

    def _passes_on(self, user: Expr) -> bool:
        return user.kind in ("select", "pick") and self._is_multiplied(user)

    def _ways_to_be_stored(self, node: Expr) -> int:
        """How many carries it saves to carry this value before it is picked from."""
        uncarried = {*self._ranges.free, *self._ranges.factors}
        outputs = self._formula.outputs.items()
        picks = {user for user in self._users[node] if user.kind == "pick"}
        return any(output is node and name not in uncarried for name, output in outputs) + sum(
            self._ways_to_be_stored(pick) > 0 for pick in picks
        )

    def _is_only_summed(self, node: Expr) -> bool:
        users = self._users[node]
        shared = len(users) != 1 or node in self._formula.outputs.values()
        return not shared and users[0].kind in ("add", "sub")

    def _is_open(self, node: Expr) -> bool:
        """Whether a sum may take this node apart: it is not computed, and nothing else needs it."""
        return node not in self._raw and self._is_only_summed(node)

    def _is_fused(self, node: Expr) -> bool:
        """Whether this product is accumulated straight onto the value that it is added to."""
        if node.kind != "mul" or not self._is_only_summed(node):
            return False
        (user,) = self._users[node]
        left, right = user.args
        return user.kind == "add" and (node is right or not self._is_fused(right)) and left != right

    def _is_due(self, node: Expr) -> bool:
        """Whether a carry that is sure to come should come now, while the limbs are at hand."""
        x = self._raw[node]
        if self._is_multiplied(node) and not (self._elements.is_factor(x) or self._may_merge(node)):
            return True
        if not self._defers and self._ways_to_be_stored(node) > 1:
            return True
        return x.loose and not self._defers and not self._is_only_summed(node)

    def _name(self, node: Expr) -> str:
        return self._names.get(node) or spell(node, self._names)

    def _label(self, node: Expr) -> str:
        if not node.args:
            return ""
        equation = spell(node, self._names)
        if node in self._sums:
            equation = f"a sum of {len(self._sums[node].products)} products"
        outputs = (name for name, output in self._formula.outputs.items() if output is node)
        name = next(outputs, f"v{len(self._names) + 1}")
        self._names[node] = f"{name}'" if name in self._formula.inputs else name
        return f"{self._names[node]} = {equation}"


def _in_order(formula: Formula, scheme: Scheme) -> list[Expr]:
    """No scheduler moves the operations on full words, and few of those on halves of products, so
    there the writer's order counts."""
    nodes = nodes_of(formula.outputs.values())
    if formula.is_in_order and (scheme.target.carry_flags or scheme.target.multiplies_in_halves):
        return nodes_of(sorted(nodes, key=lambda node: node.serial))
    return by_urgency(nodes)


def by_urgency(nodes: Sequence[Expr]) -> list[Expr]:
    """The nodes with the longest run of work still ahead of them first."""
    heights = dict.fromkeys(nodes, 0)
    for node in reversed(nodes):
        heights[node] += 8 if node.kind == "mul" else 1
        for arg in node.args:
            heights[arg] = max(heights[arg], heights[node])
    return sorted(nodes, key=lambda node: -heights[node])
