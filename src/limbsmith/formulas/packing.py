"""Fills the lanes from within one job: independent operations of a formula share a vector.

Operations of one kind at one depth are grouped, a lane each. Picks bring each group's operands
into place, and the lanes and the sides of each operation are chosen so that few picks are needed.
The result is an ordinary formula over vectors of elements, which is lowered like any other.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import permutations, product

from limbsmith.fields.expressions import TESTS, Expr, nodes_of, variable
from limbsmith.formulas.formula import Formula
from limbsmith.formulas.loops import Loop, Packing
from limbsmith.ir.ops import picking
from limbsmith.ir.program import PortKind

# What each lane holds, or must hold. None stands for anything.
Row = tuple[Expr | None, ...]
Ports = Mapping[str, tuple[str | None, ...]]
# Beyond this many lanes, a group keeps the order in which it was found.
_MAX_PERMUTED = 4


def packed(loop: Loop, lanes: int, name: str) -> Loop:
    """The same loop for one job. Whatever is not part of the state is in lane 0.

    The members of a part fill vectors in their order. Others go where the first step computes them.
    """
    parts = {part: _chunks(members, lanes) for part, members in loop.parts.items()}
    placed = {member for members in loop.parts.values() for member in members}
    main = loop.steps[0]
    names = {
        node: port
        for port, node in main.outputs.items()
        if port in loop.enter.outputs and port not in placed
    }
    groups = _groups(main, lanes)
    together = [[names[node] for node in group] for group in groups if set(group) <= names.keys()]
    together = [group for group in together if len(group) == lanes]
    rest = [port for port in names.values() if not any(port in group for group in together)]
    fixed = [port for port in loop.enter.outputs if port not in {*names.values(), *placed}]
    vectors = [*(v for each in parts.values() for v in each)]
    vectors += [*_chunks(fixed, lanes), *_chunks(rest, lanes), *together]
    state = {"_".join(v): (*v, *[None] * (lanes - len(v))) for v in vectors}
    source = replace(loop, steps=tuple(_writing_whole(step, state) for step in loop.steps))

    def renamed(formula_name: str) -> str:
        return name + formula_name.removeprefix(loop.name)

    enter, *steps, leave = (_Packer(f, state, lanes).run(renamed(f.name)) for f in source.formulas)
    return Loop(
        name,
        enter,
        tuple(steps),
        leave,
        Packing(source, state),
        {renamed(step): count for step, count in loop.runs.items()},
        {part: tuple(map("_".join, each)) for part, each in parts.items()},
        loop.compact,
    )


def _writing_whole(step: Formula, state: Ports) -> Formula:
    """A step that writes one lane of a vector must pass the others on."""
    written = (row for row in state.values() if not step.outputs.keys().isdisjoint(row))
    kept = {
        member: step.inputs[member] if member in step.inputs else variable(member)
        for row in written
        for member in row
        if member and member not in step.outputs
    }
    kinds: dict[str, PortKind] = dict.fromkeys(kept, "limbs")
    return Formula(
        step.name, {**step.inputs, **kept}, {**step.outputs, **kept}, {**kinds, **step.kinds}
    )


def _chunks(items: Sequence[str], size: int) -> list[list[str]]:
    return [list(items[at : at + size]) for at in range(0, len(items), size)]


def _groups(formula: Formula, lanes: int) -> list[list[Expr]]:
    """In an order in which they can be computed. Squares left over go with the products."""
    levels: dict[Expr, tuple[int, int]] = {}
    found: dict[tuple[tuple[int, int], str], list[Expr]] = {}
    for node in nodes_of(formula.outputs.values()):
        if node.kind in TESTS:
            raise ValueError("a formula that tests a value cannot share lanes")
        layer, depth = max((levels[arg] for arg in node.args), default=(0, -1))
        levels[node] = (layer + 1, 0) if node.kind == "mul" else (layer, depth + 1)
        if node.args:
            is_square = node.kind == "mul" and node.args[0] is node.args[1]
            found.setdefault((levels[node], "sqr" if is_square else node.kind), []).append(node)
    for (level, kind), squares in list(found.items()):
        if kind == "sqr" and (level, "mul") in found:
            while len(squares) % lanes:
                found[level, "mul"].append(squares.pop())
    # The fuller groups go first, so that the others can use the vectors gathered for them.
    ordered = sorted(found.items(), key=lambda item: (item[0][0], -len(item[1])))
    return [nodes[at : at + lanes] for _, nodes in ordered for at in range(0, len(nodes), lanes)]


class _Packer:
    def __init__(self, formula: Formula, state: Ports, lanes: int) -> None:
        self._formula, self._state, self._lanes = formula, state, lanes
        self._vectors: dict[Expr, Row] = {}

    def run(self, name: str) -> Formula:
        formula, inputs = self._formula, {}
        for port, row in self._ports(formula.inputs).items():
            inputs[port] = variable(port)
            self._vectors[inputs[port]] = row
        for node in nodes_of(formula.outputs.values()):
            if node.kind == "constant":
                self._vectors[node] = (node,) * self._lanes
        for group in _groups(formula, self._lanes):
            row, operands = min(self._arrangements(group), key=lambda each: self._picks(each[1]))
            vector = replace(group[0], args=tuple(map(self._gather, operands)))
            self._vectors[vector] = row
        outputs = {port: self._gather(row) for port, row in self._ports(formula.outputs).items()}
        kinds = {port: formula.kinds.get(port, "limbs") for port in (*inputs, *outputs)}
        return Formula(name, inputs, outputs, kinds)

    def _ports(self, scalars: Mapping[str, Expr]) -> dict[str, Row]:
        held = {member: port for port, members in self._state.items() for member in members}
        alone = [None] * (self._lanes - 1)
        return {
            held.get(name, name): tuple(
                scalars.get(member or "")
                for member in self._state.get(held.get(name, ""), (name, *alone))
            )
            for name in scalars
        }

    def _arrangements(self, group: list[Expr]) -> Iterator[tuple[Row, list[Row]]]:
        """Each way to place a group, with the operands that it then needs."""
        padded = (*group, *[None] * (self._lanes - len(group)))
        few = self._lanes <= _MAX_PERMUTED
        sides = (1, -1) if few and group[0].kind in ("add", "mul") else (1,)
        for row in dict.fromkeys(permutations(padded)) if few else [padded]:
            for ways in product(sides, repeat=self._lanes):
                args = [None if x is None else x.args[::w] for x, w in zip(row, ways, strict=True)]
                arity = range(len(group[0].args))
                yield row, [tuple(each[i] if each else None for each in args) for i in arity]

    def _picks(self, operands: Sequence[Row]) -> int:
        return sum(self._holder(row) is None for row in set(operands))

    def _holder(self, wanted: Row) -> Expr | None:
        for vector, row in self._vectors.items():
            if all(x is None or x is y for x, y in zip(wanted, row, strict=True)):
                return vector
        return None

    def _gather(self, wanted: Row) -> Expr:
        """A vector with these values in these lanes: one pick for each further source."""
        vector = self._holder(wanted)
        if vector is not None:
            return vector
        sources: list[Expr] = []
        missing = {x for x in wanted if x is not None}
        while missing:
            sources.append(max(self._vectors, key=lambda v: len(missing & {*self._vectors[v]})))
            missing -= {*self._vectors[sources[-1]]}
        vector = sources[0]
        for other in sources[1:] or sources:
            both = (*self._vectors[vector], *self._vectors[other])
            lanes = [
                both.index(x) if x is not None and x in both else i for i, x in enumerate(wanted)
            ]
            vector = Expr("pick", (vector, other), picking(lanes))
            self._vectors[vector] = tuple(both[lane] for lane in lanes)
        return vector
