"""The products and reductions by name, and the fields and targets that each one serves."""

import re
from dataclasses import dataclass
from typing import Literal

from limbsmith.arith.folds import FOLDS
from limbsmith.arith.layout import Layout, layouts_of, montgomery_layouts
from limbsmith.errors import InputError
from limbsmith.fields.prime import PrimeField
from limbsmith.targets.target import Target

ORDERS = ("scheduled", "schoolbook", "comba", "recursive")
KARATSUBAS = ("karatsuba", "karatsuba-refined", "karatsuba-reduced")
PRODUCTS = (*ORDERS, *KARATSUBAS)
MAX_DEPTH = 6
# It pays only in a sum of products.
BY_PAIRS = "karatsuba-pairs"

WORD_FOLDS = ("fold-words", "fold-bits")
MONTGOMERY = ("montgomery-product", "montgomery-operand")
REDUCTIONS = (*FOLDS, *WORD_FOLDS, *MONTGOMERY)

_MAX_C_BITS = 64
_MAX_SOLINAS_TERMS = 5
# Each fold of a carry must shorten it by at least this much.
_LEAST_GAP = 16


@dataclass(frozen=True)
class Product:
    """`depth` levels of Karatsuba's method over products in the given order."""

    order: str
    variant: Literal["plain", "refined", "reduced", "pairs"] = "plain"
    depth: int = 0

    def __str__(self) -> str:
        if not self.depth:
            return self.order
        variant = f"-{self.variant}" * (self.variant != "plain")
        return f"karatsuba{variant}" + f"-{self.depth}" * (self.depth > 1)


def product_named(name: str) -> Product:
    key = name.strip().lower()
    if key in ORDERS:
        return Product(key)
    if key == BY_PAIRS:
        return Product(ORDERS[0], "pairs", 1)
    match = re.fullmatch(rf"karatsuba(-refined|-reduced)?(?:-([1-{MAX_DEPTH}]))?", key)
    if not match:
        raise InputError(
            f"unknown product {name[:40]!r}; the choices are {', '.join(PRODUCTS)}; "
            f"a depth from -2 to -{MAX_DEPTH} may follow each karatsuba; or {BY_PAIRS}"
        )
    depth = int(match[2] or 1)
    if match[1]:
        return Product(ORDERS[0], "refined" if match[1] == "-refined" else "reduced", depth)
    return Product(ORDERS[0], "plain", depth)


def reduction_named(name: str) -> str:
    key = name.strip().lower()
    if key not in REDUCTIONS:
        raise InputError(
            f"unknown reduction {name[:40]!r}; the choices are {', '.join(REDUCTIONS)}"
        )
    return key


def signed_bits(n: int) -> dict[int, int]:
    """The non-adjacent form: the fewest signs, by bit position, that sum to n."""
    signs, position = {}, 0
    while n:
        if n & 1:
            signs[position] = 2 - (n & 3)
            n -= signs[position]
        n, position = n >> 1, position + 1
    return signs


def why_not(reduction: str, field: PrimeField, target: Target) -> str | None:
    """The reason why a reduction cannot serve this field on this target, if there is one."""
    c_bits = field.c.bit_length()
    if reduction in MONTGOMERY:
        return None
    if reduction == "solinas":
        terms = signed_bits(field.c)
        if not 1 < len(terms) <= _MAX_SOLINAS_TERMS or c_bits > field.bits - _LEAST_GAP:
            return (
                f"it needs 2^k less a sum of 2 to {_MAX_SOLINAS_TERMS} much smaller powers of two"
            )
        if target.carry_flags and any(at % _LEAST_GAP for at in (field.bits, *terms)):
            return f"on full words it needs exponents that are multiples of {_LEAST_GAP}"
        return None if c_bits > _LEAST_GAP else "c is small enough for a plain fold"
    if (reduction in WORD_FOLDS) != bool(target.carry_flags):
        return f"it is for targets {'without' if target.carry_flags else 'with'} a carry flag"
    if c_bits > min(_MAX_C_BITS, field.bits - _LEAST_GAP):
        return f"it needs 2^k - c with c below 2^{_MAX_C_BITS} and far below 2^k"
    if reduction == "fold-words" and c_bits + -field.bits % target.word_bits >= target.word_bits:
        return "c, moved up to the next word boundary, does not fit a word"
    return None


def reductions_for(field: PrimeField, target: Target) -> tuple[str, ...]:
    """Those worth trying. Montgomery's cannot win where c is a small part of p."""
    usable = [name for name in REDUCTIONS if not why_not(name, field, target)]
    if 8 * field.c.bit_length() <= field.bits and len(usable) > len(MONTGOMERY):
        return tuple(name for name in usable if name not in MONTGOMERY)
    return tuple(usable)


def layouts_for(field: PrimeField, target: Target, reduction: str, count: int) -> list[Layout]:
    montgomery = reduction in MONTGOMERY
    if target.carry_flags:
        full = Layout(field, count, count * target.word_bits, montgomery=montgomery)
        return [full] if count == -(-field.bits // target.word_bits) else []
    if montgomery:
        return montgomery_layouts(field, count, min(target.factor_bits, target.word_bits - 1))
    # The high half of a product then lies at the foot of the next column.
    return layouts_of(field, count, target.factor_bits * target.multiplies_in_halves)
