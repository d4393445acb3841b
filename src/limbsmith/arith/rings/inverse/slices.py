"""Divsteps on bit slices, where a residue is a sign and one bit of magnitude.

Word k of a slice has the 64 coefficients from 48 k on, so it shares its top 16 with the next word.
Dividing by x is then a shift within each word, which spoils one shared bit; they are copied afresh
every 16 steps. The cofactors' exponents grow downward, so they move up by 16 at that time. A step
takes g - (g0 / f0) f, in eight operations on each vector. The sign of a zero means nothing.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from limbsmith.arith.builder import UnfitError
from limbsmith.arith.rings.elements import element, padded
from limbsmith.arith.rings.folding import runs
from limbsmith.arith.rings.inverse.decisions import (
    DELTA,
    FAILED,
    G0,
    SWAP,
    decision,
    filled,
    held,
    negative,
    reversed_modulus,
    select,
    steps_of,
    verdict,
)
from limbsmith.arith.rings.stages import StageBuilder, Value
from limbsmith.arith.rings.workshop import Workshop
from limbsmith.fields.rings import PolynomialRing
from limbsmith.ir.arrays.procedures import Array, Limit, Loop, Place, Stage, Statement, looped
from limbsmith.targets.units.unit import slid

_OWN, _SHARED = 48, 16
_SIGN, _CURSOR = Place("sign"), Place("cursor")


class _Rows(StageBuilder):
    """Any row of bits fits in its word, so these have no bound."""

    def const(self, value: int) -> Value:
        return self.op("const", 0, imm=(value,))

    def row(self, place: Place) -> Value:
        return self.load(place, 0)

    def both(self, x: Value, y: Value) -> Value:
        return self.op("and", 0, x, y)

    def either(self, x: Value, y: Value) -> Value:
        return self.op("or", 0, x, y)

    def xor(self, x: Value, y: Value) -> Value:
        return self.op("xor", 0, x, y)

    def left(self, x: Value, count: int) -> Value:
        return self.op("left", 0, x, self.const(count)) if count else x

    def right(self, x: Value, count: int) -> Value:
        return self.op("right", 0, x, self.const(count)) if count else x

    def lowest(self, x: Value) -> Value:
        """Bit 0, as a mask."""
        return negative(self, self.left(x, 63))

    def first_bit_is(self, value: int, x: Value) -> Value:
        """Of the first lane, as a mask in every lane. The next step waits for this, and the AND can
        join the logic before it, where a shift could not."""
        bit = self.both(x, self.const(1))
        if self.lanes.count == 1:
            return self.lowest(bit if value else self.xor(bit, self.const(1)))
        bit = held(self, bit)
        bit = self.pick((0,) * self.lanes.count, bit, bit)
        return self.sub(self.const(0), bit) if value else self.sub(bit, self.const(1))

    def straddling(self, place: Place, by: int) -> Value:
        """The vector at `place` + `by`, from the two that it lies in. One load would have to wait
        until both had been stored."""
        count = self.lanes.count
        if count == 1:
            return self.row(place + by)
        low = place + by // count * count
        return self.pick(slid(count, by % count), self.row(low), self.row(low + count))


def _planes(name: str) -> tuple[Place, Place]:
    return Place(name), Place(f"{name}_sign")


@dataclass(frozen=True)
class Slices:
    shop: Workshop
    ring: PolynomialRing

    def __post_init__(self) -> None:
        if self.ring.q // 2 > 1:
            raise UnfitError("a slice has one bit for a magnitude")

    def _builder(self, count: int | None = None) -> _Rows:
        return _Rows(self.shop, self.shop.unit.lanes("b64", count))

    @property
    def _lanes(self) -> int:
        return self._builder().lanes.count

    @property
    def _words(self) -> int:
        return padded(self.ring.degree // _OWN + 1, self._lanes)

    @property
    def _batches(self) -> int:
        return -(-steps_of(self.ring) // _SHARED)

    def _slices(self) -> list[Array]:
        """There is a vector of zeros after f and g, and one before v and w."""
        length = self._words + self._lanes
        return [Array(plane.array, "b64", length) for name in "fgvw" for plane in _planes(name)]

    def scratch(self) -> list[Array]:
        steering = (Array(x.array, "b64", self._lanes) for x in (DELTA, SWAP, G0, _SIGN))
        return [*self._slices(), *steering, Array("failed", "b64", 1), Array("cursor", "b64", 2)]

    def body(self) -> list[Statement]:
        steps, lanes = steps_of(self.ring), self._lanes
        left = (("b", -_SHARED),)
        grown = Limit(_OWN * lanes, _SHARED + 1, (("b", _SHARED),))
        step = (
            self._leading(),
            decision(self._builder(), self.ring, None),
            self._passes(self._swept("f", "g", 0), Limit(_OWN * lanes, steps, left)),
            self._passes(self._swept("v", "w", lanes), grown),
        )
        batch = (
            self._passes(self._shared()),
            self._passes(self._raised()),
            Loop("j", _SHARED, step, Limit(1, steps, left)),
        )
        return [*self._entry(), Loop("b", self._batches, batch), *self._leaving()]

    def _passes(self, stage: Stage, limit: Limit | None = None) -> Loop:
        """Slices that fit in half the registers can stay there, if every step takes them whole."""
        count = self._words // self._lanes
        if count > 1 and count * len(self._slices()) <= self.shop.unit.registers // 2:
            return Loop("i", count, (stage,), unrolling="whole")
        return Loop("i", count, (stage,), limit)

    def _entry(self) -> Iterator[Statement]:
        b, n = self._builder(), self.ring.degree
        for array in self._slices():
            b.store(Place(array.name).by(i=self._lanes), b.const(0))
        yield looped(b.stage(""), i=self._words // self._lanes + 1)
        yield filled(self._builder(), DELTA, self._lanes, 1)
        b, terms = self._builder(1), sorted(reversed_modulus(self.ring).items())
        for word, group in groupby(terms, key=lambda term: term[0] // _OWN):
            bits = [(1 << exponent % _OWN, c) for exponent, c in group]
            magnitudes, signs = _planes("f")
            b.store(magnitudes + word, b.const(sum(bit for bit, _ in bits)))
            b.store(signs + word, b.const(sum(bit for bit, c in bits if c < 0)))
        b.store(Place("w", self._lanes), b.const(1))
        yield b.stage("f is the modulus, reversed.")
        for count, start, words in runs(min(_OWN, n - at) for at in range(0, n, _OWN)):
            b = self._builder(1)
            x = b.row(Place("a", n - _OWN * start - count).by(k=-_OWN, i=1))
            for plane, bit in zip(
                _planes("g"), (b.both(x, b.const(1)), b.right(x, 63)), strict=True
            ):
                place = (plane + start).by(k=1)
                b.store(place, b.either(b.left(b.row(place), 1), bit))
            yield looped(b.stage("g is the element, reversed."), k=words, i=count)

    def _shared(self) -> Stage:
        b = self._builder()
        for plane in (*_planes("f"), *_planes("g")):
            place = plane.by(i=self._lanes)
            own = b.both(b.row(place), b.const((1 << _OWN) - 1))
            b.store(place, b.either(own, b.left(b.straddling(place, 1), _OWN)))
        return b.stage("Renew the bits that each word shares with the next.")

    def _raised(self) -> Stage:
        b = self._builder()
        for plane in (*_planes("v"), *_planes("w")):
            place = (plane + self._words).by(i=-self._lanes)
            below = b.right(b.left(b.straddling(place, -1), _SHARED), _OWN)
            b.store(place, b.either(b.left(b.row(place), _SHARED), below))
        return b.stage("Move the cofactors up, from the top down.")

    def _leading(self) -> Stage:
        b = self._builder()
        g, f_sign, g_sign = (b.row(Place(x)) for x in ("g", "f_sign", "g_sign"))
        b.store(G0, b.first_bit_is(1, g))
        b.store(_SIGN, b.first_bit_is(0, b.xor(f_sign, g_sign)))
        return b.stage("The magnitude and the sign of -g0 / f0.")

    def _swept(self, first: str, second: str, start: int) -> Stage:
        """Where both terms are nonzero, `alike` says that they add up to the opposite of each."""
        b = self._builder()
        places = [(x + start).by(i=self._lanes) for x in (*_planes(first), *_planes(second))]
        f, f_sign, g, g_sign = (held(b, b.row(place)) for place in places)
        term = b.both(f, b.row(G0))
        alike = b.xor(held(b, b.xor(b.xor(f_sign, g_sign), g)), b.row(_SIGN))
        results = (
            select(b, b.row(SWAP), g, f),
            select(b, b.row(SWAP), g_sign, f_sign),
            b.right(b.either(b.xor(g, term), b.both(g, alike)), 1),
            b.right(b.xor(g_sign, b.both(term, alike)), 1),
        )
        for place, result in zip(places, results, strict=True):
            b.store(place, result)
        return b.stage(f"A step on {first} and {second}.")

    def _leaving(self) -> Iterator[Statement]:
        """r[i] is the coefficient of x^(1 - n - i) in v, over f0."""
        n = self.ring.degree
        yield verdict(self._builder(1), self.ring)
        start = _SHARED * self._batches + 2 - 2 * n
        words = (min(at // _OWN, self._words - 1) for at in range(start, start + n))
        pieces = [(word, start + done - _OWN * word, count) for word, done, count in runs(words)]
        for (bit, count), piece, length in runs(piece[1:] for piece in pieces):
            word = pieces[piece][0]
            place = Place("r", n - 1 - (_OWN * word + bit - start)).by(k=-_OWN, i=-1)
            taken = looped(self._taken(place), i=count)
            yield looped(self._fetched(self._lanes + word, bit), taken, k=length)
        if spare := element(self.ring, self.shop.unit, "r").length - n:
            yield filled(self._builder(1), Place("r", n), spare, 0)

    def _fetched(self, word: int, bit: int) -> Stage:
        b = self._builder(1)
        v, v_sign = (b.row((plane + word).by(k=1)) for plane in _planes("v"))
        v = select(b, b.row(FAILED), b.const(0), v)
        v_sign = b.both(v, b.xor(v_sign, b.lowest(b.row(Place("f_sign")))))
        for at, row in enumerate((v, v_sign)):
            b.store(_CURSOR + at, b.right(row, bit))
        return b.stage("A word of v / f0, or else 0.")

    def _taken(self, place: Place) -> Stage:
        b = self._builder(1)
        rows = v, v_sign = b.row(_CURSOR), b.row(_CURSOR + 1)
        b.store(place, b.either(b.both(v, b.const(1)), b.lowest(v_sign)))
        for at, row in enumerate(rows):
            b.store(_CURSOR + at, b.right(row, 1))
        return b.stage("")
