"""Sums of products of limbs, which share one reduction and one carry chain.

The products are taken one after another, so that only the accumulators and one pair of factors are
in registers. `karatsuba-pairs` is the method of Weimerskirch and Paar:

    a_i b_j + a_j b_i = (a_i + a_j)(b_i + b_j) - a_i b_i - a_j b_j

It takes n (n + 1) / 2 multiplications for each product, and its subtractions once for the sum.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement

from limbsmith.arith import products
from limbsmith.arith.builder import Builder, Word, product_range
from limbsmith.arith.columns import Columns
from limbsmith.arith.layout import Layout
from limbsmith.arith.methods import Product
from limbsmith.arith.products import Limbs


def add_products(
    builder: Builder,
    layout: Layout,
    columns: Columns,
    pairs: Sequence[tuple[Limbs, Limbs]],
    method: Product,
    *,
    folded: bool,
) -> None:
    """Adds each a b to the columns. `folded` is as for one product."""
    if method.variant == "pairs":
        _by_pairs_of_limbs(builder, layout, columns, pairs)
        return
    is_plain = len(pairs) == 1 or method.depth or builder.target.multiplies_in_pairs
    sink = columns if is_plain else _RunningColumns(builder, layout, columns)
    for factors in pairs:
        products.multiply(builder, layout, sink, factors, method, folded=folded)
    if isinstance(sink, _RunningColumns):
        sink.drain()


class _Accumulators:
    """For each key, a sum of whole products, or a sum for each half by how far up it lies."""

    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self.sums: dict[Hashable, dict[int, Word]] = {}

    def add(self, key: Hashable, a: Word, b: Word) -> None:
        builder, sums = self._builder, self.sums.setdefault(key, {})
        bits, zero = builder.target.factor_bits, builder.const(0)
        if not builder.target.multiplies_in_halves:
            sums[0] = builder.add_product(sums.get(0, zero), a, b)
            return
        sums[0] = builder.add_half(sums.get(0, zero), a, b, high=False)
        if a.hi * b.hi >> bits:
            sums[bits] = builder.add_half(sums.get(bits, zero), a, b, high=True)


class _RunningColumns(Columns):
    """Multiplies at once, where columns would wait and sort their terms."""

    def __init__(self, builder: Builder, layout: Layout, columns: Columns) -> None:
        super().__init__(builder, layout, by_column=False)
        self._columns = columns
        self._accumulators = _Accumulators(builder)
        self._positions: list[int] = []

    def add_product(self, a: Word, b: Word, position: int) -> None:
        if position not in self._positions:
            self._positions.append(position)
            column, shift = self._layout.column_at(position)
            self._accumulators.sums[position] = {0: self._columns.start(column, shift)}
        self._accumulators.add(position, a, b)

    def drain(self) -> None:
        for position in self._positions:
            for offset, total in self._accumulators.sums[position].items():
                column, shift = self._layout.column_at(position + offset)
                self._columns.add_word(self._builder.shl(total, shift), column)


def _by_pairs_of_limbs(
    builder: Builder, layout: Layout, columns: Columns, pairs: Sequence[tuple[Limbs, Limbs]]
) -> None:
    places = list(combinations_with_replacement(range(layout.count), 2))
    accumulators, zero = _Accumulators(builder), builder.const(0)
    for a, b in pairs:
        for i, j in places:
            x, y = (f[i] if i == j else builder.add(f[i], f[j]) for f in (a, b))
            accumulators.add((i, j), x, y)
    sums = accumulators.sums
    placed: dict[tuple[int, int], Word] = {}
    for i, j in places:
        for offset in sorted({*sums[i, j], *sums[i, i], *sums[j, j]}):
            total = sums[i, j].get(offset, zero)
            if i != j:
                both = builder.add(sums[i, i].get(offset, zero), sums[j, j].get(offset, zero))
                total = builder.sub(total, both)
            # The halves of products cancel only across columns, so neither is any narrower.
            if i != j and not builder.target.multiplies_in_halves:
                ranges = [product_range(a[s], b[t]) for a, b in pairs for s, t in ((i, j), (j, i))]
                total = replace(total, lo=sum(r[0] for r in ranges), hi=sum(r[1] for r in ranges))
            place = layout.column_at(layout.positions[i] + layout.positions[j] + offset)
            placed[place] = builder.add(placed.get(place, zero), total)
    totals: dict[int, Word] = {}
    for (column, shift), total in placed.items():
        totals[column] = builder.add(totals.get(column, zero), builder.shl(total, shift))
    products.add_biased(builder, layout, columns, totals)
