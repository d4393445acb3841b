"""First placements, by list scheduling, for the search to improve on."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from limbsmith.formulas.packing.vectors import ZERO, Cell, Mixing, Row, Slot

_LATE = {"scale": 1, "mul": 2}
_FIRST_MIXING: Mapping[int, Mixing] = {2: "apart", 4: "negate last"}


@dataclass(frozen=True)
class Starts:
    """For a formula's operations and its ports. Values below `small` are small constants."""

    cells: Sequence[Cell]
    inputs: Mapping[str, Row]
    outputs: Mapping[str, Row]
    lanes: int
    small: int

    def slots(self, *, apart: bool, passing: bool, aimed: bool) -> tuple[Slot, ...]:
        """Products wait until nothing else can run, and then the most urgent go: squares with
        squares, if there are enough. Those by small constants count among them, unless they are
        kept `apart`. If `passing`, the idle lanes of sums take along what the next products need,
        so that one carry does for all. If `aimed`, products go where their sums want them."""

        def family(cell: Cell) -> str:
            is_scale = apart and cell.kind == "mul" and min(cell.args) < self.small
            return "scale" if is_scale else cell.family

        heights = Counter[int]()
        for cell in reversed(self.cells):
            heights[cell.value] += family(cell) == "mul"
            for arg in cell.args:
                heights[arg] = max(heights[arg], heights[cell.value])
        waiting, groups = list(self.cells), []
        while waiting:
            unknown = {cell.value for cell in waiting}
            ready = [cell for cell in waiting if unknown.isdisjoint(cell.args)]
            ready.sort(key=lambda c: (_LATE.get(family(c), 0), -heights[c.value], len(set(c.args))))
            kin = [cell for cell in ready if family(cell) == family(ready[0])]
            alike = [cell for cell in kin if len(set(cell.args)) == len(set(kin[0].args))]
            groups.append((alike if len(alike) >= self.lanes else kin)[: self.lanes])
            waiting = [cell for cell in waiting if cell not in groups[-1]]
        inputs, outputs = self.inputs, self.outputs
        homes, goals = (
            {x: lane for row in rows.values() for lane, x in enumerate(row)}
            for rows in (inputs, outputs)
        )
        loose = {x for port, row in inputs.items() if port in outputs for x in row}
        slots, aims = [], self._aims(goals)
        for at, group in enumerate(groups):
            passes, kind = [], family(group[0])
            if passing and kind == "add":
                products = next((g for g in groups[at:] if family(g[0]) == "mul"), [])
                needed = sorted(loose.intersection(x for cell in products for x in cell.args))
                passes = [Cell("add", x, (ZERO, x)) for x in needed][: self.lanes - len(group)]
            if aimed and kind == "mul" and all(cell.value in aims for cell in group):
                slots.append(self._as_aimed(group, aims))
                goals = {value: lanes[-1] for value, lanes in aims.items()}
            else:
                slots.append(self._in_place(group, passes, homes, goals))
                homes |= {cell.value: lane for lane, cell in slots[-1].filled}
            made = {cell.value for cell in group}
            loose = made if kind == "mul" else set() if kind == "scale" else loose | made
        return tuple(slots)

    def _aims(self, goals: dict[int, int]) -> dict[int, list[int]]:
        """The lanes in which each value is wanted: that of its user for a first operand, and the
        other of that pair for the second of a sum."""
        aims = {value: [lane] for value, lane in goals.items()}
        cells = sorted(self.cells, key=lambda cell: (cell.value not in goals, -cell.value))
        for cell in (cell for cell in cells if cell.value in aims):
            for side, arg in enumerate(cell.args[: 1 + (cell.family == "add")]):
                lanes = aims.setdefault(arg, [])
                lanes.insert(0 if cell.family == "add" else len(lanes), aims[cell.value][0] ^ side)
        return aims

    def _as_aimed(self, group: list[Cell], aims: dict[int, list[int]]) -> Slot:
        """Idle lanes repeat what is wanted in more than one."""
        cells: list[Cell | None] = [None] * self.lanes
        for cell in group:
            free = (lane for lane in (*aims[cell.value], *range(self.lanes)) if not cells[lane])
            cells[next(free)] = cell
        for cell in group:
            for lane in aims[cell.value][:2]:
                cells[lane] = cells[lane] or cell
        return Slot(tuple(cells), "apart")

    def _in_place(
        self, group: list[Cell], passes: list[Cell], homes: dict[int, int], goals: dict[int, int]
    ) -> Slot:
        """As far as they can, operations take the lane of their first operand; and of two such
        lanes, the one in which the result must end."""
        uses = Counter(x for cell in group for x in cell.args)

        def ways(cell: Cell) -> list[tuple[int, Cell]]:
            sides = dict.fromkeys((cell, cell.flipped))
            found = [(homes.get(each.args[each.kind == "select"]), each) for each in sides]
            found.sort(key=lambda way: (way[0] != goals.get(cell.value), uses[way[1].args[0]]))
            return [(lane, each) for lane, each in found if lane is not None]

        cells: list[Cell | None] = [None] * self.lanes
        homeless = []
        for cell in sorted(group, key=lambda cell: len(ways(cell))):
            if free := [way for way in ways(cell) if cells[way[0]] is None]:
                cells[free[0][0]] = free[0][1]
            else:
                homeless.append(cell)
        for cell in (*homeless, *passes):
            goal = goals.get(cell.value, 0)
            cells[cells.index(None) if cells[goal] else goal] = cell
        return Slot(tuple(cells), _FIRST_MIXING.get(self.lanes, "negate first"))
