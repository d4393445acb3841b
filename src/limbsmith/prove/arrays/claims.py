"""What is claimed of a Procedure."""

from collections.abc import Mapping
from dataclasses import dataclass

from limbsmith.ir.arrays.procedures import Procedure

# x^n is the sum of c x^e over these pairs (e, c).
Tail = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Span:
    """The first `live` elements of an array lie in lo..hi, and any others are zero."""

    lo: int
    hi: int
    live: int

    @property
    def magnitude(self) -> int:
        return max(-self.lo, self.hi)


def centred(bound: int, live: int) -> Span:
    return Span(-bound, bound, live)


@dataclass(frozen=True)
class ByBlocks:
    """Products are taken of coefficients, or by calls that multiply blocks of one size."""


@dataclass(frozen=True)
class ByPoints:
    """Each product is of the two factors' values at one point."""


@dataclass(frozen=True)
class ByRemainders:
    """Calls take the product modulo several primes. The arrays of `digits`, each times its weight,
    then add up to the product over the integers."""

    moduli: tuple[int, ...]
    digits: tuple[tuple[str, int], ...]


@dataclass(frozen=True)
class Product:
    """The output is the product of the two inputs as polynomials, modulo a prime. With a `tail`,
    it is reduced by that too. `method` is a hint, which the prover does not trust.

    A product ByBlocks with no tail is twice as long as a factor, and so ends in a multiple of the
    prime. Its arrays may interleave a `batch` of polynomials, each with a product of its own.
    """

    modulus: int
    tail: Tail | None
    method: ByBlocks | ByPoints | ByRemainders
    batch: int = 1


@dataclass(frozen=True)
class Multiple:
    """The output is the first input times the one element of the second, modulo a prime."""

    modulus: int


@dataclass(frozen=True)
class Relation:
    """For each i below `count`, the terms add up to zero. A term (array, weight, stride, offset)
    is that weight times element `stride * i + offset`."""

    count: int
    terms: tuple[tuple[str, int, int, int], ...]


@dataclass(frozen=True)
class Linear:
    """The inputs and the final outputs obey these relations, modulo `modulus`."""

    modulus: int
    relations: tuple[Relation, ...]


@dataclass(frozen=True)
class Inverse:
    """The outputs are the inverse of the input, modulo a prime and `tail`, and 1. If there is no
    inverse, they are zeros."""

    modulus: int
    tail: Tail


@dataclass(frozen=True)
class ArrayClaim:
    """Given inputs within their `spans`, the outputs lie within theirs and have this `value`.
    With `overlays`, that holds too where an output is the same array as an input."""

    spans: Mapping[str, Span]
    value: Inverse | Product | Multiple | Linear
    overlays: bool = False


@dataclass(frozen=True)
class ArrayProof:
    procedure: Procedure
    claim: ArrayClaim
