"""Symbolic values modulo a prime. An Algebra says how they add and multiply."""

from collections.abc import Hashable, Sequence
from itertools import count
from typing import Any

from limbsmith.prove.arrays.claims import Product

# Whatever an Algebra makes of a value. None is a value of which nothing is known.
Form = Any
Terms = dict[Hashable, int]


class Algebra:
    """Sums of atoms with coefficients, in which each value that is not such a sum is a new atom."""

    def __init__(self, modulus: int) -> None:
        self.modulus = modulus
        self._serials = count()

    def unknown(self) -> Form:
        return {next(self._serials): 1}

    def constant(self, value: int) -> Form:
        return self.scaled({"one": 1}, value)

    def given(self, array: str, index: int) -> Form:
        return {(array, index): 1}

    def plus(self, x: Form, y: Form, weight: int = 1) -> Form:
        """x + weight y."""
        if x is None or y is None:
            return None
        total: Terms = x.copy()
        m = self.modulus
        for atom, coefficient in y.items():
            if value := (total.get(atom, 0) + weight * coefficient) % m:
                total[atom] = value
            else:
                total.pop(atom, None)
        return total

    def scaled(self, x: Form, factor: int) -> Form:
        return self.plus({}, x, factor)

    def times(self, x: Form, y: Form) -> Form:
        return self.unknown()

    def called(
        self, product: Product, xs: Sequence[Form], ys: Sequence[Form], n: int
    ) -> list[Form]:
        """The n results of a Procedure that was proved to give this product."""
        return [self.unknown() for _ in range(n)]

    def is_zero(self, x: Form) -> bool:
        return bool(x == {})


class Remainders(Algebra):
    """Knows the coefficients of one product of the inputs as atoms."""

    def __init__(self, product: Product, names: Sequence[str], n: int) -> None:
        super().__init__(product.modulus)
        self._tail = product.tail
        self._factors = [[self.given(name, i) for i in range(n)] for name in names]

    def coefficient(self, k: int) -> Form:
        return {("the product", k): 1}

    def called(
        self, product: Product, xs: Sequence[Form], ys: Sequence[Form], n: int
    ) -> list[Form]:
        ours = self.modulus, self._tail, 1, self._factors
        if (product.modulus, product.tail, product.batch, [xs, ys]) != ours:
            return super().called(product, xs, ys, n)
        return [self.coefficient(k) for k in range(n)]
