"""Splits a Procedure into its entry, its steps and its exit, and walks through the steps."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from limbsmith.ir.arrays.procedures import Book, Loop, Place, Procedure, Stage, Statement, written
from limbsmith.prove.arrays.claims import ArrayClaim, Inverse
from limbsmith.prove.arrays.execution import Execution, Frame, blank
from limbsmith.prove.arrays.forms import Algebra
from limbsmith.prove.arrays.rules import Cell
from limbsmith.prove.claim import ProofError

# Some elements of some arrays, by index.
Cells = Mapping[str, Mapping[int, Cell]]


def require(holds: object, fault: str) -> None:
    if not holds:
        raise ProofError(fault)


@dataclass(frozen=True, eq=False)
class Part:
    """A stage of the steps, moved so that it starts at element 0 of each array.

    Attributes:
        bases: where it does start, in each array that is not a table.
        reads, writes: the elements that it touches, from there.
    """

    stage: Stage
    bases: Mapping[str, Place]
    reads: Mapping[str, Sequence[int]]
    writes: Mapping[str, Sequence[int]]


@dataclass(frozen=True)
class Visit:
    """A Part that runs so many times in a row, as `index` counts from 0."""

    part: Part
    indices: Mapping[str, int]
    index: str = ""
    passes: int = 1

    def start(self, array: str) -> int:
        return self.part.bases[array].at(self.indices)

    def stride(self, array: str) -> int:
        return sum(by for index, by in self.part.bases[array].strides if index == self.index)

    def require(self, holds: object, fault: str) -> None:
        if not holds:
            raise ProofError(f"[{self.part.stage.note}] at {self.indices}: {fault}")

    def covered(self, array: str, elements: Sequence[int], length: int) -> slice:
        """The elements that the passes take, which must have no gaps."""
        count, stride = len(elements), self.stride(array)
        start = self.start(array) + elements[0]
        stop = start + count + stride * (self.passes - 1)
        self.require(
            elements[-1] - elements[0] == count - 1 and 0 <= stride <= count,
            f"it leaves gaps in {array}",
        )
        self.require(start >= 0 and stop <= length, f"it runs outside {array}")
        return slice(start, stop)


class Outline:
    """The steps are the one statement that swaps. The input is read only before them, and the
    outputs are written only after them, so the two may be the same memory."""

    def __init__(
        self, book: Book, procedure: Procedure, claim: ArrayClaim, inverse: Inverse
    ) -> None:
        self.claim, self.q, self.n = claim, inverse.modulus, claim.spans["a"].live
        self.steps = 2 * self.n
        self.reversed_modulus = {0: 1, **{self.n - e: -c for e, c in inverse.tail}}
        self.arrays = {x.name: x for x in (*procedure.parameters, *procedure.scratch)}
        self._book = book
        self._executions: dict[Algebra, Execution] = {}
        self._parts: dict[int, Part] = {}
        self._tables = {table.name for table in book.tables}
        names = [*self._tables, *(x.name for x in (*procedure.parameters, *procedure.scratch))]
        require(len(set(names)) == len(names), "two arrays have one name")
        body = procedure.body
        middle = [i for i, statement in enumerate(body) if "swap" in _arrays_in([statement])]
        require(len(middle) == 1, "the steps are not one statement")
        self.entry, self._middle, self.exit = (
            body[: middle[0]],
            body[middle[0]],
            body[middle[0] + 1 :],
        )
        require(
            not {"r", "ok"} & _arrays_in([*self.entry, self._middle])
            and "a" not in _arrays_in([self._middle, *self.exit]),
            "an output may replace the input before it is read",
        )

    def run(self, body: Sequence[Statement], algebra: Algebra, given: Cells) -> Frame:
        """The arrays that it names, and those that are given, as it leaves them."""
        if algebra not in self._executions:
            self._executions[algebra] = Execution(self._book, {}, algebra)
        names = (_arrays_in(body) | set(given)) - self._tables
        frame = {name: blank(self.arrays[name]) for name in names}
        for name, cells in given.items():
            for index, cell in cells.items():
                frame[name].write(index, [cell])
        if "a" in frame:
            frame["a"] = replace(frame["a"], writable=False)
        piece = Procedure("its stages", (), tuple(self.arrays[x] for x in names), (), tuple(body))
        return self._executions[algebra].run(piece, frame)

    def results(self, part: Part, algebra: Algebra, given: Cells) -> dict[str, list[Cell]]:
        """What a Part writes."""
        frame = self.run([part.stage], algebra, given)
        return {name: [frame[name].read(i, 1)[0] for i in at] for name, at in part.writes.items()}

    def visits(self) -> Iterator[Visit]:
        return self._visits([self._middle], {})

    def _visits(self, body: Iterable[Statement], indices: Mapping[str, int]) -> Iterator[Visit]:
        for statement in body:
            if not isinstance(statement, Loop):
                yield Visit(self.part(statement), indices)
                continue
            index, passes = statement.index, statement.passes(indices)
            require(index not in indices, f"two loops count {index}")
            if len(statement.body) > 1 or isinstance(statement.body[0], Loop):
                for value in range(passes):
                    yield from self._visits(statement.body, {**indices, index: value})
            elif passes:
                yield Visit(self.part(statement.body[0]), {**indices, index: 0}, index, passes)

    def part(self, stage: Statement) -> Part:
        if id(stage) not in self._parts:
            self._parts[id(stage)] = _part(_as_stage(stage), self._tables)
        return self._parts[id(stage)]


def _as_stage(statement: Statement) -> Stage:
    if not isinstance(statement, Stage):
        raise ProofError("a divstep makes a call")
    return statement


def _arrays_in(body: Sequence[Statement]) -> set[str]:
    return {op.place.array for x, _ in written(body) for op in _as_stage(x).ops if op.place}


def _part(stage: Stage, tables: set[str]) -> Part:
    bases: dict[str, Place] = {}
    for place in (op.place for op in stage.ops if op.place and op.place.array not in tables):
        base = bases.setdefault(place.array, place)
        require(base.strides == place.strides, f"[{stage.note}] moves two ways in {place.array}")
        bases[place.array] = min(base, place, key=lambda each: each.offset)
    ops, reads, writes = [], dict[str, set[int]](), dict[str, set[int]]()
    for op in stage.ops:
        if not op.place or op.place.array in tables:
            ops.append(op)
            continue
        array, at = op.place.array, op.place.offset - bases[op.place.array].offset
        count = op.imm[0] if op.kind == "spread" else stage.lanes
        (writes if op.kind == "store" else reads).setdefault(array, set()).update(
            range(at, at + count)
        )
        ops.append(replace(op, place=Place(array, at)))
    taken, given = ({name: sorted(at) for name, at in each.items()} for each in (reads, writes))
    return Part(replace(stage, ops=tuple(ops)), bases, taken, given)
