"""Expressions over field values: what a formula computes and what a Claim promises."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

ExprKind = Literal[
    "input", "constant", "add", "sub", "mul", "select", "is_zero", "is_even", "is_canonical", "pick"
]
TESTS = ("is_zero", "is_even", "is_canonical")


@dataclass(frozen=True, eq=False, repr=False)
class Expr:
    """One node of an expression. Nodes are compared by identity, so sharing is explicit.

    A test is worth 0 or 1. `is_even` looks at the value in 0..p-1, and `is_canonical` at an input
    as it was given, before reduction. A `pick` moves values between the lanes of its arguments,
    as the word operation of that name does; it has no meaning in one lane alone.
    """

    kind: ExprKind
    args: tuple["Expr", ...] = ()
    value: int = 0
    name: str = ""
    # Rises in the order in which nodes are written.
    serial: int = field(default_factory=count().__next__)

    def __add__(self, other: "Expr | int") -> "Expr":
        return Expr("add", (self, _operand(other)))

    def __sub__(self, other: "Expr | int") -> "Expr":
        return Expr("sub", (self, _operand(other)))

    def __rsub__(self, other: int) -> "Expr":
        return constant(other) - self

    def __neg__(self) -> "Expr":
        return 0 - self

    def __mul__(self, other: "Expr | int") -> "Expr":
        return Expr("mul", (self, _operand(other)))

    __radd__ = __add__
    __rmul__ = __mul__

    def square(self) -> "Expr":
        return self * self

    def is_zero(self) -> "Expr":
        return Expr("is_zero", (self,))

    def is_even(self) -> "Expr":
        return Expr("is_even", (self,))

    def is_canonical(self) -> "Expr":
        return Expr("is_canonical", (self,))

    def __bool__(self) -> bool:
        raise TypeError("a formula cannot branch on a field value: use select()")


def variable(name: str) -> Expr:
    return Expr("input", name=name)


def constant(value: int) -> Expr:
    return Expr("constant", value=value)


def select(condition: Expr, if_clear: Expr, if_set: Expr) -> Expr:
    return Expr("select", (condition, if_clear, if_set))


def _operand(value: Expr | int) -> Expr:
    return constant(value) if isinstance(value, int) else value


def nodes_of(roots: Iterable[Expr]) -> list[Expr]:
    """Every node under the roots, once, each after its arguments."""
    seen: dict[Expr, None] = {}
    stack = [(root, False) for root in reversed(list(roots))]
    while stack:
        node, expanded = stack.pop()
        if expanded:
            seen.setdefault(node)
        elif node not in seen:
            stack.append((node, True))
            stack.extend((arg, False) for arg in reversed(node.args))
    return list(seen)


def evaluate(root: Expr, inputs: Mapping[str, int], p: int) -> int:
    """The exact value of an expression, in 0..p-1."""
    values: dict[Expr, int] = {}
    for node in nodes_of([root]):
        args = [values[arg] for arg in node.args]
        match node.kind:
            case "input":
                value = inputs[node.name]
            case "constant":
                value = node.value
            case "add":
                value = args[0] + args[1]
            case "sub":
                value = args[0] - args[1]
            case "mul":
                value = args[0] * args[1]
            case "select":
                value = args[2] if args[0] else args[1]
            case "is_zero":
                value = args[0] == 0
            case "is_even":
                value = args[0] % 2 == 0
            case "pick":
                raise ValueError("a pick cannot be evaluated in one lane")
            case "is_canonical":
                value = 0 <= inputs[node.args[0].name] < p
        values[node] = value % p
    return values[root]


def spell(node: Expr, names: Mapping[Expr, str]) -> str:
    """A node as text, with each argument that has a name replaced by it."""
    if node.kind == "input":
        return node.name
    if node.kind == "constant":
        return str(node.value)
    sign = {"add": "+", "sub": "-", "mul": "*"}.get(node.kind)
    args = [
        names.get(arg) or (f"({spell(arg, names)})" if sign and arg.args else spell(arg, names))
        for arg in node.args
    ]
    return f" {sign} ".join(args) if sign else f"{node.kind}({', '.join(args)})"
