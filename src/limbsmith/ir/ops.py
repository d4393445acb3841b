"""Word operations, and what each one means.

A word is a pattern of `width` bits with no sign of its own: an operation says how it reads one.
A word of width 1 is a condition, and a carry flag is a condition like any other. On a vector target
every operation acts on each lane alone, but for `pick`, which moves words between lanes.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "input",
    "const",
    "add",
    "sub",
    "mul",
    "and",
    "or",
    "xor",
    "shl",
    "shr",
    "sar",
    "zext",
    "sext",
    "trunc",
    "mulu",
    "muls",
    "mlau",
    "mlas",
    "madlo",
    "madhi",
    "mla2u",
    "addau",
    "clmul",
    "clmla",
    "clmul01",
    "clmul10",
    "clmul11",
    "join00",
    "join10",
    "join11",
    "shl2",
    "shr2",
    "table",
    "lookup",
    "pack",
    "msum",
    "msum21",
    "msum12",
    "msum22",
    "funnel",
    "is_zero",
    "select",
    "copy",
    "bit",
    "adc",
    "carry",
    "sbb",
    "borrow",
    "mullo",
    "mulhi",
    "pick",
]
# A multiply-sum adds to an accumulator the product of two words' low halves and that of their high
# halves, with these weights. It reads the halves whole: its `imm` is a limit on their bits, which
# does not change the meaning, and which a proof must show that they keep.
MSUMS: dict[Kind, tuple[int, int]] = {
    "msum": (1, 1),
    "msum21": (2, 1),
    "msum12": (1, 2),
    "msum22": (2, 2),
}
# A word may hold two polynomials over GF(2), one in each half. These kinds read one half of either
# argument: a carry-less product multiplies the two, and a join puts the second above the first.
# `shl2` and `shr2` shift each half by itself.
CLMULS: dict[Kind, tuple[int, int]] = {
    "clmul": (0, 0),
    "clmul01": (0, 1),
    "clmul10": (1, 0),
    "clmul11": (1, 1),
}
JOINS: dict[Kind, tuple[int, int]] = {
    "join00": (0, 0),
    "join10": (1, 0),
    "join11": (1, 1),
}
CARRYLESS: tuple[Kind, ...] = (*CLMULS, "clmla")
MULTIPLIES: tuple[Kind, ...] = ("mulu", "muls", "mlau", "mlas", "madlo", "madhi", *MSUMS)
MULTIPLIES += CARRYLESS
# A `table` is its arguments side by side, the first lowest, and a `lookup` takes one of them by an
# index. Its address shows that index, so it is not constant-time.
TABLE_BITS = 4
# One instruction computes both of a pair, from the same arguments.
PAIRS: dict[Kind, Kind] = {"carry": "adc", "borrow": "sbb", "mulhi": "mullo"}
# The `imm` of an addition with carry. It says which flag to use, and does not change the meaning.
ONE_CHAIN, FIRST_CHAIN, SECOND_CHAIN = range(3)
_PICK_BITS = 8


# Never changed, but not frozen: a search makes millions, and that would make each far dearer.
@dataclass(slots=True, unsafe_hash=True)
class Op:
    """`out = kind(args)`. `imm` is a constant, a shift count or the bits that a multiplier reads.

    `phase` says what the operation is part of. It is for people, and carries no meaning.
    """

    out: int
    kind: Kind
    width: int
    args: tuple[int, ...] = ()
    imm: int = 0
    phase: str = ""

    def __str__(self) -> str:
        operands = [f"t{arg}" for arg in self.args]
        if self.kind in ("const", "shl", "shr", "sar", "shl2", "shr2", "funnel", "bit", "pick"):
            operands.append(str(self.imm))
        where = f" [{self.phase}]" if self.phase else ""
        return f"t{self.out} = {self.kind}({', '.join(operands)}){where}"


def picking(sources: Sequence[int]) -> int:
    """The `imm` of a `pick`. Each lane of the result names its source among the lanes of the first
    argument, followed by those of the second.

    A third argument is a condition, which steers the pick. As many sources again then follow, for
    the lanes in which it is set."""
    return sum(source << (_PICK_BITS * lane) for lane, source in enumerate(sources))


def picked(imm: int, lanes: int) -> list[int]:
    return [low(imm >> (_PICK_BITS * lane), _PICK_BITS) for lane in range(lanes)]


def steered(imm: int, conditions: Sequence[int]) -> list[int]:
    """The source of each lane, in a pick that these conditions steer."""
    lanes = len(conditions)
    both = picked(imm, 2 * lanes)
    return [both[lane + lanes * is_set] for lane, is_set in enumerate(conditions)]


def low(x: int, bits: int) -> int:
    return x & ((1 << bits) - 1)


def signed(x: int, bits: int) -> int:
    """The low bits of x, read as two's complement."""
    return low(x + (1 << (bits - 1)), bits) - (1 << (bits - 1))


def carryless(x: int, y: int) -> int:
    """The product of two polynomials over GF(2)."""
    product = 0
    while y:
        product ^= x * (y & -y)
        y &= y - 1
    return product


def _multiply_sum(first: int, second: int) -> Callable[[Sequence[int], int, int], int]:
    def meaning(x: Sequence[int], limit: int, width: int) -> int:
        (a1, a0), (b1, b0) = (divmod(pair, 1 << width // 2) for pair in x[1:])
        return x[0] + first * a0 * b0 + second * a1 * b1

    return meaning


def _carryless_product(i: int, j: int) -> Callable[[Sequence[int], int, int], int]:
    return lambda x, k, w: carryless(low(x[0] >> i * k, k), low(x[1] >> j * k, k))


def _join(i: int, j: int) -> Callable[[Sequence[int], int, int], int]:
    return lambda x, k, w: low(x[0] >> i * w // 2, w // 2) | x[1] >> j * w // 2 << w // 2


def _in_each_half(x: int, width: int, left: int, right: int) -> int:
    half = width // 2
    return sum(low(low(x >> at, half) << left >> right, half) << at for at in (0, half))


# Each meaning takes the arguments' bit patterns, `imm`, and the width of the first argument.
# The result is then cut to the operation's own width.
MEANINGS: dict[Kind, Callable[[Sequence[int], int, int], int]] = {
    "const": lambda x, k, w: k,
    "add": lambda x, k, w: x[0] + x[1],
    "sub": lambda x, k, w: x[0] - x[1],
    "mul": lambda x, k, w: x[0] * x[1],
    "and": lambda x, k, w: x[0] & x[1],
    "or": lambda x, k, w: x[0] | x[1],
    "xor": lambda x, k, w: x[0] ^ x[1],
    "shl": lambda x, k, w: x[0] << k,
    "shr": lambda x, k, w: x[0] >> k,
    "sar": lambda x, k, w: signed(x[0], w) >> k,
    "zext": lambda x, k, w: x[0],
    "sext": lambda x, k, w: signed(x[0], w),
    "trunc": lambda x, k, w: x[0],
    "mulu": lambda x, k, w: low(x[0], k) * low(x[1], k),
    "muls": lambda x, k, w: signed(x[0], k) * signed(x[1], k),
    "mlau": lambda x, k, w: x[0] + low(x[1], k) * low(x[2], k),
    "mlas": lambda x, k, w: x[0] + signed(x[1], k) * signed(x[2], k),
    "madlo": lambda x, k, w: x[0] + low(low(x[1], k) * low(x[2], k), k),
    "madhi": lambda x, k, w: x[0] + (low(x[1], k) * low(x[2], k) >> k),
    "mla2u": lambda x, k, w: x[0] + 2 * low(x[1], k) * low(x[2], k),
    "addau": lambda x, k, w: x[0] + low(x[1], k) + low(x[2], k),
    **{kind: _carryless_product(*halves) for kind, halves in CLMULS.items()},
    **{kind: _join(*halves) for kind, halves in JOINS.items()},
    "shl2": lambda x, k, w: _in_each_half(x[0], w, k, 0),
    "shr2": lambda x, k, w: _in_each_half(x[0], w, 0, k),
    "table": lambda x, k, w: sum(entry << i * w for i, entry in enumerate(x)),
    "lookup": lambda x, k, w: x[0] >> x[1] * (w >> TABLE_BITS),
    "clmla": lambda x, k, w: x[0] ^ carryless(low(x[1], k), low(x[2], k)),
    "pack": lambda x, k, w: x[0] + (x[1] << w),
    **{kind: _multiply_sum(*weights) for kind, weights in MSUMS.items()},
    "funnel": lambda x, k, w: x[0] >> k,
    "is_zero": lambda x, k, w: int(x[0] == 0),
    "select": lambda x, k, w: x[2] if x[0] else x[1],
    "copy": lambda x, k, w: x[0],
    "bit": lambda x, k, w: x[0] >> k,
    "adc": lambda x, k, w: sum(x),
    "carry": lambda x, k, w: sum(x) >> w,
    "sbb": lambda x, k, w: x[0] - sum(x[1:]),
    "borrow": lambda x, k, w: int(x[0] < sum(x[1:])),
    "mullo": lambda x, k, w: x[0] * x[1],
    "mulhi": lambda x, k, w: x[0] * x[1] >> w,
}


def well_typed(op: Op, widths: Sequence[int]) -> bool:
    """Whether the operation may take arguments of these widths."""
    w, given = op.width, tuple(widths)
    match op.kind:
        case "input" | "const":
            return not given
        case "add" | "sub" | "mul" | "and" | "or" | "xor" | "mullo" | "mulhi":
            return given == (w, w)
        case "shl" | "shr" | "sar":
            return given == (w,) and 0 <= op.imm < w
        case "zext" | "sext":
            return len(given) == 1 and (op.kind == "sext") < given[0] < w
        case "trunc":
            return len(given) == 1 and given[0] > w > 1
        case "mulu" | "muls" | "clmul":
            return len(given) == 2 and 0 < op.imm <= min(given) and 2 * op.imm <= w
        case "mlau" | "mlas" | "mla2u" | "addau" | "clmla":
            return len(given) == 3 and given[0] == w and 0 < op.imm <= min(*given, w // 2)
        case "clmul01" | "clmul10" | "clmul11":
            return given == (w, w) and 2 * op.imm == w
        case "join00" | "join10" | "join11":
            return given == (w, w) and w % 2 == 0
        case "shl2" | "shr2":
            return given == (w,) and w % 2 == 0 and 0 <= op.imm < w // 2
        case "table":
            return given == (w >> TABLE_BITS,) * (1 << TABLE_BITS) and sum(given) == w
        case "lookup":
            return given == (w << TABLE_BITS, w)
        case "pick":
            return given in ((w, w), (w, w, 1)) and op.imm >= 0
        case "madlo" | "madhi":
            return given == (w, w, w) and 0 < op.imm <= w
        case "pack":
            return w % 2 == 0 and given == (w // 2, w // 2)
        case "msum" | "msum21" | "msum12" | "msum22":
            return w % 2 == 0 and given == (w, w, w) and 0 < op.imm <= w // 2
        case "funnel":
            return given == (2 * w,) and 0 < op.imm < w
        case "is_zero":
            return len(given) == 1 and w == 1
        case "select":
            return given == (1, w, w)
        case "copy":
            return given == (w,)
        case "bit":
            return len(given) == 1 and w == 1 and 0 <= op.imm < given[0]
        case "adc" | "sbb":
            return given in ((w, w), (w, w, 1))
        case "carry" | "borrow":
            return w == 1 and len(given) > 1 and given[0] == given[1] and given[2:] in ((), (1,))
