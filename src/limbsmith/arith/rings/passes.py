"""Splits whose pieces are blocks in memory: a loop that evaluates, calls, and a loop that combines.

Each product of blocks has a slot in one array, which holds its two factors and later a product.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from limbsmith.arith.rings.elements import padded
from limbsmith.arith.rings.folding import repeated, runs
from limbsmith.arith.rings.parts import WORK, Arithmetic, Factors, Part, Result
from limbsmith.arith.rings.schoolbook import Callee
from limbsmith.arith.rings.splits import Split, combined, evaluated, products_of, ways_of
from limbsmith.ir.arrays.ops import BITS, Word
from limbsmith.ir.arrays.procedures import Array, Call, Place, Statement, looped

# Slots that would take more bytes than this hold reduced coefficients, in their narrow word.
_WIDE_BYTES = 8 * 1024


def block_size(n: int, splits: Sequence[Split], multiple: int) -> int:
    return padded(-(-n // ways_of(splits)), multiple)


@dataclass(frozen=True)
class Pass:
    """With `transposes`, the products of blocks are taken in batches, one to a lane."""

    arithmetic: Arithmetic
    splits: Sequence[Split]
    factors: Factors
    to: Result
    transposes: bool

    def part(self, callee: Callee) -> Part:
        # A call may not overwrite its factors, so without batches they start one slot up.
        first = Place(WORK, 0 if self.transposes else 2 * self._block)
        (x, x_bound), (y, y_bound) = (self._evaluate(i, first + i * self._block) for i in (0, 1))
        multiply = self._in_batches if self.transposes else self._one_by_one
        products = multiply(callee, (x_bound, y_bound))
        back, bound = self._combine(products.bound)
        slots = Array(WORK, self._word, 2 * self._block * self._slots)
        return Part([*x, *y, *products.body, *back], [slots, *products.scratch], bound)

    @property
    def _width(self) -> int:
        return self.arithmetic.lanes.count

    @property
    def _size(self) -> int:
        return block_size(self.factors.n, self.splits, self._width // self.factors.batch)

    @property
    def _block(self) -> int:
        return self._size * self.factors.batch

    @property
    def _slots(self) -> int:
        count = products_of(self.splits)
        return padded(count, self._width) if self.transposes else count + 1

    @property
    def _word(self) -> Word:
        if self.to.array == WORK:
            return self.to.word
        word = self.arithmetic.lanes.word
        is_large = 2 * self._block * self._slots * BITS[word] // 8 > _WIDE_BYTES
        return self.arithmetic.narrow if is_large else word

    def _runs(self, length: int) -> list[tuple[int, int, int]]:
        """Runs of a block's vectors: how many of an array's blocks have them, start and count."""
        depths = (len(range(i, length, self._block)) for i in range(0, self._block, self._width))
        return [(depth, first * self._width, count) for depth, first, count in runs(depths)]

    def _evaluate(self, side: int, slots: Place) -> tuple[list[Statement], int]:
        f, body, bound = self.factors, [], 0
        for depth, start, count in self._runs(f.length):
            b = self.arithmetic.builder()
            source, to = (
                self.arithmetic.along(x + start, count) for x in (Place(f.names[side]), slots)
            )
            pieces = [
                b.load(source + i * self._block, f.bounds[side]) if i < depth else b.const(0)
                for i in range(ways_of(self.splits))
            ]
            for slot, (value,) in enumerate(evaluated(b, self.splits, pieces)):
                kept = Result(WORK, self._word).kept(b, b.operand(value))
                b.store(to + 2 * slot * self._block, kept)
                bound = max(bound, kept.bound)
            body.append(repeated(b.stage(f"Evaluate {len(pieces)} blocks of a factor."), count))
        return body, bound

    def _combine(self, given: int) -> tuple[list[Statement], int]:
        body, bound, block = [], 0, self._block
        for depth, start, count in self._runs(2 * self.factors.length):
            b = self.arithmetic.builder()
            source, to = (
                self.arithmetic.along(Place(x, start), count) for x in (WORK, self.to.array)
            )
            products = (
                [b.load(source + (2 * slot + half) * block, given) for half in (0, 1)]
                for slot in range(products_of(self.splits))
            )
            for i, value in enumerate(combined(b, self.splits, products, 1)[:depth]):
                kept = self.to.kept(b, value)
                b.store(to + i * block, kept)
                bound = max(bound, kept.bound)
            if depth:
                note = f"Combine {products_of(self.splits)} products of blocks."
                body.append(repeated(b.stage(note), count))
        return body, bound

    def _one_by_one(self, callee: Callee, bounds: tuple[int, int]) -> Part:
        name, bound = callee(
            Factors(self._size, self._word, bounds, self.factors.batch), self._word
        )
        slot = Place(WORK).by(s=2 * self._block)
        call = Call(name, (slot, slot + 2 * self._block, slot + 3 * self._block))
        return Part([looped(call, s=products_of(self.splits))], [], bound)

    def _in_batches(self, callee: Callee, bounds: tuple[int, int]) -> Part:
        size, width, word = self._size, self._width, self.arithmetic.lanes.word
        name, bound = callee(Factors(size, word, bounds, width), word)
        used = 2 * size * products_of(self.splits)
        idle = self.arithmetic.zeroed(Place(WORK, used), 2 * size * self._slots - used)
        rows = Place(WORK).by(s=2 * size * width, i=width)
        slots = [rows + 2 * size * lane for lane in range(width)]
        x, y = ([Place(z, width * i).by(i=width * width) for i in range(width)] for z in "xy")
        there, _ = self._transposed(x, slots, max(bounds), word)
        back, bound = self._transposed(slots, y, bound, self._word)
        call = Call(name, (Place("y"), Place("x"), Place("x", size * width)))
        batches = looped(there, call, back, s=self._slots // width)
        return Part([*idle, batches], [Array(z, word, 2 * size * width) for z in "xy"], bound)

    def _transposed(
        self, to: Sequence[Place], rows: Sequence[Place], bound: int, word: Word
    ) -> tuple[Statement, int]:
        b = self.arithmetic.builder()
        values = b.transposed([Result(WORK, word).kept(b, b.load(row, bound)) for row in rows])
        for place, value in zip(to, values, strict=True):
            b.store(place, value)
        return looped(b.stage("Transpose."), i=2 * self._size // self._width), values[0].bound
