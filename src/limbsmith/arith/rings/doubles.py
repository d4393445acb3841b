"""Arithmetic modulo an odd number in doubles, which hold integers up to 2^53 exactly."""

from limbsmith.arith.builder import UnfitError
from limbsmith.arith.rings.residues import Multiplier, Residues, centre
from limbsmith.arith.rings.stages import Constants, Value
from limbsmith.arith.rings.workshop import Workshop
from limbsmith.ir.arrays.ops import RECIPROCAL_BITS
from limbsmith.targets.units.unit import Lanes

# An estimate of a quotient is right to this many bits, in any rounding mode.
_PRECISION = 49


class DoubleResidues(Residues):
    """A product that is only added to something is fused with that addition."""

    def __init__(self, shop: Workshop, lanes: Lanes, modulus: int) -> None:
        super().__init__(shop, lanes, modulus)
        self._factors: dict[Value, tuple[Value, Value]] = {}

    def mul(self, x: Value, y: Value) -> Value:
        product = super().mul(x, y)
        self._factors[product] = x, y
        return product

    def add(self, x: Value, y: Value) -> Value:
        for product, other in ((y, x), (x, y)):
            if product in self._factors:
                return self.op("madd", x.bound + y.bound, *self._factors[product], other)
        return super().add(x, y)

    def sub(self, x: Value, y: Value) -> Value:
        if y in self._factors:
            return self.op("msub", x.bound + y.bound, *self._factors[y], x)
        return super().sub(x, y)

    def within(self, x: Value, bound: int) -> Value:
        if x.bound <= bound:
            return x
        if x.bound <= self.modulus // 2:
            raise UnfitError(f"no residue modulo {self.modulus} is within {bound}")
        return self.within(self._remainder("reduce", x.bound, x), bound)

    def scaled(self, x: Value, factors: Constants | int) -> Value:
        """All lanes take one factor."""
        (factor,) = {factors} if isinstance(factors, int) else factors.values
        factor = centre(factor, self.modulus)
        return x if factor == 1 else self.times(x, self.const(factor))

    def multiplier(self, bound: int) -> Multiplier:
        return 1, self.times

    def times(self, x: Value, y: Value) -> Value:
        if min(x.bound, self.loose) * min(y.bound, self.loose) <= self.limit // 2:
            return super().times(x, y)
        if "mulmod" not in self.lanes.ops:
            raise UnfitError("a double cannot hold these products, and plain C has no fused one")
        x, y = (self.within(value, self.modulus << 6) for value in (x, y))
        return self._remainder("mulmod", x.bound * y.bound, x, y)

    def _remainder(self, kind: str, bound: int, *factors: Value) -> Value:
        m = self.modulus
        step = 1 << RECIPROCAL_BITS - 52 - m.bit_length()
        reciprocal = (1 << RECIPROCAL_BITS) // (step * m)
        constants = map(self.const, (reciprocal, step, m))
        return self.op(kind, ((m << _PRECISION - 1) + bound) >> _PRECISION, *factors, *constants)
