"""Turns a placement of scalar operations in lanes into vector operations and picks, with a price.

Scalar values are numbers here, and a vector is known by the value in each of its lanes.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product
from typing import Literal, NamedTuple

from limbsmith.fields.expressions import ExprKind
from limbsmith.targets.permutations import PRICES, kinds_in, moves_for, price_of
from limbsmith.targets.target import Target

# In a lane, ANY is junk. Constants come next, from zero up, and then all other values.
ANY, ZERO = 0, 1
Row = tuple[int, ...]
# The member of a loop's state that each lane of a vector holds.
Members = tuple[str | None, ...]
Mixing = Literal["apart", "blend", "negate first", "negate last"]
_MOVES = ("pick", "select")
_CACHED = 1 << 15
# With more lanes than this, only a few picks are tried.
_FEW_LANES = 4
# A move out of a pair of lanes takes this much longer than its price says.
_CROSSING = 8


class UnplacedError(Exception):
    """An operand is in no vector yet."""


class Cell(NamedTuple):
    """One lane of a vector operation. If `value` is among its `args`, it only passes that on."""

    kind: ExprKind
    value: int
    args: tuple[int, ...]

    @property
    def family(self) -> ExprKind:
        return "add" if self.kind == "sub" else self.kind

    @property
    def flipped(self) -> "Cell":
        return self._replace(args=self.args[::-1]) if self.kind in ("add", "mul") else self


class Slot(NamedTuple):
    """Operations of one family that run side by side.

    Sums and differences may be left in two vectors, or blended into one. Or the differences become
    sums: what they take off is negated, before or after it moves to its lanes.
    """

    cells: tuple[Cell | None, ...]
    mixing: Mixing

    @property
    def family(self) -> ExprKind:
        return next(cell.family for cell in self.cells if cell)

    @property
    def filled(self) -> list[tuple[int, Cell]]:
        return [(lane, cell) for lane, cell in enumerate(self.cells) if cell]


@dataclass(frozen=True)
class Placement:
    state: tuple[Members, ...]
    slots: tuple[Slot, ...]


class Vector(NamedTuple):
    """`args` are earlier vectors, and `sources` the lanes of a pick. `loose` needs a carry before
    it is multiplied. `values` and `places` are the row as sets of bits. `lag` is what it adds to a
    path beyond its price."""

    kind: ExprKind
    args: tuple[int, ...]
    row: Row
    values: int
    places: int
    price: int = 0
    loose: bool = False
    sources: tuple[int, ...] = ()
    lag: int = 0


@dataclass(frozen=True)
class _Prices:
    """For each limb, in quarters of an addition. `scale` is a product by small constants."""

    product: int
    square: int
    scale: int
    carry: int
    select: int
    add: int = 4
    sub: int = 7
    test: int = 40


_WHOLE_PRODUCTS, _HALF_PRODUCTS = _Prices(96, 64, 30, 0, 6), _Prices(60, 46, 10, 14, 4)


def leaf(kind: ExprKind, row: Row, *, loose: bool = False) -> Vector:
    return Vector(kind, (), row, *_bits(row), loose=loose)


class Vectors:
    """Builds the vectors in order; the first leaf must be zero.

    Values below `small` are small constants, and those below `constants` are constants. All are
    below `count`, so that x + `count` can stand for -x.
    """

    def __init__(
        self, target: Target, leaves: Sequence[Vector], small: int, constants: int, count: int
    ) -> None:
        self.made = list(leaves)
        self._small, self._constants, self._count = small, constants, count
        self._at_once = target.permutes_at_once
        self._prices = _HALF_PRODUCTS if target.multiplies_in_halves else _WHOLE_PRODUCTS

    def run(self, slot: Slot) -> None:
        kind, prices = slot.family, self._prices
        if kind == "add":
            self._sums(slot)
            return
        results, operands = _rows(slot.cells)
        if kind == "mul" and operands[0] == operands[1]:
            x = self.gather(operands[0])
            self._add(kind, (x, x), results, prices.square, loose=True)
            return
        args = tuple(map(self.gather, operands))
        if kind == "mul":
            rows = [self.made[arg].row for arg in args]
            scales = any(min(row) > ANY and max(row) < self._small for row in rows)
            row = tuple(
                ZERO if r == ANY and ZERO in pair else r
                for r, *pair in zip(results, *rows, strict=True)
            )
            self._add(kind, args, row, prices.scale if scales else prices.product, loose=True)
        elif kind == "select":
            arms = zip(results, self.made[args[1]].row, self.made[args[2]].row, strict=True)
            row = tuple(r or (x if x == y else ANY) for r, x, y in arms)
            self._add(kind, args, row, prices.select)
            self._steer_last()
        else:
            self._add(kind, args, results, prices.test)

    def gather(self, wanted: Row) -> int:
        """A vector with these values in these lanes: one pick for each further source."""
        missing, places = _bits(wanted)
        made = self.made
        for index in range(len(made) - 1, -1, -1):
            if not places & ~made[index].places:
                return index
        if max(wanted) < self._constants and ANY in wanted:
            return self.gather(tuple(x or ZERO for x in wanted))
        sources: list[int] = []
        while missing:
            best, most = -1, 0
            for index, vector in enumerate(made):
                if shared := missing & vector.values:
                    merit = 32 * shared.bit_count() + 2 * (places & vector.places).bit_count()
                    merit += vector.kind != "pick"
                    if merit >= most:
                        best, most = index, merit
            if best < 0:
                raise UnplacedError
            sources.append(best)
            missing &= ~made[best].values
        # Older sources are ready sooner, so they go first.
        first, *others = sorted(sources)
        for other in others or sources:
            made.append(_pick(made[first].row, made[other].row, wanted, self._at_once))
            made[-1] = made[-1]._replace(args=(first, other))
            if made[first].args[2:] or made[other].args[2:]:
                self._steer_last()
            first = len(made) - 1
        return first

    def price(self, outputs: Iterable[int]) -> int:
        """The work, and half of the longest path through it. Carries go where lowering puts them:
        after a pick that alone leads two loose vectors to the multiplier, and otherwise before."""
        made, carry = self.made, self._prices.carry
        live, ways = set(outputs), [0] * len(made)
        for index in range(len(made) - 1, -1, -1):
            if index in live:
                vector = made[index]
                live.update(vector.args)
                if vector.kind == "mul" or (ways[index] and vector.kind in ("pick", "select")):
                    for arg in set(vector.args):
                        ways[arg] += 1 if vector.kind == "pick" else 2
        total, ready = 0, [0] * len(made)
        loose: set[int] = set()
        for index in sorted(live):
            vector = made[index]
            price, args = vector.price, vector.args
            if vector.loose or (vector.kind in ("pick", "select") and loose.intersection(args)):
                merged = len(loose.intersection(args)) > 1 or vector.kind != "pick"
                if ways[index] > 1 or (ways[index] and not merged):
                    price += carry
                else:
                    loose.add(index)
            total += price
            ready[index] = price + vector.lag + max([0, *(ready[arg] for arg in args)])
        return total + max(ready) // 2

    def _steer_last(self) -> None:
        """Moves and selections that draw on only two vectors become one move, which their condition
        steers."""
        last = self.made[-1]
        if not self._at_once or all(self.made[arg].kind not in _MOVES for arg in _moved(last)):
            return
        conditions: set[int] = set()

        def origin(index: int, lane: int, is_set: bool) -> tuple[int, int]:
            vector, lanes = self.made[index], len(last.row)
            if vector.kind not in _MOVES:
                return index, lane
            conditions.update(vector.args[:1] if vector.kind == "select" else vector.args[2:])
            if vector.kind == "select":
                return origin(vector.args[1 + is_set], lane, is_set)
            side, lane = divmod(vector.sources[lane + lanes * is_set * len(vector.args[2:])], lanes)
            return origin(vector.args[side], lane, is_set)

        lanes = range(len(last.row))
        origins = [origin(-1, lane, is_set) for is_set in (False, True) for lane in lanes]
        bases = sorted({index for index, _ in origins})
        is_uniform = len(conditions) == 1 and len(set(self.made[min(conditions)].row)) == 1
        if is_uniform and len(bases) <= 2:
            self.made[-1] = last._replace(
                kind="pick",
                args=(bases[0], bases[-1], *conditions),
                sources=tuple(lane + len(lanes) * bases.index(index) for index, lane in origins),
                price=PRICES["cross"],
                lag=_CROSSING,
            )

    def _sums(self, slot: Slot) -> None:
        sums, differences = (
            tuple(cell.value if cell and cell.kind == kind else ANY for cell in slot.cells)
            for kind in ("add", "sub")
        )
        results, (left, right) = _rows(slot.cells)
        prices = self._prices
        if slot.mixing in ("negate first", "negate last") and any(sums) and any(differences):
            taken = tuple(y if x else ANY for x, y in zip(differences, right, strict=True))
            values = _bits(taken)[0]
            holders = (i for i, vector in enumerate(self.made) if not values & ~vector.values)
            source = self.gather(right) if slot.mixing == "negate last" else next(holders, None)
            source = self.gather(taken) if source is None else source
            negated = tuple(x and x + self._count for x in self.made[source].row)
            self._add("sub", (0, source), negated, prices.add, loose=True)
            right = tuple(y + self._count if x else y for x, y in zip(taken, right, strict=True))
            self._add(
                "add", (self.gather(left), self.gather(right)), results, prices.add, loose=True
            )
            return
        if all(x == ZERO for x, y in zip(right, sums, strict=True) if y) and any(differences):
            sums, differences = (), results
        args = self.gather(left), self.gather(right)
        if any(sums):
            self._add("add", args, sums, prices.add, loose=True)
        if any(differences):
            self._add("sub", args, differences, prices.sub, loose=True)
        if slot.mixing == "blend":
            self.gather(results)

    def _add(
        self, kind: ExprKind, args: tuple[int, ...], row: Row, price: int, *, loose: bool = False
    ) -> None:
        self.made.append(Vector(kind, args, row, *_bits(row), price, loose))


def _moved(vector: Vector) -> tuple[int, ...]:
    return vector.args[1:] if vector.kind == "select" else vector.args[:2]


@lru_cache(maxsize=_CACHED)
def _bits(row: Row) -> tuple[int, int]:
    values = sum(1 << x for x in set(row) if x)
    return values, sum(1 << (x * len(row) + lane) for lane, x in enumerate(row) if x)


@lru_cache(maxsize=_CACHED)
def _rows(cells: tuple[Cell | None, ...]) -> tuple[Row, tuple[Row, ...]]:
    """The results and the operands."""
    first = next(cell for cell in cells if cell)
    operands = [tuple(c.args[i] if c else ANY for c in cells) for i in range(len(first.args))]
    if first.kind == "select" and any(operands[0][1:]):
        # A condition is simplest to spread over all lanes.
        operands[0] = tuple(x or max(operands[0]) for x in operands[0])
    return tuple(cell.value if cell else ANY for cell in cells), tuple(operands)


@lru_cache(maxsize=_CACHED)
def _pick(a: Row, b: Row, wanted: Row, at_once: bool) -> Vector:
    """The best pick for as much as a and b have, without its arguments."""
    both = a + b
    held = a if a == b else both
    options = tuple(tuple(i for i, y in enumerate(held) if x and x == y) for x in wanted)
    lanes, price = _cheapest(options, at_once)
    row, lag = tuple(both[x] for x in lanes), "cross" in kinds_in(moves_for(lanes, at_once=at_once))
    return Vector("pick", (), row, *_bits(row), price, sources=lanes, lag=lag * _CROSSING)


@cache
def _cheapest(options: tuple[tuple[int, ...], ...], at_once: bool) -> tuple[tuple[int, ...], int]:
    """A lane without options may come from anywhere, and stays in place if that costs no more."""
    count = len(options)
    sides = sorted({source // count for each in options for source in each})
    choices = []
    for lane, each in enumerate(options):
        near = (lane, lane ^ 1, lane ^ 2)
        anywhere = [side * count + i for i in near if i < count for side in sides]
        choices.append(sorted(each or anywhere, key=lambda source: source % count != lane))
    ways = product(*choices) if count <= _FEW_LANES else _likely(choices)
    prices = {x: price_of(moves_for(x, at_once=at_once)) for x in ways}
    return min(prices.items(), key=lambda pair: pair[1])


def _likely(choices: Sequence[Sequence[int]]) -> Iterator[tuple[int, ...]]:
    """Each lane's first choice; and those that come nearest to each kind of shuffle."""
    count = len(choices)
    yield tuple(each[0] for each in choices)
    for sides in product(range(2), repeat=2):
        pairs = ((lane + count * sides[lane % 2]) // 2 for lane in range(count))
        yield tuple(
            next((x for x in each if x // 2 == pair), each[0])
            for each, pair in zip(choices, pairs, strict=True)
        )
