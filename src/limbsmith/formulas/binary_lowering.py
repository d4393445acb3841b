"""Lowers a formula over a binary field to a Program and its Claim.

A sum of products is reduced once: a value that is only added to something stays unreduced.
"""

from collections import Counter

from limbsmith.arith.binary.scheme import BinaryScheme, shape_of
from limbsmith.arith.builder import UnfitError
from limbsmith.fields.expressions import Expr, nodes_of, spell
from limbsmith.formulas.binary_elements import BinaryElements, Element
from limbsmith.formulas.formula import Formula
from limbsmith.ir.program import PortKind, Program
from limbsmith.prove.claim import Claim, Shape

_SUMS = ("add", "sub")


def lower_binary(formula: Formula, scheme: BinaryScheme) -> tuple[Program, Claim]:
    return _Lowering(formula, scheme).run()


class _Lowering:
    def __init__(self, formula: Formula, scheme: BinaryScheme) -> None:
        self._formula, self._scheme = formula, scheme
        self._elements = BinaryElements(scheme)
        self._nodes = nodes_of(formula.outputs.values())
        self._raw: dict[Expr, Element] = {}
        self._stored: dict[Expr, Element] = {}
        self._names: dict[Expr, str] = {}
        uses = Counter(arg for node in self._nodes for arg in node.args)
        uses.update(formula.outputs.values())
        summed = {arg for node in self._nodes if node.kind in _SUMS for arg in node.args}
        self._only_summed = {node for node in summed if uses[node] == 1}

    def run(self) -> tuple[Program, Claim]:
        formula, elements = self._formula, self._elements
        for name, node in formula.inputs.items():
            kind = formula.kinds[name]
            self._raw[node] = elements.input(node, name, kind, self._shape(kind))
        for node in self._nodes:
            if node.args:
                self._raw[node] = self._build(node)
                if node.kind in ("mul", *_SUMS) and node not in self._only_summed:
                    self._reduced(node)
        outputs = {
            name: (kind, self._output(node, kind), self._shape(kind, is_result=True))
            for name, node in formula.outputs.items()
            for kind in [formula.kinds[name]]
        }
        return elements.finished(formula.name, outputs)

    def _shape(self, kind: PortKind, *, is_result: bool = False) -> Shape:
        size, field = self._scheme.target.word_bits, self._scheme.layout.field
        bits = {"lanes": 1, "u32": 32, "bytes": field.bits if is_result else 8 * field.byte_length}
        return self._scheme.stored if kind == "limbs" else shape_of(bits[kind], size)

    def _output(self, node: Expr, kind: PortKind) -> Element:
        if kind == "lanes":
            return self._raw[node]
        x = self._reduced(node)
        self._elements.builder.phase = f"encode {self._name(node)}"
        return self._elements.canonical(x) if kind == "bytes" else x

    def _build(self, node: Expr) -> Element:
        elements = self._elements
        operands = [self._operand(node, index) for index in range(len(node.args))]
        elements.builder.phase = self._label(node)
        match node.kind:
            case "add" | "sub":
                return elements.add(node, *operands)
            case "mul":
                return elements.product(node, *operands)
            case "select":
                return elements.select(node, *operands)
            case "is_zero":
                return elements.is_zero(node, elements.folded(operands[0], self._degree))
            case "is_canonical":
                return elements.is_canonical(node, *operands)
        raise UnfitError(f"{node.kind} has no meaning in a binary field")

    @property
    def _degree(self) -> int:
        return self._scheme.layout.field.bits

    def _operand(self, node: Expr, index: int) -> Element:
        arg = node.args[index]
        is_condition = node.kind == "select" and index == 0
        if is_condition or node.kind == "is_canonical" or (arg.args and arg in self._only_summed):
            return self._raw[arg]
        return self._reduced(arg)

    def _reduced(self, node: Expr) -> Element:
        if node.kind == "constant":
            return self._elements.constant(node, self._scheme.layout.offset)
        if node not in self._stored:
            self._elements.builder.phase = f"reduce {self._name(node)}"
            self._stored[node] = self._elements.stored(self._raw[node])
        return self._stored[node]

    def _name(self, node: Expr) -> str:
        return self._names.get(node) or spell(node, self._names)

    def _label(self, node: Expr) -> str:
        equation = spell(node, self._names)
        outputs = (name for name, output in self._formula.outputs.items() if output is node)
        name = next(outputs, f"v{len(self._names) + 1}")
        self._names[node] = f"{name}'" if name in self._formula.inputs else name
        return f"{self._names[node]} = {equation}"
