"""Follows divsteps that have a coefficient in each lane. A stage is known by what it writes."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial

from limbsmith.ir.arrays.ops import RANGES
from limbsmith.prove.arrays.execution import check_span
from limbsmith.prove.arrays.inverse.decisions import endings
from limbsmith.prove.arrays.inverse.lemmas import Lemma, Lemmas
from limbsmith.prove.arrays.inverse.outline import Outline, Visit, require

# The bound on an element that nothing has written. No word holds it.
_UNWRITTEN = 1 << 64


@dataclass
class _Pair:
    """Two polynomials after so many `steps`. Exponent e is element `origin + e` of the first array,
    and the next element of the second.

    Attributes:
        empty: the second has no exponent from this one upward, and the first none above it.
        is_growing: whether they have exponents below 0.
        top: the second is right up to this exponent, and after a step the first is to the next.
    """

    first: str
    second: str
    origin: int
    empty: float
    is_growing: bool = False
    top: float = math.inf
    steps: int = 0


def check_coefficients(outline: Outline) -> None:
    follower = _Follower(outline)
    for visit in outline.visits():
        follower.follow(visit)
    follower.leave()


class _Follower:
    """Keeps a bound on every element. One that steers a step also has a tag, which is the number of
    that step; with f0 and g0 goes the array that they came from."""

    def __init__(self, outline: Outline) -> None:
        self._outline, self._lemmas = outline, Lemmas(outline)
        self._bounds = {name: [_UNWRITTEN] * x.length for name, x in outline.arrays.items()}
        self._tags: dict[str, list[int]] = {x: [-1] * len(b) for x, b in self._bounds.items()}
        self._proved: dict[Hashable, Lemma] = {}
        self._source = ""
        # The constant factors, by the role of the stages that brought them in.
        self._factors: dict[str, set[int]] = {}
        self._upper = _Pair("f", "g", 0, outline.n)
        self._lower = _Pair("v", "w", self._enter(), 1, is_growing=True)
        self._head = _Pair("head_f", "head_g", 0, math.inf, top=-1)
        roles: dict[str, Callable[[Visit], None]] = {
            "f0 g0": self._leading,
            "delta swap": self._decision,
            "g": self._reduction,
            "w": self._reduction,
            "alpha beta head_f head_g": self._heads,
            "above alpha below beta choices": self._fraction,
            "quotients swaps": self._division,
        }
        for pair in (self._upper, self._lower, self._head):
            roles[f"{pair.first} {pair.second}"] = partial(self._sweep, pair)
        self._roles = {frozenset(names.split()): role for names, role in roles.items()}

    def follow(self, visit: Visit) -> None:
        self._roles[frozenset(visit.part.writes)](visit)

    def _enter(self) -> int:
        """Gives the origin of the cofactors."""
        outline, algebra, n = self._outline, self._lemmas.algebra, self._outline.n
        half, zero = outline.q // 2, algebra.constant(0)
        a = {i: (-half, half, algebra.given("a", i)) for i in range(n)}
        frame = outline.run(outline.entry, algebra, {"a": a})
        cells = {name: frame[name].read(0, frame[name].length) for name in (*"fgvw", "delta")}
        one = max(range(len(cells["w"])), key=lambda i: cells["w"][i][1])
        expected = {
            "f": {e: algebra.constant(c) for e, c in outline.reversed_modulus.items()},
            "g": {n - i: form for i, (_, _, form) in a.items()},
            "v": {},
            "w": {one: algebra.constant(1)},
        }
        for name, forms in expected.items():
            found = {i: form for i, (_, _, form) in enumerate(cells[name]) if form != zero}
            require(found == forms, f"{name} does not start as the theorem has it")
            self._bounds[name] = [max(-lo, hi) for lo, hi, _ in cells[name]]
        require(all(cell[:2] == (1, 1) for cell in cells["delta"]), "delta does not start at 1")
        self._bounds["delta"] = [outline.steps] * len(cells["delta"])
        self._tags["delta"] = [0] * len(cells["delta"])
        return one - 1

    def _read(self, visit: Visit, array: str) -> slice:
        return visit.covered(array, visit.part.reads[array], len(self._bounds[array]))

    def _written(self, visit: Visit, array: str) -> slice:
        return visit.covered(array, visit.part.writes[array], len(self._bounds[array]))

    def _apply(self, visit: Visit, lemma: Callable[..., Lemma], *names: str) -> int:
        """Updates the bounds, and gives the factor."""
        part = visit.part
        bounds = {name: max(self._bounds[name][self._read(visit, name)]) for name in part.reads}
        key = part, *bounds.values()
        if key not in self._proved:
            self._proved[key] = lemma(part, bounds, *names)
        for name, bound in self._proved[key].bounds.items():
            where = self._written(visit, name)
            self._bounds[name][where] = [bound] * (where.stop - where.start)
        return self._proved[key].factor

    def _loosen(self, visit: Visit, *arrays: str) -> None:
        """Takes a short word to be anything, as fewer bounds need fewer lemmas."""
        for name in arrays:
            if self._outline.arrays[name].word == "i16":
                at = self._read(visit, name).start
                self._bounds[name][at] = max(self._bounds[name][at], RANGES["i16"][1])

    def _step_of(self, visit: Visit, *arrays: str) -> int:
        """The one step that all of these steer."""
        tags = {tag for name in arrays for tag in self._tags[name][self._read(visit, name)]}
        visit.require(len(tags) == 1 and min(tags) >= 0, f"{arrays} are not of one step")
        return min(tags)

    def _tag(self, visit: Visit, step: int, *arrays: str) -> None:
        visit.require(visit.passes == 1, "it is repeated")
        for name in arrays:
            where = self._written(visit, name)
            self._tags[name][where] = [step] * (where.stop - where.start)

    def _forget_constants(self) -> None:
        for name in ("f0", "g0"):
            self._tags[name] = [-1] * len(self._tags[name])

    def _leading(self, visit: Visit) -> None:
        pair = self._head if self._head.first in visit.part.reads else self._upper
        starts = visit.start(pair.first), visit.start(pair.second)
        visit.require(starts == (0, 1) and pair.top >= 0, "they are not the constant terms")
        visit.require(len(visit.part.reads) == 2, "it reads more than one pair")
        self._apply(visit, self._lemmas.leading, pair.first, pair.second)
        self._forget_constants()
        self._tag(visit, pair.steps, "f0", "g0")
        self._source = pair.first

    def _decision(self, visit: Visit) -> None:
        step = self._step_of(visit, "delta", "g0")
        visit.require(step < self._outline.steps, "it is a step too many")
        self._apply(visit, self._lemmas.decision)
        self._tag(visit, step, "swap")
        self._tag(visit, step + 1, "delta")

    def _sweep(self, pair: _Pair, visit: Visit) -> None:
        f, g, part = pair.first, pair.second, visit.part
        is_crossed = "f0" in part.reads
        steering = ("f0", "g0", "swap") if is_crossed else ("quotients", "swaps")
        visit.require(set(part.reads) == {f, g, *steering}, "it reads something else")
        depth = 1 if is_crossed else 2
        for name in steering:
            tags = self._tags[name][self._read(visit, name)]
            expected = [pair.steps + i * depth // len(tags) for i in range(len(tags))]
            visit.require(tags == expected and not visit.stride(name), "it is out of step")
        source = self._head.first if pair is self._head else self._upper.first
        visit.require(not is_crossed or self._source == source, "f0 and g0 are another pair's")
        where = self._written(visit, f)
        visit.require(
            where == self._written(visit, g)
            and self._read(visit, f) == slice(where.start, where.stop + depth - 1)
            and self._read(visit, g) == slice(where.start + 1, where.stop + depth)
            and (visit.passes == 1 or visit.stride(f) == visit.stride(g) == len(part.writes[f]))
            and where.stop - where.start == visit.passes * len(part.writes[f]),
            "it does not take each coefficient once",
        )
        lo, hi = where.start - pair.origin, where.stop - 1 - pair.origin
        pair.steps += depth
        visit.require(lo <= 1 - pair.steps if pair.is_growing else lo == 0, "it starts too high")
        lemma = self._lemmas.crossed if is_crossed else self._lemmas.subtracted
        self._loosen(visit, *((f, g) if is_crossed else (f,)))
        factor = self._apply(visit, lemma, f, g)
        kind = "crossed" if is_crossed else "subtracted"
        self._factors.setdefault(f"{kind} head" if pair is self._head else kind, set()).add(factor)
        if hi < pair.empty or pair.top < math.inf:
            pair.top = min(hi, pair.top + 1 - depth) - 1

    def _reduction(self, visit: Visit) -> None:
        (array,) = visit.part.writes
        visit.require(visit.part.reads == visit.part.writes, "it reads something else")
        stride = len(visit.part.writes[array])
        visit.require(visit.passes == 1 or visit.stride(array) == stride, "it is repeated")
        self._apply(visit, self._lemmas.reduction)

    def _heads(self, visit: Visit) -> None:
        starts = [visit.start(name) for name in ("f", "g", "head_f", "head_g")]
        visit.require(starts == [0, 1, 0, 1], "they are not the heads")
        visit.require(set(visit.part.reads) == {"f", "g"}, "it reads something else")
        self._apply(visit, self._lemmas.heads)
        copied = min(len(visit.part.writes[name]) for name in ("head_f", "head_g"))
        self._head.steps, self._head.top = self._upper.steps, min(copied - 1, self._upper.top)
        self._forget_constants()
        for name in ("alpha", "beta"):
            self._tags[name] = [-1] * len(self._tags[name])
        self._tag(visit, self._head.steps, "alpha", "beta")

    def _fraction(self, visit: Visit) -> None:
        step = self._step_of(visit, *visit.part.reads)
        visit.require(self._source == self._head.first, "f0 and g0 are another pair's")
        self._factors.setdefault("fraction", set()).add(self._apply(visit, self._lemmas.fraction))
        self._tag(visit, step, "above", "below", "choices")
        self._tag(visit, step + 1, "alpha", "beta")

    def _division(self, visit: Visit) -> None:
        logs, part = ("above", "below", "choices"), visit.part
        where = self._written(visit, "quotients")
        visit.require(
            set(part.reads) == set(logs)
            and all(self._read(visit, name) == where for name in logs)
            and self._written(visit, "swaps") == where
            and all(
                at == part.writes["swaps"] for at in (*part.reads.values(), *part.writes.values())
            )
            and len({visit.stride(name) for name in part.bases}) == 1
            and all(self._tags[name][where] == self._tags["above"][where] for name in logs),
            "its entries are not in line",
        )
        self._factors.setdefault("division", set()).add(self._apply(visit, self._lemmas.division))
        for name in part.writes:
            self._tags[name][where] = self._tags["above"][where]

    def _check_factors(self) -> None:
        """Both pairs take the same steps. The fractions follow the heads' drift, and the quotients
        come out exact."""
        require(all(len(each) == 1 for each in self._factors.values()), "the factors vary")
        factors = {role: min(each) for role, each in self._factors.items()}
        require(
            set(factors) == {"crossed"}
            or (
                set(factors) == {"subtracted", "crossed head", "fraction", "division"}
                and factors["fraction"] == factors["crossed head"]
                and factors["subtracted"] * factors["division"] % self._outline.q == 1
            ),
            "the steps' constant factors do not cancel",
        )

    def leave(self) -> None:
        outline, algebra, n = self._outline, self._lemmas.algebra, self._outline.n
        upper, lower = self._upper, self._lower
        counts = {upper.steps, lower.steps, *self._tags["delta"]}
        require(counts == {outline.steps}, f"the steps are not {outline.steps}")
        require(upper.top + 1 >= 0 and lower.top + 1 >= 1 - n, "the result was not all kept")
        self._check_factors()
        given = {
            name: {i: (-b, b, algebra.given(name, i)) for i, b in enumerate(self._bounds[name])}
            for name in "fv"
        }
        scale = algebra.given("f", 0, outline.q - 2)
        inverse = [
            algebra.times(algebra.given("v", lower.origin + 1 - n - i), scale) for i in range(n)
        ]
        for lo, hi in endings(outline):
            delta = dict.fromkeys(range(len(self._tags["delta"])), (lo, hi, None))
            frame, ok = outline.run(outline.exit, algebra, given | {"delta": delta}), int(lo == 1)
            require(frame["ok"].read(0, 1)[0][:2] == (ok, ok), "ok is not whether delta is 1")
            require(
                check_span(frame["r"], outline.claim.spans["r"])
                == (inverse if ok else [algebra.constant(0)] * n),
                "r is not as the theorem has it",
            )
