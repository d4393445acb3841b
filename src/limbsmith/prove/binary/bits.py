"""Words whose every bit is a known sum, over GF(2), of bits of products of unknown polynomials.

An atom is an unknown polynomial of some length, or one bit of one. A monomial is a product of
atoms. A word is a constant, plus diagonals: each is a monomial, shifted and then masked. Shifts and
masks move whole diagonals, so a word stays as short as the number of products that reach it. Bits
that are `unknown` may be anything. Different monomials are treated as independent, which can make
a true claim fail, but no false one pass.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from limbsmith.ir.ops import carryless
from limbsmith.prove.claim import ProofError


class Atom(NamedTuple):
    """Polynomial `number`, or with `bit` only that coefficient of it."""

    number: int
    length: int
    bit: int = -1

    def at(self, bit: int) -> "Atom":
        return self if self.length == 1 else Atom(self.number, 1, bit)


Monomial = tuple[Atom, ...]
Diagonals = dict[tuple[Monomial, int], int]


@lru_cache(maxsize=4096)
def length_of(monomial: Monomial) -> int:
    return 1 + sum(atom.length - 1 for atom in monomial)


def places(mask: int) -> Iterator[int]:
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


def moved(mask: int, count: int) -> int:
    return mask << count if count >= 0 else mask >> -count


def ones(count: int) -> int:
    return (1 << count) - 1


@dataclass(frozen=True)
class Bits:
    diagonals: Diagonals = field(default_factory=dict)
    constant: int = 0
    unknown: int = 0

    @property
    def support(self) -> int:
        """The bits that may be set."""
        mask = self.constant | self.unknown
        for each in self.diagonals.values():
            mask |= each
        return mask

    @property
    def is_constant(self) -> bool:
        return not self.diagonals and not self.unknown

    def __xor__(self, other: "Bits") -> "Bits":
        return total((self, other) if len(self.diagonals) > len(other.diagonals) else (other, self))

    def window(self, count: int, mask: int) -> "Bits":
        """Shifted up, or down for a negative count, and then masked."""
        up, down = max(count, 0), max(-count, 0)
        diagonals = {
            (monomial, shift + count): kept
            for (monomial, shift), old in self.diagonals.items()
            if (kept := old << up >> down & mask)
        }
        return Bits(
            diagonals, moved(self.constant, count) & mask, moved(self.unknown, count) & mask
        )


def whole(monomial: Monomial, shift: int = 0) -> Bits:
    return Bits({(monomial, shift): ones(length_of(monomial)) << shift})


def total(words: Iterable[Bits]) -> Bits:
    diagonals: Diagonals = {}
    constant = unknown = 0
    for word in words:
        constant, unknown = constant ^ word.constant, unknown | word.unknown
        if not diagonals:
            diagonals = dict(word.diagonals)
            continue
        for key, mask in word.diagonals.items():
            if rest := diagonals.pop(key, 0) ^ mask:
                diagonals[key] = rest
    return Bits(diagonals, constant, unknown)


def product(x: Bits, y: Bits) -> Bits:
    """The carry-less product."""
    if x.unknown or y.unknown:
        raise ProofError("a factor has bits that are not known")
    if x.is_constant or y.is_constant:
        known, other = (x, y) if x.is_constant else (y, x)
        return _scaled(other, known.constant)
    if not (_is_whole(x) and _is_whole(y)):
        return total(gated(y.window(-place, 1), x).window(place, -1) for place in places(y.support))
    terms = [product(Bits(constant=x.constant), y)]
    terms.append(product(Bits(x.diagonals), Bits(constant=y.constant)))
    for (a,), i in x.diagonals:
        for (b,), j in y.diagonals:
            terms.append(_square(a, i + j) if a == b else whole((min(a, b), max(a, b)), i + j))
    return total(terms)


def gated(condition: Bits, x: Bits) -> Bits:
    """x where bit 0 of the condition is set, and 0 elsewhere."""
    if condition.unknown or any(len(m) > 1 for each in (condition, x) for m, _ in each.diagonals):
        raise ProofError("a selection is too entangled to follow")
    terms = [x] * condition.constant + [Bits(unknown=x.unknown)]
    terms += [
        condition.window(place, -1) for place in places(x.constant * (not condition.constant))
    ]
    if condition.constant and condition.diagonals:
        raise ProofError("a condition is negated")
    for (atom,), shift in condition.diagonals:
        gate = atom.at(-shift)
        diagonals = {
            (tuple(sorted({gate, other})), at): mask for ((other,), at), mask in x.diagonals.items()
        }
        terms.append(Bits(diagonals))
    return total(terms)


def integer_product(x: Bits, y: Bits) -> Bits:
    """Each bit that no carry can reach is that of the carry-less product."""
    exact, left, right = product(x, y), x.support, y.support
    most, unknown = 0, 0
    for place in range(left.bit_length() + right.bit_length()):
        unknown |= (most >> place > 0) << place
        most += sum(left >> place - j & 1 for j in places(right & ones(place + 1))) << place
    known = exact.window(0, ~unknown)
    return Bits(known.diagonals, known.constant, unknown)


def looked_up(entries: Sequence[Bits], index: Bits) -> Bits:
    """The table must be linear: each entry the sum of those at the powers of two in its index."""
    if index.support >= len(entries):
        raise ProofError("an index may pass the end of its table")
    return total(gated(index.window(-bit, 1), entries[1 << bit]) for bit in places(index.support))


def check_linear(entries: Sequence[Bits]) -> None:
    for index, entry in enumerate(entries):
        if total([entry, *(entries[1 << bit] for bit in places(index))]).support:
            raise ProofError(f"entry {index} of a table is not the sum that its index spells")


def _scaled(x: Bits, constant: int) -> Bits:
    """The sum of x shifted by each place of the constant. A shift moves a diagonal to a neighbour's
    place and keeps the bits of its monomial, so all those of a monomial shift as one integer."""
    least = min((shift for _, shift in x.diagonals), default=0)
    packed: dict[Monomial, int] = {}
    for (monomial, shift), mask in x.diagonals.items():
        row = moved(mask, -shift) << (shift - least) * length_of(monomial)
        packed[monomial] = packed.get(monomial, 0) | row
    diagonals: Diagonals = {}
    for monomial, rows in packed.items():
        length, sums = length_of(monomial), 0
        for place in places(constant):
            sums ^= rows << place * length
        while sums:
            index = (sums.bit_length() - 1) // length
            row = sums >> index * length
            diagonals[monomial, least + index] = moved(row, least + index)
            sums ^= row << index * length
    return Bits(diagonals, carryless(x.constant, constant))


def _is_whole(x: Bits) -> bool:
    """Whether it is a sum of shifted atoms, with no bit of them masked off."""
    return all(
        len(monomial) == 1 and shift >= 0 and mask == ones(monomial[0].length) << shift
        for (monomial, shift), mask in x.diagonals.items()
    )


def _square(atom: Atom, shift: int) -> Bits:
    return Bits({((atom,), shift + i): 1 << shift + 2 * i for i in range(atom.length)})
