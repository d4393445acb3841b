"""Arithmetic modulo an odd number of up to 32 bits, in 64-bit lanes."""

from limbsmith.arith.builder import UnfitError
from limbsmith.arith.rings.residues import Residues, centre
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
        if x.bound <= 5 * m // 2:
            smaller = self.op("centre", max(x.bound - m, m // 2), x, self.const(m))
        elif x.bound * (m // 2) <= self.limit and x.bound < 1 << _HALF:
            smaller = self._times(x, 1)
        else:
            smaller = self._times(self.halved(x), 1 << _HALF)
        return self.within(smaller, bound)

    def scaled(self, x: Value, factors: Constants | int) -> Value:
        """Exactly, where that leaves room for a sum. All lanes take one factor."""
        (factor,) = {factors} if isinstance(factors, int) else factors.values
        factor = centre(factor, self.modulus)
        if factor == 1:
            return x
        if x.bound * abs(factor) <= self.limit // 2:
            return self.mul(x, self.const(factor))
        return self._times(self.within(x, (1 << _HALF) - 1), factor)

    def montgomery(self, x: Value, y: Value) -> Value:
        """x y / 2^32."""
        return self.halved(self.mul(x, y))

    def halved(self, x: Value) -> Value:
        """x / 2^32."""
        m = self.modulus
        inverse = self.const(signed(pow(m, -1, 1 << _HALF), _HALF))
        return self.op("halve", (x.bound + (m << _HALF - 1)) >> _HALF, x, inverse, self.const(m))

    def _times(self, x: Value, factor: int) -> Value:
        return self.montgomery(x, self.const(centre(factor << _HALF, self.modulus)))
