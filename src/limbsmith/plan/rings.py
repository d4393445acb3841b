"""Chooses the product of a ring, then builds and proves the functions that are wanted."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from limbsmith.arith.builder import UnfitError
from limbsmith.arith.rings import linear
from limbsmith.arith.rings.workshop import Workshop
from limbsmith.errors import InputError
from limbsmith.fields.rings import PolynomialRing
from limbsmith.ir.arrays.procedures import Book, op_counts
from limbsmith.plan.ring_inverse import build_inverse
from limbsmith.plan.ring_products import build_product, ranked_products
from limbsmith.prove.arrays.claims import ArrayProof
from limbsmith.prove.arrays.proofs import prove_book
from limbsmith.prove.claim import ProofError
from limbsmith.targets.target import Target
from limbsmith.targets.units import unit_of

# The most that a coefficient of the second factor of `mul_small` may be.
SMALL = 2
_BUILDERS: Mapping[str, Callable[[Workshop, PolynomialRing], str]] = {
    "from_bytes": linear.decoding,
    "to_bytes": linear.encoding,
    "set_u32": linear.constant,
    "add": linear.addition,
    "sub": linear.subtraction,
    "neg": linear.negation,
    "mul_u32": linear.multiple,
    "inv": lambda shop, ring: build_inverse(shop, ring, "inverse"),
}
INTERFACE = (*_BUILDERS, "mul")


@dataclass(frozen=True)
class RingModule:
    """`functions` gives the Procedure behind each function. `rankings` has, for each product, the
    methods with their modelled cycles, from the one that was built."""

    ring: PolynomialRing
    target: Target
    functions: Mapping[str, str]
    rankings: Mapping[str, Sequence[tuple[str, float]]]
    book: Book
    proofs: Mapping[str, ArrayProof]

    @property
    def method(self) -> str:
        return self.rankings["mul"][0][0]

    @property
    def has_doubles(self) -> bool:
        counts = (op_counts(self.book, name) for name in self.functions.values())
        return any(word == "f64" for each in counts for word, _, _ in each)


def packed_functions(ring: PolynomialRing) -> tuple[str, ...]:
    """Those that the functions over packed encodings need."""
    return ("from_bytes", "to_bytes", "add", "sub", "mul", "inv", *["set_u32"] * ring.is_field)


def plan_ring(
    ring: PolynomialRing, target: Target, pin: str | None = None, wanted: Sequence[str] = INTERFACE
) -> RingModule:
    """`pin` is the method of the products, if it is not to be searched for."""
    shop = Workshop(unit_of(target))
    most = ring.q // 2
    bounds = {"mul": (most, most), "mul_small": (most, min(SMALL, most)), "mul_ternary": (1, 1)}
    products = {name: bounds[name] for name in wanted if name in bounds}
    rankings = {x: ranked_products(ring, target, b, pin, a) for x, (a, b) in products.items()}

    def built(name: str) -> str:
        if name in _BUILDERS:
            return _BUILDERS[name](shop, ring)
        a, b = products[name]
        return build_product(shop, ring, rankings[name][0][0], f"{name}_stages", b, a)

    try:
        functions = {name: built(name) for name in wanted}
        book = shop.book(functions.values())
        return RingModule(ring, target, functions, rankings, book, prove_book(book, shop.claims))
    except (UnfitError, ProofError) as error:
        raise InputError(f"{ring} cannot be proved on {target.name}: {error}") from None
