"""The shape of a Procedure. Every count and address in one is fixed, whatever the data."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from limbsmith.ir.arrays.ops import BITS, Word


@dataclass(frozen=True)
class Array:
    name: str
    word: Word
    length: int


@dataclass(frozen=True)
class Table:
    """Constants that any Procedure of a Book may read."""

    name: str
    word: Word
    values: tuple[int, ...]


@dataclass(frozen=True)
class Place:
    """Element `offset` of an array or a table, plus a stride for each of some loops' indices."""

    array: str
    offset: int = 0
    strides: tuple[tuple[str, int], ...] = ()

    def __add__(self, offset: int) -> "Place":
        return replace(self, offset=self.offset + offset)

    def by(self, **strides: int) -> "Place":
        return replace(self, strides=(*self.strides, *strides.items()))

    def at(self, indices: Mapping[str, int]) -> int:
        return self.offset + sum(indices[index] * stride for index, stride in self.strides)


@dataclass(frozen=True)
class LaneOp:
    """One operation on all the lanes. `args` are the positions of earlier ones in its Stage.

    Besides the kinds in MEANINGS:
        const: `imm[0]` in every lane.
        load, store: consecutive elements from `place`, converted between their word and the lanes'.
        spread: `imm[0]` elements from `place`, repeated across the lanes.
        pick: lane i is lane `imm[i]` of the first argument followed by the second.
    """

    kind: str
    args: tuple[int, ...] = ()
    imm: tuple[int, ...] = ()
    place: Place | None = None


@dataclass(frozen=True)
class Stage:
    """Straight-line code on one kind of word. `note` is for people, and carries no meaning."""

    word: Word
    lanes: int
    ops: tuple[LaneOp, ...]
    note: str = ""


@dataclass(frozen=True)
class Limit:
    """A loop runs only while `size` times its index is below `start`, plus a stride for each of
    some outer loops' indices."""

    size: int
    start: int
    strides: tuple[tuple[str, int], ...]

    def passes(self, indices: Mapping[str, int]) -> int:
        return max(0, -(-Place("", self.start, self.strides).at(indices) // self.size))


@dataclass(frozen=True)
class Loop:
    """`unrolling` is for the compiler, and carries no meaning."""

    index: str
    count: int
    body: tuple["Statement", ...]
    limit: Limit | None = None
    unrolling: Literal["whole", "twice"] | None = None

    def passes(self, indices: Mapping[str, int]) -> int:
        return min(self.count, self.limit.passes(indices)) if self.limit else self.count


@dataclass(frozen=True)
class Call:
    """Runs an earlier Procedure. The arguments stand for its outputs, then its inputs."""

    procedure: str
    arguments: tuple[Place, ...]


Statement = Stage | Loop | Call


@dataclass(frozen=True)
class Procedure:
    """It never writes an input. An output that it reads before writing is updated in place."""

    name: str
    outputs: tuple[Array, ...]
    inputs: tuple[Array, ...]
    scratch: tuple[Array, ...]
    body: tuple[Statement, ...]

    @property
    def parameters(self) -> tuple[Array, ...]:
        return (*self.outputs, *self.inputs)


@dataclass(frozen=True)
class Book:
    """Procedures by name, callees first, and the tables that they share."""

    procedures: Mapping[str, Procedure]
    tables: tuple[Table, ...]


def looped(*body: Statement, **counts: int) -> Statement:
    """The body inside a loop for each index, the first outermost."""
    for index, count in reversed(counts.items()):
        body = (Loop(index, count, body),)
    (statement,) = body
    return statement


def unrolled(
    body: Sequence[Statement], indices: Mapping[str, int] | None = None
) -> Iterator[tuple[Stage | Call, Mapping[str, int]]]:
    """The stages and calls in the order in which they run, each with the loops' indices."""
    indices = indices or {}
    for statement in body:
        if isinstance(statement, Loop):
            for value in range(statement.passes(indices)):
                yield from unrolled(statement.body, {**indices, statement.index: value})
        else:
            yield statement, indices


def written(body: Sequence[Statement], runs: int = 1) -> Iterator[tuple[Stage | Call, int]]:
    """The stages and calls as they are written, each with how often it runs, at most."""
    for statement in body:
        if isinstance(statement, Loop):
            yield from written(statement.body, runs * statement.count)
        else:
            yield statement, runs


def lanes_in(book: Book) -> set[tuple[Word, int]]:
    """Each word and number of lanes that some Stage has."""
    statements = (each for known in book.procedures.values() for each, _ in written(known.body))
    return {(each.word, each.lanes) for each in statements if isinstance(each, Stage)}


def stack_bytes(procedures: Mapping[str, Procedure], name: str) -> int:
    """Of the scratch arrays along its deepest chain of calls."""
    procedure = procedures[name]
    callees = {each.procedure for each, _ in written(procedure.body) if isinstance(each, Call)}
    own = sum(array.length * BITS.get(array.word, 32) // 8 for array in procedure.scratch)
    return own + max((stack_bytes(procedures, callee) for callee in callees), default=0)


def op_counts(book: Book, name: str) -> Counter[tuple[Word, int, str]]:
    """How often a Procedure and its callees run each (word, lanes, kind)."""
    counts: Counter[tuple[Word, int, str]] = Counter()
    for statement, runs in written(book.procedures[name].body):
        if isinstance(statement, Stage):
            once = Counter((statement.word, statement.lanes, op.kind) for op in statement.ops)
        else:
            once = op_counts(book, statement.procedure)
        counts.update({key: count * runs for key, count in once.items()})
    return counts
