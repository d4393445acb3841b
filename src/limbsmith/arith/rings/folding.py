"""Reduces a whole product modulo a sparse polynomial."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Protocol, TypeVar

from limbsmith.arith.rings.stages import Value
from limbsmith.ir.arrays.procedures import Place, Stage, Statement, looped
from limbsmith.prove.arrays.claims import Tail
from limbsmith.targets.units.unit import Lanes

_T = TypeVar("_T")


class Modular(Protocol):
    """A StageBuilder that reduces where it must, such as Residues."""

    lanes: Lanes

    def load(self, place: Place, bound: int) -> Value: ...
    def store(self, place: Place, x: Value) -> None: ...
    def const(self, value: int) -> Value: ...
    def masked(self, x: Value, keep: Sequence[bool]) -> Value: ...
    def plus(self, x: Value, y: Value) -> Value: ...
    def minus(self, x: Value, y: Value) -> Value: ...
    def scaled(self, x: Value, factors: int) -> Value: ...
    def within(self, x: Value, bound: int) -> Value: ...
    def stage(self, note: str) -> Stage: ...


_B = TypeVar("_B", bound=Modular)


@dataclass(frozen=True)
class Whole:
    """The 2n - 1 coefficients of a product, up to `bound`, in an array that may be overwritten.
    A vector's worth of elements after them must be written too, with anything up to that bound."""

    place: Place
    n: int
    bound: int


def runs(kinds: Iterable[_T]) -> Iterator[tuple[_T, int, int]]:
    """Each run of equal kinds, with its start and its length."""
    start = 0
    for kind, run in groupby(kinds):
        count = len(list(run))
        yield kind, start, count
        start += count


def repeated(stage: Stage, count: int) -> Statement:
    return looped(stage, i=count) if count > 1 else stage


def fold(
    whole: Whole,
    tail: Tail,
    out: Place,
    length: int,
    builders: tuple[Callable[[], _B], Callable[[], _B]],
    finish: Callable[[_B, Value], Value],
) -> tuple[list[Statement], int]:
    """Writes `length` elements, the finished coefficients and then zeros, and gives their bound.

    `builders` make a builder on vectors, and one on a single lane. With h the upper coefficients,
    coefficient k gains c h[k - e] for each term c x^e of the tail. So do the lowest few of h
    itself, first and from the top down.
    """
    n, (vector, single) = whole.n, builders
    gap = n - max((exponent for exponent, _ in tail), default=0)
    upper = vector if gap >= vector().lanes.count else single
    width = upper().lanes.count
    starts = range(n, 2 * n - 1 - gap, width)[::-1]
    body, _ = _gathered(
        whole, tail, whole.place, starts, 2 * n - 1, upper, lambda b, x: b.within(x, whole.bound)
    )
    starts = range(0, length, vector().lanes.count)
    more, bound = _gathered(whole, tail, out, starts, n, vector, finish)
    return body + more, bound


def _gathered(
    whole: Whole,
    tail: Tail,
    out: Place,
    starts: range,
    end: int,
    builder: Callable[[], _B],
    finish: Callable[[_B, Value], Value],
) -> tuple[list[Statement], int]:
    """A loop for each run of vectors whose lanes take the same terms."""
    n, lanes = whole.n, range(builder().lanes.count)

    def kept(k: int) -> tuple[tuple[bool, ...], ...]:
        upper = (tuple(0 <= k + x - e < n - 1 and k + x < end for x in lanes) for e, _ in tail)
        return (tuple(k + x < end for x in lanes), *upper)

    body, bound = [], 0
    for (live, *terms), first, count in runs(map(kept, starts)):
        b, k = builder(), starts[first]
        source, to = (
            (place + k).by(i=starts.step) if count > 1 else place + k
            for place in (whole.place, out)
        )
        total = b.const(0)
        if any(live):
            total = b.load(source, whole.bound)
            for (exponent, c), keep in zip(tail, terms, strict=True):
                if any(keep):
                    mask = [wanted or not alive for wanted, alive in zip(keep, live, strict=True)]
                    term = b.scaled(
                        b.masked(b.load(source + (n - exponent), whole.bound), mask), abs(c)
                    )
                    total = b.plus(total, term) if c > 0 else b.minus(total, term)
            total = b.masked(finish(b, total), live)
        b.store(to, total)
        body.append(repeated(b.stage("Fold."), count))
        bound = max(bound, total.bound)
    return body, bound
