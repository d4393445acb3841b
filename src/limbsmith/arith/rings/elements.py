"""How an element of a ring is stored: centred coefficients, then zeros up to a whole vector."""

from limbsmith.fields.rings import PolynomialRing
from limbsmith.ir.arrays.ops import Word
from limbsmith.ir.arrays.procedures import Array
from limbsmith.prove.arrays.claims import Span, centred
from limbsmith.targets.units.unit import Unit

# A long element is padded alike on every unit, so that C can pass it from one to another.
_WIDEST = 32


def padded(length: int, multiple: int) -> int:
    return length + -length % multiple


def word_of(ring: PolynomialRing) -> Word:
    """A sum of two coefficients fits in i16, where that is the word."""
    return "i16" if ring.q < 2**15 else "i32"


def element(ring: PolynomialRing, unit: Unit, name: str) -> Array:
    word = word_of(ring)
    multiple = _WIDEST if ring.degree > _WIDEST else unit.lanes(word).count
    return Array(name, word, padded(ring.degree, multiple))


def stored(ring: PolynomialRing) -> Span:
    return centred(ring.q // 2, ring.degree)
