"""Routines: calls of Programs and counted loops, over named variables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from limbsmith.ir.program import PortKind


@dataclass(frozen=True)
class Call:
    """Runs a Program. The variables stand in the order of its ports; an output may be an input."""

    program: str
    outputs: tuple[str, ...]
    inputs: tuple[str, ...]


@dataclass(frozen=True)
class Repeat:
    count: int
    body: tuple["Call | Repeat", ...]


Statement = Call | Repeat


@dataclass(frozen=True)
class Variable:
    name: str
    kind: PortKind = "limbs"


@dataclass(frozen=True)
class Routine:
    """Any variable that the body writes and that is not an output is a local."""

    name: str
    inputs: tuple[Variable, ...]
    outputs: tuple[Variable, ...]
    body: tuple[Statement, ...]


def unrolled(body: Sequence[Statement]) -> Iterator[Call]:
    """The calls in the order in which they run."""
    for statement in body:
        if isinstance(statement, Call):
            yield statement
        else:
            for _ in range(statement.count):
                yield from unrolled(statement.body)
