"""Reduction modulo 2^k - c: whatever lies one span up is worth the layout's fold constant."""

from collections.abc import Callable
from dataclasses import dataclass

from limbsmith.arith.builder import Builder, UnfitError, Word
from limbsmith.arith.columns import Columns
from limbsmith.arith.layout import Layout

_MAX_PASSES = 4


def _fold_whole(builder: Builder, layout: Layout, columns: Columns) -> None:
    """Multiplies each upper column by the constant as it stands; it must have the headroom."""
    for column, total in columns.take(columns.upper()).items():
        columns.add_word(builder.times(total, layout.fold), column - layout.count)


def _fold_carried(builder: Builder, layout: Layout, columns: Columns) -> None:
    """Sums the upper columns side by side, carries them into factors, and multiplies those."""
    for column, total in columns.take(columns.upper()).items():
        columns.add_word(total, column)
    _fold_chained(builder, layout, columns)


def _fold_chained(builder: Builder, layout: Layout, columns: Columns) -> None:
    """Starts each upper column from the carry out of the one below: an addition fewer for each,
    but one long dependency."""
    factors: dict[int, Word] = {}
    while upper := columns.upper():
        column = upper[0]
        total = columns.take([column])[column]
        if not builder.are_factors((total.lo, total.hi), (0, layout.fold)):
            width = layout.column_position(column + 1) - layout.column_position(column)
            columns.add_word(builder.shr(total, width), column + 1)
            total = builder.low_bits(total, width)
            if not builder.is_factor(total):
                raise UnfitError("a limb is wider than the multiplier")
        factors[column] = total
    for column, factor in factors.items():
        if layout.fold.bit_count() == 1 and not builder.target.multiplies_in_halves:
            columns.add_word(builder.times(factor, layout.fold), column - layout.count)
        else:
            position = layout.column_position(column - layout.count)
            columns.add_product(factor, builder.const(layout.fold), position)


@dataclass(frozen=True)
class Fold:
    """`in_factors` scales a factor of each upper product by the constant beforehand, so that the
    product lands in a lower column at once. `rest` deals with the upper columns that remain."""

    in_factors: bool
    rest: Callable[[Builder, Layout, Columns], None]

    def finish(self, builder: Builder, layout: Layout, columns: Columns) -> tuple[Word, ...]:
        """The uncarried limbs of all that is in the columns."""
        product = builder.phase
        for _ in range(_MAX_PASSES):
            if not columns.upper():
                builder.phase = f"{product}: lower columns"
                return tuple(columns.take(range(layout.count)).values())
            builder.phase = f"{product}: upper columns, folded by {layout.fold}"
            self.rest(builder, layout, columns)
        raise UnfitError("folding does not bring the product below the top limb")


FOLDS = {
    "fold-factors": Fold(in_factors=True, rest=_fold_carried),
    "fold-columns": Fold(in_factors=False, rest=_fold_whole),
    "fold-carried": Fold(in_factors=False, rest=_fold_carried),
    "fold-chained": Fold(in_factors=False, rest=_fold_chained),
}
