"""Divsteps two at a time, with three products and one reduction for each coefficient.

Let (e, h) be the pair after the first step, so that e is f or g, and x h = f0 g - g0 f. Then the
second makes x^2 g'' = e0 f0 g - e0 g0 f - h0 x e. Since delta is odd before the first, the second
can swap only where g0 is 0. So g1 may stand for h0 in its decision, and g / x for h as the new f.
"""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from limbsmith.arith.builder import UnfitError
from limbsmith.arith.rings.inverse.coefficients import F0, Layout, lower_sweep, upper_sweep
from limbsmith.arith.rings.inverse.decisions import G0, SWAP, decision, held, select, steps_of
from limbsmith.arith.rings.residues import Residues
from limbsmith.arith.rings.stages import Value
from limbsmith.ir.arrays.procedures import Array, Limit, Loop, Place, Stage
from limbsmith.targets.units.unit import doubled

_F1, _G1, _LATE_SWAP = map(Place, ("f1", "g1", "late_swap"))
_WEIGHTS = tuple(map(Place, ("by_g", "by_f", "by_e")))


@dataclass(frozen=True)
class Pairs:
    layout: Layout

    def __post_init__(self) -> None:
        if self.layout.is_wide:
            raise UnfitError("steps go in pairs only in 16-bit lanes")

    def scratch(self) -> list[Array]:
        steering = (_F1, _G1, _LATE_SWAP, *_WEIGHTS)
        return [self.layout.array(place.array, self.layout.lanes) for place in steering]

    def steps(self) -> Loop:
        """The next pair's terms are fetched early, so that the cofactors' sweep hides the wait."""
        layout, ring = self.layout, self.layout.ring
        taken = (("b", -layout.batch), ("j", -2))
        pair = (
            decision(layout.builder(), ring, layout.factor_bound),
            decision(layout.builder(), ring, layout.factor_bound, _G1, _LATE_SWAP),
            self._weights(),
            upper_sweep(layout, self._combined, Limit(1, steps_of(ring), taken)),
            self._leading(),
            lower_sweep(layout, self._combined),
        )
        batch = Loop("j", layout.batch // 2, pair, Limit(2, steps_of(ring), taken[:1]))
        return Loop("once", 1, (self._leading(), Loop("b", layout.batches, (batch,))))

    @cached_property
    def _bound(self) -> int:
        """Of a coefficient: the least that needs no further reduction, if a lane holds that."""
        b, bound = self.layout.builder(), self.layout.factor_bound
        with suppress(UnfitError):
            while (grown := self._sum(b, *[b.load(F0, bound)] * 3).bound) > bound:
                bound = grown
            return bound
        return self.layout.factor_bound

    def _sum(self, b: Residues, *terms: Value) -> Value:
        weights = (b.load(place, b.heaviest) for place in _WEIGHTS)
        return b.weighed(list(zip(terms, weights, strict=True)))

    def _leading(self) -> Stage:
        b = self.layout.builder()
        for places, start, bound in (
            ((F0, _F1), Place("f"), self._bound),
            ((G0, _G1), Place("g", 1), self.layout.factor_bound),
        ):
            if b.lanes.period == len(places):
                both = b.within(b.op("spread", self._bound, imm=(2,), place=start), bound)
                terms = [b.pick(each, both, both) for each in doubled(b.lanes.count)]
            else:
                terms = [b.within(b.broadcast(start + i, self._bound), bound) for i in (0, 1)]
            for place, term in zip(places, terms, strict=True):
                b.store(place, term)
        return b.stage("The first two terms.")

    def _weights(self) -> Stage:
        b, small = self.layout.builder(), self.layout.factor_bound
        f0, f1, g0, g1 = (
            b.load(place, bound)
            for places, bound in (((F0, _F1), self._bound), ((G0, _G1), small))
            for place in places
        )
        e0 = select(b, b.load(SWAP, 1), g0, f0)
        weights = (
            b.montgomery(e0, f0),
            b.sub(b.const(0), b.montgomery(e0, g0)),
            b.minus(b.montgomery(f1, g0), b.montgomery(g1, f0)),
        )
        for place, weight in zip(_WEIGHTS, weights, strict=True):
            b.store(place, b.within(weight, b.heaviest))
        return b.stage("The weights of two steps.")

    def _combined(self, b: Residues, first: Place, second: Place) -> tuple[Value, Value]:
        e = select(b, b.load(SWAP, 1), b.load(second, self._bound), b.load(first, self._bound))
        f, g = (held(b, b.load(place + 1, self._bound)) for place in (first, second))
        return select(b, b.load(_LATE_SWAP, 1), g, e), b.within(self._sum(b, g, f, e), self._bound)
