"""Symbolic integers: a polynomial and a range each, and the splits that cut them at a bit."""

from dataclasses import dataclass

from limbsmith.ir.ops import Op
from limbsmith.prove.polynomial import Interval, Monomial, Polynomial, interval_product

_Key = frozenset[tuple[Monomial, int]]


@dataclass(frozen=True, slots=True)
class Integer:
    """The value of `poly`, which lies in lo..hi. A selection remembers its condition and arms."""

    poly: Polynomial
    lo: int
    hi: int
    choice: "tuple[Integer, Integer, Integer] | None" = None

    @staticmethod
    def constant(value: int) -> "Integer":
        return Integer(Polynomial.constant(value), value, value)

    def scaled(self, bits: int) -> "Integer":
        return Integer(self.poly.scaled(1 << bits), self.lo << bits, self.hi << bits)


class Integers:
    """The variables of one proof, and all that is known about them."""

    def __init__(self) -> None:
        self.ranges: list[Interval] = []
        self.origins: list[Op | None] = []
        self.facts: list[Integer] = []
        self.zero_tests: list[tuple[Integer, Integer]] = []
        self.current: Op | None = None
        self._floors: dict[tuple[_Key, int, int], Polynomial] = {}
        self._floor_of: dict[int, tuple[Polynomial, int]] = {}
        self._remainders: dict[_Key, Interval] = {}

    def fresh(self, lo: int, hi: int) -> Integer:
        if lo == hi:
            return Integer.constant(lo)
        self.ranges.append((lo, hi))
        self.origins.append(self.current)
        return Integer(Polynomial.variable(len(self.ranges) - 1), lo, hi)

    def add(self, a: Integer, b: Integer) -> Integer:
        return self._tightened(a.poly + b.poly, a.lo + b.lo, a.hi + b.hi)

    def sub(self, a: Integer, b: Integer) -> Integer:
        return self._tightened(a.poly - b.poly, a.lo - b.hi, a.hi - b.lo)

    @staticmethod
    def mul(a: Integer, b: Integer) -> Integer:
        return Integer(a.poly * b.poly, *interval_product((a.lo, a.hi), (b.lo, b.hi)))

    @staticmethod
    def select(condition: Integer, a: Integer, b: Integer) -> Integer:
        """a where the condition is 0, and b where it is 1."""
        poly = a.poly + condition.poly * (b.poly - a.poly)
        return Integer(poly, min(a.lo, b.lo), max(a.hi, b.hi), (condition, a, b))

    def is_zero(self, x: Integer) -> Integer:
        condition = self.fresh(0, 1)
        self.zero_tests.append((condition, x))
        return condition

    def either(self, a: Integer, b: Integer) -> Integer:
        """The OR of two non-negative integers: no less than each, and no more than their sum."""
        top = (1 << max(a.hi, b.hi).bit_length()) - 1
        x = self.fresh(0, top)
        self.facts.append(Integer(x.poly - a.poly, 0, top))
        self.facts.append(Integer(x.poly - b.poly, 0, top))
        self.facts.append(Integer(a.poly + b.poly - x.poly, 0, a.hi + b.hi))
        return x

    def split(self, x: Integer, bits: int) -> tuple[Integer, Integer]:
        """(low, q) with x = low + 2^bits q and low in 0..2^bits - 1."""
        q_lo, q_hi = x.lo >> bits, x.hi >> bits
        if q_lo == q_hi:
            base = q_lo << bits
            low = Integer(x.poly - Polynomial.constant(base), x.lo - base, x.hi - base)
            return (low if base else x), Integer.constant(q_lo)
        if x.choice:
            condition, a, b = x.choice
            (low_a, q_a), (low_b, q_b) = self.split(a, bits), self.split(b, bits)
            return self.select(condition, low_a, low_b), self.select(condition, q_a, q_b)
        q = Integer(self._floor(x.poly, bits), q_lo, q_hi)
        rest = x.poly - q.poly.scaled(1 << bits)
        low = self._tightened(rest, 0, (1 << bits) - (1 << rest.trailing_zeros(bits)))
        self._remainders[rest.key()] = (low.lo - rest.offset, low.hi - rest.offset)
        self.facts += [low, q]
        return low, q

    def _tightened(self, poly: Polynomial, lo: int, hi: int) -> Integer:
        """Intersects a range with the polynomial's own bound and any recorded remainder."""
        bound = poly.bound(self.ranges)
        lo, hi = max(lo, bound[0]), min(hi, bound[1])
        recorded = self._remainders.get(poly.key())
        if recorded:
            lo, hi = max(lo, recorded[0] + poly.offset), min(hi, recorded[1] + poly.offset)
        return Integer(poly, lo, hi)

    def _floor(self, poly: Polynomial, bits: int) -> Polynomial:
        """floor(poly / 2^bits), in a normal form, so that equal cuts share one variable."""
        whole = poly.multiples(bits)
        if whole.terms:
            return whole.divided(bits) + self._floor(poly - whole, bits)
        lo, hi = poly.bound(self.ranges)
        if lo >> bits == hi >> bits:
            return Polynomial.constant(lo >> bits)
        # Terms that stay below a bit, under others that are multiples of it, cannot carry.
        for zeros in sorted({(k & -k).bit_length() - 1 for k in poly.terms.values()} - {0}):
            upper = poly.multiples(zeros)
            least, most = (poly - upper).bound(self.ranges)
            if least >= 0 and most >> zeros == 0:
                return self._floor(upper.divided(zeros), bits - zeros)
        inner = poly.lone_variable()
        if inner is not None and inner in self._floor_of:
            source, earlier = self._floor_of[inner]
            return self._floor(source, earlier + bits)
        key = (poly.key(), poly.offset, bits)
        if key not in self._floors:
            self._floors[key] = self.fresh(lo >> bits, hi >> bits).poly
            self._floor_of[len(self.ranges) - 1] = (poly, bits)
        return self._floors[key]
