"""Follows divsteps on bit slices, by which bits are right. A stage is known by what it writes.

Bit i of word k stands for exponent 48 k + i, plus a base, so some exponents have two bits. A set of
bits is held as a number, with 64 places for each word.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from limbsmith.ir.arrays.procedures import Loop, Place, Stage
from limbsmith.prove.arrays.inverse import slice_lemmas
from limbsmith.prove.arrays.inverse.bits import (
    ONE,
    WIDTH,
    ZERO,
    Bit,
    Row,
    both,
    constant,
    run_bits,
    symbol,
)
from limbsmith.prove.arrays.inverse.decisions import INTEGERS, check_decision, endings
from limbsmith.prove.arrays.inverse.outline import Outline, Part, Visit, require
from limbsmith.prove.arrays.inverse.slice_lemmas import Sources, planes, symbols

_STRIDE = 48
_STEERING = ("delta", "g0", "sign", "swap")


def _offset(position: int) -> int:
    return position // WIDTH * _STRIDE + position % WIDTH


@lru_cache(maxsize=16)
def _outside(words: int, lo: int, hi: int) -> int:
    """The bits whose offsets are not in lo..hi."""
    inside = (1 << max(hi + 1, 0)) - (1 << max(lo, 0))
    return sum((~inside >> _STRIDE * k) % (1 << WIDTH) << WIDTH * k for k in range(words))


@dataclass
class _Pair:
    """Two polynomials after so many `steps`. For each, `right` has the bits that are right, and
    `highest` is an exponent that it cannot exceed."""

    names: tuple[str, str]
    words: int
    base: int
    highest: tuple[int, int]
    is_growing: bool
    right: list[int]
    steps: int = 0

    def empty(self) -> list[int]:
        """The bits of each that stand for a coefficient which must be zero."""
        lowest = -self.steps * self.is_growing - self.base
        return [_outside(self.words, lowest, highest - self.base) for highest in self.highest]


@dataclass(frozen=True)
class _Move:
    """Most bits' offsets gain `rise`. `groups` has, for each distance that bits move and each gain,
    the bits that they come from. `zeros` are cleared."""

    rise: int
    groups: Mapping[tuple[int, int], int]
    zeros: int


def _move(sources: Sources) -> _Move:
    groups, gains = Counter[tuple[int, int]](), Counter[int]()
    for to, source in enumerate(sources):
        if source is not None:
            gain = _offset(to) - _offset(source)
            groups[to - source, gain] += 1 << source
            gains[gain] += to != source
    zeros = sum(1 << to for to, source in enumerate(sources) if source is None)
    return _Move(max(gains, key=gains.__getitem__, default=0), groups, zeros)


def check_slices(outline: Outline) -> None:
    require(outline.q == 3, "a slice has one bit for a magnitude")
    follower = _Follower(outline)
    for visit in outline.visits():
        follower.follow(visit)
    follower.leave()


class _Follower:
    def __init__(self, outline: Outline) -> None:
        self._outline, n = outline, outline.n
        self._proved: set[Part] = set()
        self._moves: dict[Loop, _Move] = {}
        # The steps that have had their g0 and sign found, and their swap decided.
        self._led = self._decided = 0
        a = [(symbol(("a", i)), both(symbol(("a", i)), symbol(("a_sign", i)))) for i in range(n)]
        rows = [(nonzero, *[negative] * (WIDTH - 1)) for nonzero, negative in a]
        self._start = run_bits(outline.entry, outline.arrays, {"a": rows})
        require(set(self._start["delta"]) == {constant(1)}, "delta does not start at 1")
        f = {e: constant(c % 3 - 3 * (c % 3 == 2))[:2] for e, c in outline.reversed_modulus.items()}
        self._upper = self._entered(("f", "g"), 0, (f, dict(enumerate(reversed(a)))), (n, n - 1))
        origin = max(k if row and any(row) else 0 for k, row in enumerate(self._start["w"]))
        lower = self._entered(("v", "w"), -_STRIDE * origin, ({}, {0: (ONE, ZERO)}), (0, 0))
        self._lower = replace(lower, is_growing=True)

    def _entered(
        self,
        names: tuple[str, str],
        base: int,
        expected: tuple[Mapping[int, Row], ...],
        highest: tuple[int, int],
    ) -> _Pair:
        right, words = [], len(self._start[names[0]])
        for name, coefficients in zip(names, expected, strict=True):
            nonzero, negative = (
                [bit for row in self._start[plane] for bit in row or ()] for plane in planes(name)
            )
            require(len(nonzero) == len(negative) == WIDTH * words, f"{name} is not all written")
            right.append(
                sum(
                    1 << at
                    for at, (m, s) in enumerate(zip(nonzero, negative, strict=True))
                    if (m, both(m, s)) == coefficients.get(_offset(at) + base, (ZERO, ZERO))
                )
            )
        return _Pair(names, words, base, highest, False, right)

    def follow(self, visit: Visit) -> None:
        part = visit.part
        for name in set(_STEERING) & set(part.bases):
            whole = list(range(self._outline.arrays[name].length))
            visit.require(
                part.bases[name] == Place(name)
                and part.reads.get(name, whole) == part.writes.get(name, whole) == whole,
                f"it does not take all of {name}",
            )
        pairs = {frozenset(planes(*pair.names)): pair for pair in (self._upper, self._lower)}
        if set(part.writes) == {"g0", "sign"}:
            self._leading(visit)
        elif set(part.writes) == {"delta", "swap"}:
            self._decision(visit)
        elif "swap" in part.reads:
            self._sweep(visit, pairs[frozenset(part.writes)])
        else:
            self._moved(visit, pairs[frozenset(part.writes)])
        self._proved.add(part)

    def _leading(self, visit: Visit) -> None:
        upper = self._upper
        if visit.part not in self._proved:
            slice_lemmas.check_leading(self._outline, visit.part)
        visit.require(
            all(base == Place(name) for name, base in visit.part.bases.items())
            and upper.base == 0
            and upper.right[0] & upper.right[1] & 1,
            "they are not the constant terms",
        )
        self._led = upper.steps + 1

    def _decision(self, visit: Visit) -> None:
        if visit.part not in self._proved:
            check_decision(self._outline, visit.part, ((-1, -1), (0, 0)))
        self._decided += visit.passes
        visit.require(visit.passes == 1 and self._decided == self._led, "it is out of step")

    def _sweep(self, visit: Visit, pair: _Pair) -> None:
        part, names = visit.part, planes(*pair.names)
        if part not in self._proved:
            slice_lemmas.check_sweep(self._outline, part, *pair.names)
        where = visit.covered(names[0], part.writes[names[0]], pair.words)
        visit.require(where.stop - where.start == visit.passes * part.stage.lanes, "it overlaps")
        visit.require(self._led == self._decided == pair.steps + 1, "it is out of step")
        swept = (1 << WIDTH * where.stop) - (1 << WIDTH * where.start)
        last = swept // ((1 << WIDTH) - 1) << WIDTH - 1
        taken, before = pair.right[0] & pair.right[1] & swept, pair.empty()
        pair.steps += 1
        kept = [
            x & y & z & ~swept for x, y, z in zip(pair.right, before, pair.empty(), strict=True)
        ]
        pair.right = [kept[0] | taken, kept[1] | (taken >> 1 & swept & ~last)]

    def _moved(self, visit: Visit, pair: _Pair) -> None:
        loop = _alone(visit)
        if loop not in self._moves:
            sources = slice_lemmas.sources_of(self._outline, loop, planes(*pair.names))
            self._moves[loop] = _move(sources)
        move, before = self._moves[loop], pair.empty()
        pair.base -= move.rise
        for side, empty in enumerate(pair.empty()):
            right = move.zeros & empty
            for (distance, gain), bits in move.groups.items():
                good = bits & pair.right[side]
                if gain == move.rise:
                    right |= _shifted(good, distance)
                else:
                    right |= _shifted(good & before[side], distance) & empty
            pair.right[side] = right

    def leave(self) -> None:
        outline, upper, lower, n = self._outline, self._upper, self._lower, self._outline.n
        counts = {upper.steps, lower.steps, self._decided}
        require(counts == {outline.steps}, f"the steps are not {outline.steps}")
        require(upper.base == 0 and upper.right[0] & 1, "f0 was not kept")
        verdict, *rest = outline.exit
        part = outline.part(verdict)
        require(set(part.writes) == {"failed", "ok"}, "the verdict does not come first")
        for lo, hi in endings(outline):
            frame = outline.run([verdict], INTEGERS, {"delta": {0: (lo, hi, None)}})
            ok, failed = (frame[name].read(0, 1)[0][:2] for name in ("ok", "failed"))
            require(ok == (lo == 1,) * 2, "ok is not whether delta is 1")
            require(failed == (-(lo != 1),) * 2, "failed is not the opposite of ok")

        def named(plane: str, at: int) -> Bit:
            is_right = lower.right[0] >> at & 1
            return symbol((plane, _offset(at) + lower.base) if is_right else (plane, "wrong", at))

        given = {
            plane: [
                tuple(named(plane, WIDTH * k + i) for i in range(WIDTH)) for k in range(lower.words)
            ]
            for plane in planes("v")
        }
        given |= {"f_sign": symbols("f_sign", 1), "failed": [(symbol("failed"),) * WIDTH]}
        memory = run_bits(rest, outline.arrays, given)
        expected = [constant(0)] * len(memory["r"])
        for i in range(n):
            nonzero = both(symbol(("v", 1 - n - i)), ONE ^ symbol("failed"))
            negative = both(nonzero, symbol(("v_sign", 1 - n - i)) ^ given["f_sign"][0][0])
            expected[i] = (nonzero, *[negative] * (WIDTH - 1))
        require(memory["r"] == expected and not any(memory["ok"]), "r is not as the theorem has it")


def _shifted(bits: int, distance: int) -> int:
    return bits << distance if distance >= 0 else bits >> -distance


def _alone(visit: Visit) -> Loop:
    """What a Visit runs, with no outer index."""

    def placed(place: Place) -> Place:
        return (place + visit.start(place.array)).by(i=visit.stride(place.array))

    stage = visit.part.stage
    ops = tuple(replace(op, place=op.place and placed(op.place)) for op in stage.ops)
    return Loop("i", visit.passes, (Stage(stage.word, stage.lanes, ops, stage.note),))
