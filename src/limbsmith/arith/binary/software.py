"""A constant-time carry-less product of two words, from integer products.

Each factor is cut into four parts that keep every fourth bit. In the integer product of two parts,
the sum at each place that counts is below 16, so it carries into none of the others, and its low
bit is the carry-less sum. The idea is the one that Pornin describes for GHASH. A part of a 64-bit
word has one bit too many for that, so the top four bits of one factor are multiplied by themselves.
"""

from itertools import product

from limbsmith.arith.binary.builder import Builder, Word
from limbsmith.arith.binary.scheme import shape_of
from limbsmith.fields.expressions import variable
from limbsmith.ir.ops import low
from limbsmith.ir.program import Port, Program
from limbsmith.prove.claim import Claim, Value
from limbsmith.targets.target import Target

_STRIDE = 4


def word_product(target: Target) -> tuple[Program, Claim]:
    """The Claim is modulo a power of t that no product reaches, so it is exact."""
    builder, size, wide = Builder(target), target.word_bits, target.wide_bits
    builder.phase = "the carry-less product"
    a, b = builder.input(low(-1, size)), builder.input(low(-1, size))
    spaced = low(-1, wide) // low(-1, _STRIDE)
    safe = low(-1, min(size, _STRIDE * low(-1, _STRIDE)))
    left = [builder.masked(a, spaced << i & safe) for i in range(_STRIDE)]
    right = [builder.masked(b, spaced << i) for i in range(_STRIDE)]

    def times(x: Word, y: Word) -> Word:
        return builder.op("mulu", (x, y), low(-1, wide) * bool(x.bits), size, wide)

    total = builder.const(0, wide)
    for place in range(_STRIDE):
        pairs = ((i, j) for i, j in product(range(_STRIDE), repeat=2) if (i + j) % _STRIDE == place)
        sums = builder.xor(*(times(left[i], right[j]) for i, j in pairs))
        total = builder.xor(total, builder.masked(sums, spaced << place))
    if rest := a.bits & ~safe:
        total = builder.xor(total, *(times(builder.masked(a, rest), y) for y in right))
    ports = [Port(name, "limbs", (x.id,)) for name, x in (("a", a), ("b", b), ("r", total))]
    used = {arg for op in builder.ops for arg in op.args} | {total.id}
    ops = tuple(op for op in builder.ops if op.out in used)
    value = Value(shape_of(wide, wide), variable("a") * variable("b"))
    claim = Claim(1 << wide, dict.fromkeys("ab", shape_of(size, size)), {"r": value})
    return Program("clmul", tuple(ports[:2]), (ports[2],), ops), claim
