"""Loops: finds ranges for the state that no step can ever leave.

The state of fused steps is not held to the ranges of stored elements. So one can pass uncarried
products to the next, and start them from the bias that the next one's subtractions need.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

from limbsmith.arith.builder import UnfitError
from limbsmith.arith.scheme import AnyScheme
from limbsmith.fields.expressions import Expr
from limbsmith.formulas.formula import Formula
from limbsmith.formulas.lowering import Lowered, Minimums, Ranges, defers_carries, lower
from limbsmith.formulas.stages import Staged, Staging, lower_staged
from limbsmith.prove.claim import Shape, ceiling, hull, within

_Code_co = TypeVar("_Code_co", covariant=True)
_MAX_ROUNDS = 24
_MAX_GROWTHS = 5


@dataclass(frozen=True)
class Packing:
    """A loop for one job, and the value of its state that each lane of each port holds."""

    source: "Loop"
    state: Mapping[str, tuple[str | None, ...]]


@dataclass(frozen=True)
class Loop:
    """The outputs of `enter` are the state. The steps run in any order, and read and update some
    of it; `leave` reads it. Any other port is a parameter.

    Attributes:
        runs: how often each step runs, relative to the others; once, unless it is listed. One
            that is listed with 0 is too rare to count, and is built for size.
        parts: runs of the state's members that C can copy as one, such as an entry of a table.
        compact: whether every step is built for size.
        staged: steps that call shared products even if they would run well in one piece.
        in_runs: steps that C calls for many passes at once, so that the state can stay in
            registers. Such a step takes nothing else but conditions.
    """

    name: str
    enter: Formula
    steps: tuple[Formula, ...]
    leave: Formula
    packing: Packing | None = None
    runs: Mapping[str, int] = field(default_factory=dict)
    parts: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    compact: bool = False
    staged: Collection[str] = ()
    in_runs: tuple[str, ...] = ()

    @property
    def formulas(self) -> tuple[Formula, ...]:
        return (self.enter, *self.steps, self.leave)

    def is_for_size(self, formula: Formula) -> bool:
        return self.compact or self.runs.get(formula.name) == 0


@dataclass(frozen=True)
class LoweredLoop(Generic[_Code_co]):
    name: str
    enter: _Code_co
    steps: tuple[_Code_co, ...]
    leave: _Code_co


AnyLoweredLoop = LoweredLoop[Lowered | Staged]


def lower_loops(
    loops: Sequence[Loop], scheme: AnyScheme, staged: Collection[str]
) -> list[AnyLoweredLoop]:
    """The named formulas share their stages, and a loop that has one keeps stored elements."""
    stagings = [
        Staging(formula, loop.is_for_size(formula), loop.enter.outputs)
        for loop in loops
        for formula in loop.formulas
        if formula.name in staged
    ]
    routines = lower_staged(stagings, scheme)

    def lowered(loop: Loop) -> AnyLoweredLoop:
        if not any(formula.name in routines for formula in loop.formulas):
            return lower_loop(loop, scheme)
        enter, *steps, leave = (routines.get(f.name) or lower(f, scheme) for f in loop.formulas)
        return LoweredLoop(loop.name, enter, tuple(steps), leave)

    return list(map(lowered, loops))


def lower_loop(loop: Loop, scheme: AnyScheme) -> LoweredLoop[Lowered]:
    """With each step in one Program. A member stays a stored element if no step writes it, or if
    its range would keep growing."""
    updated = [name for name in loop.enter.outputs if any(name in s.outputs for s in loop.steps)]
    return _with_own_ranges(loop, scheme, updated)


def _with_own_ranges(loop: Loop, scheme: AnyScheme, updated: Sequence[str]) -> LoweredLoop[Lowered]:
    growths: Counter[str] = Counter()
    state: dict[str, Shape] = {}
    head_starts: dict[Expr, Minimums] = {}
    for _ in range(_MAX_ROUNDS):
        ranges = Ranges(state, dict.fromkeys(updated, ()), head_starts)
        steps = [lower(step, scheme, ranges) for step in loop.steps]
        reached = {
            name: hull(*(s.claim.outputs[name].shape for s in steps if name in s.claim.outputs))
            for name in updated
        }
        floors = {name: _floor(shape) for name, shape in reached.items()}
        enter = lower(loop.enter, scheme, Ranges(free=floors))
        # Where lanes are subtracted from one another, a bias would raise both sides.
        wanted = {} if loop.packing else _head_starts(loop.steps, steps, scheme, head_starts)
        needed = {name: hull(reached[name], enter.claim.outputs[name].shape) for name in updated}
        grown = [n for n in updated if n not in state or not within(needed[n], state[n])]
        if wanted == head_starts and not grown:
            leave = lower(loop.leave, scheme, Ranges(state))
            return LoweredLoop(loop.name, enter, tuple(steps), leave)
        growths.update(grown if wanted == head_starts else ())
        if bounded := [name for name in grown if growths[name] > _MAX_GROWTHS]:
            return _with_own_ranges(loop, scheme, [name for name in updated if name not in bounded])
        # A new head start raises the floor, so the ranges found before it no longer apply.
        settled = state if wanted == head_starts else {}
        state = {name: _widened(_raised(needed[name], settled.get(name))) for name in updated}
        head_starts = wanted
    raise UnfitError(f"the ranges of {loop.name} keep growing")


def _head_starts(
    steps: Sequence[Formula],
    lowered: Sequence[Lowered],
    scheme: AnyScheme,
    earlier: Mapping[Expr, Minimums],
) -> dict[Expr, Minimums]:
    """The bias for each product that is subtracted from, in the same step or a later one.

    It is free only where a multiplication adds to a starting value, and no carry comes between.
    """
    if not (scheme.target.multiplies_in_halves and defers_carries(scheme)):
        return {}
    wanted = dict(earlier)
    for node, most in (each for step in lowered for each in step.subtracted.items()):
        for source in (step.outputs.get(node.name, node) for step in steps):
            if source.kind == "mul":
                before = wanted.get(source, most)
                wanted[source] = tuple(
                    1 << (max(pair) - 1).bit_length() for pair in zip(most, before, strict=True)
                )
    return wanted


def _floor(shape: Shape) -> Minimums:
    return tuple(limb.lo for limb in shape) if any(limb.lo > 0 for limb in shape) else ()


def _raised(shape: Shape, earlier: Shape | None) -> Shape:
    """The shape, with no ceiling lower than it was before."""
    return tuple(
        replace(y, lo=x.lo) for x, y in zip(shape, hull(shape, earlier or shape), strict=True)
    )


def _widened(shape: Shape) -> Shape:
    """Rounds each range outward to a few significant bits, so that the search ends soon."""

    def up(n: int) -> int:
        return n | ((1 << max(n.bit_length() - 12, 0)) - 1)

    if shape[-1].total is not None:
        # The bound on the whole holds each limb in already.
        most = (ceiling(shape) >> (x.position - shape[0].position) for x in shape)
        return tuple(replace(x, hi=min(up(x.hi), n)) for x, n in zip(shape, most, strict=True))
    return tuple(replace(x, lo=-up(-x.lo) if x.lo < 0 else x.lo, hi=up(x.hi)) for x in shape)
