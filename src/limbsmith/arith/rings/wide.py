"""Arithmetic modulo an odd number of up to 32 bits, in 64-bit lanes."""

from limbsmith.arith.builder import UnfitError
from limbsmith.arith.rings.residues import Multiplier, Residues, centre
from limbsmith.arith.rings.stages import Constants, Value
from limbsmith.ir.ops import signed

_HALF = 32


class WideResidues(Residues):
    """A lane holds a whole product of two residues, which Montgomery's reduction halves."""

    def within(self, x: Value, bound: int) -> Value:
        m = self.modulus
        if x.bound <= bound:
            return x
        if x.bound <= m // 2:
            raise UnfitError(f"no residue modulo {m} is within {bound}")
        if x.bound <= 3 * m // 2:
            return self.within(self.op("centre", m // 2, x, self.const(m)), bound)
        return self.within(self._trimmed(x), bound)

    def scaled(self, x: Value, factors: Constants | int) -> Value:
        """Exactly, where that leaves room for a sum. All lanes take one factor."""
        (factor,) = {factors} if isinstance(factors, int) else factors.values
        factor = centre(factor, self.modulus)
        if factor == 1:
            return x
        return self.mul(self.within(x, self.limit // 2 // max(abs(factor), 1)), self.const(factor))

    def multiplier(self, bound: int) -> Multiplier:
        return 1, self.times

    def montgomery(self, x: Value, y: Value) -> Value:
        """x y / 2^32."""
        return self.halved(self.mul(x, y))

    def halved(self, x: Value) -> Value:
        """x / 2^32."""
        m = self.modulus
        inverse = self.const(signed(pow(m, -1, 1 << _HALF), _HALF))
        return self.op("halve", (x.bound + (m << _HALF - 1)) >> _HALF, x, inverse, self.const(m))

    def _trimmed(self, x: Value) -> Value:
        """By Barrett's estimate of the quotient. Where m is near enough to a power of two, as in an
        optimal extension field, a shift alone is as good."""
        m, bits = self.modulus, x.bound.bit_length()

        def left(drop: int, v: int, shift: int) -> int:
            drift = x.bound * abs((1 << drop + shift) - m * v) + m * v * ((1 << drop) - 1)
            # Bits that are dropped before a plain shift would not have changed its result.
            drift -= m * ((1 << drop) - 1) * (v == 1)
            return (drift + (m << drop + shift - 1)) >> drop + shift

        def estimate(drop: int) -> tuple[int, int, int]:
            shift = min(61 - (bits - drop) + m.bit_length() - 1 - drop, 61)
            return drop, ((1 << drop + shift) + m // 2) // m, shift

        choices = [estimate(drop) for drop in range(max(0, bits - 60), bits)]
        best = min((each for each in choices if each[2] > 0), key=lambda each: left(*each))
        for power in (m.bit_length() - 1, m.bit_length()):
            if left(power - 1, 1, 1) <= 2 * left(*best) and left(power - 1, 1, 1) < x.bound // 2:
                best = power - 1, 1, 1
        return self.op("trim", left(*best), x, *map(self.const, (*best, m)))
