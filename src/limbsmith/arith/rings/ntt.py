"""A ring's product modulo one prime, by number-theoretic transforms of r 2^k points, for an odd r.

By Good's permutation, coefficient i stands in row i mod r and column i mod 2^k, and the transform
falls into one down each column and the same cyclic one along each row. Down the columns, row s is
the sum of a[i] w^(s i) for an r-th root w: its constants have period r in i, so nothing moves.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from flint import fmpz

from limbsmith.arith.rings.butterflies import Cycle, least_bits, transform
from limbsmith.arith.rings.elements import element, padded, stored
from limbsmith.arith.rings.folding import Whole, fold, repeated, runs
from limbsmith.arith.rings.residues import Residues, centre
from limbsmith.arith.rings.stages import Constants, Value
from limbsmith.arith.rings.workshop import Workshop
from limbsmith.fields.rings import PolynomialRing
from limbsmith.ir.arrays.procedures import Array, Call, Place, Procedure, Statement, looped
from limbsmith.prove.arrays.claims import ArrayClaim, ByPoints, Product, centred
from limbsmith.targets.units.unit import Lanes

_ROWS = (1, 3, 5, 7, 9)
# Two reduced values must still add within 16 bits.
_LARGEST_PRIME = 2**15 - 2**12


@dataclass(frozen=True)
class Shape:
    rows: int
    bits: int

    @property
    def columns(self) -> int:
        return 1 << self.bits

    @property
    def points(self) -> int:
        return self.rows << self.bits

    def primes(self) -> list[int]:
        """Those with the roots that it needs."""
        return [
            m for m in range(self.points + 1, _LARGEST_PRIME, self.points) if fmpz(m).is_prime()
        ]


def shapes(ring: PolynomialRing, lanes: Lanes) -> Iterator[Shape]:
    """For each number of rows, the least that holds a whole product."""
    for rows in _ROWS:
        bits = (-(-(2 * ring.degree - 1) // rows) - 1).bit_length()
        yield Shape(rows, max(bits, least_bits(lanes)))


def _root(order: int, m: int) -> int:
    factors = [int(factor) for factor, _ in fmpz(order).factor()]
    candidates = (pow(x, (m - 1) // order, m) for x in range(2, m))
    return next(w for w in candidates if all(pow(w, order // f, m) != 1 for f in factors))


def product_modulo(shop: Workshop, ring: PolynomialRing, shape: Shape, m: int) -> str:
    """r = a b over the integers, modulo f and then m. The result is nearly centred."""
    lanes = shop.unit.lanes("i16")
    cycle = Cycle(shop, lanes, m, shape.bits, _root(shape.columns, m))
    grid = _Grid(cycle, shape, _root(shape.rows, m))
    r, a, b = (element(ring, shop.unit, name) for name in "rab")
    x, y = (Array(name, "i16", shape.points) for name in "xy")

    body, bound = grid.down(ring, Place("x"), Place("a"))
    along, value = transform(cycle, grid.row(Place("x")), bound)
    forward = shop.add(Procedure(f"transform_{m}", (x,), (a,), (), (*body, *grid.each_row(along))))

    def multiplied(builder: Residues, place: Place) -> Value:
        return builder.montgomery(*(builder.load(replace(place, array=z), value) for z in "xy"))

    most = multiplied(cycle.builder(), Place("x")).bound
    along, bound = transform(cycle, grid.row(Place("x")), most, transposed=True, source=multiplied)
    # Reversed vectors are stored one element up, so this start keeps them aligned.
    start = lanes.count - 1
    c = Array("c", "i16", shape.points + 2 * lanes.count)
    back, bound = grid.up(Place("c", start), Place("x"), bound)
    factor = pow(shape.points, -1, m) << 16
    builders = cycle.builder, replace(cycle, lanes=shop.unit.lanes("i16", 1)).builder
    whole = Whole(Place("c", start), ring.degree, bound)
    tail = tuple((e, centre(t, m)) for e, t in ring.tail if t % m)
    folded, bound = fold(
        whole, tail, Place("r"), r.length, builders, lambda s, v: s.scaled(v, factor)
    )
    calls = (Call(forward, (Place(to), Place(factor))) for to, factor in ("xa", "yb"))
    body = [*calls, *grid.each_row(along), *back, *folded]
    spans = {"r": centred(bound, ring.degree), "a": stored(ring), "b": stored(ring)}
    claim = ArrayClaim(spans, Product(m, ring.tail, ByPoints()), overlays=True)
    return shop.add(Procedure(f"product_{m}", (r,), (a, b), (x, y, c), tuple(body)), claim)


@dataclass(frozen=True)
class _Grid:
    """`root` has the order of the rows."""

    cycle: Cycle
    shape: Shape
    root: int

    def row(self, place: Place) -> Place:
        return place.by(s=self.shape.columns) if self.shape.rows > 1 else place

    def each_row(self, body: Sequence[Statement]) -> Sequence[Statement]:
        return [looped(*body, s=self.shape.rows)] if self.shape.rows > 1 else body

    def down(self, ring: PolynomialRing, to: Place, a: Place) -> tuple[list[Statement], int]:
        """From coefficients to rows. Most of each column is zero."""
        width, columns = self.cycle.lanes.count, self.shape.columns
        ends = padded(ring.degree, width)
        body, bound = [], 0
        for depth, first, count in runs(
            len(range(j, ends, columns)) for j in range(0, columns, width)
        ):
            b, start = self.cycle.builder(), first * width
            source, rows = (_along(place + start, width, count) for place in (a, to))
            column = [b.load(source + t * columns, ring.q // 2) for t in range(depth)]
            values = self._dft(b, column) if column else [b.const(0)] * self.shape.rows
            for s, value in enumerate(values):
                twisted = b.scaled(value, self._twist(s, start, count)) if column else value
                b.store(rows + s * columns, twisted)
                bound = max(bound, twisted.bound)
            body.append(repeated(b.stage("Down the columns."), count))
        return body, bound

    def up(self, c: Place, rows: Place, bound: int) -> tuple[list[Statement], int]:
        """The transpose of `down`, for all the points. Its result i is coefficient -i."""
        width, columns, points = self.cycle.lanes.count, self.shape.columns, self.shape.points
        b, count = self.cycle.builder(), columns // width
        loaded = (b.load(rows.by(i=width) + s * columns, bound) for s in range(self.shape.rows))
        twisted = [b.scaled(value, self._twist(s, 0, count)) for s, value in enumerate(loaded)]
        # Row 0 has no twist to reduce it, and goes into every sum.
        if sum(value.bound for value in twisted) > b.limit // 2:
            twisted[0] = b.within(twisted[0], self.cycle.modulus)
        values = self._dft(b, twisted)
        # The fold adds several of these. Where two fit in a word, it needs fewer reductions.
        if max(value.bound for value in values) > b.limit // 2:
            values = [b.within(value, max(b.limit // 3, self.cycle.modulus)) for value in values]
        for t, value in enumerate(values):
            b.store(c.by(i=-width) + (points - t * columns - width + 1), b.reversed(value))
        bound = max(value.bound for value in values)
        ends = replace(self.cycle, lanes=self.cycle.shop.unit.lanes("i16", 1)).builder()
        ends.store(c, ends.load(c + points, bound))
        after = self.cycle.builder()
        after.store(c + (points + 1), after.const(0))
        return [
            after.stage("The fold may read past the end."),
            looped(b.stage("Up the columns."), i=count),
            ends.stage("Index -0 is 0."),
        ], bound

    def _twist(self, s: int, start: int, count: int) -> Constants:
        """w^(s j), for the columns j of `count` vectors from `start`."""
        width, m = self.cycle.lanes.count, self.cycle.modulus
        slide = width % self.shape.rows if count > 1 else 0
        row = tuple(pow(self.root, s * (start + j), m) for j in range(width + slide * (count - 1)))
        return Constants((row,), "i", slide)

    def _dft(self, b: Residues, xs: Sequence[Value]) -> list[Value]:
        """The sums of xs[t] u^(s t), where u is w^columns. Any later xs are zero."""
        rows, m = self.shape.rows, self.cycle.modulus
        u, (first, *rest) = pow(self.root, self.shape.columns, m), xs
        if not rest:
            return [first] * rows
        if rows == 3:
            # One product is enough, since u^2 = -1 - u.
            turned = b.scaled(b.minus(*rest) if rest[1:] else rest[0], u)
            low = b.minus(first, rest[1]) if rest[1:] else first
            return [_sum(b, xs), b.plus(low, turned), b.minus(b.minus(first, rest[0]), turned)]
        # Results s and -s share the products of xs[t] + xs[-t], and of xs[t] - xs[-t].
        ts = range(1, min(len(xs), rows // 2 + 1))
        sums = [b.plus(xs[t], xs[rows - t]) if rows - t < len(xs) else xs[t] for t in ts]
        gaps = [b.minus(xs[t], xs[rows - t]) if rows - t < len(xs) else xs[t] for t in ts]
        results = [_sum(b, [first, *sums])] * rows
        for s in range(1, rows // 2 + 1):
            powers = [(pow(u, s * t, m), pow(u, -s * t, m)) for t in ts]
            even, odd = (
                [
                    b.scaled(x, (v + sign * w) * (m + 1) // 2)
                    for x, (v, w) in zip(part, powers, strict=True)
                ]
                for part, sign in ((sums, 1), (gaps, -1))
            )
            x, y = b.with_room(_sum(b, [first, *even]), _sum(b, odd))
            results[s], results[-s] = b.add(x, y), b.sub(x, y)
        return results


def _along(place: Place, width: int, count: int) -> Place:
    return place.by(i=width) if count > 1 else place


def _sum(b: Residues, values: Sequence[Value]) -> Value:
    return values[0] if len(values) == 1 else b.plus(values[0], _sum(b, values[1:]))
