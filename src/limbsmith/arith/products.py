"""Schoolbook products: a b is the sum of a_i b_j 2^(position_i + position_j).

A product takes n^2 multiplications and a square n (n + 1) / 2, its cross terms doubled. By rows,
one limb of `a` meets all of `b`, which keeps many accumulators busy. By columns (Comba's order),
each column is finished before the next, which needs the fewest registers.
"""

from collections.abc import Sequence

from limbsmith.arith.builder import Builder, UnfitError, Word
from limbsmith.arith.columns import Columns
from limbsmith.arith.folds import FOLDS
from limbsmith.arith.layout import Layout

PRODUCTS = ("schoolbook", "comba")


def multiply(
    builder: Builder,
    layout: Layout,
    methods: tuple[str, str],
    factors: tuple[Sequence[Word], Sequence[Word]],
    addend: Sequence[Word] = (),
) -> tuple[Word, ...]:
    """The uncarried limbs of addend + a b modulo p, by a named product and a named fold."""
    (product, reduction), (a, b) = methods, factors
    fold = FOLDS[reduction]
    columns = Columns(builder, layout, by_column=product == "comba")
    for column, x in enumerate(addend):
        columns.add_word(x, column)
    scaler = _Scaler(builder)
    squaring = tuple(a) == tuple(b)
    for i, x in enumerate(a):
        for j, y in enumerate(b):
            if (squaring and j < i) or x.lo == x.hi == 0 or y.lo == y.hi == 0:
                continue
            column, shift = layout.column_at(layout.positions[i] + layout.positions[j])
            shift += squaring and j > i
            constant = 1
            if fold.in_factors and column >= layout.count:
                column, constant = column - layout.count, layout.fold
            scaled_x, scaled_y, shift = scaler.absorb(x, y, constant, shift)
            columns.add_product(scaled_x, scaled_y, layout.column_position(column) + shift)
    return fold.finish(builder, layout, columns)


class _Scaler:
    """Moves a term's constant and its power of two into its factors, reusing scaled limbs."""

    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._scaled: set[tuple[int, int]] = set()

    def absorb(self, x: Word, y: Word, constant: int, shift: int) -> tuple[Word, Word, int]:
        """The two factors, and the part of the shift that did not fit into them."""
        builder = self._builder
        for absorbed in range(shift, -1, -1):
            splits = [
                (j << (absorbed - on_y), k << on_y)
                for j, k in ((1, constant), (constant, 1))
                for on_y in range(absorbed + 1)
            ]
            fitting = [
                (j, k)
                for j, k in splits
                if builder.are_factors((x.lo * j, x.hi * j), (y.lo * k, y.hi * k))
            ]
            if fitting:
                j, k = min(
                    fitting, key=lambda split: self._new(x, split[0]) + self._new(y, split[1])
                )
                self._scaled |= {(x.id, j), (y.id, k)}
                return builder.times(x, j), builder.times(y, k), shift - absorbed
        if constant == 1:
            return x, y, shift
        raise UnfitError(
            f"a limb times {constant} does not fit the {builder.target.factor_bits}-bit multiplier"
        )

    def _new(self, x: Word, factor: int) -> bool:
        return factor != 1 and not x.is_constant and (x.id, factor) not in self._scaled
