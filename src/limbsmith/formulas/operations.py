"""The straight-line operations of every generated field, each as a formula."""

from collections.abc import Mapping
from functools import lru_cache

from limbsmith.fields.binary import BinaryField
from limbsmith.fields.expressions import Expr, constant, select
from limbsmith.fields.prime import PrimeField
from limbsmith.formulas.formula import Formula, trace


def _even_or_zero(a: Expr, keep: Expr) -> dict[str, Expr]:
    return {"r": select(keep, constant(0), select(a.is_even(), -a, a))}


@lru_cache
def operations(field: PrimeField | BinaryField) -> Mapping[str, Formula]:
    """The public operations, and then those that only a prime field's square root calls."""
    formulas: tuple[Formula, ...] = (
        trace("set_u32", lambda v: {"r": v}, v="u32"),
        trace("from_bytes", lambda a: {"r": a, "canonical": a.is_canonical()}, a="bytes"),
        trace("to_bytes", lambda a: {"r": a}, r="bytes"),
        trace("add", lambda a, b: {"r": a + b}),
        trace("sub", lambda a, b: {"r": a - b}),
        trace("neg", lambda a: {"r": -a}),
        trace("mul", lambda a, b: {"r": a * b}),
        trace("sqr", lambda a: {"r": a.square()}),
        trace("mul_u32", lambda a, v: {"r": a * v}, v="u32"),
        trace("is_zero", lambda a: {"zero": a.is_zero()}),
        trace("equal", lambda a, b: {"equal": (a - b).is_zero()}),
        trace("select", lambda a, b, lanes: {"r": select(lanes, a, b)}, lanes="lanes"),
        trace(
            "cswap",
            lambda a, b, lanes: {"a": select(lanes, a, b), "b": select(lanes, b, a)},
            lanes="lanes",
        ),
    )
    if isinstance(field, PrimeField):
        formulas += (
            trace("root_of_unity", lambda: {"r": constant(field.root_of_unity())}),
            trace("is_one", lambda a: {"one": (a - 1).is_zero()}),
            trace("even_or_zero", _even_or_zero, keep="lanes"),
        )
    return {formula.name: formula for formula in formulas}
