"""Follows divsteps that have a coefficient in each lane. A stage is known by what it writes."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial

from limbsmith.ir.arrays.ops import RANGES
from limbsmith.prove.arrays.execution import check_span
from limbsmith.prove.arrays.inverse.decisions import endings
from limbsmith.prove.arrays.inverse.lemmas import WEIGHTS, Lemma, Lemmas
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
    that step, or of the first in its pair."""

    def __init__(self, outline: Outline) -> None:
        self._outline, self._lemmas = outline, Lemmas(outline)
        self._bounds = {name: [_UNWRITTEN] * x.length for name, x in outline.arrays.items()}
        self._tags: dict[str, list[int]] = {x: [-1] * len(b) for x, b in self._bounds.items()}
        self._proved: dict[Hashable, Lemma] = {}
        # The constant factors, by the role of the stages that brought them in.
        self._factors: set[tuple[str, int]] = set()
        self._upper = _Pair("f", "g", 0, outline.n)
        self._lower = _Pair("v", "w", self._enter(), 1, is_growing=True)
        roles: dict[str, Callable[[Visit], None]] = {
            "f0 g0": partial(self._leading, 1),
            "f0 f1 g0 g1": partial(self._leading, 2),
            "delta swap": partial(self._decision, "g0", "swap"),
            "delta late_swap": partial(self._decision, "g1", "late_swap"),
            " ".join(WEIGHTS): self._weights,
            "f g": partial(self._sweep, self._upper),
            "v w": partial(self._sweep, self._lower),
        }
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

    def _leading(self, depth: int, visit: Visit) -> None:
        pair = self._upper
        starts = visit.start("f"), visit.start("g")
        # Terms that are fetched after the last step steer nothing.
        are_right = pair.top >= depth - 1 or pair.steps == self._outline.steps
        visit.require(starts == (0, 1) and are_right, "they are not the constant terms")
        visit.require(len(visit.part.reads) == 2, "it reads something else")
        self._apply(visit, self._lemmas.leading)
        self._tag(visit, pair.steps, *visit.part.writes)

    def _decision(self, term: str, swap: str, visit: Visit) -> None:
        first, step = self._step_of(visit, term), self._step_of(visit, "delta")
        visit.require(step == first + (term == "g1"), "it is out of step")
        visit.require(step < self._outline.steps, "it is a step too many")
        self._apply(visit, self._lemmas.decision, term, swap)
        self._tag(visit, first, swap)
        self._tag(visit, step + 1, "delta")

    def _weights(self, visit: Visit) -> None:
        terms = ("f0", "f1", "g0", "g1", "swap")
        visit.require(set(visit.part.reads) == set(terms), "it reads something else")
        self._factors.add(("weights", self._apply(visit, self._lemmas.weights)))
        self._tag(visit, self._step_of(visit, *terms), *WEIGHTS)

    def _sweep(self, pair: _Pair, visit: Visit) -> None:
        f, g, part = pair.first, pair.second, visit.part
        depth = 1 if "f0" in part.reads else 2
        steering = ("swap", *(("f0", "g0") if depth == 1 else ("late_swap", *WEIGHTS)))
        visit.require(set(part.reads) == {f, g, *steering}, "it reads something else")
        is_still = not any(map(visit.stride, steering))
        visit.require(
            is_still and self._step_of(visit, *steering) == pair.steps, "it is out of step"
        )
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
        if depth == 1:
            self._loosen(visit, f, g)
        lemma = self._lemmas.crossed if depth == 1 else self._lemmas.paired
        self._factors.add((lemma.__name__, self._apply(visit, lemma, f, g)))
        if hi < pair.empty or pair.top < math.inf:
            pair.top = min(hi, pair.top + 1 - depth) - 1
        if pair.is_growing:
            pair.empty = 0

    def leave(self) -> None:
        outline, algebra, n = self._outline, self._lemmas.algebra, self._outline.n
        upper, lower = self._upper, self._lower
        counts = {upper.steps, lower.steps, *self._tags["delta"]}
        require(counts == {outline.steps}, f"the steps are not {outline.steps}")
        require(upper.top + 1 >= 0 and lower.top + 1 >= 1 - n, "the result was not all kept")
        # So both pairs take the same factors, and two steps at once start at an even one.
        roles = sorted(role for role, _ in self._factors)
        require(roles in (["crossed"], ["paired", "weights"]), "the steps are not all alike")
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
