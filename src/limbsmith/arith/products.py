"""Products of limbs with room to spare: a b is the sum of a_i b_j 2^(position_i + position_j).

A product takes n^2 multiplications and a square n (n + 1) / 2, its cross terms doubled. By rows
(`schoolbook`), one limb of `a` meets all of `b`, which keeps many accumulators busy. By columns
(`comba`), each column is finished before the next, which needs the fewest registers. `recursive`
goes by quarters, each of which reads only half of either factor. `scheduled` starts from rows in a
vector and from columns elsewhere, and leaves the rest to the scheduler.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from limbsmith.arith.builder import Builder, UnfitError, Word, product_range
from limbsmith.arith.columns import Columns
from limbsmith.arith.folds import weight_of
from limbsmith.arith.karatsuba import karatsuba
from limbsmith.arith.layout import Layout
from limbsmith.arith.methods import Product

Limbs = tuple[Word, ...]
# Each column is a sign and a word, so that a difference never begins with a negation.
Sums = dict[int, tuple[int, Word]]


def columns_for(builder: Builder, layout: Layout, method: Product, products: int = 1) -> Columns:
    scalar = method.order == "scheduled" and builder.target.lanes == products == 1
    return Columns(builder, layout, by_column=scalar or method.order == "comba")


def multiply(
    builder: Builder,
    layout: Layout,
    columns: Columns,
    factors: tuple[Limbs, Limbs],
    method: Product,
    *,
    folded: bool = False,
) -> None:
    """Adds a b to the columns. If `folded`, the upper products are scaled into lower columns."""
    a, b = factors
    algebra = _Algebra(builder, layout, method)
    if method.depth and algebra.halves(a, b):
        if method.variant == "reduced" and layout.montgomery:
            raise UnfitError("Montgomery's reduction cannot shorten a part of a product")
        add_biased(builder, layout, columns, algebra.words(karatsuba(algebra, a, b, method)))
        return
    scaler = _Scaler(builder)
    for i, j in pairs_of(range(len(a)), range(len(b)), method.order == "recursive"):
        x, y = a[i], b[j]
        if (a == b and j < i) or x.lo == x.hi == 0 or y.lo == y.hi == 0:
            continue
        column, shift = layout.column_at(layout.column_position(i) + layout.column_position(j))
        shift += a == b and j > i
        constant = 1
        if folded and column >= layout.count:
            column, constant = column - layout.count, layout.fold
        free = shift > 0 and builder.target.doubles_products
        scaled_x, scaled_y, shift = scaler.absorb(x, y, constant, shift - free)
        columns.add_product(scaled_x, scaled_y, layout.column_position(column) + shift + free)


def add_biased(builder: Builder, layout: Layout, columns: Columns, given: dict[int, Word]) -> None:
    """Adds words to their columns, with a multiple of p that keeps unsigned limbs from below 0."""
    sums = dict(given)
    lacking = [-sums[i].lo if i in sums else 0 for i in range(max(sums, default=0) + 1)]
    for column, k in enumerate(layout.bias([] if layout.signed else lacking)):
        sums[column] = builder.add(sums.get(column, builder.const(0)), builder.const(k))
    for column, total in sums.items():
        columns.add_word(total, column)


def pairs_of(rows: range, columns: range, by_quarters: bool) -> Iterator[tuple[int, int]]:
    if not by_quarters or max(len(rows), len(columns)) <= 2:
        yield from ((i, j) for i in rows for j in columns)
        return
    half = (max(len(rows), len(columns)) + 1) // 2
    for some_rows in (rows[:half], rows[half:]):
        for some_columns in (columns[:half], columns[half:]):
            yield from pairs_of(some_rows, some_columns, by_quarters)


class _Algebra:
    """For Karatsuba's method: factors are limbs from the lowest, and sums are columns."""

    def __init__(self, builder: Builder, layout: Layout, method: Product) -> None:
        self._builder = builder
        self._layout = layout
        self._method = replace(method, depth=0)

    def halves(self, a: Limbs, b: Limbs) -> tuple[int, Limbs, Limbs, Limbs, Limbs] | None:
        """In a fractional radix, only some cuts give halves whose limbs line up."""
        at, count = self._layout.column_position, len(a)
        if len(b) != count or a[-1].lo == a[-1].hi == 0 or b[-1].lo == b[-1].hi == 0:
            return None
        for cut in range((count + 1) // 2, count):
            if all(at(cut + i) - at(cut) == at(i) for i in range(count - cut)):
                return cut, a[:cut], a[cut:], b[:cut], b[cut:]
        return None

    def add(self, a: Limbs, b: Limbs) -> Limbs:
        return (*map(self._builder.add, a, b), *a[len(b) :])

    def multiply(self, a: Limbs, b: Limbs) -> Sums:
        columns = columns_for(self._builder, self._layout, self._method)
        multiply(self._builder, self._layout, columns, (a, b), self._method)
        return {column: (1, x) for column, x in columns.take(columns.used()).items()}

    def words(self, sums: Sums) -> dict[int, Word]:
        builder = self._builder
        return {
            column: x if sign > 0 else builder.sub(builder.const(0), x)
            for column, (sign, x) in sums.items()
        }

    def combine(
        self,
        limbs: int,
        terms: Sequence[tuple[int, Sums, int]],
        equal_to: Sequence[tuple[Limbs, Limbs]] = (),
    ) -> Sums:
        builder, at = self._builder, self._layout.column_position
        totals: Sums = {}
        for power in dict.fromkeys(power for _, _, power in terms):
            moved: Sums = {}
            for sign, sums, _ in (term for term in terms if term[2] == power):
                self._accumulate(moved, sign, sums)
            up, bits = power * limbs, power * at(limbs)
            scaled = {
                i + up: (sign, builder.shl(x, at(i) + bits - at(i + up)))
                for i, (sign, x) in moved.items()
            }
            self._accumulate(totals, 1, scaled)
        # The halves of products cancel only across columns, so no column alone is any narrower.
        if not equal_to or builder.target.multiplies_in_halves:
            return totals
        ranges: dict[int, tuple[int, int]] = {}
        for a, b in equal_to:
            for i, j in pairs_of(range(len(a)), range(len(b)), by_quarters=False):
                (lo, hi), shift = product_range(a[i], b[j]), at(i) + at(j) - at(i + j)
                least, most = ranges.get(i + j, (0, 0))
                ranges[i + j] = (least + (lo << shift), most + (hi << shift))
        words = self.words(totals)
        return {
            column: (1, replace(words[column], lo=lo, hi=hi))
            for column, (lo, hi) in ranges.items()
            if lo or hi
        }

    def reduce(self, x: Sums) -> Sums:
        lower = {column: total for column, total in x.items() if column < self._layout.count}
        for column in sorted(x.keys() - lower.keys()):
            sign, total = x[column]
            for index, factor in weight_of(self._layout, column, centred=True):
                scaled = self._builder.times(total, abs(factor))
                self._accumulate(lower, 1 if factor > 0 else -1, {index: (sign, scaled)})
        return lower

    def _accumulate(self, totals: Sums, sign: int, sums: Sums) -> None:
        builder = self._builder
        for column, (own, x) in sums.items():
            held, total = totals.get(column, (sign * own, builder.const(0)))
            if held == sign * own:
                totals[column] = (held, builder.add(total, x))
            else:
                totals[column] = (1, builder.sub(total, x) if held > 0 else builder.sub(x, total))


class _Scaler:
    """Moves a term's constant and its power of two into its factors, reusing scaled limbs."""

    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._scaled: set[tuple[int, int]] = set()

    def absorb(self, x: Word, y: Word, constant: int, shift: int) -> tuple[Word, Word, int]:
        """The two factors, and the part of the shift that did not fit into them."""
        builder = self._builder
        if constant == 1 and shift == 0 and builder.are_factors((x.lo, x.hi), (y.lo, y.hi)):
            return builder.times(x, 1), builder.times(y, 1), 0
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
