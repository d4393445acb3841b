"""The primes that the field benchmarks use, the same on every run."""

import random
from dataclasses import dataclass
from itertools import count

from flint import fmpz


@dataclass(frozen=True)
class Prime:
    """`label` is for tables, and `text` is for the generator."""

    label: str
    text: str
    modulus: int


def _below(bits: int, c: int) -> Prime:
    text = f"2^{bits} - {c}"
    return Prime(text, text, 2**bits - c)


M127 = _below(127, 1)
P25519 = _below(255, 19)
P256 = Prime("P-256", "P-256", 2**256 - 2**224 + 2**192 + 2**96 - 1)


def pseudo_mersenne(bits: int) -> Prime:
    """2^bits - c, with the least c above 1 that gives a prime."""
    return _below(bits, next(c for c in count(3, 2) if fmpz(2**bits - c).is_probable_prime()))


def shapeless(bits: int) -> Prime:
    """The first prime from a random start, whose seed is the size."""
    start = random.Random(bits).getrandbits(bits) | 1 << (bits - 1) | 1
    modulus = next(n for n in count(start, 2) if fmpz(n).is_probable_prime())
    return Prime(f"shapeless, {bits} bits", hex(modulus), modulus)
