"""The space of schemes, and the parts of it that a user pins."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from limbsmith.arith.binary import scheme as binary
from limbsmith.arith.carries import Chain, chain_named
from limbsmith.arith.layout import Layout
from limbsmith.arith.methods import (
    KARATSUBAS,
    MAX_DEPTH,
    ORDERS,
    layouts_for,
    product_named,
    reduction_named,
    reductions_for,
    why_not,
)
from limbsmith.errors import InputError
from limbsmith.fields.prime import PrimeField
from limbsmith.targets.target import Target

MAX_LIMBS = 64
# Karatsuba's method is not tried on halves shorter than this.
_LEAST_HALF = 3
# The planner opens with the first.
_CHAINS = tuple(
    map(chain_named, ("2-way", "sequential-from-top", "sequential", "3-way", "4-way", "parallel"))
)


@dataclass(frozen=True)
class Choices:
    """Each choice that is not None is pinned, and the planner searches the rest."""

    limbs: int | None = None
    radix: float | None = None
    signed: bool | None = None
    product: str | None = None
    reduction: str | None = None
    carries: str | None = None

    def __post_init__(self) -> None:
        if self.limbs is not None and not 1 <= self.limbs <= MAX_LIMBS:
            raise InputError(f"--limbs must be from 1 to {MAX_LIMBS}, not {self.limbs}")
        if self.radix is not None and not 1 <= self.radix <= 64:
            raise InputError(f"--radix is the bits in a limb, from 1 to 64, not {self.radix:g}")
        # Spelling each name checks it.
        self.flags()

    def products(self, count: int, target: Target | None = None) -> tuple[str, ...]:
        """For this many limbs. The planner opens with the first. An accumulator sums a column
        for nothing, so no other order can win there, and Karatsuba's method only on long halves."""
        if self.product is not None:
            _check_for_primes(self.product, binary.BASELINES)
            return (str(product_named(self.product)),)
        accumulates = bool(target and target.accumulator_bits)
        orders, half = (("comba",), 2 * _LEAST_HALF) if accumulates else (ORDERS, _LEAST_HALF)
        depths = [d for d in range(1, MAX_DEPTH + 1) if count >= half << d]
        deep = (f"{name}-{depth}" for depth in depths for name in KARATSUBAS)
        return (*orders, *(str(product_named(name)) for name in deep))

    def reductions(self, field: PrimeField, target: Target) -> tuple[str, ...]:
        if self.reduction is None:
            return reductions_for(field, target)
        _check_for_primes(self.reduction, binary.REDUCTIONS)
        name = reduction_named(self.reduction)
        if reason := why_not(name, field, target):
            raise InputError(f"{name} cannot reduce {field.brief} on {target.name}: {reason}")
        return (name,)

    def binary_product(self) -> str | None:
        return None if self.product is None else _any_product(self.product)

    def binary_reduction(self) -> str | None:
        name = None if self.reduction is None else _any_reduction(self.reduction)
        if name not in (None, *binary.REDUCTIONS):
            raise InputError(
                f"{name} is for prime fields; a binary field has {', '.join(binary.REDUCTIONS)}"
            )
        return name

    def chains(self, target: Target) -> tuple[Chain, ...]:
        """A carry flag runs through full words in just one way."""
        pinned = None if self.carries is None else chain_named(self.carries)
        if not target.carry_flags:
            return _CHAINS if pinned is None else (pinned,)
        if pinned not in (None, Chain()):
            raise InputError(f"{target.name} has full words, so its carries are {Chain()}")
        return (Chain(),)

    def counts(self, field: PrimeField, target: Target) -> range:
        """The numbers of limbs worth trying, from the fewest that the multiplier could read."""
        if self.limbs is not None:
            return range(self.limbs, self.limbs + 1)
        return range(-(-field.bits // target.factor_bits), MAX_LIMBS + 1)

    def layouts(
        self, field: PrimeField, target: Target, reduction: str, count: int
    ) -> list[Layout]:
        return [
            layout
            for layout in layouts_for(field, target, reduction, count)
            if self.signed in (None, layout.signed)
            and (self.radix is None or abs(layout.span / count - self.radix) < 0.005)
        ]

    def flags(self) -> list[str]:
        """The pinned choices as the command line spells them."""
        values = {
            "--limbs": self.limbs,
            "--radix": self.radix and f"{self.radix:g}",
            "--product": self.product is not None and _any_product(self.product),
            "--reduction": self.reduction is not None and _any_reduction(self.reduction),
            "--carries": self.carries is not None and chain_named(self.carries),
        }
        flags = [f"{flag} {value}" for flag, value in values.items() if value]
        if self.signed is not None:
            flags.append("--signed" if self.signed else "--unsigned")
        return flags


def _any_product(name: str) -> str:
    return _named(name, product_named, binary.BASELINES)


def _any_reduction(name: str) -> str:
    return _named(name, reduction_named, binary.REDUCTIONS)


def _named(name: str, for_primes: Callable[[str], object], binary_names: Sequence[str]) -> str:
    if (key := name.strip().lower()) in binary_names:
        return key
    try:
        return str(for_primes(name))
    except InputError as error:
        raise InputError(f"{error}; for a binary field, {', '.join(binary_names)}") from None


def _check_for_primes(name: str, binary_names: Sequence[str]) -> None:
    if (key := name.strip().lower()) in binary_names:
        raise InputError(f"{key} is for binary fields only")
