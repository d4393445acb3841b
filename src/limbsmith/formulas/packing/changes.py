"""Random changes to a placement. Many give one that cannot run, which its pricing finds."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar, get_args

from limbsmith.formulas.packing.vectors import ANY, ZERO, Cell, Members, Mixing, Placement, Slot

_T = TypeVar("_T")


def _swapped(row: tuple[_T, ...], i: int, j: int) -> tuple[_T, ...]:
    return _with(_with(row, i, row[j]), j, row[i])


def _with(row: tuple[_T, ...], at: int, x: _T) -> tuple[_T, ...]:
    return (*row[:at], x, *row[at + 1 :])


class Changes:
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
        filled = slots[at].filled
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
        _put(slots, at, lane, cell.flipped)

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
