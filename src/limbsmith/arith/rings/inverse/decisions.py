"""What every kind of divstep shares: delta, the choice to swap, and the verdict.

A value that steers a step is kept in an array of its own, once for each lane.
"""

from limbsmith.arith.rings.stages import StageBuilder, Value
from limbsmith.fields.rings import PolynomialRing
from limbsmith.ir.arrays.procedures import Place, Stage, Statement, looped

DELTA, SWAP, G0, FAILED = map(Place, ("delta", "swap", "g0", "failed"))


def steps_of(ring: PolynomialRing) -> int:
    """One more than the theorem needs, so that they can go in twos."""
    return 2 * ring.degree


def reversed_modulus(ring: PolynomialRing) -> dict[int, int]:
    return {0: 1, **{ring.degree - exponent: -c for exponent, c in ring.tail}}


def negative(b: StageBuilder, x: Value) -> Value:
    return b.op("negative", 1, x)


def select(b: StageBuilder, mask: Value, x: Value, y: Value) -> Value:
    return b.op("select", max(x.bound, y.bound), mask, x, y)


def held(b: StageBuilder, x: Value) -> Value:
    """A compiler would rather load a vector again for each use, or regroup the logic around it.
    Both are slower."""
    return b.op("held", x.bound, x) if b.lanes.count > 1 else x


def _nonzero(b: StageBuilder, x: Value) -> Value:
    return b.add(negative(b, x), negative(b, b.sub(b.const(0), x)))


def filled(b: StageBuilder, place: Place, length: int, value: int) -> Statement:
    """The length is a whole number of vectors."""
    count = length // b.lanes.count
    b.store(place.by(i=b.lanes.count) if count > 1 else place, b.const(value))
    return looped(b.stage(""), i=count) if count > 1 else b.stage("")


def decision(
    b: StageBuilder, ring: PolynomialRing, bound: int | None, g0: Place = G0, to: Place = SWAP
) -> Stage:
    """g0 is at most `bound`, or else it is a mask."""
    delta = b.load(DELTA, steps_of(ring))
    opposite = b.sub(b.const(0), delta)
    nonzero = b.load(g0, 1) if bound is None else _nonzero(b, b.load(g0, bound))
    swap = select(b, negative(b, opposite), nonzero, b.const(0))
    b.store(to, swap)
    b.store(DELTA, b.add(select(b, swap, opposite, delta), b.const(1)))
    return b.stage(f"Swap if delta > 0 and {g0.array} is not 0.")


def verdict(b: StageBuilder, ring: PolynomialRing) -> Stage:
    """On a single lane."""
    failed = _nonzero(b, b.sub(b.load(DELTA, steps_of(ring) + 1), b.const(1)))
    b.store(FAILED, failed)
    b.store(Place("ok"), b.add(failed, b.const(1)))
    return b.stage("There is an inverse if delta is 1.")
