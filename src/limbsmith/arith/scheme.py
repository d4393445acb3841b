"""The choices that fix how a field is computed on a target."""

from dataclasses import dataclass
from functools import cached_property

from limbsmith.arith.binary.scheme import BinaryScheme
from limbsmith.arith.carries import Chain
from limbsmith.arith.layout import Layout
from limbsmith.arith.methods import Product, product_named
from limbsmith.arith.words.folds import stored_total
from limbsmith.prove.claim import Limb, Shape, capped
from limbsmith.targets.target import Target


@dataclass(frozen=True)
class Scheme:
    target: Target
    layout: Layout
    product: str
    reduction: str
    carries: Chain

    @property
    def method(self) -> Product:
        return product_named(self.product)

    @property
    def reorders(self) -> bool:
        """Whether the scheduler may change the order in which the operations were built."""
        return self.method.order == "scheduled"

    @cached_property
    def stored(self) -> Shape:
        """The ranges of every element that the field interface takes and returns: carried limbs,
        without their slack where the multiplier has no room for it; or full words."""
        most = (1 << self.target.factor_bits) - 1
        if self.target.carry_flags:
            total = stored_total(self.layout, self.reduction)
            return capped(
                tuple(
                    Limb(at + self.layout.offset, 0, min(most, total >> at))
                    for at in self.layout.positions
                ),
                total,
            )
        return tuple(Limb(x.position, x.lo, min(x.hi, most)) for x in self.layout.carried)

    def words(self, value: int) -> list[int]:
        """The stored words of an element."""
        return self.layout.digits(value)

    def __str__(self) -> str:
        carries = f", {self.carries} carries" * (not self.target.carry_flags)
        return f"{self.layout}, {self.product}, {self.reduction}{carries}"


AnyScheme = Scheme | BinaryScheme


def is_signed(scheme: AnyScheme) -> bool:
    return isinstance(scheme, Scheme) and scheme.layout.signed
