"""A file as users have stored it. Every release must take it unchanged: only ever add to it."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import NamedTuple

from limbsmith.formula import Condition, Value, cswap, select


class Pair(NamedTuple):
    x: Value
    y: Value


@dataclass
class Point:
    x: Value
    y: Value


def _horner(x, coefficients):
    total = 0
    for coefficient in coefficients:
        total = total * x + coefficient
    return total


def polynomial(x, degree=2, *, lowest):
    """A default is a constant, and a keyword is a parameter."""
    return _horner(x, [*range(-degree, 0), lowest])


def constants(a, b):
    return 3 - a, -5 * b + a * (2**300 + 1), a + -7, -(+b) - 2**521, b**0 + a * 0, a**3


def passed_on(a, unused, b, ignored: Condition):
    total = sum([a, b])
    return {"b": b, "a": a, "seven": 7, "minus one": -1, "total": total, "again": b + a}


def chosen(a: Value, first: Condition, b: Value, second: Condition) -> Pair:
    a, b = cswap(a, b, first)
    return Pair(select(a.square(), 1, second), select(-2, a - b, first))


def nested(a, b):
    return Point(a + b, a - b), [a + a, (2 * a,)]


def read(t1, k, state, rax, register, constants, frame, λ):
    """*/ #error /* ??/ @ $$ \\ é \\"""
    return {"int": t1 + k + state, "*/": rax - register + constants - frame + λ}


def wide(a, b, c, d, e, f, g, h, i, j, k, m, n, o, p, q, r, s, swap: Condition):
    values = [a, b, c, d, e, f, g, h, i, j, k, m, n, o, p, q, r, s]
    return [*cswap(a * s, r, swap), sum(values), *reversed(values[6:])]


def nothing():
    return 12345


line = functools.partial(polynomial, degree=1)
