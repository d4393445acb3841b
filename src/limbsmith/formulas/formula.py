"""Formulas: ordinary Python functions over field values, traced into expressions."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from limbsmith.fields.expressions import TESTS, Expr, ExprKind, nodes_of, variable
from limbsmith.ir.program import PortKind
from limbsmith.prove.claim import Shape


@dataclass(frozen=True)
class Formula:
    """Named inputs and outputs, with the kind of port that each one travels through."""

    name: str
    inputs: Mapping[str, Expr]
    outputs: Mapping[str, Expr]
    kinds: Mapping[str, PortKind]
    # For inputs that are no longer than p, the fields of bits that their words hold.
    fields: Mapping[str, Shape] = field(default_factory=dict)
    # Whether it is written in a better order for assembly than that of the most urgent first.
    is_in_order: bool = False
    # A product and a reduction of its own, in place of the scheme's.
    methods: tuple[str, str] | None = None

    def count(self, *kinds: ExprKind) -> int:
        """How many operations of these kinds the outputs need; or of any kind."""
        nodes = nodes_of(self.outputs.values())
        return sum(node.kind in kinds if kinds else bool(node.args) for node in nodes)


def trace(name: str, function: Callable[..., Mapping[str, Expr]], **kinds: PortKind) -> Formula:
    """Runs the function once on symbolic values. A port holds limbs, or a condition if it is a
    test, unless `kinds` says otherwise."""
    inputs = {
        parameter: variable(parameter) for parameter in inspect.signature(function).parameters
    }
    outputs = _without_repeats(function(**inputs))
    defaults: dict[str, PortKind] = {
        port: "lanes" if node.kind in TESTS else "limbs"
        for port, node in {**inputs, **outputs}.items()
    }
    return Formula(name, inputs, outputs, defaults | kinds)


def _without_repeats(outputs: Mapping[str, Expr]) -> dict[str, Expr]:
    """What is written twice becomes one node. Two would share their words, and the prover has
    forgotten how those were computed by the time that it comes to the second."""
    merged: dict[Expr, Expr] = {}
    first: dict[tuple[object, ...], Expr] = {}
    for node in nodes_of(outputs.values()):
        args = tuple(merged[arg] for arg in node.args)
        key = (node.kind, *(arg.value if arg.kind == "constant" else arg for arg in args))
        merged[node] = first.setdefault(key, replace(node, args=args)) if args else node
    return {name: merged[node] for name, node in outputs.items()}
