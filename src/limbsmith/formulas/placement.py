"""Searches for the vector operation and the lane in which each operation of a formula runs.

List scheduling gives a start. Seeded random changes follow, and one is kept unless it raises the
price by more than a threshold, which falls to zero (Dueck and Scheuer's threshold accepting).
"""

import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import TypeVar, get_args

from limbsmith.fields.expressions import Expr, constant, nodes_of, variable
from limbsmith.formulas.formula import Formula
from limbsmith.formulas.vectors import (
    ANY,
    ZERO,
    Cell,
    Mixing,
    Row,
    Slot,
    UnplacedError,
    Vectors,
    leaf,
)
from limbsmith.ir.ops import picking
from limbsmith.targets.target import Target

_T = TypeVar("_T")
# The member of a loop's state that each lane of a vector holds.
Members = tuple[str | None, ...]
_SMALL = 1 << 24
_THRESHOLD = 5
_FIRST_MIXING: Mapping[int, Mixing] = {2: "apart", 4: "negate last"}
# Divided by the lanes: more of them make each try slower, and the start better.
_TRIES_PER_OPERATION, _MOST_TRIES = 300, 10_000


@dataclass(frozen=True)
class Placement:
    state: tuple[Members, ...]
    slots: tuple[Slot, ...]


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
        starts = dict.fromkeys(
            self._start(tuple(state), apart=apart, passing=passing)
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

    def _start(self, state: tuple[Members, ...], *, apart: bool, passing: bool) -> Placement:
        """Products wait until nothing else can run, and then the most urgent go: squares with
        squares, if there are enough. Those by small constants count among them, unless they are
        kept `apart`. If `passing`, the idle lanes of sums take along what the next products need,
        so that one carry does for all."""

        def family(cell: Cell) -> str:
            is_scale = apart and cell.kind == "mul" and min(cell.args) < self._small
            return "scale" if is_scale else cell.family

        heights = dict.fromkeys(self._numbers.values(), 0)
        for cell in reversed(self._cells):
            heights[cell.value] += family(cell) == "mul"
            for arg in cell.args:
                heights[arg] = max(heights[arg], heights[cell.value])
        waiting, groups = list(self._cells), []
        while waiting:
            unknown = {cell.value for cell in waiting}
            ready = [cell for cell in waiting if unknown.isdisjoint(cell.args)]
            ready.sort(key=lambda c: (family(c) == "mul", -heights[c.value], len(set(c.args))))
            kin = [cell for cell in ready if family(cell) == family(ready[0])]
            alike = [cell for cell in kin if len(set(cell.args)) == len(set(kin[0].args))]
            groups.append((alike if len(alike) >= self._lanes else kin)[: self._lanes])
            waiting = [cell for cell in waiting if cell not in groups[-1]]
        inputs, outputs = self._rows(state)
        homes, goals = (
            {x: lane for row in rows.values() for lane, x in enumerate(row)}
            for rows in (inputs, outputs)
        )
        loose = {x for port, row in inputs.items() if port in outputs for x in row}
        slots = []
        for at, group in enumerate(groups):
            passes, kind = [], family(group[0])
            if passing and kind == "add":
                products = next((g for g in groups[at:] if family(g[0]) == "mul"), [])
                needed = sorted(loose.intersection(x for cell in products for x in cell.args))
                passes = [Cell("add", x, (ZERO, x)) for x in needed][: self._lanes - len(group)]
            slots.append(self._in_place(group, passes, homes, goals))
            made = {cell.value for cell in group}
            loose = made if kind == "mul" else set() if kind == "scale" else loose | made
        return Placement(state, tuple(slots))

    def _in_place(
        self, group: list[Cell], passes: list[Cell], homes: dict[int, int], goals: dict[int, int]
    ) -> Slot:
        """As far as they can, operations take the lane of their first operand; and of two such
        lanes, the one in which the result must end. Moves their values' `homes` there."""
        uses = Counter(x for cell in group for x in cell.args)

        def ways(cell: Cell) -> list[tuple[int, Cell]]:
            sides = dict.fromkeys((cell, _flipped(cell)))
            found = [(homes.get(each.args[each.kind == "select"]), each) for each in sides]
            found.sort(key=lambda way: (way[0] != goals.get(cell.value), uses[way[1].args[0]]))
            return [(lane, each) for lane, each in found if lane is not None]

        cells: list[Cell | None] = [None] * self._lanes
        homeless = []
        for cell in sorted(group, key=lambda cell: len(ways(cell))):
            if free := [way for way in ways(cell) if cells[way[0]] is None]:
                cells[free[0][0]] = free[0][1]
            else:
                homeless.append(cell)
        for cell in (*homeless, *passes):
            goal = goals.get(cell.value, 0)
            cells[cells.index(None) if cells[goal] else goal] = cell
        homes |= {cell.value: lane for lane, cell in enumerate(cells) if cell}
        return Slot(tuple(cells), _FIRST_MIXING.get(self._lanes, "negate first"))

    def _improved(self, start: Placement, movable: Sequence[range], tries: int) -> Placement:
        changes = _Changes(self._random, self._lanes, movable)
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


def _flipped(cell: Cell) -> Cell:
    return cell._replace(args=cell.args[::-1]) if cell.kind in ("add", "mul") else cell


def _swapped(row: tuple[_T, ...], i: int, j: int) -> tuple[_T, ...]:
    return _with(_with(row, i, row[j]), j, row[i])


def _with(row: tuple[_T, ...], at: int, x: _T) -> tuple[_T, ...]:
    return (*row[:at], x, *row[at + 1 :])


class _Changes:
    """Random changes to a placement. Many give one that cannot run, which its pricing finds."""

    def __init__(self, draw: Callable[[], float], lanes: int, movable: Sequence[range]) -> None:
        self._draw, self._lanes, self._movable = draw, range(lanes), movable
        self._edits = (
            *[self._flip, self._exchange, self._exchange] * 2,
            *(self._pass, self._repeat, self._clear, self._toggle, self._pour, self._shift),
        )

    def of(self, placement: Placement) -> Placement:
        slots, chance = list(placement.slots), self._draw()
        if chance < 0.25:
            return self._relabelled(placement)
        if chance < 0.28 and self._movable:
            return replace(placement, state=self._moved(placement.state))
        at = self._any(range(len(slots)))
        filled = [(lane, cell) for lane, cell in enumerate(slots[at].cells) if cell]
        self._any(self._edits)(slots, at, *self._any(filled))
        return Placement(placement.state, tuple(slot for slot in slots if any(slot.cells)))

    def _any(self, items: Sequence[_T]) -> _T:
        return items[int(self._draw() * len(items))]

    def _relabelled(self, placement: Placement) -> Placement:
        """Two lanes change places in a run of slots, which may go on round through the state."""
        i, count = self._any(self._lanes), len(placement.slots) + 1
        j = (i + self._any(self._lanes[1:])) % len(self._lanes)
        start, length = self._any(range(count)), self._any(range(1, count + 1))
        run = {(start + step) % count for step in range(length)}
        moving = {at for each in self._movable for at in each if count - 1 in run}
        return Placement(
            tuple(_swapped(v, i, j) if at in moving else v for at, v in enumerate(placement.state)),
            tuple(
                Slot(_swapped(slot.cells, i, j), slot.mixing) if at in run else slot
                for at, slot in enumerate(placement.slots)
            ),
        )

    def _moved(self, state: tuple[Members, ...]) -> tuple[Members, ...]:
        run, lanes = self._any(self._movable), len(self._lanes)
        places = range(run.start * lanes, run.stop * lanes)
        flat = _swapped(sum(state, ()), self._any(places), self._any(places))
        return tuple(flat[at : at + lanes] for at in range(0, len(flat), lanes))

    def _kin(self, slots: list[Slot], at: int) -> int:
        family = slots[at].family
        return self._any([i for i, slot in enumerate(slots) if slot.family == family])

    def _flip(self, slots: list[Slot], at: int, lane: int, cell: Cell) -> None:
        _put(slots, at, lane, _flipped(cell))

    def _exchange(self, slots: list[Slot], at: int, lane: int, cell: Cell) -> None:
        other, there = self._any((at, self._kin(slots, at))), self._any(self._lanes)
        _put(slots, at, lane, slots[other].cells[there])
        _put(slots, other, there, cell)
        if self._draw() < 0.3:
            self._flip(slots, other, there, cell)

    def _pass(self, slots: list[Slot], at: int, lane: int, cell: Cell) -> None:
        """An operand of this cell rides in an idle lane of an earlier sum or selection."""
        earlier, x = self._any(range(max(at - 3, 0), at + 1)), self._any(cell.args[-2:])
        there = self._any((lane, self._any(self._lanes)))
        sides = self._any(((x, ZERO), (ZERO, x)))
        cells = {"add": Cell("add", x, sides), "select": Cell("select", x, (ANY, x, x))}
        if slots[earlier].cells[there] is None:
            _put(slots, earlier, there, cells.get(slots[earlier].family))

    def _repeat(self, slots: list[Slot], at: int, _lane: int, cell: Cell) -> None:
        there = self._any(self._lanes)
        _put(slots, at, there, slots[at].cells[there] or cell)

    def _clear(self, slots: list[Slot], at: int, lane: int, _cell: Cell) -> None:
        _put(slots, at, lane, None)

    def _toggle(self, slots: list[Slot], at: int, _lane: int, _cell: Cell) -> None:
        slots[at] = Slot(slots[at].cells, self._any(get_args(Mixing)))

    def _pour(self, slots: list[Slot], at: int, _lane: int, cell: Cell) -> None:
        """All the cells of this one's kind go to another slot, or to a new one."""
        other = self._kin(slots, at)
        if other == at:
            other += 1
            slots.insert(other, Slot((None,) * len(self._lanes), slots[at].mixing))
        for lane, each in enumerate(slots[at].cells):
            free = [i for i in (lane, *self._lanes) if slots[other].cells[i] is None]
            if each and each.kind == cell.kind and free:
                _put(slots, other, free[0], each)
                _put(slots, at, lane, None)

    def _shift(self, slots: list[Slot], at: int, _lane: int, _cell: Cell) -> None:
        slots.insert(max(at + self._any((-2, -1, 1, 2)), 0), slots.pop(at))


def _put(slots: list[Slot], at: int, lane: int, cell: Cell | None) -> None:
    slots[at] = Slot(_with(slots[at].cells, lane, cell), slots[at].mixing)
