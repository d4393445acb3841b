"""Inversion, the square root and the half-trace, as Routines that call Programs by name."""

from collections.abc import Callable, Collection

from limbsmith.arith.binary.scheme import BinaryScheme
from limbsmith.arith.builder import UnfitError
from limbsmith.arith.chains import power, squarings
from limbsmith.ir.routine import Call, Repeat, Routine, Statement, Variable
from limbsmith.prove.claim import Computed, RoutineClaim


def binary_routines(
    scheme: BinaryScheme, names: Collection[str]
) -> list[tuple[Routine, RoutineClaim]]:
    """Those of the named functions that are Routines."""
    field = scheme.layout.field
    routines = []
    for name, computes, body in _ROUTINES:
        if name in names:
            outputs = (Variable("r"), *[Variable("found", "lanes")] * (name == "sqrt"))
            routine = Routine(name, (Variable("a"),), outputs, tuple(body(field.bits)))
            routines.append((routine, RoutineClaim(field.modulus, scheme.stored, computes)))
    return routines


def _inverse(m: int) -> list[Statement]:
    """a^(2^m - 2). The exponent is one run of ones, for which the addition chain is that of Itoh
    and Tsujii: m - 1 squarings, and about log m products."""
    return power("r", "a", (1 << m) - 2)


def _square_root(_m: int) -> list[Statement]:
    """Every element has one, so the condition is set in every lane."""
    return [Call("root", ("r",), ("a",)), Call("equal", ("found",), ("r", "r"))]


def _half_trace(m: int) -> list[Statement]:
    """a + a^4 + a^16 + ..., by Horner's rule."""
    if m % 2 == 0:
        raise UnfitError("only a field of odd degree has a half-trace")
    step = (Call("add", ("w",), ("w", "a")), *[Call("sqr", ("w",), ("w",))] * 2)
    rest = [Repeat(m // 2 - 1, step)] * (m > 3)
    return [*squarings("w", "a", 2), *rest, Call("add", ("r",), ("w", "a"))]


_ROUTINES: tuple[tuple[str, Computed, Callable[[int], list[Statement]]], ...] = (
    ("inv", "inverse", _inverse),
    ("sqrt", "square_root", _square_root),
    ("half_trace", "half_trace", _half_trace),
)
