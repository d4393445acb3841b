"""Lowers a formula to a Routine, for when one Program would be too large to run well.

Straight-line code that outgrows the CPU's cache of decoded instructions runs at the pace of its
decoders. Here every product calls one shared Program and every square another, each built for the
widest operands that reach it. The sums and selections between them form a stage for each layer.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from limbsmith.arith.scheme import Scheme
from limbsmith.fields.expressions import TESTS, Expr, nodes_of, variable
from limbsmith.formulas.formula import Formula, trace
from limbsmith.formulas.lowering import CONDITION, Lowered, Ranges, by_urgency, lower
from limbsmith.ir.routine import Call, Routine, Variable
from limbsmith.prove.claim import Claim, Shape, Value, hull


@dataclass(frozen=True)
class Staged:
    """A Routine over stored elements, with the Programs that it calls."""

    routine: Routine
    claim: Claim
    stages: Mapping[str, Lowered]


def can_stage(formula: Formula) -> bool:
    """Only elements pass between stages, and each output needs a node of its own to write it."""
    outputs = list(formula.outputs.values())
    return (
        set(formula.kinds.values()) <= {"limbs", "lanes"}
        and not any(node.kind in TESTS for node in nodes_of(outputs))
        and all(node.args for node in outputs)
        and len(set(outputs)) == len(outputs)
    )


def lower_staged(formula: Formula, scheme: Scheme) -> Staged:
    nodes = by_urgency(nodes_of(formula.outputs.values()))
    layers: dict[Expr, int] = {}
    for node in nodes:
        layers[node] = max((layers[arg] for arg in node.args), default=0) + _is_product(node)
    names = {node: f"v{index}" for index, node in enumerate(n for n in nodes if n.args)}
    names |= {node: name for name, node in (*formula.inputs.items(), *formula.outputs.items())}
    given = {n: CONDITION if formula.kinds[n] == "lanes" else scheme.stored for n in formula.inputs}
    shapes = {node: given[name] for name, node in formula.inputs.items()}
    operands: dict[str, list[Sequence[Shape]]] = {}
    stages: dict[str, Lowered] = {}
    body = []
    for layer in range(max(layers.values()) + 1):
        members = [node for node in nodes if node.args and layers[node] == layer]
        for node in filter(_is_product, members):
            args = tuple(dict.fromkeys(node.args))
            callee = f"{formula.name}_{'mul' if len(args) == 2 else 'sqr'}"
            operands.setdefault(callee, []).append([shapes[arg] for arg in args])
            body.append(Call(callee, (names[node],), tuple(names[arg] for arg in args)))
            shapes[node] = scheme.stored
        sums = [node for node in members if not _is_product(node)]
        if sums:
            needed = {arg for node in nodes if node not in sums for arg in node.args}
            results = [n for n in sums if n in needed or n in formula.outputs.values()]
            name = f"{formula.name}_sums{layer}"
            stages[name], call = _sums(name, formula, scheme, (sums, results), names, shapes)
            body.append(call)
    for callee, seen in operands.items():
        widest = [hull(*column) for column in zip(*seen, strict=True)]
        product = (lambda a, b: {"r": a * b}) if len(widest) == 2 else (lambda a: {"r": a * a})
        ranges = Ranges(inputs=dict(zip("ab", widest, strict=False)))
        stages[callee] = lower(trace(callee, product), scheme, ranges)
    routine = Routine(
        formula.name,
        tuple(Variable(name, formula.kinds[name]) for name in formula.inputs),
        tuple(Variable(name) for name in formula.outputs),
        tuple(body),
    )
    promised = {name: Value(scheme.stored, node) for name, node in formula.outputs.items()}
    return Staged(routine, Claim(scheme.layout.field.modulus, given, promised), stages)


def _is_product(node: Expr) -> bool:
    return node.kind == "mul" and all(arg.kind != "constant" for arg in node.args)


def _sums(
    name: str,
    formula: Formula,
    scheme: Scheme,
    layer: tuple[Sequence[Expr], Sequence[Expr]],
    names: Mapping[Expr, str],
    shapes: dict[Expr, Shape],
) -> tuple[Lowered, Call]:
    """One Program for a layer's nodes, of which some are results. Records the results' shapes."""
    members, results = layer
    args = (arg for node in members for arg in node.args)
    sources = [n for n in dict.fromkeys(args) if n not in members and n.kind != "constant"]
    copies = {node: variable(f"a{index}") for index, node in enumerate(sources)}
    for node in members:
        copies[node] = replace(node, args=tuple(copies.get(arg, arg) for arg in node.args))
    inputs = {copies[node].name: node for node in sources}
    outputs = {f"r{index}": node for index, node in enumerate(results)}
    stage = Formula(
        name,
        {port: copies[node] for port, node in inputs.items()},
        {port: copies[node] for port, node in outputs.items()},
        {
            port: formula.kinds.get(names[node], "limbs")
            for port, node in (inputs | outputs).items()
        },
    )
    ranges = Ranges(
        inputs={port: shapes[node] for port, node in inputs.items()},
        factors={port for port, node in outputs.items() if node not in formula.outputs.values()},
    )
    lowered = lower(stage, scheme, ranges)
    shapes |= {node: lowered.claim.outputs[port].shape for port, node in outputs.items()}
    return lowered, Call(name, tuple(names[n] for n in results), tuple(names[n] for n in sources))
