"""The choices that fix how a field is computed on a target."""

from dataclasses import dataclass

from limbsmith.arith.carries import Chain
from limbsmith.arith.layout import Layout
from limbsmith.prove.claim import Limb, Shape
from limbsmith.targets.target import Target


@dataclass(frozen=True)
class Scheme:
    target: Target
    layout: Layout
    product: str
    reduction: str
    carries: Chain

    @property
    def stored(self) -> Shape:
        """The ranges of every element that the field interface takes and returns: carried limbs,
        without their slack where the multiplier has no room for it."""
        most = (1 << self.target.factor_bits) - 1
        return tuple(Limb(x.position, x.lo, min(x.hi, most)) for x in self.layout.carried)

    def __str__(self) -> str:
        return f"{self.layout}, {self.product}, {self.reduction}, {self.carries} carries"
