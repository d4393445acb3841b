"""Arithmetic modulo an odd number in integer lanes, reduced only where a word would overflow."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain

from limbsmith.arith.builder import UnfitError
from limbsmith.arith.rings.stages import Constants, StageBuilder, Value, everywhere
from limbsmith.arith.rings.workshop import Workshop
from limbsmith.ir.arrays.ops import BITS
from limbsmith.ir.ops import signed
from limbsmith.targets.units.unit import Lanes

# A constant by which one factor is first scaled, and the product that makes up for that.
Multiplier = tuple[int, Callable[[Value, Value], Value]]


def centre(x: int, m: int) -> int:
    return (x + m // 2) % m - m // 2


class Residues(StageBuilder):
    """Products are Montgomery's, signed as by Seiler; quotients are estimated as by Barrett."""

    def __init__(self, shop: Workshop, lanes: Lanes, modulus: int) -> None:
        super().__init__(shop, lanes)
        self.modulus = modulus
        self.bits = BITS[lanes.word]

    @property
    def loose(self) -> int:
        """A bound that a cheap reduction meets."""
        return self.modulus // 2 + self.modulus // 16

    def plus(self, x: Value, y: Value) -> Value:
        return self.add(*self.with_room(x, y))

    def minus(self, x: Value, y: Value) -> Value:
        return self.sub(*self.with_room(x, y))

    def total(self, terms: Iterable[tuple[int, Value]]) -> Value:
        """The sum of each constant times its value. Zeros cost nothing."""
        total = self.const(0)
        for constant, x in terms:
            c = centre(constant, self.modulus)
            if not (c and x.bound):
                continue
            if not total.bound:
                total = self.scaled(x, c)
            else:
                total = (self.plus if c > 0 else self.minus)(total, self.scaled(x, abs(c)))
        return total

    def multiplier(self, bound: int) -> Multiplier:
        """For second factors up to `bound`. It is exact where several products fit in a word."""
        if self.loose * min(bound, self.loose) <= self.limit // 4:
            return 1, self.times
        return 1 << self.bits, self.montgomery

    def times(self, x: Value, y: Value) -> Value:
        """Exactly, of factors that are reduced until it leaves room for sums, if they can be."""
        larger = max(x, y, key=lambda value: value.bound)
        if x.bound * y.bound <= self.limit // 8 or larger.bound <= self.loose:
            return self.mul(x, y)
        smaller = self.within(larger, larger.bound - 1)
        return self.times(*(smaller if value is larger else value for value in (x, y)))

    def operand(self, x: Value) -> Value:
        """Reduced now, if the many exact products that it goes into would have to do that."""
        if self.multiplier(self.limit)[0] != 1:
            return x
        return self.within(x, max(self.loose, math.isqrt(self.limit) >> 5))

    def with_room(self, x: Value, y: Value) -> tuple[Value, Value]:
        """The same residues, small enough to be added."""
        if x.bound + y.bound <= self.limit:
            return x, y
        larger = max(x, y, key=lambda value: value.bound)
        smaller = self.within(larger, larger.bound - 1)
        return self.with_room(*(smaller if value is larger else value for value in (x, y)))

    def within(self, x: Value, bound: int) -> Value:
        """By the cheapest reduction that gets there."""
        if x.bound <= bound:
            return x
        squeezed = self._squeezed(x)
        if squeezed.bound <= bound:
            return squeezed
        best = min(self._frozen(x), squeezed, key=lambda value: value.bound)
        if best.bound >= x.bound:
            raise UnfitError(f"{self.lanes.word} cannot reduce modulo {self.modulus} to {bound}")
        return self.within(best, bound)

    def canonical(self, x: Value) -> Value:
        return self.within(x, self.modulus // 2)

    def scaled(self, x: Value, factors: Constants | int) -> Value:
        """x times constants; exactly, where that is no larger than a reduced product."""
        m = self.modulus
        factors = everywhere(factors) if isinstance(factors, int) else factors
        exact = _each(factors, 1, m)
        if exact.values == {1}:
            return x
        if x.bound * max(map(abs, exact.values)) <= m // 2 + 1:
            return self.mul(x, self.constants(exact))
        shifted = _each(factors, 1 << self.bits, m)
        inverse = pow(m, -1, 1 << self.bits)
        rows = tuple(tuple(signed(c * inverse, self.bits) for c in row) for row in shifted.rows)
        by, companions = self.constants(shifted), self.constants(replace(shifted, rows=rows))
        return self.op("scale", self._divided(x, by), x, by, companions, self.const(m))

    def montgomery(self, x: Value, y: Value) -> Value:
        """x y / 2^bits."""
        inverse = self.const(signed(pow(self.modulus, -1, 1 << self.bits), self.bits))
        return self.op("montgomery", self._divided(x, y), x, y, inverse, self.const(self.modulus))

    @property
    def heaviest(self) -> int:
        """The largest weight."""
        return self.limit // -(-self.limit // self.modulus)

    def weighed(self, terms: Sequence[tuple[Value, Value]]) -> Value:
        """The sum of three values times their weights. This is cheap where the weights are the same
        throughout a loop."""
        m, half, u = self.modulus, self.bits - 1, -(-self.limit // self.modulus)
        v = min(round((1 << 2 * half) / (m * u)), self.limit)
        drift = abs((1 << 2 * half) - m * u * v)
        errors = sum(x.bound * (weight.bound * drift + (m << half - 1)) for x, weight in terms)
        bound = (errors + (len(terms) * m << 2 * half - 1)) >> 2 * half
        # Not from a table, or clang would apply them to the weights again in each pass.
        estimate = (self.op("const", x, imm=(x,)) for x in (u, v))
        return self.op("weigh", bound, *chain(*terms), *estimate, self.const(m))

    def _divided(self, x: Value, y: Value) -> int:
        return (x.bound * y.bound + (self.modulus << self.bits - 1)) >> self.bits

    def _estimate(self, x: Value, shift: int) -> tuple[Value, int]:
        """The nearest integer to 2^shift / m, and the bound on what it leaves of x."""
        m = self.modulus
        v = ((1 << shift) + m // 2) // m
        drift = x.bound * abs((1 << shift) - m * v)
        return self.const(v), (drift + (m << shift - 1)) >> shift

    def _squeezed(self, x: Value) -> Value:
        v, bound = self._estimate(x, self.bits - 1)
        return self.op("squeeze", bound, x, v, self.const(self.modulus))

    def _frozen(self, x: Value) -> Value:
        shift = self.bits - 2 + self.modulus.bit_length()
        if shift <= self.bits:
            return x
        v, bound = self._estimate(x, shift)
        step = self.const(1 << 2 * self.bits - 1 - shift)
        return self.op("freeze", bound, x, v, step, self.const(self.modulus))


def _each(constants: Constants, factor: int, m: int) -> Constants:
    rows = tuple(tuple(centre(c * factor, m) for c in row) for row in constants.rows)
    return replace(constants, rows=rows)
