"""Runs stages on rows of bits. A bit is a polynomial over GF(2) in the bits that were given."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import lru_cache

from limbsmith.ir.arrays.ops import BITS
from limbsmith.ir.arrays.procedures import Array, LaneOp, Stage, Statement, unrolled
from limbsmith.prove.arrays.inverse.outline import require
from limbsmith.prove.claim import ProofError

# A sum of products of symbols.
Bit = frozenset[frozenset[Hashable]]
Row = tuple[Bit, ...]
Memory = dict[str, list[Row | None]]
WIDTH = 64
# Far more than a step needs. A fault could otherwise double the terms in each pass of a loop.
_MOST_TERMS = 256
ZERO: Bit = frozenset()
ONE: Bit = frozenset({frozenset()})


def symbol(name: Hashable) -> Bit:
    return frozenset({frozenset({name})})


def constant(value: int) -> Row:
    return tuple(ONE if value >> i & 1 else ZERO for i in range(WIDTH))


@lru_cache(maxsize=1 << 12)
def both(x: Bit, y: Bit) -> Bit:
    require(len(x) * len(y) <= _MOST_TERMS, "a bit depends on too many others")
    total = ZERO
    for left in x:
        for right in y:
            total ^= {left | right}
    return total


def _either(x: Bit, y: Bit) -> Bit:
    return x ^ y ^ both(x, y) if x and y else x or y


def _count(row: Row) -> int:
    count = sum(1 << i for i, bit in enumerate(row[:6]) if bit)
    require(row == _COUNTS[count], "a shift is not by a constant below 64")
    return count


_COUNTS = [constant(count) for count in range(WIDTH)]
_OPS: Mapping[str, Callable[..., Row]] = {
    "held": lambda x: x,
    "and": lambda x, y: tuple(map(both, x, y)),
    "or": lambda x, y: tuple(map(_either, x, y)),
    "xor": lambda x, y: tuple(map(frozenset.__xor__, x, y)),
    "left": lambda x, y: ((ZERO,) * _count(y) + x)[:WIDTH],
    "right": lambda x, y: (x + (ZERO,) * _count(y))[-WIDTH:],
    "negative": lambda x: (x[-1],) * WIDTH,
    "sub": lambda x, y: _difference(x, y),
    "select": lambda mask, x, y: _selected(mask, x, y),
}


def _difference(x: Row, y: Row) -> Row:
    require(not any(x[1:] + y[1:]), "a difference is not of single bits")
    return x[0] ^ y[0], *[both(x[0] ^ ONE, y[0])] * (WIDTH - 1)


def _selected(mask: Row, x: Row, y: Row) -> Row:
    require(len(set(mask)) == 1, "a selection is not by a mask")
    return tuple(b ^ both(mask[0], a ^ b) for a, b in zip(x, y, strict=True))


def run_bits(
    body: Sequence[Statement], arrays: Mapping[str, Array], given: Mapping[str, Sequence[Row]]
) -> Memory:
    """Each given array has these rows first. A narrower word is held with its sign extended."""
    memory: Memory = {name: [None] * array.length for name, array in arrays.items()}
    for name, rows in given.items():
        memory[name][: len(rows)] = rows[: arrays[name].length]
    constants: dict[int, Row] = {}
    for stage, indices in unrolled(body):
        if not isinstance(stage, Stage) or stage.word != "b64":
            raise ProofError("a stage on slices is not on rows of bits")
        values: list[Sequence[Row]] = []
        for op in stage.ops:
            args = [values[arg] for arg in op.args]
            require(all(len(x) == stage.lanes for x in args), "an argument does not fill the lanes")
            if op.place:
                values.append(
                    _accessed(op, stage.lanes, args, op.place.at(indices), arrays, memory)
                )
            elif op.kind == "const":
                if op.imm[0] not in constants:
                    constants[op.imm[0]] = constant(op.imm[0])
                values.append([constants[op.imm[0]]] * stage.lanes)
            elif op.kind == "pick":
                values.append([[*args[0], *args[1]][source] for source in op.imm])
            else:
                values.append([_OPS[op.kind](*lane) for lane in zip(*args, strict=True)])
    return memory


def _accessed(
    op: LaneOp,
    lanes: int,
    args: Sequence[Sequence[Row]],
    at: int,
    arrays: Mapping[str, Array],
    memory: Memory,
) -> Sequence[Row]:
    assert op.place
    array, count = arrays[op.place.array], op.imm[0] if op.kind == "spread" else lanes
    require(0 <= at <= array.length - count, f"{array.name}[{at}..] lies outside that array")
    require(array.word in ("b64", "i16"), f"{array.name} does not hold bits")
    if op.kind == "store":
        sign = BITS[array.word] - 1
        require(array.name != "a", "a is written, though it is an input")
        require(all(len(set(row[sign:])) == 1 for row in args[0]), f"{array.name} overflows")
        memory[array.name][at : at + count] = args[0]
        return ()
    rows = [row for row in memory[array.name][at : at + count] if row]
    require(len(rows) == count, f"{array.name}[{at}..] is read before it is written")
    return rows * (lanes // count)
