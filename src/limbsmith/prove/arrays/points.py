"""Values within a product by evaluation and interpolation.

A value is linear in the coefficients of one polynomial: either factor, or their product. It is held
as that side and a polynomial of weights. Weights that are the powers of one number make it the
value at that point, and the two factors' values at a point multiply to the product's.
"""

from collections.abc import Sequence

from flint import nmod_poly

from limbsmith.prove.arrays.forms import Algebra, Form

_PRODUCT = 2
_ZERO = ()


class Points(Algebra):
    def __init__(self, modulus: int, names: Sequence[str], n: int) -> None:
        super().__init__(modulus)
        self._names, self._n = list(names), n
        self._one = nmod_poly([1], modulus)

    def unknown(self) -> Form:
        return None

    def constant(self, value: int) -> Form:
        return None if value % self.modulus else _ZERO

    def given(self, array: str, index: int) -> Form:
        return self._names.index(array), self._one.left_shift(index)

    def plus(self, x: Form, y: Form, weight: int = 1) -> Form:
        if x is None or y is None:
            return None
        if not x or not y:
            return x or self.scaled(y, weight)
        if x[0] != y[0]:
            return None
        if weight == 1:
            return x[0], x[1] + y[1]
        return x[0], x[1] - (y[1] if weight == -1 else y[1] * (-weight % self.modulus))

    def scaled(self, x: Form, factor: int) -> Form:
        return x and (x[0], x[1] * (factor % self.modulus))

    def times(self, x: Form, y: Form) -> Form:
        if not x or not y or {x[0], y[0]} != {0, 1} or x[1][0] == 0:
            return None
        point = x[1][1] / x[1][0]
        powers = nmod_poly([1, -point], self.modulus).inverse_series_trunc(2 * self._n - 1)
        if any(weights != powers.truncate(self._n) * weights[0] for _, weights in (x, y)):
            return None
        return _PRODUCT, powers * (x[1][0] * y[1][0])

    def is_zero(self, x: Form) -> bool:
        return x is not None and (not x or x[1].is_zero())

    def product(self) -> list[Form]:
        """The coefficients of the whole product."""
        return [(_PRODUCT, self._one.left_shift(k)) for k in range(2 * self._n - 1)]
