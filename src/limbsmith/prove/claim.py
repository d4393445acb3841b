"""What is claimed of a Program or a Routine, and the prover's two answers."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Literal

from limbsmith.errors import LimbsmithError
from limbsmith.fields.expressions import Expr
from limbsmith.ir.ops import Op
from limbsmith.ir.program import Program
from limbsmith.ir.routine import Routine


class ProofError(LimbsmithError):
    """The claim is false, or could not be decided. The message names the operation."""


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Puts the name before the message of any ProofError."""
    try:
        yield
    except ProofError as error:
        raise ProofError(f"{name}: {error}") from None


@dataclass(frozen=True)
class Limb:
    """A word worth 2^position, in lo..hi. It is two's complement where lo is negative.

    With `bits`, the limb is unmasked: only that many low bits count, and the rest are anything.
    The last limb of a shape may have a `total`: the most that all its limbs come to, read as one
    integer in units of the first. A negative position is a weight of 1 / 2^-position modulo p,
    which is how Montgomery's form is stated.
    """

    position: int
    lo: int
    hi: int
    bits: int | None = None
    total: int | None = None


Shape = tuple[Limb, ...]
CONDITION: Shape = (Limb(0, 0, 1),)


def within(inner: Shape, outer: Shape) -> bool:
    """Whether words of the first shape are valid, and worth the same, in the second."""
    return (
        len(inner) == len(outer)
        and all(
            a.position == b.position and a.bits == b.bits and b.lo <= a.lo and a.hi <= b.hi
            for a, b in zip(inner, outer, strict=True)
        )
        and ceiling(inner) <= ceiling(outer)
    )


def ceiling(shape: Shape) -> int:
    """The most that the limbs come to, in units of the first."""
    most = sum(limb.hi << (limb.position - shape[0].position) for limb in shape)
    return most if shape[-1].total is None else min(most, shape[-1].total)


def capped(shape: Shape, total: int) -> Shape:
    return (*shape[:-1], replace(shape[-1], total=total))


def hull(*shapes: Shape) -> Shape:
    """The least shape that holds all of these, which share their positions."""
    joined = tuple(
        Limb(limbs[0].position, min(x.lo for x in limbs), max(x.hi for x in limbs))
        for limbs in zip(*shapes, strict=True)
    )
    if all(shape[-1].total is None for shape in shapes):
        return joined
    return capped(joined, max(map(ceiling, shapes)))


@dataclass(frozen=True)
class Value:
    """Words of this shape are worth `expr` modulo p; if `canonical`, they lie in 0..p-1 too.

    `via` is untrusted advice: the hints from whose words this value is computed.
    """

    shape: Shape
    expr: Expr
    canonical: bool = False
    via: tuple[int, ...] = ()


@dataclass(frozen=True)
class Hint:
    """An untrusted statement about words inside a Program.

    The prover proves it and then forgets how the words were made. That keeps polynomials at the
    size of one field operation, each with the ranges that really reach it.
    """

    words: tuple[int, ...]
    value: Value


@dataclass(frozen=True)
class Lemma:
    """An untrusted statement inside one field operation: these unsigned words form a number of at
    most `total`, and so no carry out of its top word was lost.

    The first `zeros` of them are zero, as Montgomery's reduction makes them.
    """

    words: tuple[int, ...]
    total: int
    zeros: int = 0


@dataclass(frozen=True)
class Claim:
    """For all inputs of the given shapes, each output port holds its Value.

    `ghosts` are operations that hints refer to but no output needs. They never run.
    """

    modulus: int
    inputs: Mapping[str, Shape]
    outputs: Mapping[str, Value]
    hints: tuple[Hint | Lemma, ...] = ()
    ghosts: tuple[Op, ...] = ()


@dataclass(frozen=True)
class Proof:
    """A Program with a Claim that holds of it. Only `prove` makes one."""

    program: Program
    claim: Claim

    @property
    def name(self) -> str:
        return self.program.name


Computed = Literal["inverse", "square_root", "inverse_square_root", "half_trace"]


@dataclass(frozen=True)
class RoutineClaim:
    """What a Routine computes from its one input, with input and result of the given shape.

    `inverse`: 1/a, or 0 for 0. `square_root`: the even root and a set condition, or 0 and a clear
    one. `inverse_square_root`: 0 for 0, and for any other square an r with a r^2 = 1.
    `root_of_unity` is untrusted advice: the constant of order 2^s that the Routine uses.
    In a binary field every element has one `square_root`; and if its degree m is odd, the
    `half_trace` is the sum of a^(2^i) over the even i below m.
    """

    modulus: int
    shape: Shape
    computes: Computed
    root_of_unity: int = 1


@dataclass(frozen=True)
class RoutineProof:
    """A Routine with a claim that holds of it. Only `prove_routine` makes one."""

    routine: Routine
    claim: RoutineClaim


@dataclass(frozen=True)
class StagedProof:
    """A Routine of proved stages, and a Claim that holds of it. Only `prove_stages` makes one."""

    routine: Routine
    claim: Claim
    stages: Mapping[str, Proof]

    @property
    def name(self) -> str:
        return self.routine.name


@dataclass(frozen=True)
class LoopProof:
    """Programs over a shared state, valid as `enter`, then any steps in any order, then `leave`.

    So is putting back what some members held earlier. `parts` names such runs of members.
    The steps `in_runs` are printed as loops.
    """

    name: str
    enter: Proof | StagedProof
    steps: tuple[Proof | StagedProof, ...]
    leave: Proof | StagedProof
    parts: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    in_runs: tuple[str, ...] = ()

    @property
    def proofs(self) -> tuple[Proof | StagedProof, ...]:
        return (self.enter, *self.steps, self.leave)
