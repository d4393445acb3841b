"""The space of schemes, and the parts of it that a user pins."""

from collections.abc import Iterable
from dataclasses import dataclass

from limbsmith.arith.carries import Chain, chain_named
from limbsmith.arith.folds import FOLDS
from limbsmith.arith.layout import Layout, layouts_of
from limbsmith.arith.products import PRODUCTS
from limbsmith.errors import InputError
from limbsmith.fields.prime import PrimeField
from limbsmith.targets.target import Target

MAX_LIMBS = 40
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
        if self.limbs is not None and not 2 <= self.limbs <= MAX_LIMBS:
            raise InputError(f"--limbs must be from 2 to {MAX_LIMBS}, not {self.limbs}")
        if self.radix is not None and not 1 <= self.radix <= 64:
            raise InputError(f"--radix is the bits in a limb, from 1 to 64, not {self.radix:g}")
        # Reading each list checks the name in it.
        _ = self.products, self.reductions, self.chains

    @property
    def products(self) -> tuple[str, ...]:
        return _named(self.product, PRODUCTS, "product")

    @property
    def reductions(self) -> tuple[str, ...]:
        return _named(self.reduction, FOLDS, "reduction")

    @property
    def chains(self) -> tuple[Chain, ...]:
        return _CHAINS if self.carries is None else (chain_named(self.carries),)

    def counts(self, field: PrimeField, target: Target) -> range:
        """The numbers of limbs worth trying, from the fewest that the multiplier could read."""
        if self.limbs is not None:
            return range(self.limbs, self.limbs + 1)
        return range(-(-field.bits // target.factor_bits), MAX_LIMBS + 1)

    def layouts(self, field: PrimeField, count: int) -> list[Layout]:
        return [
            layout
            for layout in layouts_of(field, count)
            if self.signed in (None, layout.signed)
            and (self.radix is None or abs(layout.span / count - self.radix) < 0.005)
        ]

    def flags(self) -> list[str]:
        """The pinned choices as the command line spells them."""
        values = {
            "--limbs": self.limbs,
            "--radix": self.radix and f"{self.radix:g}",
            "--product": self.product and self.products[0],
            "--reduction": self.reduction and self.reductions[0],
            "--carries": self.carries and self.chains[0],
        }
        flags = [f"{flag} {value}" for flag, value in values.items() if value]
        if self.signed is not None:
            flags.append("--signed" if self.signed else "--unsigned")
        return flags


def _named(name: str | None, known: Iterable[str], what: str) -> tuple[str, ...]:
    if name is None:
        return tuple(known)
    if name.strip().lower() not in known:
        raise InputError(f"unknown {what} {name[:40]!r}; the choices are {', '.join(known)}")
    return (name.strip().lower(),)
