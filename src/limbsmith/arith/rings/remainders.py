"""A ring's product from its remainders modulo helper primes, by Garner's mixed radix."""

import math
from collections.abc import Sequence

from limbsmith.arith.builder import UnfitError
from limbsmith.arith.rings.elements import element, stored, word_of
from limbsmith.arith.rings.ntt import Shape, product_modulo
from limbsmith.arith.rings.residues import Residues
from limbsmith.arith.rings.stages import Value
from limbsmith.arith.rings.workshop import Workshop
from limbsmith.fields.rings import PolynomialRing
from limbsmith.ir.arrays.procedures import Array, Call, Place, Procedure, Stage, looped
from limbsmith.prove.arrays.claims import ArrayClaim, ByRemainders, Product, centred


def _largest_coefficient(ring: PolynomialRing) -> int:
    """Of the product over the integers, reduced modulo f, where no coefficient exceeds 1."""
    n = ring.degree
    sizes = [min(k + 1, 2 * n - 1 - k) for k in range(2 * n - 1)]
    while len(sizes) > n:
        top = sizes.pop()
        for exponent, c in ring.tail:
            sizes[len(sizes) - n + exponent] += abs(c) * top
    return max(sizes)


def ntt_product(
    shop: Workshop,
    ring: PolynomialRing,
    shape: Shape,
    name: str,
    bound: int,
    first: int | None = None,
) -> str:
    """r = a b, where the coefficients of b are at most `bound`, and those of a at most `first`
    if that is given. It takes the fewest primes."""
    first = first or ring.q // 2
    if word_of(ring) != "i16":
        raise UnfitError("transforms in 16-bit lanes need a q below 2^15")
    largest, primes = _largest_coefficient(ring) * first * bound, shape.primes()
    counts = range(1, len(primes) + 1)
    count = next((k for k in counts if 2 * largest < math.prod(primes[:k])), None)
    if count is None:
        raise UnfitError(f"too few primes below 2^15 have transforms of {shape.points} points")
    primes = primes[:count]
    products = [product_modulo(shop, ring, shape, m) for m in primes]
    r, a, b = (element(ring, shop.unit, array) for array in "rab")
    remainders = [Array(f"r{m}", "i16", r.length) for m in primes]
    digits = [Array(f"digit{m}", "i16", r.length) for m in primes]
    calls = (
        Call(product, (Place(array.name), Place("a"), Place("b")))
        for product, array in zip(products, remainders, strict=True)
    )
    bounds = [shop.claims[product].spans["r"].hi for product in products]
    stage = _garner(shop, ring.q, primes, bounds, largest)
    weights = tuple((digit.name, math.prod(primes[:i])) for i, digit in enumerate(digits))
    claim = ArrayClaim(
        {"r": stored(ring), "a": centred(first, ring.degree), "b": centred(bound, ring.degree)},
        Product(ring.q, ring.tail, ByRemainders(tuple(primes), weights)),
        overlays=True,
    )
    body = (*calls, looped(stage, i=r.length // stage.lanes))
    return shop.add(Procedure(name, (r,), (a, b), (*remainders, *digits), body), claim)


def _garner(
    shop: Workshop, q: int, primes: Sequence[int], bounds: Sequence[int], largest: int
) -> Stage:
    """The digits are stored for the proof's sake. Nothing reads them: the compiler drops that."""
    lanes = shop.unit.lanes("i16")
    b = Residues(shop, lanes, q)
    digits: list[Value] = []
    for i, (m, bound) in enumerate(zip(primes, bounds, strict=True)):
        b.modulus = m
        digit = b.load(Place(f"r{m}").by(i=lanes.count), bound)
        for lower, prime in zip(digits, primes, strict=False):
            digit = b.scaled(b.minus(digit, lower), pow(prime, -1, m))
        if m == primes[-1]:
            below = sum(lower.bound * math.prod(primes[:j]) for j, lower in enumerate(digits))
            digit = b.within(
                digit, (math.prod(primes) - 1 - largest - below) // math.prod(primes[:i])
            )
        b.store(Place(f"digit{m}").by(i=lanes.count), digit)
        digits.append(digit)
    b.modulus, total = q, digits[0]
    for i, digit in enumerate(digits[1:], 1):
        total = b.plus(total, b.scaled(digit, math.prod(primes[:i])))
    b.store(Place("r").by(i=lanes.count), b.canonical(total))
    return b.stage(f"From the remainders to coefficients modulo {q}.")
