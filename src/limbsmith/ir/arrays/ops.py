"""Lane operations, and what each one means.

A lane holds a signed integer, exactly: unlike a word of a Program it never wraps, and a proof must
show that it fits. An operation may wrap within itself, as Montgomery's does.
"""

from collections.abc import Callable, Sequence
from typing import Literal

from limbsmith.ir.ops import signed

Word = Literal["le8", "le16", "le24", "le32", "i16", "i32", "i64", "f64", "b64"]

# Unsigned and little-endian, at any address, by their bytes. Only arrays have these words.
ENCODED: dict[int, Word] = {1: "le8", 2: "le16", 3: "le24", 4: "le32"}
BITS: dict[Word, int] = {"i16": 16, "i32": 32, "i64": 64, "f64": 64, "b64": 64}
# The most negative integer is left out: some multipliers saturate on its square.
RANGES: dict[Word, tuple[int, int]] = {
    **{word: (0, 256**size - 1) for size, word in ENCODED.items()},
    "i16": (1 - 2**15, 2**15 - 1),
    "i32": (1 - 2**31, 2**31 - 1),
    "i64": (1 - 2**63, 2**63 - 1),
    "f64": (-(2**53), 2**53),
    # A row of bits, in two's complement.
    "b64": (-(2**63), 2**63 - 1),
}
# Doubles estimate a quotient by m from two integers whose product is near 2^RECIPROCAL_BITS / m.
RECIPROCAL_BITS = 84


def _rounded(x: int, bits: int) -> int:
    return (x + (1 << bits - 1)) >> bits


def _montgomery(a: int, b: int, companion: int, m: int, bits: int) -> int:
    return (a * b >> bits) - (signed(a * companion, bits) * m >> bits)


def _weighed(x: Sequence[int], bits: int) -> int:
    u, v, m = x[6:]
    return sum(
        a * c - m * _rounded(a * _rounded(c * u * v, bits - 1), bits - 1)
        for a, c in zip(x[0:6:2], x[1:6:2], strict=True)
    )


def _remainder(a: int, v: int, s: int, m: int) -> int:
    """As in the default rounding mode. A proof holds in the others too."""
    return a - m * round(float(a) * (v * s / (1 << RECIPROCAL_BITS)))


# Each meaning takes one lane of each argument, and the bits in a word, w. The operations that move
# words (const, load, spread, store and pick) are described with `LaneOp`.
MEANINGS: dict[str, Callable[[Sequence[int], int], int]] = {
    "add": lambda x, w: x[0] + x[1],
    "sub": lambda x, w: x[0] - x[1],
    "mul": lambda x, w: x[0] * x[1],
    # (a, c, c/m mod 2^w, m) gives a c / 2^w modulo m, for a constant c.
    "scale": lambda x, w: _montgomery(x[0], x[1], x[2], x[3], w),
    # (a, b, 1/m mod 2^w, m) gives a b / 2^w modulo m.
    "montgomery": lambda x, w: _montgomery(x[0], x[1], x[1] * x[2], x[3], w),
    # (a, v, m) takes off the multiple of m that v, near 2^(w-1) / m, suggests.
    "squeeze": lambda x, w: x[0] - x[2] * _rounded(x[0] * x[1], w - 1),
    # (a, v, s, m) does the same more finely: s is a power of two, and v s is near 2^(2w-1) / m.
    "freeze": lambda x, w: x[0] - x[3] * _rounded((x[0] * x[1] >> w) * x[2], w - 1),
    # (a, c, a', c', a", c", u, v, m) gives a c + a' c' + a" c" modulo m. Each quotient is estimated
    # as by Shoup, from c 2^(w-1) / m; u v is near 2^(2w-2) / m, and c u must fit in a word.
    "weigh": _weighed,
    # (a, 1/m mod 2^h, m) gives a / 2^h modulo m, where h is w/2 and m is below 2^h.
    "halve": lambda x, w: _montgomery(x[0], 1, x[1], x[2], w // 2),
    # (a, d, v, s, m) drops d bits of a, and takes off the multiple of m that v / 2^s suggests.
    "trim": lambda x, w: x[0] - x[4] * _rounded((x[0] >> x[1]) * x[2], x[3]),
    "madd": lambda x, w: x[2] + x[0] * x[1],
    "msub": lambda x, w: x[2] - x[0] * x[1],
    # (a, v, s, m) takes off the multiple of m that doubles find nearest; s is a power of two.
    "reduce": lambda x, w: _remainder(*x),
    # (a, b, v, s, m) does the same to a b, which need not fit in a double.
    "mulmod": lambda x, w: _remainder(x[0] * x[1], *x[2:]),
    # (a, m) moves a by m towards zero, if it is over m/2 from there.
    "centre": lambda x, w: x[0] - x[1] * ((x[0] > x[1] // 2) - (-x[0] > x[1] // 2)),
    # (a, m) adds m if a is negative.
    "lift": lambda x, w: x[0] + x[1] * (x[0] < 0),
    # A mask is -1 for true and 0 for false. (mask, a, b) selects a if true, and else b.
    "negative": lambda x, w: -(x[0] < 0),
    "select": lambda x, w: x[2] ^ (x[0] & (x[1] ^ x[2])),
    # The same value, which the compiler must keep in a register.
    "held": lambda x, w: x[0],
    # On rows of bits. A shift brings in zeros, and its count is a constant.
    "and": lambda x, w: x[0] & x[1],
    "or": lambda x, w: x[0] | x[1],
    "xor": lambda x, w: x[0] ^ x[1],
    "left": lambda x, w: signed(x[0] << x[1], w),
    "right": lambda x, w: signed(x[0] % (1 << w) >> x[1], w),
}
