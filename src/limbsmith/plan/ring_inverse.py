"""Chooses how a ring inverts, by a rough model of the cycles."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from limbsmith.arith.builder import UnfitError
from limbsmith.arith.rings.elements import element, stored, word_of
from limbsmith.arith.rings.inverse import coefficients
from limbsmith.arith.rings.inverse.decisions import steps_of
from limbsmith.arith.rings.inverse.pairs import Pairs
from limbsmith.arith.rings.inverse.slices import Slices
from limbsmith.arith.rings.workshop import Workshop
from limbsmith.fields.rings import PolynomialRing
from limbsmith.ir.arrays.procedures import Array, Loop, Procedure, Stage, Statement
from limbsmith.prove.arrays.claims import ArrayClaim, Inverse, Span
from limbsmith.targets.units.unit import Unit

_Parts = tuple[Sequence[Array], Sequence[Statement]]
# Instructions, where an operation takes other than one. Those on memory run beside the others.
_WEIGHTS = {"montgomery": 4, "squeeze": 3, "freeze": 4, "halve": 5, "centre": 8, "const": 0}
_WEIGHTS |= {"weigh": 12, "load": 0, "spread": 0, "store": 0, "held": 0}
_INSTRUCTIONS_PER_CYCLE = 2


def _crossed(shop: Workshop, ring: PolynomialRing) -> _Parts:
    layout = coefficients.Layout(shop, ring)
    steps = coefficients.crossed_steps(layout)
    return layout.scratch(), (*coefficients.entry(layout), steps, *coefficients.leaving(layout))


def _pairs(shop: Workshop, ring: PolynomialRing) -> _Parts:
    layout = coefficients.Layout(shop, ring)
    pairs = Pairs(layout)
    body = (*coefficients.entry(layout), pairs.steps(), *coefficients.leaving(layout))
    return (*layout.scratch(), *pairs.scratch()), body


def _slices(shop: Workshop, ring: PolynomialRing) -> _Parts:
    slices = Slices(shop, ring)
    return slices.scratch(), slices.body()


METHODS: Mapping[str, tuple[Callable[[Workshop, PolynomialRing], _Parts], str]] = {
    "crossed": (_crossed, "each takes f0 g - g0 f"),
    "pairs": (_pairs, "each two take three products and one reduction"),
    "slices": (_slices, "each is on bit slices of signs and magnitudes"),
}


@dataclass(frozen=True)
class InversePlan:
    method: str
    description: str
    cycles: float


def ranked_inverses(unit: Unit, ring: PolynomialRing) -> list[InversePlan]:
    """The methods that fit, from the cheapest."""
    plans = []
    for method, (build, how) in METHODS.items():
        with suppress(UnfitError):
            cycles = _instructions(build(Workshop(unit), ring)[1], {}) / _INSTRUCTIONS_PER_CYCLE
            plans.append(InversePlan(method, f"{steps_of(ring)} divsteps; {how}", cycles))
    return sorted(plans, key=lambda plan: plan.cycles)


def build_inverse(
    shop: Workshop, ring: PolynomialRing, name: str, method: str | None = None
) -> str:
    """Adds (r, ok) = (1/a, 1), or zeros if there is no inverse. r may be a."""
    build, _ = METHODS[method or ranked_inverses(shop.unit, ring)[0].method]
    scratch, body = build(shop, ring)
    r, a = (element(ring, shop.unit, array) for array in "ra")
    outputs = (r, Array("ok", word_of(ring), 1))
    spans = {"r": stored(ring), "ok": Span(0, 1, 1), "a": stored(ring)}
    claim = ArrayClaim(spans, Inverse(ring.q, ring.tail), overlays=True)
    return shop.add(Procedure(name, outputs, (a,), tuple(scratch), tuple(body)), claim)


def _instructions(body: Sequence[Statement], indices: Mapping[str, int]) -> int:
    total = 0
    for statement in body:
        if isinstance(statement, Stage):
            total += sum(_WEIGHTS.get(op.kind, 1) for op in statement.ops)
        elif isinstance(statement, Loop):
            passes, inner = statement.passes(indices), statement.body
            if any(isinstance(each, Loop) for each in inner):
                total += sum(
                    _instructions(inner, {**indices, statement.index: i}) for i in range(passes)
                )
            else:
                total += passes * _instructions(inner, indices)
    return total
