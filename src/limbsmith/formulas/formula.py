"""Formulas: ordinary Python functions over field values, traced into expressions."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from limbsmith.fields.expressions import TESTS, Expr, variable
from limbsmith.ir.program import PortKind


@dataclass(frozen=True)
class Formula:
    """Named inputs and outputs, with the kind of port that each one travels through."""

    name: str
    inputs: Mapping[str, Expr]
    outputs: Mapping[str, Expr]
    kinds: Mapping[str, PortKind]


def trace(name: str, function: Callable[..., Mapping[str, Expr]], **kinds: PortKind) -> Formula:
    """Runs the function once on symbolic values. A port holds limbs, or a condition if it is a
    test, unless `kinds` says otherwise."""
    inputs = {
        parameter: variable(parameter) for parameter in inspect.signature(function).parameters
    }
    outputs = function(**inputs)
    defaults: dict[str, PortKind] = {
        port: "lanes" if node.kind in TESTS else "limbs"
        for port, node in {**inputs, **outputs}.items()
    }
    return Formula(name, inputs, outputs, defaults | kinds)
