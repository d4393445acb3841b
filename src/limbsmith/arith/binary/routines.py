"""Inversion, square roots and traces, as Routines that call the field interface by name."""

from collections.abc import Collection

from limbsmith.arith.binary.scheme import BinaryScheme
from limbsmith.arith.builder import UnfitError
from limbsmith.arith.chains import power, squarings
from limbsmith.ir.routine import Call, Repeat, Routine, Statement, Variable
from limbsmith.prove.claim import RoutineClaim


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


def _square_root(m: int) -> list[Statement]:
    return [*squarings("r", "a", m - 1), Call("equal", ("found",), ("r", "r"))]


def _trace(m: int) -> list[Statement]:
    return _sum_of_powers(1, m - 1)


def _half_trace(m: int) -> list[Statement]:
    if m % 2 == 0:
        raise UnfitError("only a field of odd degree has a half-trace")
    return _sum_of_powers(2, m // 2)


def _sum_of_powers(stride: int, steps: int) -> list[Statement]:
    """By Horner's rule, with `stride` squarings between the terms."""
    first, again = squarings("w", "a", stride), squarings("w", "w", stride)
    rest = [Repeat(steps - 1, (Call("add", ("w",), ("w", "a")), *again))] * (steps > 1)
    return [*first, *rest, Call("add", ("r",), ("w", "a"))]


_ROUTINES = (
    ("inv", "inverse", _inverse),
    ("sqrt", "square_root", _square_root),
    ("trace", "trace", _trace),
    ("half_trace", "half_trace", _half_trace),
)
