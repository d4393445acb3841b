"""Compares a compiled field with exact arithmetic, on extreme and random inputs."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import reduce

from limbsmith.fields.exact import Polynomials, Residues, exact
from limbsmith.prove.claim import Shape
from limbsmith.toolchain.loaded import LoadedField
from limbsmith.toolchain.server import Buffer


class MismatchError(Exception):
    """The message names the function and its inputs."""


def extreme_limbs(rng: random.Random, shape: Shape) -> list[int]:
    """Mostly limbs at or beside the ends of their ranges, or beside a power of two."""
    style = rng.randrange(6)
    limbs = []
    for limb in shape:
        power = 1 << max(limb.hi.bit_length() - 1, 0)
        special = (limb.hi, limb.lo, limb.hi - 1, limb.lo + 1, power - 1, power, 0)
        anywhere = rng.randint(limb.lo, limb.hi)
        picks = (limb.hi, rng.choice(special[:2]), rng.choice(special), anywhere)
        pick = picks[style] if style < len(picks) else rng.choice(picks)
        limbs.append(min(max(pick, limb.lo), limb.hi))
    return within_total(limbs, shape)


def within_total(limbs: list[int], shape: Shape) -> list[int]:
    """The limbs, each lowered from the top down as far as the shape's total demands."""
    room = shape[-1].total
    if room is not None:
        for i in reversed(range(len(limbs))):
            shift = shape[i].position - shape[0].position
            limbs[i] = min(limbs[i], room >> shift)
            room -= limbs[i] << shift
    return limbs


def worth(limbs: Sequence[int], shape: Shape, p: int, kind: type[Residues] = Residues) -> int:
    field = kind(p)
    terms = (field.mul(x, field.power(2, at.position)) for x, at in zip(limbs, shape, strict=True))
    return reduce(field.add, terms, 0)


def compare(field: LoadedField, rounds: int) -> int:
    """Returns the number of calls that were checked, or raises MismatchError."""
    comparison = _Comparison(field)
    for number in range(rounds):
        comparison.round(slow=number % 10 == 0)
    return comparison.calls


class _Comparison:
    def __init__(self, field: LoadedField) -> None:
        self.calls = 0
        self._field = field
        self._layout = field.scheme.layout
        self._p, self._exact = self._layout.field.modulus, exact(self._layout.field)
        self._rng = random.Random(self._p)
        self._inputs = ""

    def round(self, *, slow: bool) -> None:
        field, f, rng = self._field, self._exact, self._rng
        (a, xs), (b, ys) = self._element(), self._element()
        v, mask = rng.choice((0, 1, 2**32 - 1, rng.getrandbits(32))), rng.getrandbits(32)
        self._inputs = f"limbs {field.limbs(a)} and {field.limbs(b)}, v = {v}, lanes = {mask:#x}"
        pairs = list(zip(xs, ys, strict=True))
        chosen = [pair[mask >> lane & 1] for lane, pair in enumerate(pairs)]
        for name, arguments, expected in (
            ("set_u32", (v,), [f.reduce(v)] * field.lanes),
            ("add", (a, b), [f.add(x, y) for x, y in pairs]),
            ("sub", (a, b), [f.sub(x, y) for x, y in pairs]),
            ("mul", (a, b), [f.mul(x, y) for x, y in pairs]),
            ("neg", (a,), [f.sub(0, x) for x in xs]),
            ("sqr", (a,), [f.mul(x, x) for x in xs]),
            ("mul_u32", (a, v), [f.mul(x, v) for x in xs]),
            ("select", (a, b, mask), chosen),
            *([("inv", (a,), [f.inverse(x) for x in xs])] if slow else ()),
        ):
            r = field.element()
            field.call(name, r, *arguments)
            self._expect(name, self._values(name, r), expected)
        self._expect("is_zero", field.call("is_zero", a), _mask(x == 0 for x in xs))
        self._expect("equal", field.call("equal", a, b), _mask(x == y for x, y in pairs))
        self._bytes(a, xs)
        if slow:
            self._roots(a, xs)
            self._packed()
        field.call("cswap", a, b, mask)
        others = [pair[~mask >> lane & 1] for lane, pair in enumerate(pairs)]
        self._expect("cswap", self._values("cswap", a) + self._values("cswap", b), chosen + others)

    def _bytes(self, a: Buffer, xs: list[int]) -> None:
        field = self._field
        out = field.encode([0] * field.lanes)
        field.call("to_bytes", out, a)
        self._expect("to_bytes", field.decode(out), xs)
        given, r = self._integers(field.lanes), field.element()
        refused = field.call("from_bytes", r, field.encode(given))
        self._inputs += f", bytes of {given}"
        results = (self._values("from_bytes", r), refused == 0)
        expected = (list(map(self._exact.reduce, given)), max(given) < self._exact.size)
        self._expect("from_bytes", results, expected)

    def _roots(self, a: Buffer, xs: list[int]) -> None:
        p, r = self._p, self._field.element()
        found = self._field.call("sqrt", r, a)
        if isinstance(self._exact, Polynomials):
            squared = [self._exact.mul(x, x) for x in self._values("sqrt", r)]
            self._expect("sqrt", (found, squared), (_mask(True for _ in xs), xs))
            return
        squares = [pow(x, (p - 1) // 2, p) != p - 1 for x in xs]
        results = (found, [(x * x % p, x % 2) for x in self._values("sqrt", r)])
        expected = [(x * square, 0) for x, square in zip(xs, squares, strict=True)]
        self._expect("sqrt", results, (_mask(iter(squares)), expected))

    def _packed(self) -> None:
        field, f, n = self._field, self._exact, self._field.lanes + 1
        xs, ys = self._integers(n), self._integers(n)
        self._inputs = f"{xs} and {ys}"
        functions: dict[str, Callable[[int, int], int]] = {
            "add_many": f.add,
            "sub_many": f.sub,
            "mul_many": f.mul,
            "sqr_many": lambda x, _: f.mul(x, x),
            "inv_many": lambda x, _: f.inverse(x),
        }
        for name, function in functions.items():
            out = field.encode([0] * n)
            operands = (xs,) if name in ("sqr_many", "inv_many") else (xs, ys)
            field.call(name, out, *map(field.encode, operands), n)
            self._expect(name, field.decode(out), list(map(function, xs, ys)))

    def _integers(self, count: int) -> list[int]:
        """Encodable integers, many of them beside 0, p, 2p and the largest."""
        rng, p = self._rng, self._p
        limit = 1 << 8 * self._layout.field.byte_length
        centres = (rng.choice((0, p, 2 * p, rng.randrange(limit))) for _ in range(count))
        return [(centre + rng.randint(-2, 2)) % limit for centre in centres]

    def _element(self) -> tuple[Buffer, list[int]]:
        stored = self._field.scheme.stored
        lanes = [
            extreme_limbs(self._rng, stored)
            if self._rng.randrange(4)
            else self._field.scheme.words(x)
            for x in self._integers(self._field.lanes)
        ]
        return self._field.element(lanes), [self._value(limbs) for limbs in lanes]

    def _value(self, limbs: Sequence[int]) -> int:
        return worth(limbs, self._field.scheme.stored, self._p, type(self._exact))

    def _values(self, name: str, element: Buffer) -> list[int]:
        lanes = self._field.limbs(element)
        stored = self._field.scheme.stored
        for limbs in lanes:
            ranged = all(limb.lo <= x <= limb.hi for x, limb in zip(limbs, stored, strict=True))
            if not ranged or limbs != within_total(list(limbs), stored):
                raise MismatchError(f"{name} gives a limb out of range, for {self._inputs}")
        return [self._value(limbs) for limbs in lanes]

    def _expect(self, name: str, got: object, expected: object) -> None:
        self.calls += 1
        if got != expected:
            raise MismatchError(f"{name} gives {got} and not {expected}, for {self._inputs}")


def _mask(bits: Iterator[bool]) -> int:
    return sum(bit << lane for lane, bit in enumerate(bits))
