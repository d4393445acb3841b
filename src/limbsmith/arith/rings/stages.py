"""Builds one Stage, and keeps a bound on the magnitude of each value. The prover checks them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from limbsmith.arith.builder import UnfitError
from limbsmith.arith.rings.workshop import Workshop
from limbsmith.ir.arrays.ops import RANGES
from limbsmith.ir.arrays.procedures import LaneOp, Place, Stage
from limbsmith.targets.units.unit import Lanes, Sources, reversal, swaps, zips


@dataclass(frozen=True)
class Value:
    position: int
    bound: int


@dataclass(frozen=True)
class Constants:
    """A constant for each lane. With an `index`, there is such a row for each pass of that loop.
    With a `slide` too, there is one long row, and each pass starts that much further along it."""

    rows: tuple[tuple[int, ...], ...]
    index: str = ""
    slide: int = 0

    @property
    def values(self) -> set[int]:
        return {value for row in self.rows for value in row}


def everywhere(value: int) -> Constants:
    return Constants(((value,),))


class StageBuilder:
    """An operation that was made before is not made again, unless a store may have changed it."""

    def __init__(self, shop: Workshop, lanes: Lanes) -> None:
        self.shop, self.lanes = shop, lanes
        self.limit = RANGES[lanes.word][1]
        self._ops: list[LaneOp] = []
        self._made: dict[LaneOp, int] = {}

    def stage(self, note: str) -> Stage:
        """What the stores need."""
        needed: set[int] = set()
        for position, op in reversed(list(enumerate(self._ops))):
            if op.kind == "store" or position in needed:
                needed.update((position, *op.args))
        renamed = {old: new for new, old in enumerate(sorted(needed))}
        ops = (
            replace(self._ops[old], args=tuple(renamed[arg] for arg in self._ops[old].args))
            for old in renamed
        )
        return Stage(self.lanes.word, self.lanes.count, tuple(ops), note)

    def op(
        self,
        kind: str,
        bound: int,
        *args: Value,
        imm: tuple[int, ...] = (),
        place: Place | None = None,
    ) -> Value:
        if bound > self.limit:
            raise UnfitError(f"{kind} would reach {bound}, which is too much for {self.lanes.word}")
        op = LaneOp(kind, tuple(arg.position for arg in args), imm, place)
        if kind == "store" or op not in self._made:
            self._made[op] = len(self._ops)
            self._ops.append(op)
        return Value(self._made[op], bound)

    def load(self, place: Place, bound: int) -> Value:
        return self.op("load", bound, place=place)

    def broadcast(self, place: Place, bound: int) -> Value:
        """One element, in every lane."""
        if self.lanes.count == 1:
            return self.load(place, bound)
        return self.op("spread", bound, imm=(1,), place=place)

    def store(self, place: Place, x: Value) -> None:
        self.op("store", 0, x, place=place)
        self._made = {
            op: at for op, at in self._made.items() if not op.place or op.place.array != place.array
        }

    def const(self, value: int) -> Value:
        """A vector's comes from a table, or else gcc multiplies by it with shifts, slowly."""
        if value and self.lanes.count > 1:
            return self.constants(everywhere(value))
        return self.op("const", abs(value), imm=(value,))

    def constants(self, constants: Constants) -> Value:
        """From a table, unless it is one number in scalar code. A row of one fills the lanes."""
        rows, lanes, values = constants.rows, self.lanes, constants.values
        bound = max(map(abs, values))
        if len(values) == 1 and lanes.count == 1:
            return self.const(rows[0][0])
        if constants.slide and len(values) > 1:
            place = self.shop.tabled(lanes.word, rows[0])
            return self.load(place.by(**{constants.index: constants.slide}), bound)
        rows = rows[:1] if len(set(rows)) == 1 else rows
        is_spread = all(len(set(row)) == 1 for row in rows)
        rows = tuple(row[:1] * lanes.period for row in rows) if is_spread else rows
        place = self.shop.tabled(lanes.word, sum(rows, ()), len(rows[0]))
        place = place.by(**{constants.index: len(rows[0])}) if len(rows) > 1 else place
        if is_spread:
            return self.op("spread", bound, imm=(lanes.period,), place=place)
        return self.load(place, bound)

    def add(self, x: Value, y: Value) -> Value:
        return self.op("add", x.bound + y.bound, x, y)

    def sub(self, x: Value, y: Value) -> Value:
        return self.op("sub", x.bound + y.bound, x, y)

    def mul(self, x: Value, y: Value) -> Value:
        return self.op("mul", x.bound * y.bound, x, y)

    def masked(self, x: Value, keep: Sequence[bool]) -> Value:
        """Zero in the lanes that are not kept."""
        return x if all(keep) else self.mul(x, self.constants(Constants((tuple(map(int, keep)),))))

    def pick(self, sources: Sources, x: Value, y: Value) -> Value:
        return self.op("pick", max(x.bound, y.bound), x, y, imm=sources)

    def reversed(self, x: Value) -> Value:
        return self.pick(reversal(self.lanes.count), x, x) if self.lanes.count > 1 else x

    def swapped(self, size: int, x: Value, y: Value) -> tuple[Value, Value]:
        """The odd runs of `size` lanes in x change places with the even runs in y."""
        low, high = swaps(self.lanes.count, size)
        return self.pick(low, x, y), self.pick(high, x, y)

    def transposed_blocks(self, rows: Sequence[Value]) -> list[Value]:
        """Transposes each square of `lanes.block` vectors by as many lanes."""
        size, picks = self.lanes.block, zips(self.lanes.count, self.lanes.block)
        half = size // 2
        tops = [i for i in range(len(rows)) if not i & half]
        for _ in range(half.bit_length()):
            rows = [self.pick(each, rows[i], rows[i + half]) for i in tops for each in picks]
        return list(rows)

    def transposed(self, rows: Sequence[Value]) -> list[Value]:
        """Of as many vectors as there are lanes."""
        size, count = self.lanes.block, self.lanes.count
        rows = self.transposed_blocks(rows)
        while size < count:
            for i in (i for i in range(count) if not i & size):
                rows[i], rows[i + size] = self.swapped(size, rows[i], rows[i + size])
            size *= 2
        return rows
