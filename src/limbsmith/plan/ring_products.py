"""Chooses how to multiply in a ring, by building the likely methods and modelling their cost."""

from collections.abc import Iterator

from limbsmith.arith.builder import UnfitError
from limbsmith.arith.rings.butterflies import least_bits
from limbsmith.arith.rings.levels import split_product
from limbsmith.arith.rings.methods import HALVES, WAYS, Method, Splitting, Transforms, method_named
from limbsmith.arith.rings.ntt import shapes
from limbsmith.arith.rings.remainders import ntt_product
from limbsmith.arith.rings.splits import Karatsuba, Split, Toom, ways_of
from limbsmith.arith.rings.workshop import Workshop
from limbsmith.errors import InputError
from limbsmith.fields.rings import PolynomialRing
from limbsmith.ir.arrays.procedures import stack_bytes
from limbsmith.schedule.arrays import cycles
from limbsmith.targets.target import Target
from limbsmith.targets.units import unit_of
from limbsmith.targets.units.unit import Unit

# For a product's arrays. It leaves room for spills and for callers, on a stack of 64 KiB.
STACK_BYTES = 40 * 1024
# The sizes of schoolbook product that are worth trying below the splits.
_LEAST, _MOST = 3, 12


def ranked_products(
    ring: PolynomialRing,
    target: Target,
    bound: int,
    pin: str | None = None,
    first: int | None = None,
) -> list[tuple[str, float]]:
    """Methods and their modelled cycles, best first, where the coefficients of the second factor
    are at most `bound`. A pin leaves one method, or for `ntt` one of each shape."""
    unit = unit_of(target)
    pinned = None if pin is None else method_named(pin)
    methods: list[Method] = [Transforms(shape) for shape in shapes(ring, unit.lanes("i16"))]
    if pinned is None:
        methods += _splittings(ring, unit)
    elif pinned != Transforms():
        methods = [pinned]
    ranked, refusals = [], []
    for method in methods:
        shop = Workshop(unit)
        try:
            name = build_product(shop, ring, method, "product", bound, first)
        except InputError as refusal:
            refusals.append(refusal)
        else:
            ranked.append((str(method), cycles(shop.book([name]), name, target)))
    if not ranked:
        raise refusals[0]
    return sorted(ranked, key=lambda entry: entry[1])


def build_product(
    shop: Workshop,
    ring: PolynomialRing,
    method: Method | str,
    name: str,
    bound: int,
    first: int | None = None,
) -> str:
    """Adds r = a b, where the coefficients of b are at most `bound`, and gives its name.
    Transforms may also gain from a bound on the `first` factor."""
    method = method_named(method) if isinstance(method, str) else method
    try:
        if isinstance(method, Splitting):
            name = split_product(shop, ring, method, name, bound)
        else:
            name = _by_transforms(shop, ring, method, name, bound, first)
        if (needed := stack_bytes(shop.procedures, name)) > STACK_BYTES:
            raise UnfitError(f"it needs {needed} bytes of stack, and may have {STACK_BYTES}")
    except UnfitError as error:
        raise InputError(f"the product {method} does not suit {ring}: {error}") from None
    return name


def _by_transforms(
    shop: Workshop,
    ring: PolynomialRing,
    method: Transforms,
    name: str,
    bound: int,
    first: int | None = None,
) -> str:
    shape, least = method.shape, least_bits(shop.unit.lanes("i16"))
    if shape is None:
        raise UnfitError("it has no shape yet, as ntt-3x512 has")
    if shape.points < 2 * ring.degree - 1:
        raise UnfitError(f"{shape.points} points cannot hold {2 * ring.degree - 1} coefficients")
    if shape.bits < least:
        raise UnfitError(f"on this target it needs at least {1 << least} columns")
    return ntt_product(shop, ring, shape, name, bound, first)


def _splittings(ring: PolynomialRing, unit: Unit) -> Iterator[Splitting]:
    """At most one split of several ways, and then halves. Plain C is never given doubles unasked:
    not every CPU has them."""
    has_doubles = any(lanes.word == "f64" and lanes.count > 1 for lanes in unit.all_lanes)
    tops: list[tuple[Split, ...]] = [(), (Karatsuba(3),), *((Toom(ways),) for ways in WAYS)]
    for in_doubles in (False, True)[: 1 + has_doubles]:
        yield Splitting((), in_doubles)
        for top in tops:
            for depth in range(not top, ring.degree.bit_length()):
                splits = (*top, *[HALVES] * depth)
                if _LEAST <= -(-ring.degree // ways_of(splits)) <= _MOST:
                    yield Splitting(splits, in_doubles)
