"""Columns: sums of partial products, each placed by the bit position that it is worth."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from typing import Literal

from limbsmith.arith.builder import Builder, UnfitError, Word
from limbsmith.arith.layout import Layout
from limbsmith.arith.pairing import Pair, Partial, paired

# A shifted word leaves this many bits of its column for the other terms.
_HEADROOM = 4
_LONGEST_CHAIN = 5
# A multiply-sum waits long for the one before, so from this many they take two accumulators.
_LONG_RUN = 6


@dataclass(frozen=True, slots=True)
class _Term:
    column: int
    shift: int
    a: Word
    b: Word
    part: Literal["whole", "low", "high"]


@dataclass(frozen=True, slots=True)
class _TwoTerms:
    column: int
    shift: int
    pair: Pair
    is_aside: bool = False


class Columns:
    """Collects terms, and builds nothing until a column is asked for.

    A term need not lie at the foot of its column: the high half of a product seldom does, and nor
    does a doubled term. A column takes its terms by Horner's rule, highest first, so that it is
    shifted once for each distinct offset and needs no second accumulator. A target that multiplies
    in pairs takes the terms at each offset two at a time, unless some are signed.
    """

    def __init__(self, builder: Builder, layout: Layout, *, by_column: bool) -> None:
        self._builder = builder
        self._layout = layout
        self._by_column = by_column
        self._terms: list[_Term] = []
        self._addends: dict[int, list[Word]] = {}

    def add_product(self, a: Word, b: Word, position: int) -> None:
        target = self._builder.target
        if not target.multiplies_in_halves:
            self._terms.append(_Term(*self._layout.column_at(position), a, b, "whole"))
            return
        if self._builder.is_latency_bound and self._add_carried(a, b, position):
            return
        self._terms.append(_Term(*self._layout.column_at(position), a, b, "low"))
        if a.hi * b.hi >> target.factor_bits:
            above = self._layout.column_at(position + target.factor_bits)
            self._terms.append(_Term(*above, a, b, "high"))

    def _add_carried(self, a: Word, b: Word, position: int) -> bool:
        """A short factor is moved up until the product's halves part where the column ends. A
        product by a small constant then needs no carry."""
        builder, layout = self._builder, self._layout
        column, shift = layout.column_at(position)
        width = layout.column_position(column + 1) - position
        gap, (short, long) = builder.target.factor_bits - width, sorted((a, b), key=lambda x: x.hi)
        if shift or gap <= 0 or 2 * short.bits > width or not (a.hi * b.hi) >> (width + gap):
            return False
        raised = builder.shl(short, gap)
        low = builder.add_half(builder.const(0), long, raised, high=False)
        self.add_word(builder.shr(low, gap), column)
        self._terms.append(_Term(column + 1, 0, long, raised, "high"))
        return True

    def add_multiple(self, x: Word, k: int, position: int) -> None:
        """k x for a positive k: by a shift if that will do, and else cut into factors."""
        builder, layout = self._builder, self._layout
        column, shift = layout.column_at(position)
        if k.bit_count() == 1:
            shift += k.bit_length() - 1
            if x.bits + shift <= builder.target.wide_bits - _HEADROOM or shift == 0:
                self.add_word(builder.shl(x, shift), column)
                return
        if builder.are_factors((x.lo, x.hi), (k, k)):
            if builder.is_latency_bound and x.hi * k >> builder.target.factor_bits == 0:
                # The constant takes over a shift, for which the product need then not wait.
                x, bits = builder.unshifted(x)
                k <<= bits
            self.add_product(x, builder.const(k), position)
            return
        width = layout.column_position(column + 1) - layout.column_position(column)
        if not builder.are_factors((0, (1 << width) - 1), (-(x.lo < 0), k)):
            raise UnfitError("a limb is wider than the multiplier")
        self.add_multiple(builder.low_bits(x, width), k, position)
        self.add_multiple(builder.shr(x, width), k, position + width)

    def add_word(self, x: Word, column: int) -> None:
        """The first word given to a column becomes its starting value, where it can."""
        if x.lo or x.hi:
            self._addends.setdefault(column, []).append(x)

    def upper(self) -> list[int]:
        """The columns past the last limb that are not empty, from the lowest."""
        return [column for column in self.used() if column >= self._layout.count]

    def used(self) -> list[int]:
        return sorted({term.column for term in self._terms} | self._addends.keys())

    def settle(self, columns: Iterable[int]) -> None:
        """Builds the sums of these columns now, and goes on from those."""
        for column, total in self.take(columns).items():
            self.add_word(total, column)

    def take(self, columns: Iterable[int]) -> dict[int, Word]:
        """Builds the sums of these columns, and leaves them empty."""
        builder = self._builder
        totals = dict.fromkeys(columns, builder.const(0))
        if builder.is_latency_bound and builder.target.multiplies_in_halves:
            return self._side_by_side(list(totals))
        return self._in_turn(totals)

    def _side_by_side(self, columns: list[int]) -> dict[int, Word]:
        """Short chains, at the price of an addition each. The high halves of a long column have
        an accumulator of their own, and a word that is newer than the factors is added last."""
        builder, zero = self._builder, self._builder.const(0)
        late: dict[int, list[Word]] = {}
        apart: list[_Term] = []
        for column in columns:
            terms = [term for term in self._terms if term.column == column]
            newest = max((x.id for term in terms for x in (term.a, term.b)), default=0)
            words = self._addends.pop(column, [])
            late[column] = [x for x in words if x.id > newest and not x.is_constant]
            self._addends[column] = [x for x in words if x not in late[column]]
            if len(terms) > _LONGEST_CHAIN:
                apart += [term for term in terms if term.part == "high"]
        self._terms = [term for term in self._terms if term not in apart]
        lows = self._in_turn(dict.fromkeys(columns, zero))
        self._terms += apart
        highs = self._in_turn(dict.fromkeys(columns, zero))
        return {i: reduce(builder.add, (highs[i], *late[i]), lows[i]) for i in columns}

    def _in_turn(self, totals: dict[int, Word]) -> dict[int, Word]:
        builder = self._builder
        terms = [term for term in self._terms if term.column in totals]
        self._terms = [term for term in self._terms if term.column not in totals]
        terms.sort(key=lambda term: (term.column if self._by_column else 0, -term.shift))
        shifts: dict[int, int] = {}
        pairs = builder.target.multiplies_in_pairs and all(min(t.a.lo, t.b.lo) >= 0 for t in terms)
        aside: dict[int, Word] = {}
        for term in self._in_pairs(terms) if pairs else terms:
            column = term.column
            if isinstance(term, _TwoTerms) and term.is_aside:
                aside[column] = self._accumulate(aside.get(column, builder.const(0)), term)
                continue
            if column in shifts:
                total = builder.shl(totals[column], shifts[column] - term.shift)
            else:
                total = self.start(column, term.shift)
            totals[column], shifts[column] = self._accumulate(total, term), term.shift
        for column, total in totals.items():
            totals[column] = builder.shl(total, shifts.get(column, 0))
            if column in aside:
                totals[column] = builder.add(totals[column], aside[column])
            for x in self._addends.pop(column, ()):
                totals[column] = builder.add(totals[column], x)
        return totals

    def _in_pairs(self, terms: list[_Term]) -> list[_TwoTerms]:
        """Where the multiplier doubles, a term one bit above an offset counts as lying at it."""
        doubles = self._builder.target.doubles_products
        groups: dict[tuple[int, int], list[Partial]] = {}

        def is_aside(place: int, shift: int, run: int) -> bool:
            return place % 2 == 1 and shift == 0 and run >= _LONG_RUN

        for term in sorted(terms, key=lambda term: (term.column, term.shift)):
            column, shift = term.column, term.shift
            doubled = doubles and (shift == 1 or (column, shift - 1) in groups)
            partial = Partial(term.a, term.b, 1 + doubled)
            groups.setdefault((column, shift - doubled), []).append(partial)
        by_turns = not self._by_column
        steps = [
            (place, _TwoTerms(*key, pair, by_turns and is_aside(place, key[1], len(pairs))))
            for key, pairs in zip(groups, paired(self._builder, groups.values()), strict=True)
            for place, pair in enumerate(pairs)
        ]
        steps.sort(key=lambda s: (s[1].column if self._by_column else 0, -s[1].shift, s[0]))
        return [step for _, step in steps]

    def start(self, column: int, shift: int) -> Word:
        """Takes out a word from which a sum that lies so far up in the column can start."""
        addends = self._addends.get(column)
        if addends and shift == 0:
            return addends.pop(0)
        if addends and addends[0].is_constant and addends[0].lo % (1 << shift) == 0:
            return self._builder.const(addends.pop(0).lo >> shift)
        return self._builder.const(0)

    def _accumulate(self, total: Word, term: _Term | _TwoTerms) -> Word:
        if isinstance(term, _TwoTerms):
            x, y = term.pair
            return self._builder.add_pair(total, (x.a, x.b), (y.a, y.b), (x.weight, y.weight))
        if term.part == "whole":
            return self._builder.add_product(total, term.a, term.b)
        return self._builder.add_half(total, term.a, term.b, high=term.part == "high")
