"""Routines: calls of Programs and counted loops, over named variables."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from limbsmith.ir.program import PortKind


@dataclass(frozen=True)
class Call:
    """Runs a Program. The variables stand in the order of its ports; an output may be an input."""

    program: str
    outputs: tuple[str, ...]
    inputs: tuple[str, ...]


@dataclass(frozen=True)
class Repeat:
    """Runs its body `count` times, and `fewer` times less in each later pass of the loop that
    directly encloses it."""

    count: int
    body: tuple["Call | Repeat", ...]
    fewer: int = 0

    def passes(self, outer_pass: int) -> int:
        return max(self.count - self.fewer * outer_pass, 0)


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


def by_turns(routine: Routine) -> Routine:
    """Two runs that share no variable, each call of the one followed by that of the other."""

    def twins(names: Sequence[str]) -> tuple[str, ...]:
        return tuple(f"other_{name}" for name in names)

    def doubled(body: Sequence[Statement]) -> Iterator[Statement]:
        for x in body:
            if isinstance(x, Call):
                yield from (x, Call(x.program, twins(x.outputs), twins(x.inputs)))
            else:
                yield replace(x, body=tuple(doubled(x.body)))

    inputs, outputs = (
        (*ports, *(replace(x, name=twins([x.name])[0]) for x in ports))
        for ports in (routine.inputs, routine.outputs)
    )
    return Routine(routine.name, inputs, outputs, tuple(doubled(routine.body)))


def unrolled(body: Sequence[Statement], outer_pass: int = 0) -> Iterator[Call]:
    """The calls in the order in which they run."""
    for statement in body:
        if isinstance(statement, Call):
            yield statement
        else:
            for index in range(statement.passes(outer_pass)):
                yield from unrolled(statement.body, index)


def calls_in(body: Sequence[Statement]) -> Iterator[Call]:
    """The calls as they are written: each once, however often it runs."""
    for statement in body:
        yield from (statement,) if isinstance(statement, Call) else calls_in(statement.body)


def run_counts(body: Sequence[Statement], outer_pass: int = 0) -> Counter[str]:
    """How often each Program runs."""
    counts: Counter[str] = Counter()
    for statement in body:
        if isinstance(statement, Call):
            counts[statement.program] += 1
        elif any(isinstance(inner, Repeat) and inner.fewer for inner in statement.body):
            for index in range(statement.passes(outer_pass)):
                counts += run_counts(statement.body, index)
        else:
            for name, runs in run_counts(statement.body).items():
                counts[name] += runs * statement.passes(outer_pass)
    return counts
