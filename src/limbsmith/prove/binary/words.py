"""What each word operation does to symbolic bits."""

from collections.abc import Sequence
from dataclasses import dataclass

from limbsmith.ir.ops import CLMULS, JOINS, Op
from limbsmith.prove.binary import bits
from limbsmith.prove.binary.bits import Bits, ones
from limbsmith.prove.claim import ProofError


@dataclass(frozen=True)
class Either:
    """The OR of words that may overlap. All that can be asked of it is whether it is zero."""

    words: tuple[Bits, ...]


@dataclass(frozen=True)
class AllZero:
    words: tuple[Bits, ...]


@dataclass(frozen=True)
class Table:
    entries: tuple[Bits, ...]


Symbolic = Bits | Either | AllZero | Table


def result_of(op: Op, args: Sequence[Symbolic]) -> Symbolic:
    if op.kind in ("or", "is_zero"):
        parts = (word for x in args for word in (x.words if isinstance(x, Either) else [x]))
        return (Either if op.kind == "or" else AllZero)(tuple(map(as_bits, parts)))
    if op.kind == "lookup" and isinstance(args[0], Table):
        return bits.looked_up(args[0].entries, as_bits(args[1]))
    words = tuple(map(as_bits, args))
    if op.kind == "table":
        bits.check_linear(words)
        return Table(words)
    return _bits_of(op, words)


def as_bits(x: Symbolic) -> Bits:
    if not isinstance(x, Bits):
        raise ProofError("the bits of a word are not known")
    return x


def _bits_of(op: Op, x: Sequence[Bits]) -> Bits:
    full, half, k = ones(op.width), op.width // 2, op.imm
    if op.kind in CLMULS:
        i, j = CLMULS[op.kind]
        return bits.product(x[0].window(-i * k, ones(k)), x[1].window(-j * k, ones(k)))
    if op.kind in JOINS:
        i, j = JOINS[op.kind]
        return x[0].window(-i * half, ones(half)) ^ x[1].window((1 - j) * half, ones(half) << half)
    match op.kind:
        case "const":
            return Bits(constant=k & full)
        case "xor":
            return x[0] ^ x[1]
        case "and" if x[1].is_constant:
            return x[0].window(0, x[1].constant)
        case "shl":
            return x[0].window(k, full)
        case "shr" | "bit":
            return x[0].window(-k, full)
        case "trunc" | "zext" | "copy":
            return x[0].window(0, full)
        case "shl2":
            return x[0].window(k, full & ~(ones(k) << half))
        case "shr2":
            return x[0].window(-k, full & ~(ones(k) << half - k))
        case "clmla":
            return x[0] ^ bits.product(x[1].window(0, ones(k)), x[2].window(0, ones(k)))
        case "mulu":
            return bits.integer_product(x[0].window(0, ones(k)), x[1].window(0, ones(k)))
        case "select":
            return x[1] ^ bits.gated(x[0], x[1] ^ x[2])
    raise ProofError("the prover has no rule for it in a binary field")
