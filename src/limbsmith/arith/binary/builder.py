"""Builds bitwise operations, and leaves out those that the bits known to be zero make idle."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

from limbsmith.ir.ops import CLMULS, JOINS, MEANINGS, TABLE_BITS, Kind, Op, low
from limbsmith.targets.target import Target

_PRODUCTS = {halves: kind for kind, halves in CLMULS.items()}
_JOINS = {halves: kind for kind, halves in JOINS.items()}


@dataclass(frozen=True)
class Word:
    """Only the `bits` can be set. In a constant they all are."""

    id: int
    width: int
    bits: int
    is_constant: bool = False


class Builder:
    """Equal operations are built once, until `forget`."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self.ops: list[Op] = []
        self.phase = ""
        self._known: dict[tuple[object, ...], Word] = {}

    @property
    def zero(self) -> Word:
        return self.const(0)

    def forget(self) -> None:
        """Keeps one field operation from reaching into the words of another."""
        self._known = {key: x for key, x in self._known.items() if x.is_constant}

    def input(self, bits: int, width: int | None = None) -> Word:
        self.ops.append(Op(len(self.ops), "input", width or self.target.word_bits))
        return Word(len(self.ops) - 1, self.ops[-1].width, bits)

    def const(self, value: int, width: int | None = None) -> Word:
        return self._emit("const", width or self.target.word_bits, (), value, value)

    def xor(self, *words: Word) -> Word:
        def both(x: Word, y: Word) -> Word:
            if not x.bits or not y.bits:
                return x if x.bits else y
            if x == y:
                return self.const(0, x.width)
            return self.op("xor", sorted((x, y), key=lambda word: word.id), x.bits | y.bits)

        return reduce(both, words)

    def masked(self, x: Word, mask: int) -> Word:
        if not x.bits & ~mask:
            return x
        return self.op("and", (x, self.const(low(mask, x.width), x.width)), x.bits & mask)

    def moved(self, kind: Kind, args: Sequence[Word], imm: int = 0, width: int = 0) -> Word:
        """An operation that only moves bits about."""
        width = width or args[0].width
        bits = MEANINGS[kind]([x.bits for x in args], imm, args[0].width)
        return self.op(kind, args, low(bits, width), imm, width)

    def shift(self, x: Word, count: int) -> Word:
        """Each limb of the word by itself: up, or down for a negative count."""
        in_halves = x.width == self.target.word_bits > self.target.factor_bits
        up, down = _SHIFTS[in_halves]
        return self.moved(up if count > 0 else down, (x,), abs(count)) if count else x

    def join(self, x: Word, i: int, y: Word, j: int) -> Word:
        """Half i of x below half j of y."""
        half = x.width // 2
        lower, upper = low(x.bits >> i * half, half), low(y.bits >> j * half, half)
        if not upper and (i or not x.bits >> half):
            return self.moved("shr", (x,), half) if i else x
        if not lower and not j:
            return self.moved("shl", (y,), half)
        return self.moved(_JOINS[i, j], (x, y))

    def clmul(self, x: Word, i: int, y: Word, j: int, onto: Word | None = None) -> Word:
        """Limb i of x times limb j of y, added to an accumulator if one is given."""
        size, wide = self.target.factor_bits, self.target.wide_bits
        if not self.target.offers(_PRODUCTS[i, j], wide):
            y, j = self.join(y, 1, y, 0), i
        bits = _reach(low(x.bits >> i * size, size), low(y.bits >> j * size, size))
        if onto and onto.bits and bits and self.target.offers("clmla", wide):
            return self.op("clmla", (onto, x, y), onto.bits | bits, size, wide)
        product = self.op(_PRODUCTS[i, j], (x, y), bits, size, wide)
        return self.xor(onto, product) if onto else product

    def select(self, condition: Word, x: Word, y: Word) -> Word:
        return x if x == y else self.op("select", (condition, x, y), x.bits | y.bits, width=x.width)

    def all_zero(self, words: Iterable[Word]) -> Word:
        either = reduce(lambda x, y: self.op("or", (x, y), x.bits | y.bits), words)
        return self._emit("is_zero", 1, (either,), 1, 0)

    def table(self, entries: Sequence[Word]) -> Word:
        """Its `bits` are those of any entry."""
        width = entries[0].width << TABLE_BITS
        return self.op("table", entries, reduce(or_, (x.bits for x in entries)), width=width)

    def op(self, kind: Kind, args: Sequence[Word], bits: int, imm: int = 0, width: int = 0) -> Word:
        width = width or args[0].width
        if not bits:
            return self.const(0, width)
        if kind != "table" and all(x.is_constant for x in args):
            value = MEANINGS[kind]([x.bits for x in args], imm, args[0].width)
            return self.const(low(value, width), width)
        return self._emit(kind, width, args, bits, imm)

    def _emit(self, kind: Kind, width: int, args: Sequence[Word], bits: int, imm: int) -> Word:
        ids = tuple(x.id for x in args)
        key = (kind, width, ids, imm)
        if key not in self._known:
            self._known[key] = Word(len(self.ops), width, bits, kind == "const")
            self.ops.append(Op(len(self.ops), kind, width, ids, imm, self.phase))
        return self._known[key]


_SHIFTS: dict[bool, tuple[Kind, Kind]] = {False: ("shl", "shr"), True: ("shl2", "shr2")}


def _reach(x: int, y: int) -> int:
    """The bits that a product can have: from the lowest of its factors' to the highest."""
    if not x or not y:
        return 0
    return (1 << x.bit_length() + y.bit_length() - 1) - (x & -x) * (y & -y)
