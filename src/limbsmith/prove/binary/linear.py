"""Decides whether words hold the square root or the trace of an element.

Both are linear over GF(2). So if the words are linear in the element's bits, it is enough that each
of those bits, alone, gives the right result.
"""

from collections.abc import Sequence

from limbsmith.prove.binary.bits import Atom, Bits, places
from limbsmith.prove.binary.powers import Powers, Terms
from limbsmith.prove.binary.values import residue
from limbsmith.prove.claim import ProofError

_Placed = Sequence[tuple[Bits, int]]


def is_image(words: _Placed, element: _Placed, function: Terms, modulus: int) -> bool:
    """Each word comes with its position. The function is a polynomial in the element."""
    powers, least = Powers(modulus), min(0, *(at for _, at in (*words, *element)))
    if modulus % 2 == 0:
        raise ProofError("t has no inverse")
    given, results = _weights(element, least), _weights(words, least)
    if given is None or results is None or not results.keys() <= given.keys():
        return False
    # All weights are t^-least times what they are worth.
    if function == powers.root:
        squares = {bit: int(f"{results.get(bit, 0):b}", 4) for bit in given}
        return not any(residue(squares[bit] ^ x << -least, modulus) for bit, x in given.items())
    if function == powers.trace:
        traces = _traces(modulus, least, max(given.values()).bit_length())
        parities = {bit: (x & traces).bit_count() % 2 for bit, x in given.items()}
        return not any(
            residue(results.get(b, 0) ^ x << -least, modulus) for b, x in parities.items()
        )
    return False


def _weights(words: _Placed, least: int) -> dict[Atom, int] | None:
    """For each unknown bit, the places where it stands; or None if the words are not linear."""
    weights: dict[Atom, int] = {}
    for word, position in words:
        if word.constant or any(len(monomial) > 1 for monomial, _ in word.diagonals):
            return None
        for ((atom,), shift), mask in word.diagonals.items():
            for place in places(mask):
                bit = atom.at(place - shift)
                weights[bit] = weights.get(bit, 0) ^ 1 << place + position - least
    return weights


def _traces(modulus: int, start: int, count: int) -> int:
    """Bit i is the trace of t^(start + i), which is that of the matrix that multiplies by it."""
    m, power, rows = modulus.bit_length() - 1, 1, []
    for _ in range(-start):
        power = (power ^ modulus * (power & 1)) >> 1
    for _ in range(count + m):
        rows.append(power)
        power = residue(power << 1, modulus)
    return sum(sum(rows[i + k] >> k & 1 for k in range(m)) % 2 << i for i in range(count))
