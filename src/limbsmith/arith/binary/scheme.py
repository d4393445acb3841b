"""The choices that fix how a binary field is computed on a target.

    scheme = binary_scheme(field, target_named("portable32"), "comba", "fold-shifts")
    module = build_module(scheme, Contents(functions, loops))       # proved; `emit.files` prints it

`plan.binary.plan_binary` searches for the best scheme. A scheme goes wherever that of a prime field
does: `formulas.lowering.lower`, Loops (fused, staged or compact) and lib/kernels.toml, whose
targets for a binary field are portable32, portable64, pclmul and pmull. In a formula, an integer
constant stands for the polynomial that has its bits. Beyond the field interface, `functions` may
name `half_trace`, and `trace` and the parts of a product in `formulas.binary_parts`.
"""

from dataclasses import dataclass
from functools import cached_property

from limbsmith.arith.methods import Product, product_named
from limbsmith.fields.binary import BinaryField
from limbsmith.fields.exact import exact
from limbsmith.ir.ops import low
from limbsmith.prove.claim import Limb, Shape
from limbsmith.targets.carryless import carryless_target
from limbsmith.targets.target import Target

# Products that use no multiplier.
SHIFT_AND_XOR, COMB = BASELINES = ("shift-and-xor", "comb")
# A lazy fold stops at the end of the top limb, and not at the degree of the field.
LAZY = "-lazy"
BY_SHIFTS, BY_MULTIPLIER = FOLDS = ("fold-shifts", "fold-multiply")
MONTGOMERY = "montgomery"
REDUCTIONS = (*FOLDS, *(fold + LAZY for fold in FOLDS), MONTGOMERY)

LEAK = (
    "NOT CONSTANT-TIME: the comb reads a table at addresses that depend on a factor. "
    "It is a baseline for measurements, and must never be given a secret."
)


@dataclass(frozen=True)
class BinaryLayout:
    """An element is a polynomial below t^degree, in full limbs. In Montgomery's form it is the
    element times t^span."""

    field: BinaryField
    limb_bits: int
    degree: int
    montgomery: bool = False

    @property
    def count(self) -> int:
        return -(-self.field.bits // self.limb_bits)

    @property
    def span(self) -> int:
        return self.count * self.limb_bits

    @property
    def offset(self) -> int:
        """The power of t that bit 0 of a stored element is worth."""
        return -self.span if self.montgomery else 0

    @property
    def widths(self) -> tuple[int, ...]:
        """Of a canonical element's limbs."""
        starts = range(0, self.span, self.limb_bits)
        return tuple(min(self.limb_bits, self.field.bits - start) for start in starts)

    def __str__(self) -> str:
        form = ", in Montgomery's form" * self.montgomery
        return f"{self.count} limb{'s' * (self.count > 1)} of {self.limb_bits} bits{form}"


@dataclass(frozen=True)
class BinaryScheme:
    target: Target
    layout: BinaryLayout
    product: str
    reduction: str

    @property
    def method(self) -> Product:
        return Product(self.product) if self.product in BASELINES else product_named(self.product)

    @property
    def reorders(self) -> bool:
        """Whether the scheduler may change the order. That pays only in vector registers."""
        return self.method.order == "scheduled" and self.target.word_bits > self.layout.limb_bits

    @property
    def leaks(self) -> bool:
        return self.product == COMB

    @cached_property
    def stored(self) -> Shape:
        return shape_of(self.layout.degree, self.target.word_bits, self.layout.offset)

    def words(self, value: int) -> list[int]:
        """The stored words of an element."""
        held = exact(self.layout.field).reduce(value << -self.layout.offset)
        return [held >> x.position - self.layout.offset & x.hi for x in self.stored]

    def __str__(self) -> str:
        return f"{self.layout}, {self.product}, {self.reduction}"


def shape_of(bits: int, word_bits: int, offset: int = 0) -> Shape:
    """The words of any polynomial of so many bits."""
    starts = range(0, bits, word_bits)
    return tuple(Limb(offset + at, 0, low(-1, min(word_bits, bits - at))) for at in starts)


def binary_scheme(field: BinaryField, target: Target, product: str, reduction: str) -> BinaryScheme:
    """The scheme's target is the given one as `targets.carryless` adapts it to the product."""
    target = carryless_target(target, multiplier=product not in BASELINES)
    limb_bits = target.factor_bits
    degree = field.bits + -field.bits % limb_bits * reduction.endswith(LAZY)
    layout = BinaryLayout(field, limb_bits, degree, reduction == MONTGOMERY)
    return BinaryScheme(target, layout, product, reduction)
