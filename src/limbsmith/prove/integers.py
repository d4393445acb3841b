"""Symbolic integers: a polynomial and a range each, and the splits that cut them at a bit."""

from collections.abc import Iterator, Sequence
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

    def negated(self) -> "Integer":
        return Integer(self.poly.scaled(-1), -self.hi, -self.lo)


class Integers:
    """The variables of one proof, and all that is known about them."""

    def __init__(self) -> None:
        self.ranges: list[Interval] = []
        self.origins: list[Op | None] = []
        self.facts: list[Integer] = []
        self.totals: list[Integer] = []
        self.zero_tests: list[tuple[Integer, Integer]] = []
        self.current: Op | None = None
        self._floors: dict[tuple[_Key, int, int], Polynomial] = {}
        self._floor_of: dict[int, tuple[Polynomial, int]] = {}
        self._remainders: dict[_Key, Interval] = {}
        self._definitions: dict[int, dict[int, Polynomial]] = {}
        self._wholes: list[tuple[int, Polynomial]] = []

    def fresh(self, lo: int, hi: int) -> Integer:
        if lo == hi:
            return Integer.constant(lo)
        self.ranges.append((lo, hi))
        self.origins.append(self.current)
        return Integer(Polynomial.variable(len(self.ranges) - 1), lo, hi)

    def named(self, values: Sequence[Integer]) -> list[Integer]:
        """A variable for each value, so that its range counts in every bound from here on.
        What the variables stand for is kept, for `unfoldings` to put back all at once."""
        group: dict[int, Polynomial] = {}
        results = []
        for x in values:
            variable = x.poly.lone_variable()
            if variable is not None:
                lo, hi = self.ranges[variable]
                self.ranges[variable] = (max(lo, x.lo), min(hi, x.hi))
            elif x.lo < x.hi:
                definition, x = x.poly, self.fresh(x.lo, x.hi)
                group[len(self.ranges) - 1] = definition
                self._definitions[len(self.ranges) - 1] = group
            results.append(x)
        return results

    def copy(self, x: Integer) -> Integer:
        """A named variable, even for what is a variable already."""
        if x.lo == x.hi:
            return x
        copy = self.fresh(x.lo, x.hi)
        variable = len(self.ranges) - 1
        self._definitions[variable] = {variable: x.poly}
        self.facts.append(Integer(copy.poly - x.poly, 0, 0))
        return copy

    def unfolded(self, poly: Polynomial) -> Polynomial | None:
        """The same value without its newest named variables, or None if it has none."""
        newest = max(self._definitions.keys() & poly.variables(), default=None)
        return None if newest is None else poly.substituted(self._definitions[newest])

    def unfoldings(self, poly: Polynomial, bits: int) -> Iterator[tuple[Polynomial, Polynomial]]:
        """The same value in ever older variables, each time in two parts: the terms that 2^bits
        does not divide, and those that it does."""
        rest: Polynomial | None = poly
        struck = Polynomial({})
        while rest is not None:
            kept = rest.without_multiples(bits)
            struck += rest - kept
            yield kept, struck
            rest = self.unfolded(kept)

    def cap(self, poly: Polynomial, most: int) -> None:
        """Records that a weighted sum of non-negative limbs is at most this much."""
        zeros = poly.trailing_zeros(most.bit_length())
        poly, most = poly.divided(zeros), most >> zeros
        self.totals.append(Integer(poly, 0, most))
        pivot = next((m for m, k in poly.terms.items() if k == 1 and len(m) == 1), None)
        # A cap that only repeats one variable's range would hide the caps of sums that hold it.
        if pivot and (len(poly.terms) > 1 or most < self.ranges[pivot[0]][1]):
            others = poly - Polynomial.variable(pivot[0])
            self._wholes.append((pivot[0], self.fresh(0, most).poly - others))

    def bound(self, poly: Polynomial) -> Interval:
        """Also tries each capped sum as one variable: its first limb is the sum less the others.
        So a b is bounded by the totals of a and of b, which their limbs alone forget."""
        lo, hi = poly.bound(self.ranges)
        present = set(poly.variables())
        for pivot, whole in reversed(self._wholes):
            if pivot in present:
                other = poly.substituted({pivot: whole})
                least, most = other.bound(self.ranges)
                if most - least <= hi - lo or 0 <= least <= most < hi:
                    poly, lo, hi = other, max(lo, least), min(hi, most)
                    present = set(poly.variables())
        return lo, hi

    def forget(self) -> None:
        """Drops what is known about the inside of a finished operation."""
        self.facts, self.zero_tests, self._definitions = [], [], {}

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

    def cut(self, x: Integer, bits: int) -> tuple[Integer, Integer]:
        """A split whose quotient is a new variable, or minus one: a carry, or a borrow."""
        q_lo, q_hi = x.lo >> bits, x.hi >> bits
        if q_lo == q_hi:
            return self.split(x, bits)
        q = self.fresh(-q_hi, -q_lo).negated() if q_hi <= 0 else self.fresh(q_lo, q_hi)
        low = Integer(x.poly - q.poly.scaled(1 << bits), 0, (1 << bits) - 1)
        self.facts.append(low)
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
