"""Searches for the vector operation and the lane in which each operation of a formula runs.

List scheduling gives a start. Seeded random changes follow, and one is kept unless it raises the
price by more than a threshold, which falls to zero (Dueck and Scheuer's threshold accepting).
"""

import random
from collections.abc import Mapping, Sequence
from itertools import product

from limbsmith.fields.expressions import Expr, constant, nodes_of, variable
from limbsmith.formulas.formula import Formula
from limbsmith.formulas.packing.changes import Changes
from limbsmith.formulas.packing.starts import Starts
from limbsmith.formulas.packing.vectors import (
    ANY,
    ZERO,
    Cell,
    Members,
    Placement,
    Row,
    UnplacedError,
    Vectors,
    leaf,
)
from limbsmith.ir.ops import picking
from limbsmith.targets.target import Target

_SMALL = 1 << 24
_THRESHOLD = 5
# Divided by the lanes: more of them make each try slower, and the start better.
_TRIES_PER_OPERATION, _MOST_TRIES = 300, 10_000


def port_of(members: Members) -> str:
    return "_".join(member for member in members if member)


class Placer:
    """For one formula. Any port that is not part of the state is in lane 0."""

    def __init__(self, formula: Formula, target: Target) -> None:
        self._formula, self._target, self._lanes = formula, target, target.lanes
        nodes = nodes_of([*formula.inputs.values(), *formula.outputs.values()])
        if any(node.kind == "is_canonical" for node in nodes):
            raise ValueError("a formula that tests an encoding cannot share lanes")
        given = {node.value for node in nodes if node.kind == "constant"}
        self._constants = sorted(given | {0}, key=lambda k: (k < 0, k))
        self._small = ZERO + sum(0 <= k < _SMALL for k in self._constants)
        first = ZERO + len(self._constants)
        self._numbers = {
            node: ZERO + self._constants.index(node.value) if node.kind == "constant" else number
            for number, node in enumerate(nodes, first)
        }
        self._cells = [
            Cell(node.kind, self._numbers[node], tuple(self._numbers[arg] for arg in node.args))
            for node in nodes
            if node.args
        ]
        self._leaves = [leaf("constant", (number,) * target.lanes) for number in range(ZERO, first)]
        self._ports: dict[tuple[Members, ...], tuple[dict[str, Row], dict[str, Row]]] = {}
        self._random = random.Random(0).random

    def search(
        self, state: Sequence[Members], movable: Sequence[range] = (), *, quick: bool = False
    ) -> Placement:
        """Members may change places within each `movable` run of the state's vectors."""
        tries = min(_TRIES_PER_OPERATION * len(self._cells), _MOST_TRIES) // self._lanes
        tries //= 10 if quick else 1
        first = Starts(self._cells, *self._rows(tuple(state)), self._lanes, self._small)
        starts = dict.fromkeys(
            Placement(tuple(state), first.slots(apart=apart, passing=passing, aimed=aimed))
            for aimed in dict.fromkeys((False, self._target.permutes_at_once))
            for apart, passing in product((True, False), repeat=2)
        )
        openings = [self._improved(start, movable, tries // 8) for start in starts]
        return self._improved(min(openings, key=self.price), movable, tries)

    def price(self, placement: Placement) -> int:
        vectors, outputs = self._vectors(placement)
        return vectors.price(outputs.values())

    def formula(self, placement: Placement, name: str) -> Formula:
        """The same formula, over vectors."""
        vectors, outputs = self._vectors(placement)
        inputs = {port: variable(port) for port in self._rows(placement.state)[0]}
        nodes = [*map(constant, self._constants), *inputs.values()]
        for vector in vectors.made[len(nodes) :]:
            args = tuple(nodes[arg] for arg in vector.args)
            nodes.append(Expr(vector.kind, args, picking(vector.sources)))
        kinds = {port: self._formula.kinds.get(port, "limbs") for port in (*inputs, *outputs)}
        return Formula(name, inputs, {port: nodes[at] for port, at in outputs.items()}, kinds)

    def _vectors(self, placement: Placement) -> tuple[Vectors, dict[str, int]]:
        inputs, outputs = self._rows(placement.state)
        given = (leaf("input", row, loose=port in outputs) for port, row in inputs.items())
        constants = ZERO + len(self._constants)
        bounds = self._small, constants, constants + len(self._numbers)
        vectors = Vectors(self._target, [*self._leaves, *given], *bounds)
        for slot in placement.slots:
            vectors.run(slot)
        return vectors, {port: vectors.gather(row) for port, row in outputs.items()}

    def _rows(self, state: tuple[Members, ...]) -> tuple[dict[str, Row], dict[str, Row]]:
        """What the input ports hold, and what the output ports must."""

        def rows(scalars: Mapping[str, Expr]) -> dict[str, Row]:
            held = {member: members for members in state for member in members}
            ports = (held.get(name, (name, *[None] * (self._lanes - 1))) for name in scalars)
            return {
                port_of(each): tuple(
                    self._numbers[scalars[x]] if x and x in scalars else ANY for x in each
                )
                for each in ports
            }

        if state not in self._ports:
            self._ports[state] = rows(self._formula.inputs), rows(self._formula.outputs)
        return self._ports[state]

    def _improved(self, start: Placement, movable: Sequence[range], tries: int) -> Placement:
        changes = Changes(self._random, self._lanes, movable)
        best = current = start
        prices: dict[Placement, float] = {start: self.price(start)}
        least = now = prices[start]
        for attempt in range(tries):
            changed = changes.of(current)
            price = prices.get(changed)
            if price is None:
                try:
                    price = prices[changed] = self.price(changed)
                except UnplacedError:
                    price = prices[changed] = float("inf")
            if price <= now + _THRESHOLD * (tries - attempt) / tries * self._random():
                current, now = changed, price
                if price < least:
                    best, least = changed, price
        return best
