"""Ways to turn a product of polynomials into several products of their pieces.

A polynomial is a list of Values. Those may be its coefficients, or one position in each of its
blocks: the identities are the same. In the second case a product of two pieces has an even length,
since a product of two blocks fills two.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

from flint import nmod_mat

from limbsmith.arith.builder import UnfitError
from limbsmith.arith.rings.residues import Residues
from limbsmith.arith.rings.stages import Value

Polynomial = Sequence[Value]


@dataclass(frozen=True)
class Karatsuba:
    """k (k + 1) / 2 products for k pieces, in any characteristic.

    With D_i = a_i b_i, the product is (sum of D_i T^i) (1 + T + ... + T^(k-1)), less each
    (a_i - a_j) (b_i - b_j) T^(i+j). Adding the D_i first is Bernstein's refinement: for two pieces
    of n coefficients, it takes 7n - 3 additions instead of 8n - 4.
    """

    ways: int

    @property
    def products(self) -> int:
        return self.ways * (self.ways + 1) // 2

    def evaluate(self, b: Residues, pieces: Polynomial) -> list[Value]:
        return [*pieces, *(b.total([(1, x), (-1, y)]) for x, y in combinations(pieces, 2))]

    def combine(self, b: Residues, products: Iterator[Polynomial], size: int) -> list[Value]:
        k = self.ways
        u = _overlapped(b, [next(products) for _ in range(k)], size)
        result = []
        for at in range(len(u) + (k - 1) * size):
            window = [u[i] for i in range(at - (k - 1) * size, at + 1, size) if 0 <= i < len(u)]
            # Summed from the nearer end of u, the windows share their partial sums.
            result.append(b.total([(1, x) for x in window[:: 1 if at < k * size else -1]]))
        for i, j in combinations(range(k), 2):
            for at, x in enumerate(next(products), (i + j) * size):
                result[at] = b.total([(1, result[at]), (-1, x)])
        return result


@dataclass(frozen=True)
class Toom:
    """2k - 1 products for k pieces: at 0, infinity, +-1, ..., +-(k - 2) and k - 1.

    The sums at opposite points give the even coefficients, and then their differences and the last
    point give the odd ones. Each step inverts a Vandermonde matrix modulo q.
    """

    ways: int

    @property
    def products(self) -> int:
        return 2 * self.ways - 1

    def evaluate(self, b: Residues, pieces: Polynomial) -> list[Value]:
        values = [pieces[0], pieces[-1]]
        for point in range(1, self.ways):
            terms = [(point**i, x) for i, x in enumerate(pieces)]
            even, odd = b.total(terms[::2]), b.total(terms[1::2])
            values += [b.total([(1, even), (sign, odd)]) for sign in (1, -1)]
        return values[:-1]

    def combine(self, b: Residues, products: Iterator[Polynomial], size: int) -> list[Value]:
        columns = zip(*(next(products) for _ in range(self.products)), strict=True)
        rows = zip(*(self._interpolate(b, column) for column in columns), strict=True)
        return _overlapped(b, list(rows), size)

    def _interpolate(self, b: Residues, values: Polynomial) -> list[Value]:
        at_zero, at_infinity, *pairs, last = values
        sums, gaps = (
            [b.total([(1, x), (sign, y)]) for x, y in zip(pairs[::2], pairs[1::2], strict=True)]
            for sign in (1, -1)
        )
        for_even, for_odd = _inverses(self.ways, b.modulus)
        even = [b.total(zip(row, (at_zero, at_infinity, *sums), strict=True)) for row in for_even]
        rest = b.total(
            [(1, last), *((-((self.ways - 1) ** (2 * i)), x) for i, x in enumerate(even))]
        )
        odd = [b.total(zip(row, (*gaps, rest), strict=True)) for row in for_odd]
        return [(odd if i % 2 else even)[i // 2] for i in range(self.products)]


Split = Karatsuba | Toom


@cache
def _inverses(k: int, q: int) -> list[list[list[int]]]:
    if q < 2 * k - 2:
        raise UnfitError(
            f"toom-{k} needs {2 * k - 2} distinct points besides infinity, and GF({q}) has only "
            f"{q}; karatsuba-{k}-way needs none"
        )
    evens, odds = range(0, 2 * k - 1, 2), range(1, 2 * k - 1, 2)
    ends = [[int(e == end) for e in evens] for end in (0, 2 * k - 2)]
    sums, gaps = ([[2 * p**e for e in powers] for p in range(1, k - 1)] for powers in (evens, odds))
    matrices = [*ends, *sums], [*gaps, [(k - 1) ** e for e in odds]]
    return [[list(map(int, row)) for row in nmod_mat(rows, q).inv().tolist()] for rows in matrices]


def _overlapped(b: Residues, parts: Sequence[Polynomial], size: int) -> list[Value]:
    """The sum of the parts, each `size` places above the last."""
    terms: list[list[tuple[int, Value]]] = [
        [] for _ in range((len(parts) - 1) * size + len(parts[0]))
    ]
    for i, part in enumerate(parts):
        for at, x in enumerate(part, i * size):
            terms[at].append((1, x))
    return [b.total(each) for each in terms]


def ways_of(splits: Sequence[Split]) -> int:
    return math.prod(split.ways for split in splits)


def products_of(splits: Sequence[Split]) -> int:
    return math.prod(split.products for split in splits)


def evaluated(b: Residues, splits: Sequence[Split], x: Polynomial) -> Iterator[Polynomial]:
    """The factors that the splits make of x, whose length is a multiple of their ways. Each is
    computed only when it is asked for, to spare registers."""
    if not splits:
        yield x
        return
    size = len(x) // splits[0].ways
    for factor in zip(*(splits[0].evaluate(b, x[i::size]) for i in range(size)), strict=True):
        yield from evaluated(b, splits[1:], factor)


def combined(
    b: Residues, splits: Sequence[Split], products: Iterator[Polynomial], size: int
) -> Polynomial:
    """From the products of those factors, which had `size` Values each."""
    if not splits:
        return next(products)
    first, *rest = splits
    inner = (combined(b, rest, products, size) for _ in range(first.products))
    return first.combine(b, inner, size * ways_of(rest))


def multiplied(b: Residues, splits: Sequence[Split], x: Polynomial, y: Polynomial) -> Polynomial:
    """The whole product within one Stage, with schoolbook products below the splits."""
    n, size = len(x), -(-len(x) // ways_of(splits))
    zeros = [b.const(0)] * (size * ways_of(splits) - n)
    factor, times = b.multiplier(max(value.bound for value in y) << len(splits))

    def schoolbook(u: Polynomial, v: Polynomial) -> Polynomial:
        pairs = (
            [(u[i], v[k - i]) for i in range(size) if 0 <= k - i < size]
            for k in range(2 * size - 1)
        )
        return [b.total((1, times(s, t)) for s, t in each if s.bound and t.bound) for each in pairs]

    y = [b.total([(factor, value)]) for value in y]
    products = map(schoolbook, *(evaluated(b, splits, [*z, *zeros]) for z in (x, y)))
    return combined(b, splits, products, size)[: 2 * n - 1]
