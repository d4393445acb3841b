"""Compares a compiled ring with python-flint's arithmetic, on extreme and random inputs."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path

from flint import nmod_poly

from limbsmith.arith.rings.elements import element
from limbsmith.fields.rings import PolynomialRing
from limbsmith.ir.arrays.ops import BITS
from limbsmith.targets.target import Target
from limbsmith.targets.units import unit_of
from limbsmith.toolchain.loaded import buffer, load
from limbsmith.toolchain.server import Argument, Buffer
from limbsmith.workflows.check.comparison import MismatchError

_ITEMS = 3


class Exact:
    """Arithmetic on encodings."""

    def __init__(self, ring: PolynomialRing) -> None:
        self.ring = ring
        self.f = nmod_poly(ring.modulus, ring.q)

    def packed(self, coefficients: Sequence[int]) -> bytes:
        size = self.ring.coefficient_bytes
        given = b"".join(c.to_bytes(size, "little") for c in coefficients)
        return given.ljust(self.ring.byte_length, b"\0")

    def encoded(self, x: nmod_poly) -> bytes:
        return self.packed([int(c) for c in (x % self.f).coeffs()])

    def decoded(self, data: bytes) -> nmod_poly:
        size = self.ring.coefficient_bytes
        starts = range(0, len(data), size)
        return nmod_poly(
            [int.from_bytes(data[i : i + size], "little") for i in starts], self.ring.q
        )

    def inverse(self, x: nmod_poly) -> nmod_poly:
        divisor, factor, _ = x.xgcd(self.f)
        inverse: nmod_poly = factor * int(divisor.is_one())
        return inverse

    def sample(self, rng: random.Random) -> bytes:
        """Often with the largest centred coefficients, or unreduced ones, or a factor of f."""
        q, n = self.ring.q, self.ring.degree
        most, half = 256**self.ring.coefficient_bytes - 1, q // 2
        style = rng.randrange(9)
        if style == 0:
            factor, _ = rng.choice(self.f.factor()[1])
            return self.encoded(factor * rng.randrange(q))
        pools = ([half], [half + 1], [half, half + 1], [0, 1, q - 1, q, most], [0] * n + [1])
        pool = pools[style - 1] if style <= len(pools) else range(q)
        return self.packed([rng.choice(pool) for _ in range(n)])


def compare_ring(path: Path, name: str, ring: PolynomialRing, target: Target, rounds: int) -> int:
    """Returns the number of calls that were checked, or raises MismatchError."""
    comparison = _Comparison(path, name, ring, target)
    for number in range(rounds):
        comparison.round(packed=number % 8 == 0)
    return comparison.calls


class _Comparison:
    def __init__(self, path: Path, name: str, ring: PolynomialRing, target: Target) -> None:
        self.calls = 0
        self._name, self._loaded, self._exact = name, load(path, target), Exact(ring)
        self._rng = random.Random(str(ring))
        stored = element(ring, unit_of(target), "")
        self._size = stored.length * BITS[stored.word] // 8

    def round(self, *, packed: bool) -> None:
        exact, rng = self._exact, self._rng
        first, second = exact.sample(rng), exact.sample(rng)
        x, y = exact.decoded(first), exact.decoded(second)
        v, lanes = rng.choice((0, 1, 2**32 - 1, rng.getrandbits(32))), rng.getrandbits(32)
        chosen, other = (y, x) if lanes & 1 else (x, y)
        # The result goes to a new element, or over the first or the second operand.
        for name, operands, more, expected in (
            ("set_u32", 0, [v], x * 0 + v),
            ("add", 2, [], x + y),
            ("sub", 2, [], x - y),
            ("mul", 2, [], x * y),
            ("neg", 1, [], -x),
            ("sqr", 1, [], x * x),
            ("mul_u32", 1, [v], x * v),
            ("inv", 1, [], exact.inverse(x)),
            ("select", 2, [lanes], chosen),
        ):
            given = [self._element(each) for each in (first, second)[:operands]]
            r = rng.choice([self._blank(), *given])
            self._call(name, r, *given, *more)
            self._expect_element(name, r, expected)
        a, b = self._element(first), self._element(second)
        self._expect("is_zero", self._call("is_zero", a), x.is_zero())
        self._expect("equal", self._call("equal", a, b), x == y)
        self._call("cswap", a, b, lanes)
        self._expect_element("cswap", a, chosen)
        self._expect_element("cswap", b, other)
        if packed:
            self._packed()

    def _packed(self) -> None:
        exact = self._exact
        xs, ys = ([exact.sample(self._rng) for _ in range(_ITEMS)] for _ in range(2))
        xs[1] = exact.packed([])
        functions: dict[str, Callable[[nmod_poly, nmod_poly], nmod_poly]] = {
            "add_many": lambda x, y: x + y,
            "sub_many": lambda x, y: x - y,
            "mul_many": lambda x, y: x * y,
            "sqr_many": lambda x, _: x * x,
            "inv_many": lambda x, _: exact.inverse(x),
        }
        for name, function in functions.items():
            operands = [buffer(b"".join(each)) for each in (xs, ys)]
            operands = operands[:1] if name in ("sqr_many", "inv_many") else operands
            self._call(name, operands[0], *operands, _ITEMS)
            results = map(function, map(exact.decoded, xs), map(exact.decoded, ys))
            self._expect(name, operands[0].raw, b"".join(map(exact.encoded, results)))

    def _call(self, function: str, *arguments: Argument) -> int:
        return self._loaded.call(f"{self._name}_{function}", *arguments) & 0xFFFFFFFF

    def _blank(self) -> Buffer:
        return buffer(b"\xa5" * self._size)

    def _element(self, data: bytes) -> Buffer:
        r, exact = self._blank(), self._exact
        accepted = self._call("from_bytes", r, buffer(data)) == 0
        self._expect("from_bytes", accepted, data == exact.encoded(exact.decoded(data)))
        return r

    def _expect_element(self, name: str, r: Buffer, value: nmod_poly) -> None:
        """An element has just one form, which `equal` relies on."""
        out, expected = buffer(bytes(self._exact.ring.byte_length)), self._exact.encoded(value)
        self._call("to_bytes", out, r)
        self._expect(name, (out.raw, r.raw), (expected, self._element(expected).raw))

    def _expect(self, name: str, got: object, expected: object) -> None:
        self.calls += 1
        if got != expected:
            raise MismatchError(f"{name} differs from exact arithmetic, in check {self.calls}")
