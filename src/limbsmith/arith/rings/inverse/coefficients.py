"""Divsteps on a coefficient in each lane.

A step takes the pair (f, g) to (g if it swaps, else f; (f0 g - g0 f) / x), and does the same to the
cofactors (v, w), whose exponents grow downward from 0. A sweep does that to the exponents that
still matter, in place. The second of a pair stands one element later in its array than the first,
so that a sweep divides by x as it stores. That is two multiplications for each of 3 n^2
coefficients.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from limbsmith.arith.rings.elements import element, padded, word_of
from limbsmith.arith.rings.inverse.decisions import (
    DELTA,
    FAILED,
    G0,
    SWAP,
    decision,
    filled,
    held,
    reversed_modulus,
    select,
    steps_of,
    verdict,
)
from limbsmith.arith.rings.residues import Residues
from limbsmith.arith.rings.stages import Value
from limbsmith.arith.rings.wide import WideResidues
from limbsmith.arith.rings.workshop import Workshop
from limbsmith.fields.rings import PolynomialRing
from limbsmith.ir.arrays.ops import RANGES
from limbsmith.ir.arrays.procedures import Array, Limit, Loop, Place, Stage, Statement, looped

F0 = Place("f0")
# The steps between moves of the cofactors' window, in a long element.
_BATCH = 32
# From where f and g stand, gives the new f, and the new g times x.
Combination = Callable[[Residues, Place, Place], tuple[Value, Value]]


@dataclass(frozen=True)
class Layout:
    shop: Workshop
    ring: PolynomialRing

    @property
    def is_wide(self) -> bool:
        return word_of(self.ring) != "i16"

    def builder(self, count: int | None = None) -> Residues:
        if self.is_wide:
            return WideResidues(self.shop, self.shop.unit.lanes("i64", 1), self.ring.q)
        return Residues(self.shop, self.shop.unit.lanes("i16", count), self.ring.q)

    @property
    def lanes(self) -> int:
        return self.builder().lanes.count

    @property
    def batch(self) -> int:
        return _BATCH if self.ring.degree > _BATCH else max(self.lanes, 2)

    @property
    def width(self) -> int:
        """The coefficients in one pass of a sweep."""
        return min(2 * self.lanes, self.batch) if self.lanes > 1 else 1

    @property
    def spare(self) -> int:
        """Whole passes that cover what a sweep reads beyond its end."""
        return padded(2, self.width)

    @property
    def batches(self) -> int:
        return -(-steps_of(self.ring) // self.batch)

    @property
    def origin(self) -> int:
        """Where exponent 0 stands in v. Exponent 1 starts a vector."""
        lowest = self.ring.degree - 1 + element(self.ring, self.shop.unit, "r").length
        return padded(max(lowest, steps_of(self.ring)), self.batch) - 1

    @property
    def bound(self) -> int:
        """Of a coefficient."""
        return self.ring.q // 2 if self.is_wide else RANGES["i16"][1]

    @property
    def factor_bound(self) -> int:
        """Of what multiplies a coefficient. Zero is the only multiple of q within it."""
        return min(self.bound, self.ring.q - 1)

    def array(self, name: str, length: int) -> Array:
        return Array(name, word_of(self.ring), length)

    def polynomials(self) -> list[Array]:
        """Each has zeros beyond what is swept."""
        upper = padded(self.ring.degree + 1, self.width) + self.spare
        lower = self.origin + 1 + self.width + self.spare
        return [*(self.array(x, upper) for x in "fg"), *(self.array(x, lower) for x in "vw")]

    def scratch(self) -> list[Array]:
        steering = (self.array(place.array, self.lanes) for place in (DELTA, SWAP, F0, G0))
        return [*self.polynomials(), *steering, self.array("failed", 1), self.array("scale", 1)]


def entry(layout: Layout) -> list[Statement]:
    """f and g are the modulus and the element, reversed; v = 0 and w = delta = 1."""
    ring = layout.ring
    zeros = [filled(layout.builder(), Place(x.name), x.length, 0) for x in layout.polynomials()]
    ones, (vectors, rest) = layout.builder(1), divmod(ring.degree, layout.lanes)
    for exponent, c in reversed_modulus(ring).items():
        ones.store(Place("f", exponent), ones.const(c))
    ones.store(Place("w", layout.origin + 1), ones.const(1))
    return [
        *zeros,
        filled(layout.builder(), DELTA, layout.lanes, 1),
        ones.stage("f is the modulus, reversed."),
        *(
            looped(_reversed(layout, start, lanes), i=count)
            for start, lanes, count in ((0, layout.lanes, vectors), (ring.degree - rest, 1, rest))
            if count
        ),
    ]


def _reversed(layout: Layout, start: int, lanes: int) -> Stage:
    b = layout.builder(lanes)
    x = b.load(Place("a", start).by(i=lanes), layout.ring.q // 2)
    b.store(Place("g", layout.ring.degree + 1 - lanes - start).by(i=-lanes), b.reversed(x))
    return b.stage("g is the element, reversed.")


def _leading(layout: Layout) -> list[Statement]:
    """Finds f0 and g0, and decides."""
    b = layout.builder()
    for to, place in ((F0, Place("f")), (G0, Place("g", 1))):
        b.store(to, b.within(b.broadcast(place, layout.bound), layout.factor_bound))
    return [
        b.stage("The constant terms."),
        decision(layout.builder(), layout.ring, layout.factor_bound),
    ]


def _crossed(layout: Layout) -> Combination:
    """f0 g - g0 f, over Montgomery's radix."""

    def combine(b: Residues, first: Place, second: Place) -> tuple[Value, Value]:
        f, g = (held(b, b.load(place, layout.bound)) for place in (first, second))
        f0, g0 = (b.load(place, layout.factor_bound) for place in (F0, G0))
        if isinstance(b, WideResidues):
            difference = b.halved(b.sub(b.mul(g, f0), b.mul(f, g0)))
        else:
            difference = b.minus(b.montgomery(g, f0), b.montgomery(f, g0))
        return select(b, b.load(SWAP, 1), g, f), b.within(difference, layout.bound)

    return combine


def _sweep(
    layout: Layout, f: Place, g: Place, combine: Combination, passes: int, limit: Limit
) -> Loop:
    b = layout.builder()
    for at in range(0, layout.width, layout.lanes):
        first, second = ((place + at).by(i=layout.width) for place in (f, g))
        for place, x in zip((first, second), combine(b, first, second + 1), strict=True):
            b.store(place, x)
    stage, is_short = b.stage(f"Sweep {f.array} and {g.array}."), layout.width == layout.lanes > 1
    return Loop("i", passes, (stage,), limit, "twice" if is_short and passes > 2 else None)


def upper_sweep(layout: Layout, combine: Combination, left: Limit) -> Loop:
    """As many coefficients of f and g matter as there are steps `left`."""
    passes = -(-(layout.ring.degree + 1) // layout.width)
    limit = replace(left, size=layout.width)
    return _sweep(layout, Place("f"), Place("g"), combine, passes, limit)


def lower_sweep(layout: Layout, combine: Combination) -> Loop:
    """The cofactors' window moves down once in each batch. Only the first step needs it to reach
    above exponent 0, for w's constant term, so that pass is left out where the width allows."""
    batch, width = layout.batch, layout.width
    passes = max(-(-(layout.ring.degree + batch) // width), batch // width + 1)
    v, w = (Place(name, layout.origin + 1 - batch).by(b=-batch) for name in "vw")
    strides = (("b", batch), *[("j", -1)] * (width >= batch))
    return _sweep(layout, v, w, combine, passes, Limit(width, batch + 1, strides))


def crossed_steps(layout: Layout) -> Loop:
    steps, combine = steps_of(layout.ring), _crossed(layout)
    step = (
        *_leading(layout),
        upper_sweep(layout, combine, Limit(1, steps, (("b", -layout.batch), ("j", -1)))),
        lower_sweep(layout, combine),
    )
    batch = Loop("j", layout.batch, step, Limit(1, steps, (("b", -layout.batch),)))
    return Loop("b", layout.batches, (batch,))


def _times(layout: Layout, b: Residues, x: Value, y: Value) -> Value:
    return b.within(b.montgomery(x, y), layout.factor_bound)


def _reciprocal(layout: Layout, b: Residues, x: Value) -> Value:
    """R^2 / x, by Fermat. The squares come first, as each waits for only the last."""
    exponent, squares = layout.ring.q - 2, [b.within(x, layout.factor_bound)]
    while len(squares) < exponent.bit_length():
        squares.append(_times(layout, b, squares[-1], squares[-1]))
    total, *others = (square for i, square in enumerate(squares) if exponent >> i & 1)
    for square in others:
        total = _times(layout, b, total, square)
    return total


def leaving(layout: Layout) -> list[Statement]:
    """r[i] is the coefficient of x^(1 - n - i) in v, over f0."""
    ring, n, count = layout.ring, layout.ring.degree, layout.lanes
    b = layout.builder(1)
    scale = _times(layout, b, _reciprocal(layout, b, b.load(Place("f"), layout.bound)), b.const(1))
    scale = select(b, b.load(FAILED, 1), b.const(0), scale)
    b.store(Place("scale"), scale)
    body: list[Statement] = [verdict(layout.builder(1), ring), b.stage("1 / f0, or else 0.")]
    b = layout.builder()
    x = b.load(Place("v", layout.origin + 2 - n - count).by(i=-count), layout.bound)
    scale = b.broadcast(Place("scale"), layout.factor_bound)
    b.store(Place("r").by(i=count), b.canonical(b.montgomery(b.reversed(x), scale)))
    body.append(looped(b.stage("v, reversed and scaled."), i=-(-n // count)))
    if spare := element(ring, layout.shop.unit, "r").length - n:
        body.append(filled(layout.builder(1), Place("r", n), spare, 0))
    return body
