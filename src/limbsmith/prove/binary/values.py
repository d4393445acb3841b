"""Field values as sums of monomials with coefficients in GF(2)[t, 1/t], and their comparison."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

from limbsmith.ir.ops import carryless
from limbsmith.prove.binary.bits import Atom, Bits, Monomial, length_of, moved, ones, places
from limbsmith.prove.claim import ProofError


@dataclass(frozen=True)
class Sum:
    """t^exponent times the sum of each monomial times its coefficient."""

    terms: dict[Monomial, int]
    exponent: int = 0

    def __add__(self, other: "Sum") -> "Sum":
        exponent = min(self.exponent, other.exponent)
        terms: dict[Monomial, int] = defaultdict(int)
        for each in (self, other):
            for monomial, k in each.terms.items():
                terms[monomial] ^= k << each.exponent - exponent
        return Sum({monomial: k for monomial, k in terms.items() if k}, exponent)

    def __mul__(self, other: "Sum") -> "Sum":
        terms: dict[Monomial, int] = defaultdict(int)
        for left, j in self.terms.items():
            for right, k in other.terms.items():
                terms[tuple(sorted(left + right))] ^= carryless(j, k)
        return Sum({m: k for m, k in terms.items() if k}, self.exponent + other.exponent)

    def in_bits(self, numbers: Container[int]) -> "Sum":
        """The same linear value, with the numbered atoms taken apart."""
        terms: dict[Monomial, int] = defaultdict(int)
        for monomial, k in self.terms.items():
            if len(monomial) == 1 and monomial[0].number in numbers:
                for bit in range(monomial[0].length):
                    terms[monomial[0].at(bit),] ^= k << bit
            else:
                terms[monomial] ^= k
        return Sum(terms, self.exponent)


def is_worth(words: Sequence[tuple[Bits, int]], value: Sum, modulus: int) -> bool:
    """Whether the words, each times t^position, are congruent to the value. They are if every bit
    of every monomial has the same weight on both sides."""
    least = min(value.exponent, 0, *(position for _, position in words))
    if least < 0 and modulus % 2 == 0:
        raise ProofError("t has no inverse")
    diagonals: dict[Monomial, dict[int, int]] = defaultdict(lambda: defaultdict(int))
    for word, position in words:
        at = position - least
        for (monomial, shift), mask in word.diagonals.items():
            diagonals[monomial][at + shift] ^= mask << at
        for place in places(word.constant << at):
            diagonals[()][place] ^= 1 << place
    for monomial, k in value.terms.items():
        for place in places(k << value.exponent - least):
            for key, shift, mask in _diagonals_of(monomial):
                diagonals[key][place + shift] ^= mask << place
    return not any(
        residue(weight, modulus)
        for monomial, each in diagonals.items()
        for weight in _weights(each, length_of(monomial))
    )


def _diagonals_of(monomial: Monomial) -> Iterator[tuple[Monomial, int, int]]:
    """A square is linear in the bits of its atom."""
    if len(monomial) == 2 and monomial[0] == monomial[1]:
        atom: Atom = monomial[0]
        yield from (((atom,), i, 1 << 2 * i) for i in range(atom.length))
    else:
        yield monomial, 0, ones(length_of(monomial))


def _weights(diagonals: dict[int, int], length: int) -> list[int]:
    """For each bit of a monomial, the places where it stands. If it is whole everywhere, the first
    bit speaks for all."""
    masks = {shift: mask for shift, mask in diagonals.items() if mask}
    if all(shift >= 0 and mask == ones(length) << shift for shift, mask in masks.items()):
        return [sum(1 << shift for shift in masks)]
    weights = [0] * length
    for shift, mask in masks.items():
        for bit in places(moved(mask, -shift)):
            weights[bit] ^= 1 << shift + bit
    return weights


def residue(x: int, modulus: int) -> int:
    while (excess := x.bit_length() - modulus.bit_length()) >= 0:
        x ^= modulus << excess
    return x
