"""Inversion and square roots, as Routines that raise to fixed powers.

They call the Programs of the field interface by name.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from limbsmith.fields.prime import PrimeField
from limbsmith.ir.routine import Call, Repeat, Routine, Statement, Variable


def inversion(field: PrimeField) -> Routine:
    """1/a = a^(p - 2), which is 0 at 0."""
    body = _power("r", "a", field.modulus - 2)
    return Routine("inv", (Variable("a"),), (Variable("r"),), tuple(body))


def square_root(field: PrimeField) -> Routine:
    """The method of Tonelli and Shanks, with a fixed number of steps.

    With p - 1 = 2^s q, it starts from x = a^((q + 1) / 2) and t = a^q, so that x^2 = a t. Each step
    clears one bit of the logarithm of t, and keeps that equation.
    """
    s = field.two_adicity
    body = list(_power("w", "a", field.modulus >> (s + 1)))
    body.append(_mul("x", "w", "a"))
    if s > 1:
        body += [_mul("t", "w", "x"), Call("root_of_unity", ("c",), ())]
    for remaining in range(s - 2, -1, -1):
        body += _squarings("w", "t", remaining)
        body += [
            Call("is_one", ("clear",), ("w" if remaining else "t",)),
            _mul("w", "x", "c"),
            Call("select", ("x",), ("w", "x", "clear")),
        ]
        if remaining:
            body += [
                Call("sqr", ("c",), ("c",)),
                _mul("w", "t", "c"),
                Call("select", ("t",), ("w", "t", "clear")),
            ]
    body += [
        Call("sqr", ("w",), ("x",)),
        Call("equal", ("found",), ("w", "a")),
        Call("even_or_zero", ("r",), ("x", "found")),
    ]
    outputs = (Variable("r"), Variable("found", "lanes"))
    return Routine("sqrt", (Variable("a"),), outputs, tuple(body))


def _mul(result: str, a: str, b: str) -> Call:
    return Call("mul", (result,), (a, b))


def _squarings(result: str, source: str, count: int) -> Iterator[Statement]:
    if count > 0:
        yield Call("sqr", (result,), (source,))
    if count > 1:
        yield Repeat(count - 1, (Call("sqr", (result,), (result,)),))


def _power(result: str, base: str, exponent: int) -> Iterator[Statement]:
    """base^exponent, for an exponent that opens with a long run of ones.

    An addition chain on the length of that run gives base^(2^n - 1) for each n in the chain, and
    the remaining bits are covered with those. The result is written only by the last call.
    """
    bits = f"{exponent:b}"
    lengths = _addition_chain(len(bits) - len(bits.lstrip("1")))
    names = {n: f"ones{n}" for n in lengths} | {1: base}
    steps = [(n - m, names[n - m], names[n]) for m, n in pairwise(lengths)]
    runs = "|".join("1" * n for n in reversed(lengths))
    for zeros, ones in re.findall(f"(0*)({runs}|$)", bits[lengths[-1] :])[:-1]:
        steps.append((len(zeros + ones), names.get(len(ones), ""), "power"))
    current = base
    for index, (count, factor, name) in enumerate(steps):
        final = index == len(steps) - 1
        if factor:
            yield from _squarings(name, current, count)
            yield _mul(result if final else name, name, factor)
        else:
            yield from _squarings(name, current, count - 1)
            yield Call("sqr", (result,), (name if count > 1 else current,))
        current = name


def _addition_chain(n: int) -> tuple[int, ...]:
    """A chain from 1 to n in which each step adds an earlier member: Knuth's power tree."""
    chains: dict[int, tuple[int, ...]] = {1: (1,)}
    level: list[tuple[int, ...]] = [(1,)]
    while n not in chains:
        grown = [(*chain, chain[-1] + member) for chain in level for member in chain]
        level = [chain for chain in grown if chains.setdefault(chain[-1], chain) is chain]
    return chains[n]
