"""Inversion and square roots, as Routines that raise to fixed powers.

They call the Programs of the field interface by name.
"""

from collections.abc import Iterator
from math import isqrt

from limbsmith.arith.chains import power, product, squarings
from limbsmith.fields.prime import PrimeField
from limbsmith.ir.routine import Call, Repeat, Routine, Statement, Variable

# Below this many bits, the products that blocks add outweigh the squarings that they save.
_LEAST_BITS_FOR_BLOCKS = 24


def inversion(field: PrimeField) -> Routine:
    """1/a = a^(p - 2), which is 0 at 0."""
    body = power("r", "a", field.modulus - 2)
    return Routine("inv", (Variable("a"),), (Variable("r"),), tuple(body))


def square_root(field: PrimeField) -> Routine:
    """The method of Tonelli and Shanks, with a fixed number of steps.

    With p - 1 = 2^s q, it starts from x = a^((q + 1) / 2) and t = a^q, so that x^2 = a t. Each step
    clears one bit of the logarithm of t, and keeps that equation. Beyond the first power, that
    takes about s^1.5 squarings and 3 s products.
    """
    s = field.two_adicity
    body = list(_opening(field.modulus >> (s + 1), with_t=s > 1))
    if s > 1:
        body.append(Call("root_of_unity", ("c",), ()))
        body += _clear_logarithm(s - 1, "x")
    body += [
        Call("sqr", ("w",), ("x",)),
        Call("equal", ("found",), ("w", "a")),
        Call("even_or_zero", ("r",), ("x", "found")),
    ]
    outputs = (Variable("r"), Variable("found", "lanes"))
    return Routine("sqrt", (Variable("a"),), outputs, tuple(body))


def inverse_root(field: PrimeField) -> Routine:
    """For a square other than 0, an r with a r^2 = 1; and 0 for 0. So a root of u / v is u times
    that of u v, with no inversion. The steps are those of `square_root`, and keep a x^2 = t."""
    s = field.two_adicity
    # Adding p - 1 changes no power of a unit, and keeps that of 0 at 0.
    exponent = field.modulus >> (s + 1)
    exponent += (field.modulus - 1) * (exponent < 2)
    body = power("x" if s > 1 else "r", "a", exponent)
    if s > 1:
        body += [Call("sqr", ("w",), ("x",)), product("t", "w", "a")]
        body += [Call("root_of_unity", ("c",), ()), *_clear_logarithm(s - 1, "r")]
    return Routine("inv_sqrt", (Variable("a"),), (Variable("r"),), tuple(body))


def _opening(exponent: int, *, with_t: bool) -> Iterator[Statement]:
    """x = a^(exponent + 1) and t = a^(2 exponent + 1)."""
    if exponent == 0:
        # No Program only copies, but a selection between equals does.
        yield Call("is_one", ("clear",), ("a",))
        yield from (Call("select", (copy,), ("a", "a", "clear")) for copy in "xt")
    elif not with_t:
        yield from power("x", "a", exponent + 1)
    else:
        w = "w" if exponent > 1 else "a"
        yield from power(w, "a", exponent) if exponent > 1 else ()
        yield from (product("x", w, "a"), product("t", w, "x"))


def _clear_logarithm(bits: int, result: str) -> Iterator[Statement]:
    """A bit is found by squaring away all those above it.

    So that this is not done afresh for each bit, u takes a block of them at a time from t. It is
    cleared alongside t by h, a root of unity of the order of the block.
    """
    step = (*_unless_clear("x", "c"), Call("sqr", ("c",), ("c",)), *_unless_clear("t", "c"))
    if bits >= _LEAST_BITS_FOR_BLOCKS:
        width = isqrt(bits) + 1
        blocks = (bits - 1) // width
        yield from squarings("root", "c", bits - width)
        block = (
            *squarings("u", "t", bits - width, fewer=width),
            Call("sqr", ("h",), ("root",)),
            *_each_bit("u", width, (*step, *_unless_clear("u", "h"), Call("sqr", ("h",), ("h",)))),
            *step,
        )
        yield Repeat(blocks, block)
        bits -= blocks * width
    yield from _each_bit("t", bits, step)
    yield from _unless_clear("x", "c", result)


def _each_bit(source: str, bits: int, step: tuple[Statement, ...]) -> Iterator[Statement]:
    """Tests each bit of the source's logarithm, and takes the step after all but the last."""
    if bits > 1:
        test = (*squarings("w", source, bits - 1, fewer=1), Call("is_one", ("clear",), ("w",)))
        yield Repeat(bits - 1, (*test, *step))
    yield Call("is_one", ("clear",), (source,))


def _unless_clear(name: str, factor: str, result: str = "") -> tuple[Call, Call]:
    return product("w", name, factor), Call("select", (result or name,), ("w", name, "clear"))
