"""Collects the Procedures of one ring on one unit, with their claims and their tables."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from limbsmith.ir.arrays.ops import Word
from limbsmith.ir.arrays.procedures import Book, Call, Place, Procedure, Stage, Table, written
from limbsmith.prove.arrays.claims import ArrayClaim
from limbsmith.targets.units.unit import Unit


class Workshop:
    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.procedures: dict[str, Procedure] = {}
        self.claims: dict[str, ArrayClaim] = {}
        self._tables: dict[str, tuple[Word, list[int]]] = {}
        self._places: dict[tuple[str, tuple[int, ...]], Place] = {}

    def add(self, procedure: Procedure, claim: ArrayClaim | None = None) -> str:
        """The name under which to call it: an equal Procedure's, or else one that is free."""
        for name, known in self.procedures.items():
            if replace(procedure, name=name) == known and self.claims.get(name) == claim:
                return name
        names = (f"{procedure.name}_{serial}" for serial in range(2, len(self.procedures) + 3))
        name = next(name for name in (procedure.name, *names) if name not in self.procedures)
        self.procedures[name] = replace(procedure, name=name)
        if claim:
            self.claims[name] = claim
        return name

    def tabled(self, word: Word, values: Sequence[int], alignment: int = 1) -> Place:
        """Where these constants stand in a table."""
        name = f"table_{word}"
        key = name, tuple(values)
        if key not in self._places:
            _, table = self._tables.setdefault(name, (word, []))
            starts = range(0, len(table) - len(values) + 1, alignment)
            held = (
                i
                for i in starts
                if table[i] == values[0] and table[i : i + len(values)] == [*values]
            )
            start = next(held, len(table) + -len(table) % alignment)
            table += [0] * (start - len(table))
            table[start : start + len(values)] = values
            self._places[key] = Place(name, start)
        return self._places[key]

    def book(self, names: Iterable[str]) -> Book:
        """These Procedures, and all that they need."""
        needed, arrays = set(names), set[str]()
        for name, procedure in reversed(self.procedures.items()):
            for statement, _ in written(procedure.body) if name in needed else ():
                if isinstance(statement, Call):
                    needed.add(statement.procedure)
                arrays.update(place.array for place in _places_in(statement))
        return Book(
            {name: each for name, each in self.procedures.items() if name in needed},
            tuple(
                Table(name, word, tuple(values))
                for name, (word, values) in self._tables.items()
                if name in arrays
            ),
        )


def _places_in(statement: Stage | Call) -> Iterable[Place]:
    if isinstance(statement, Call):
        return statement.arguments
    return (op.place for op in statement.ops if op.place)
