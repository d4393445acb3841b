"""Runs a Program on symbolic integers of the caller's choosing, for claims about exact values."""

from collections.abc import Sequence

from limbsmith.ir.program import Program, first_malformed
from limbsmith.prove.claim import ProofError, blaming
from limbsmith.prove.integers import Integer, Integers
from limbsmith.prove.polynomial import Polynomial
from limbsmith.prove.words import Words

Limbs = Sequence[Integer]


class Execution:
    """One run. Every word of a port has `width` bits, and is congruent to its Integer.

    A number is a list of limbs of `bits` bits: digits in 0..2^bits - 1, under a signed top limb.
    """

    def __init__(self, program: Program, width: int, bits: int) -> None:
        self.integers = Integers()
        self._program, self._width, self._bits = program, width, bits

    def run(self, **inputs: Limbs) -> dict[str, list[Integer]]:
        program = self._program
        malformed = first_malformed(program.ops)
        self.require(not malformed, f"{malformed} is malformed, or runs before an argument")
        words = Words(program.ops, self.integers)
        for port in program.inputs:
            self.require(len(port.words) == len(inputs[port.name]), f"{port.name} has a wrong size")
            for word, x in zip(port.words, inputs[port.name], strict=True):
                op = words.ops.get(word)
                plain = op is None or (op.kind, op.width) == ("input", self._width)
                self.require(plain and word not in words.known, f"t{word} is not a plain input")
                words.known[word] = x
        for port in program.outputs:
            stored = (w in words.ops and words.ops[w].width == self._width for w in port.words)
            self.require(all(stored), f"output {port.name} is not made of whole words")
        with blaming(program.name):
            return {port.name: [words[word] for word in port.words] for port in program.outputs}

    def require(self, holds: bool, problem: str) -> None:
        if not holds:
            raise ProofError(f"{self._program.name}: {problem}")

    def require_equal(self, got: Limbs, expected: Sequence[Polynomial], what: str) -> None:
        same = [x.poly.terms for x in got] == [poly.terms for poly in expected]
        self.require(same, f"value: {what} is wrong")

    def exactly(self, poly: Polynomial) -> Integer:
        """The polynomial, with the best range that is known for it."""
        return self.integers.add(Integer(poly, *poly.bound(self.integers.ranges)), _ZERO)

    def fresh(self, lo: int, hi: int) -> Integer:
        return self.integers.fresh(lo, hi)

    def number(self, count: int, lo: int, hi: int) -> list[Integer]:
        """Any number in lo..hi."""
        digits = [self.fresh(0, (1 << self._bits) - 1) for _ in range(count - 1)]
        position = self._bits * len(digits)
        return [*digits, self.fresh(lo >> position, hi >> position)]

    def constant(self, count: int, value: int) -> list[Integer]:
        digits = [(value >> i * self._bits) % (1 << self._bits) for i in range(count - 1)]
        return [Integer.constant(x) for x in (*digits, value >> self._bits * len(digits))]

    def worth(self, limbs: Limbs, count: int) -> Polynomial:
        """The value of a number. Its digits being in range, a bound on it bounds its top limb."""
        self.require(len(limbs) == count, "a number has the wrong size")
        in_range = all(x.lo >= 0 and x.hi >> self._bits == 0 for x in limbs[:-1])
        self.require(in_range, "range: a digit is too wide")
        return weighted(limbs, self._bits)


_ZERO = Integer.constant(0)


def weighted(limbs: Limbs, bits: int) -> Polynomial:
    total = _ZERO.poly
    for index, x in enumerate(limbs):
        total += x.poly.scaled(1 << index * bits)
    return total
