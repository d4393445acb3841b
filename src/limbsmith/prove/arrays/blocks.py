"""Values within a product that is put together from the products of blocks.

Coefficient i of factor f, which is 0 or 1, is the atom (f, i). The atom (s, t, k) is coefficient k
of the product of two blocks, which start at coefficient s of the first factor and t of the second.
All blocks have one size. A single coefficient is a block of size 1. Where a batch of polynomials is
interleaved, i, s and t are places in the array, and a block steps over the other polynomials.
"""

from collections.abc import Sequence
from itertools import count

from limbsmith.prove.arrays.claims import Product
from limbsmith.prove.arrays.forms import Algebra, Form

_Weights = dict[int, int]


class Blocks(Algebra):
    def __init__(self, modulus: int, names: Sequence[str], n: int, batch: int = 1) -> None:
        super().__init__(modulus)
        self._names, self._n, self._batch = list(names), n, batch
        self._size: int | None = None

    def unknown(self) -> Form:
        return None

    def given(self, array: str, index: int) -> Form:
        return {(self._names.index(array), index): 1}

    def times(self, x: Form, y: Form) -> Form:
        return self._block_product([x], [y])[0]

    def called(
        self, product: Product, xs: Sequence[Form], ys: Sequence[Form], n: int
    ) -> list[Form]:
        if (product.modulus, product.tail) != (self.modulus, None):
            return [None] * n
        results: list[Form] = [{} for _ in range(n)]
        step = product.batch
        for first in range(step):
            for k, form in enumerate(self._block_product(xs[first::step], ys[first::step])):
                results[first + k * step] = form
        return results

    def product(self) -> list[Form]:
        """The coefficients of the whole product."""
        size, n, step = self._size or 1, self._n, self._batch
        total: list[Form] = [{} for _ in range(2 * n - step)]
        for first in range(step):
            starts = range(first, n, size * step)
            for s in starts:
                for t in starts:
                    for k in range(self._length(s, t, size)):
                        total[s + t - first + k * step][s, t, k] = 1
        return total

    def _length(self, s: int, t: int, size: int) -> int:
        """Of a product of blocks, which end where the factors do."""
        return sum(len(range(start, self._n, self._batch)[:size]) for start in (s, t)) - 1

    def _block_product(self, xs: Sequence[Form], ys: Sequence[Form]) -> list[Form]:
        size = len(xs)
        results: list[Form] = [{} for _ in range(2 * size - 1)]
        if any(all(form == {} for form in forms) for forms in (xs, ys)):
            return results
        self._size = self._size or size
        first, second = self._blocks(xs, 0), self._blocks(ys, 1)
        if first is None or second is None:
            first, second = self._blocks(ys, 0), self._blocks(xs, 1)
        if first is None or second is None or not size == len(ys) == self._size:
            return [None] * len(results)
        for s, u in first.items():
            for t, v in second.items():
                weight = u * v % self.modulus
                for k in range(self._length(s, t, size)):
                    results[k][s, t, k] = weight
        return results

    def _blocks(self, forms: Sequence[Form], factor: int) -> _Weights | None:
        """The weight of each block, if the forms are a sum of blocks of that factor."""
        if forms[0] is None or any(len(atom) != 2 or atom[0] != factor for atom in forms[0]):
            return None
        weights: _Weights = {start: weight for (_, start), weight in forms[0].items()}
        for i, form in zip(count(self._batch, self._batch), forms[1:]):
            if form != {(factor, s + i): w for s, w in weights.items() if s + i < self._n}:
                return None
        return weights
