"""Lowers formulas to Routines, for when one Program would be too large to run well or to ship.

Straight-line code that outgrows the CPU's cache of decoded instructions runs at the pace of its
decoders. Here every product calls the field's `mul` and every square its `sqr`, each built for the
widest operands that reach it. The sums and selections between them form a stage for each layer; in
a compact Routine, each is a call of its own on stored elements. Equal stages are built once.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from limbsmith.arith.scheme import AnyScheme
from limbsmith.fields.expressions import TESTS, Expr, nodes_of, variable
from limbsmith.formulas.formula import Formula, trace
from limbsmith.formulas.lowering import Lowered, Ranges, by_urgency, lower
from limbsmith.formulas.operations import operations
from limbsmith.ir.routine import Call, Routine, Variable, calls_in
from limbsmith.prove.claim import CONDITION, Claim, Shape, Value, hull, within

_COPY = trace("copy", lambda a: {"r": a})
# Every call pays for what wide operands add to a shared product. Beyond this, they are carried.
_MOST_GROWTH = 1 + 1 / 32
# Operands within this much of the widest are carried along with it.
_NEARLY = 0.9


@dataclass(frozen=True)
class Staging:
    """A formula to stage. A port that is not in `state` may be the same object as another."""

    formula: Formula
    compact: bool = False
    state: Collection[str] = ()


@dataclass(frozen=True)
class Staged:
    """A Routine over stored elements, with the Programs that it calls. One that is named for a
    function of the field interface can serve as that function."""

    routine: Routine
    claim: Claim
    stages: Mapping[str, Lowered]


def can_stage(formula: Formula) -> bool:
    """Only elements pass between stages, and there must be a product to share."""
    return can_compact(formula) and any(map(_is_product, nodes_of(formula.outputs.values())))


def can_compact(formula: Formula) -> bool:
    """Here the sums and the copies are shared too, so there need be no product."""
    nodes = nodes_of(formula.outputs.values())
    return set(formula.kinds.values()) <= {"limbs", "lanes"} and not any(
        node.kind in TESTS for node in nodes
    )


def lower_staged(stagings: Sequence[Staging], scheme: AnyScheme) -> dict[str, Staged]:
    """The formulas by name. A stage's name means the same Program in all of them."""
    carried: set[Expr] = set()
    while True:
        stager = _Stager(scheme, carried)
        drafts = [stager.routine(staging) for staging in stagings]
        too_wide = set(stager.build_products())
        if not too_wide:
            break
        carried |= too_wide
    return {
        routine.name: Staged(
            routine, claim, {c.program: stager.stages[c.program] for c in calls_in(routine.body)}
        )
        for routine, claim in drafts
    }


@lru_cache(maxsize=64)
def _shared(name: str, scheme: AnyScheme, operands: tuple[Shape, ...] = ()) -> Lowered:
    formula = _COPY if name == "copy" else operations(scheme.layout.field)[name]
    return lower(formula, scheme, Ranges(inputs=dict(zip("ab", operands, strict=False))))


class _Stager:
    def __init__(self, scheme: AnyScheme, carried: Collection[Expr]) -> None:
        self.stages: dict[str, Lowered] = {}
        self._scheme, self._carried = scheme, carried
        self._names: dict[Expr, str] = {}
        self._shapes: dict[Expr, Shape] = {}
        self._factors: dict[str, list[Sequence[tuple[Expr, Shape]]]] = {}
        self._built: dict[object, str] = {}

    def routine(self, staging: Staging) -> tuple[Routine, Claim]:
        formula, stored = staging.formula, self._scheme.stored
        nodes = by_urgency(nodes_of(formula.outputs.values()))
        given = {n: CONDITION if formula.kinds[n] == "lanes" else stored for n in formula.inputs}
        computed = [n for n in nodes if n.kind != "input" and (n.args or _is_output(n, formula))]
        computed = [node for node in computed if not _is_condition(node, formula)]
        spare = (f"v{i}" for i in range(len(nodes) + len(formula.kinds)))
        self._names = dict(
            zip(computed, (n for n in spare if n not in formula.kinds), strict=False)
        )
        self._names |= {node: name for name, node in formula.inputs.items()}
        self._shapes = {node: given[name] for name, node in formula.inputs.items()}
        calls = []
        for members in ([node] for node in computed) if staging.compact else _layers(computed):
            needed = {arg for node in nodes if node not in members for arg in node.args}
            results = [node for node in members if node in needed or _is_output(node, formula)]
            calls.append(self._call(staging, members, results))
        outputs = {port: self._names[node] for port, node in formula.outputs.items()}
        routine = Routine(
            formula.name,
            tuple(Variable(name, formula.kinds[name]) for name in formula.inputs),
            tuple(Variable(name) for name in formula.outputs),
            _delivered(calls, outputs, staging, lambda r, a: self._interface("copy", r, [a])),
        )
        promised = {name: Value(stored, node) for name, node in formula.outputs.items()}
        return routine, Claim(self._scheme.layout.field.modulus, given, promised)

    def build_products(self) -> Iterator[Expr]:
        """Yields the operands that make a product too long."""
        scheme = self._scheme
        for name, calls in self._factors.items():
            sides = zip(*calls, strict=True)
            widest = tuple(hull(scheme.stored, *(shape for _, shape in side)) for side in sides)
            wide = [pair for call in calls for pair in call if not within(pair[1], scheme.stored)]
            plain = _shared(name, scheme)
            self.stages[name] = _shared(name, scheme, widest) if wide else plain
            if _length(self.stages[name]) > _MOST_GROWTH * _length(plain):
                most = max(_breadth(shape) for _, shape in wide)
                yield from (node for node, shape in wide if _breadth(shape) >= _NEARLY * most)

    def _call(self, staging: Staging, members: Sequence[Expr], results: Sequence[Expr]) -> Call:
        node = members[0]
        if _is_product(node):
            args = sorted(dict.fromkeys(node.args), key=lambda arg: -_breadth(self._shapes[arg]))
            name = "mul" if len(args) == 2 else "sqr"
            self._factors.setdefault(name, []).append([(arg, self._shapes[arg]) for arg in args])
        elif staging.compact and _in_interface(node):
            name = node.kind
            args = [*node.args[1:], node.args[0]] if name == "select" else list(node.args)
        else:
            return self._sums(staging, members, results)
        self._shapes[node] = self._scheme.stored
        return self._interface(name, self._names[node], [self._names[arg] for arg in args])

    def _interface(self, name: str, result: str, args: Sequence[str]) -> Call:
        self.stages[name] = _shared(name, self._scheme)
        return Call(name, (result,), tuple(args))

    def _sums(self, staging: Staging, members: Sequence[Expr], results: Sequence[Expr]) -> Call:
        """One Program for some nodes, of which some are results. It picks its own conditions."""
        formula = staging.formula
        conditions = nodes_of(x for node in members for x in node.args if _is_condition(x, formula))
        members = [*(node for node in conditions if node.args), *members]
        args = (arg for node in members for arg in node.args)
        sources = [n for n in dict.fromkeys(args) if n not in members and n.kind != "constant"]
        copies = {node: variable(f"a{index}") for index, node in enumerate(sources)}
        for node in members:
            copies[node] = replace(node, args=tuple(copies.get(arg, arg) for arg in node.args))
        inputs = {copies[node].name: node for node in sources}
        outputs = {f"r{index}": node for index, node in enumerate(results)}
        stage = Formula(
            f"{formula.name}_sums{sum(n.startswith(f'{formula.name}_sums') for n in self.stages)}",
            {port: copies[node] for port, node in inputs.items()},
            {port: copies[node] for port, node in outputs.items()},
            {
                port: formula.kinds[node.name] if node.kind == "input" else "limbs"
                for port, node in (inputs | outputs).items()
            },
        )
        shapes = {port: self._shapes[node] for port, node in inputs.items()}
        factors = tuple(
            port
            for port, node in outputs.items()
            if not (staging.compact or node in self._carried or _is_output(node, formula))
        )
        key = (_structure(stage), tuple(shapes.values()), factors)
        name = self._built.setdefault(key, stage.name)
        if name == stage.name:
            self.stages[name] = lower(stage, self._scheme, Ranges(shapes, factors=factors))
        promised = self.stages[name].claim.outputs
        self._shapes |= {node: promised[port].shape for port, node in outputs.items()}
        return Call(name, *(tuple(self._names[n] for n in each) for each in (results, sources)))


def _layers(nodes: Sequence[Expr]) -> Iterator[Sequence[Expr]]:
    """Each product of a layer by itself, and then all that can be summed before the next."""
    layers: dict[Expr, int] = {}
    for node in nodes:
        layers[node] = max((layers.get(arg, 0) for arg in node.args), default=0) + _is_product(node)
    for layer in sorted(set(layers.values())):
        members = [node for node in nodes if layers[node] == layer]
        yield from ([node] for node in members if _is_product(node))
        if sums := [node for node in members if not _is_product(node)]:
            yield sums


def _delivered(
    calls: Sequence[Call],
    outputs: Mapping[str, str],
    staging: Staging,
    copy: Callable[[str, str], Call],
) -> tuple[Call, ...]:
    """Writes each result straight to its port, unless that may be an input which is still to be
    read. Then, and for an input that is passed on, it is copied."""
    formula = staging.formula
    loose = {p for p in formula.inputs if p not in staging.state and formula.kinds[p] == "limbs"}
    written = {name for call in calls for name in call.outputs}
    moved = {port: source for port, source in outputs.items() if port != source}
    saved = {source: f"old_{source}" for source in moved.values() if source not in written}
    body = [*(copy(local, source) for source, local in saved.items()), *calls]
    renamed: dict[str, str] = {}
    copies = []
    for port, given in moved.items():
        source = saved.get(given, given)
        after = next(i for i, call in enumerate(body) if source in call.outputs) + 1
        spoilt = {port} if port in staging.state else {port, *loose}
        if source in renamed or any(spoilt.intersection(call.inputs) for call in body[after:]):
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


def _in_interface(node: Expr) -> bool:
    is_plain = node.kind in ("add", "sub") or (node.kind == "select" and not node.args[0].args)
    return is_plain and all(arg.kind != "constant" for arg in node.args)


def _is_condition(node: Expr, formula: Formula) -> bool:
    if node.kind == "pick":
        return _is_condition(node.args[0], formula)
    return node.kind == "input" and formula.kinds[node.name] == "lanes"


def _is_output(node: Expr, formula: Formula) -> bool:
    return node in formula.outputs.values()


def _structure(formula: Formula) -> object:
    """Equal for formulas that are node for node the same."""
    places = {node: place for place, node in enumerate(nodes_of(formula.outputs.values()))}
    nodes = tuple((n.kind, n.value, n.name, *(places[arg] for arg in n.args)) for n in places)
    return nodes, tuple(places[node] for node in formula.outputs.values())


def _breadth(shape: Shape) -> int:
    return shape[-1].total or sum(max(limb.hi, -limb.lo) for limb in shape)


def _length(lowered: Lowered) -> int:
    return sum(1 for op in lowered.program.ops if op.args)
