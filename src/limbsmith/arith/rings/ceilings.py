"""Chooses where to reduce early, so that fewer reductions are needed in all.

Reducing only what would overflow leaves sums near the limit, and then every layer has to reduce.
So before each step there is a ceiling, and what lies above it is reduced. A beam search picks them.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress

from limbsmith.arith.builder import UnfitError
from limbsmith.arith.rings.residues import Residues
from limbsmith.arith.rings.stages import Constants, Value
from limbsmith.ir.arrays.procedures import Place

Step = Callable[[Residues, Sequence[Value]], list[Value]]
_Bounds = tuple[int, ...]

_BEAM = 6
# Of the limit.
_SHARES = (1, 1 / 2, 3 / 8, 1 / 4)


def unchanged(b: Residues, values: Sequence[Value]) -> list[Value]:
    return list(values)


class _Tally(Residues):
    """Follows the bounds and counts the reductions, but builds nothing."""

    def __init__(self, model: Residues) -> None:
        super().__init__(model.shop, model.lanes, model.modulus)
        self.reductions = 0.0
        self._scaled: dict[tuple[int, int], Value | None] = {}

    def op(
        self,
        kind: str,
        bound: int,
        *args: Value,
        imm: tuple[int, ...] = (),
        place: Place | None = None,
    ) -> Value:
        return Value(0, bound)

    def const(self, value: int) -> Value:
        return Value(0, abs(value))

    def constants(self, constants: Constants) -> Value:
        return Value(0, max(map(abs, constants.values)))

    def within(self, x: Value, bound: int) -> Value:
        self.reductions += x.bound > bound
        return super().within(x, bound)

    def scaled(self, x: Value, factors: Constants | int) -> Value:
        """The bound on a product hardly depends on that of x, so it is found for few of them.
        None stands for factors of 1."""
        coarse = Value(0, -(-x.bound >> 10) << 10)
        key = id(factors), coarse.bound
        if key not in self._scaled:
            product = super().scaled(coarse, factors)
            self._scaled[key] = None if product is coarse else product
        return self._scaled[key] or x


def best_ceilings(
    model: Residues, stages: Sequence[tuple[int, Sequence[Step]]], bound: int
) -> list[int]:
    """For stages of so many values each: the ceiling before every step, and before each stage's
    stores. A stage's values all start from the largest bound that the last one left."""
    tally = _Tally(model)
    beam: dict[_Bounds, tuple[float, list[int]]] = {(bound,): (0, [])}
    for count, steps in stages:
        beam = _best(
            {(max(bounds),) * count: found for bounds, found in reversed(beam.items())}, tally
        )
        for step in (*steps, unchanged):
            reached: dict[_Bounds, tuple[float, list[int]]] = {}
            for bounds, (cost, ceilings) in beam.items():
                for ceiling in _ceilings(bounds, tally.limit):
                    with suppress(UnfitError):
                        tally.reductions = 0
                        values = step(tally, [tally.within(Value(0, x), ceiling) for x in bounds])
                        after = tuple(value.bound for value in values)
                        after = (max(after),) * count if step is unchanged else after
                        found = cost + tally.reductions / count, [*ceilings, ceiling]
                        reached[after] = min(found, reached.get(after, found))
            beam = _best(reached, tally)
    if not beam:
        raise UnfitError(f"{model.modulus} leaves no room in {model.lanes.word}")
    return next(iter(beam.values()))[1]


def _ceilings(bounds: _Bounds, limit: int) -> list[int]:
    """Those that make a difference."""
    by_effect = {
        sum(x > limit * share for x in bounds): int(limit * share) for share in _SHARES[::-1]
    }
    return list(by_effect.values())


def _best(
    states: dict[_Bounds, tuple[float, list[int]]], tally: _Tally
) -> dict[_Bounds, tuple[float, list[int]]]:
    def outlook(bounds: _Bounds) -> float:
        """A value at the limit is expected to cost one more reduction."""
        return states[bounds][0] + sum(bounds) / (len(bounds) * tally.limit)

    return {bounds: states[bounds] for bounds in sorted(states, key=outlook)[:_BEAM]}
