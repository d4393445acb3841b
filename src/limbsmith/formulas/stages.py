"""Lowers a formula to a Routine, for when one Program would be too large to run well.

Straight-line code that outgrows the CPU's cache of decoded instructions runs at the pace of its
decoders. Here every product calls one shared Program and every square another, each built for the
widest operands that reach it. The sums and selections between them form a stage for each layer.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from limbsmith.arith.scheme import Scheme
from limbsmith.fields.expressions import TESTS, Expr, nodes_of, variable
from limbsmith.formulas.formula import Formula, trace
from limbsmith.formulas.lowering import CONDITION, Lowered, Ranges, by_urgency, lower
from limbsmith.ir.routine import Call, Routine, Variable, calls_in
from limbsmith.prove.claim import Claim, Shape, Value, hull

_SHARED: Mapping[str, Callable[..., Mapping[str, Expr]]] = {
    "mul": lambda a, b: {"r": a * b},
    "sqr": lambda a: {"r": a * a},
    "copy": lambda a: {"r": a},
}
# For each shared Program, the shapes of the operands at each call.
_Operands = dict[str, list[Sequence[Shape]]]


@dataclass(frozen=True)
class Staged:
    """A Routine over stored elements, with the Programs that it calls."""

    routine: Routine
    claim: Claim
    stages: Mapping[str, Lowered]


def can_stage(formula: Formula) -> bool:
    """Only elements pass between stages, and there must be a product to share."""
    nodes = nodes_of(formula.outputs.values())
    return (
        set(formula.kinds.values()) <= {"limbs", "lanes"}
        and not any(node.kind in TESTS for node in nodes)
        and all(node.kind != "constant" for node in formula.outputs.values())
        and any(map(_is_product, nodes))
    )


def lower_staged(formulas: Sequence[Formula], scheme: Scheme, prefix: str) -> dict[str, Staged]:
    """The formulas by name. They share the Programs whose names start with the prefix."""
    operands: _Operands = {}
    drafts = [_in_layers(formula, scheme, prefix, operands) for formula in formulas]
    shared = {}
    for kind, seen in operands.items():
        widest = [hull(*column) for column in zip(*seen, strict=True)]
        ranges = Ranges(inputs=dict(zip("ab", widest, strict=False)))
        shared[f"{prefix}_{kind}"] = lower(trace(f"{prefix}_{kind}", _SHARED[kind]), scheme, ranges)
    staged = {}
    for draft in drafts:
        called = {call.program for call in calls_in(draft.routine.body)}
        own = {**draft.stages, **{name: each for name, each in shared.items() if name in called}}
        staged[draft.routine.name] = replace(draft, stages=own)
    return staged


def _in_layers(formula: Formula, scheme: Scheme, prefix: str, operands: _Operands) -> Staged:
    """Without the shared Programs, whose operands it records."""
    nodes = by_urgency(nodes_of(formula.outputs.values()))
    layers: dict[Expr, int] = {}
    for node in nodes:
        layers[node] = max((layers[arg] for arg in node.args), default=0) + _is_product(node)
    names = {node: f"v{index}" for index, node in enumerate(n for n in nodes if n.args)}
    names |= {node: name for name, node in formula.inputs.items()}
    given = {n: CONDITION if formula.kinds[n] == "lanes" else scheme.stored for n in formula.inputs}
    shapes = {node: given[name] for name, node in formula.inputs.items()}
    stages: dict[str, Lowered] = {}
    body = []

    def call_shared(kind: str, result: str, args: Sequence[str], seen: Sequence[Shape]) -> Call:
        operands.setdefault(kind, []).append(seen)
        return Call(f"{prefix}_{kind}", (result,), tuple(args))

    for layer in range(max(layers.values()) + 1):
        members = [node for node in nodes if node.args and layers[node] == layer]
        for node in filter(_is_product, members):
            args = tuple(dict.fromkeys(node.args))
            kind, seen = "mul" if len(args) == 2 else "sqr", [shapes[arg] for arg in args]
            body.append(call_shared(kind, names[node], [names[arg] for arg in args], seen))
            shapes[node] = scheme.stored
        sums = [node for node in members if not _is_product(node)]
        if sums:
            needed = {arg for node in nodes if node not in sums for arg in node.args}
            results = [n for n in sums if n in needed or n in formula.outputs.values()]
            name = f"{formula.name}_sums{layer}"
            stages[name], call = _sums(name, formula, scheme, (sums, results), names, shapes)
            body.append(call)
    routine = Routine(
        formula.name,
        tuple(Variable(name, formula.kinds[name]) for name in formula.inputs),
        tuple(Variable(name) for name in formula.outputs),
        _delivered(
            body,
            {port: names[node] for port, node in formula.outputs.items()},
            lambda result, source: call_shared("copy", result, [source], [scheme.stored]),
        ),
    )
    promised = {name: Value(scheme.stored, node) for name, node in formula.outputs.items()}
    return Staged(routine, Claim(scheme.layout.field.modulus, given, promised), stages)


def _delivered(
    calls: Sequence[Call], outputs: Mapping[str, str], copy: Callable[[str, str], Call]
) -> tuple[Call, ...]:
    """Writes each result straight to its port, unless that is an input which is still to be read.
    Then, and for an input that is passed on, it is copied."""
    written = {name for call in calls for name in call.outputs}
    moved = {port: source for port, source in outputs.items() if port != source}
    saved = {source: f"old_{source}" for source in moved.values() if source not in written}
    body = [*(copy(local, source) for source, local in saved.items()), *calls]
    renamed: dict[str, str] = {}
    copies = []
    for port, given in moved.items():
        source = saved.get(given, given)
        after = next(i for i, call in enumerate(body) if source in call.outputs) + 1
        if source in renamed or any(port in call.inputs for call in body[after:]):
            copies.append((port, source))
        else:
            renamed[source] = port

    def spelled(names: Sequence[str]) -> tuple[str, ...]:
        return tuple(renamed.get(name, name) for name in names)

    return tuple(
        Call(call.program, spelled(call.outputs), spelled(call.inputs))
        for call in (*body, *(copy(port, source) for port, source in copies))
    )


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
            port: "limbs" if node.args else formula.kinds[node.name]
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
