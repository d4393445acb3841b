"""Appends word operations to a Program, keeping the range of every word.

Ranges here only steer the building: they choose widths, and show when a carry is due. The prover
works them out again by itself.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from limbsmith.ir.ops import MSUMS, Kind, Op
from limbsmith.prove.claim import Hint, Lemma
from limbsmith.targets.target import Target

_MSUM_BY_WEIGHTS = {weights: kind for kind, weights in MSUMS.items()}


class UnfitError(Exception):
    """A value would not fit where it has to go."""


# Never changed, but not frozen: that would make each of a search's millions three times as dear.
@dataclass(slots=True, unsafe_hash=True)
class Word:
    """An integer in lo..hi, held in `width` bits; in two's complement if lo is negative."""

    id: int
    width: int
    lo: int
    hi: int

    @property
    def is_constant(self) -> bool:
        return self.lo == self.hi

    @property
    def bits(self) -> int:
        return bits_for(self.lo, self.hi)


def bits_for(lo: int, hi: int) -> int:
    return hi.bit_length() if lo >= 0 else max(~lo, hi, 0).bit_length() + 1


def product_range(a: Word, b: Word) -> tuple[int, int]:
    corners = (a.lo * b.lo, a.lo * b.hi, a.hi * b.lo, a.hi * b.hi)
    return min(corners), max(corners)


class Builder:
    """Folds constants, shares equal operations, and widens words as their ranges demand."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self.ops: list[Op] = []
        self.hints: list[Hint | Lemma] = []
        self.phase = ""
        # Lanes that are mixed serve one job, so that little else can run while it waits.
        self.is_latency_bound = False
        self.packed: dict[int, tuple[Word, Word]] = {}
        self._words: list[Word] = []
        self._shared: dict[tuple[object, ...], Word] = {}
        self._sealed: set[int] = set()

    @contextmanager
    def tentatively(self) -> Iterator[None]:
        """Takes back all that was built inside, if it turns out not to fit."""
        ops, shared, phase = len(self.ops), len(self._shared), self.phase
        hints = len(self.hints)
        try:
            yield
        except UnfitError:
            self.phase = phase
            del self.ops[ops:], self._words[ops:], self.hints[hints:]
            self.packed = {word: pair for word, pair in self.packed.items() if word < ops}
            self._sealed = {word for word in self._sealed if word < ops}
            while len(self._shared) > shared:
                self._shared.popitem()
            raise

    def seal(self, x: Word) -> Word:
        """Stops x from being shared with an equal operation that is asked for later. Once a hint
        has named a word, the prover no longer knows how it was computed."""
        if self.ops[x.id].args:
            self._sealed.add(x.id)
        return x

    def input(self, lo: int, hi: int, width: int | None = None) -> Word:
        return self._append("input", width or self.target.word_bits, (), 0, lo, hi)

    def const(self, value: int, width: int | None = None) -> Word:
        return self._emit("const", width or self._width_for(value, value), (), value, value, value)

    def add(self, a: Word, b: Word) -> Word:
        if a.lo == a.hi == 0:
            return b
        if b.lo == b.hi == 0:
            return a
        return self._binary("add", a, b, a.lo + b.lo, a.hi + b.hi)

    def sub(self, a: Word, b: Word) -> Word:
        return a if b.lo == b.hi == 0 else self._binary("sub", a, b, a.lo - b.hi, a.hi - b.lo)

    def shl(self, x: Word, bits: int) -> Word:
        if bits <= 1:
            # More ports add than shift.
            return self.add(x, x) if bits else x
        lo, hi = x.lo << bits, x.hi << bits
        width = max(x.width, self._width_for(lo, hi))
        return self._emit("shl", width, (self.resized(x, width),), bits, lo, hi)

    def shr(self, x: Word, bits: int) -> Word:
        """floor(x / 2^bits)."""
        lo, hi = x.lo >> bits, x.hi >> bits
        if bits == 0:
            return x
        word = self.target.word_bits
        narrows = x.lo >= 0 and bits < word < x.width and hi >> word == 0
        if narrows and self.target.offers("funnel", word):
            return self._emit("funnel", word, (x,), bits, lo, hi)
        if x.lo >= 0 or lo == hi:
            return self.narrowed(self._emit("shr", x.width, (x,), bits, lo, hi))
        if self.target.offers("sar", x.width):
            return self.narrowed(self._emit("sar", x.width, (x,), bits, lo, hi))
        lift = 1 << (-lo).bit_length()
        return self.sub(self.shr(self.add(x, self.const(lift << bits)), bits), self.const(lift))

    def low_bits(self, x: Word, bits: int) -> Word:
        """x modulo 2^bits."""
        mask = (1 << bits) - 1
        if x.lo >= 0 and x.hi <= mask:
            return self.narrowed(x)
        if x.is_constant:
            return self.const(x.lo & mask)
        width = self.target.word_bits
        if x.width > width:
            x = self._emit("trunc", width, (x,), 0, 0, (1 << width) - 1)
        return x if bits == width else self._emit("and", width, (x, self.const(mask)), 0, 0, mask)

    def join(self, low: Word, high: Word, bits: int) -> Word:
        """low | high << bits, in one stored word; what does not fit is dropped."""
        width = self.target.word_bits
        top = min(high.hi << bits, (1 << width) - 1)
        return self.either(low, self._emit("shl", width, (high,), bits, 0, top) if bits else high)

    def either(self, a: Word, b: Word) -> Word:
        if a.hi == 0 or b.hi == 0:
            return a if a.hi else b
        return self._binary("or", a, b, 0, (1 << max(a.bits, b.bits)) - 1)

    def is_zero(self, x: Word) -> Word:
        return self._emit("is_zero", 1, (x,), 0, 0, 1)

    def select(self, condition: Word, a: Word, b: Word) -> Word:
        lo, hi = min(a.lo, b.lo), max(a.hi, b.hi)
        if max(a.width, b.width, bits_for(lo, hi)) > self.target.word_bits:
            raise UnfitError("a selection is wider than a word")
        bare_a, bare_b = self.unmasked(a), self.unmasked(b)
        if bare_a is not a and bare_b is not b and min(bare_a.lo, bare_b.lo) >= 0:
            return self.low_bits(self.select(condition, bare_a, bare_b), self.target.factor_bits)
        return self._emit("select", a.width, (condition, a, b), 0, lo, hi)

    def pick(self, a: Word, b: Word, lanes: int, *steering: Word) -> Word:
        """The lanes of a and b that `ir.ops.picking` names."""
        lo, hi = min(a.lo, b.lo), max(a.hi, b.hi)
        if max(a.width, b.width, bits_for(lo, hi)) > self.target.word_bits:
            raise UnfitError("what moves between lanes is wider than a word")
        self.is_latency_bound = True
        bare = self.unmasked(a), self.unmasked(b)
        if bare != (a, b) and self.is_factor(a) and self.is_factor(b):
            least, most = min(x.lo for x in bare), max(x.hi for x in bare)
            if least >= 0 and max(x.width for x in bare) == a.width:
                moved = self._emit("pick", a.width, (*bare, *steering), lanes, least, most)
                return self.low_bits(moved, self.target.factor_bits)
        return self._emit("pick", a.width, (a, b, *steering), lanes, lo, hi)

    def is_factor(self, x: Word) -> bool:
        """Whether the multiplier reads all of x."""
        return self.are_factors((x.lo, x.hi), (0, 0))

    def are_factors(self, a: tuple[int, int], b: tuple[int, int]) -> bool:
        """Whether one multiplication can take factors in these two ranges."""
        if a[0] >= 0 and b[0] >= 0:
            return (a[1] | b[1]) >> self.target.factor_bits == 0
        lo, hi = min(a[0], b[0]), max(a[1], b[1])
        if not self.target.offers("muls", self.target.wide_bits):
            return False
        return bits_for(lo, hi) <= self.target.factor_bits

    def multiply(self, a: Word, b: Word) -> Word:
        """The whole product, on a target that multiplies in one piece."""
        kind: Kind = "muls" if min(a.lo, b.lo) < 0 else "mulu"
        target = self.target
        if target.multiplies_in_pairs and kind == "mulu":
            zero = self.const(0)
            return self.add_pair(zero, (a, b), (zero, zero))
        factors = self._factors(a, b)
        return self._emit(kind, target.wide_bits, factors, target.factor_bits, *product_range(a, b))

    def add_product(self, total: Word, a: Word, b: Word) -> Word:
        """total + a b, in one operation where the target has one."""
        kind: Kind = "mlas" if min(a.lo, b.lo) < 0 else "mlau"
        target, (lo, hi) = self.target, product_range(a, b)
        if target.multiplies_in_pairs and kind == "mlau":
            return self.add_pair(total, (a, b), (self.const(0), self.const(0)))
        if not target.offers(kind, target.wide_bits) or total.lo == total.hi == 0 or lo == hi:
            return self.add(total, self.multiply(a, b))
        lo, hi = total.lo + lo, total.hi + hi
        width = max(self._width_for(lo, hi), target.wide_bits)
        args = (self.resized(total, width), *self._factors(a, b))
        return self._emit(kind, width, args, target.factor_bits, lo, hi)

    def add_pair(
        self,
        total: Word,
        first: tuple[Word, Word],
        second: tuple[Word, Word],
        weights: tuple[int, int] = (1, 1),
    ) -> Word:
        """total plus two weighted products of unsigned factors, in one multiply-sum."""
        lo, hi, width = total.lo, total.hi, self.target.wide_bits
        for (a, b), weight in zip((first, second), weights, strict=True):
            lo, hi = lo + weight * a.lo * b.lo, hi + weight * a.hi * b.hi
        self._width_for(lo, hi)
        packs = map(self._pack, self._factors(*first), self._factors(*second))
        args = (self.resized(total, width), *packs)
        return self._emit(_MSUM_BY_WEIGHTS[weights], width, args, self.target.factor_bits, lo, hi)

    def add_half(self, total: Word, a: Word, b: Word, *, high: bool) -> Word:
        """total plus the low or the high half of a b, on a target that multiplies in halves."""
        bits = self.target.factor_bits
        most = a.hi * b.hi >> bits if high else min(a.hi * b.hi, (1 << bits) - 1)
        width = self._width_for(total.lo, total.hi + most)
        args = (total, *self._factors(a, b))
        return self._emit(
            "madhi" if high else "madlo", width, args, bits, total.lo, total.hi + most
        )

    def add_times(self, total: Word, x: Word, k: int) -> Word:
        """total + k x for a constant k >= 0, in the cheapest way that the target offers."""
        target = self.target
        lo, hi = x.lo * k, x.hi * k
        width = max(x.width, self._width_for(lo, hi))
        if k.bit_count() == 1 or lo == hi:
            scaled = self.const(lo) if lo == hi else self.shl(x, k.bit_length() - 1)
            return self.add(total, scaled)
        factors = self.are_factors((x.lo, x.hi), (k, k))
        if factors and target.multiplies_in_halves and hi >> target.factor_bits == 0:
            return self.add_half(total, x, self.const(k), high=False)
        if factors and not target.multiplies_in_halves and width == target.wide_bits:
            return self.add_product(total, x, self.const(k))
        if target.offers("mul", width):
            return self.add(total, self._binary("mul", x, self.const(k), lo, hi))
        return self.add(total, self._shifts_and_adds(x, k))

    def times(self, x: Word, k: int) -> Word:
        return self.add_times(self.const(0), x, k)

    def copy(self, x: Word) -> Word:
        """The same word, which the prover then follows as a variable of its own."""
        return self._emit("copy", x.width, (x,), 0, x.lo, x.hi)

    def operation(
        self,
        kind: Kind,
        args: tuple[Word, ...],
        bounds: tuple[int, int],
        imm: int = 0,
        width: int = 0,
    ) -> Word:
        """Any operation, with a range that the caller vouches for. Unless a width is given, the
        result is a stored word or a flag."""
        width = 1 if kind in ("carry", "borrow", "bit") else width or self.target.word_bits
        return self._emit(kind, width, args, imm, *bounds)

    def resized(self, x: Word, width: int) -> Word:
        if x.width == width:
            return x
        kind: Kind = "trunc" if width < x.width else "sext" if x.lo < 0 else "zext"
        return self._emit(kind, width, (x,), 0, x.lo, x.hi)

    def narrowed(self, x: Word) -> Word:
        """x in a stored word, if it fits one."""
        return self.resized(x, self._width_for(x.lo, x.hi))

    def unmasked(self, x: Word) -> Word:
        """x before a mask that the multiplier would apply by itself."""
        if self.target.multiplies_in_pairs or self.target.accumulator_bits:
            return x
        op = self.ops[x.id]
        if op.kind == "and" and self._words[op.args[1]].lo == (1 << self.target.factor_bits) - 1:
            return self._words[op.args[0]]
        return x

    def unshifted(self, x: Word) -> tuple[Word, int]:
        """x before a shift to the left that dropped no bits, and by how many."""
        op = self.ops[x.id]
        if op.kind == "shl" and (source := self._words[op.args[0]]).hi << op.imm == x.hi:
            return source, op.imm
        return x, 0

    def _factors(self, a: Word, b: Word) -> tuple[Word, Word]:
        if not self.are_factors((a.lo, a.hi), (b.lo, b.hi)):
            raise UnfitError(
                f"a factor needs {bits_for(min(a.lo, b.lo), max(a.hi, b.hi))} bits, "
                f"and the multiplier reads {self.target.factor_bits}"
            )
        return self.unmasked(self.narrowed(a)), self.unmasked(self.narrowed(b))

    def _pack(self, low: Word, high: Word) -> Word:
        lo, hi = low.lo + (high.lo << low.width), low.hi + (high.hi << low.width)
        word = self._emit("pack", 2 * low.width, (low, high), 0, lo, hi)
        self.packed[word.id] = (low, high)
        return word

    def _shifts_and_adds(self, x: Word, k: int) -> Word:
        """k x by Horner's rule over the signed binary digits of k."""
        if k == 1:
            return x
        if k % 2 == 0:
            zeros = (k & -k).bit_length() - 1
            return self.shl(self._shifts_and_adds(x, k >> zeros), zeros)
        if k % 4 == 1 or k == 3:
            return self.add(self._shifts_and_adds(x, k - 1), x)
        return replace(self.sub(self._shifts_and_adds(x, k + 1), x), lo=x.lo * k, hi=x.hi * k)

    def _width_for(self, lo: int, hi: int) -> int:
        bits = bits_for(lo, hi)
        if bits > self.target.wide_bits:
            raise UnfitError(
                f"a sum needs {bits} bits, and an accumulator holds {self.target.wide_bits}"
            )
        return self.target.word_bits if bits <= self.target.word_bits else self.target.wide_bits

    def _binary(self, kind: Kind, a: Word, b: Word, lo: int, hi: int) -> Word:
        width = max(a.width, b.width, self._width_for(lo, hi))
        return self._emit(kind, width, (self.resized(a, width), self.resized(b, width)), 0, lo, hi)

    def _emit(
        self, kind: Kind, width: int, args: tuple[Word, ...], imm: int, lo: int, hi: int
    ) -> Word:
        if lo == hi:
            kind, args, imm = "const", (), lo
        sources = tuple([arg.id for arg in args])
        key: tuple[object, ...] = (kind, width, sources, imm)
        while (word := self._shared.get(key)) and word.id in self._sealed:
            key = (word.id,)
        if word is None:
            word = self._shared[key] = self._append(kind, width, sources, imm, lo, hi)
        return word if word.lo == lo and word.hi == hi else Word(word.id, width, lo, hi)

    def _append(
        self, kind: Kind, width: int, args: tuple[int, ...], imm: int, lo: int, hi: int
    ) -> Word:
        self.ops.append(Op(len(self.ops), kind, width, args, imm, self.phase))
        self._words.append(Word(len(self._words), width, lo, hi))
        return self._words[-1]
