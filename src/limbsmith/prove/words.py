"""Symbolic execution of word operations.

Each word is held as an Integer to which it is congruent modulo 2^width. So a word may wrap on the
way, but its Integer must fit wherever the bit pattern itself is read.
"""

from collections.abc import Container, Iterable

from limbsmith.ir.ops import MSUMS, PAIRS, Op
from limbsmith.prove.claim import ProofError
from limbsmith.prove.integers import Integer, Integers


def show_range(lo: int, hi: int) -> str:
    return f"[{lo:#x}, {hi:#x}]"


class Words:
    """The words of one Program, each worked out when it is first asked for."""

    def __init__(self, ops: Iterable[Op], integers: Integers) -> None:
        self.ops = {op.out: op for op in ops}
        self.known: dict[int, Integer] = {}
        self._integers = integers
        self._pairs: dict[tuple[str, tuple[int, ...]], tuple[Integer, Integer]] = {}

    def __getitem__(self, word: int) -> Integer:
        pending = [word]
        while pending:
            op = self.ops[pending[-1]]
            missing = [arg for arg in op.args if arg not in self.known]
            if op.out in self.known:
                pending.pop()
            elif missing:
                pending += missing
            else:
                self._integers.current = op
                self.known[op.out] = self._apply(op, [self.known[arg] for arg in op.args])
        return self.known[word]

    def forget_all_but(self, words: Container[int]) -> None:
        """Whatever is asked for next is worked out afresh from these words."""
        self.known = {word: x for word, x in self.known.items() if word in words}
        self._pairs = {}

    def _apply(self, op: Op, x: list[Integer]) -> Integer:
        z = self._integers
        match op.kind:
            case "input":
                raise ProofError(f"{op} belongs to no input port")
            case "const":
                return Integer.constant(op.imm & 1 if op.width == 1 else op.imm)
            case "add":
                return z.add(x[0], x[1])
            case "sub":
                return z.sub(x[0], x[1])
            case "mul":
                return z.mul(x[0], x[1])
            case "and":
                return self._masked(op, x[0], x[1])
            case "or":
                return self._joined(op, x[0], x[1])
            case "shl":
                shifted = x[0].scaled(op.imm)
                if _fits(shifted, op.width, False) or _fits(shifted, op.width, True):
                    return shifted
                return z.split(shifted, op.width)[0]
            case "shr" | "sar":
                return z.split(self._exact(op, 0, signed=op.kind == "sar"), op.imm)[1]
            case "zext" | "sext":
                return self._exact(op, 0, signed=op.kind == "sext")
            case "trunc":
                return x[0]
            case "mulu" | "muls":
                return z.mul(self._factor(op, x[0]), self._factor(op, x[1]))
            case "mlau" | "mlas":
                return z.add(x[0], z.mul(self._factor(op, x[1]), self._factor(op, x[2])))
            case "mla2u":
                return z.add(x[0], z.mul(self._factor(op, x[1]), self._factor(op, x[2])).scaled(1))
            case "addau":
                return z.add(x[0], z.add(self._factor(op, x[1]), self._factor(op, x[2])))
            case "pick":
                raise ProofError(f"{op} mixes lanes that are claimed to be independent")
            case "madlo" | "madhi":
                halves = z.split(z.mul(self._factor(op, x[1]), self._factor(op, x[2])), op.imm)
                return z.add(x[0], halves[op.kind == "madhi"])
            case "pack":
                low, high = (self._exact(op, i, signed=False) for i in range(2))
                return z.add(low, high.scaled(op.width // 2))
            case "msum" | "msum21" | "msum12" | "msum22":
                total = x[0]
                factors = self._halves(op, 1), self._halves(op, 2)
                for a, b, weight in zip(*factors, MSUMS[op.kind], strict=True):
                    total = z.add(total, z.mul(a, b).scaled(weight.bit_length() - 1))
                return total
            case "funnel":
                return z.split(self._exact(op, 0, signed=False), op.imm)[1]
            case "is_zero":
                return z.is_zero(self._exact(op, 0, signed=x[0].lo < 0))
            case "select":
                return z.select(self._exact(op, 0, signed=False), x[1], x[2])
            case "copy":
                return z.copy(z.split(x[0], op.width)[0])
            case "bit":
                return z.split(z.split(x[0], op.imm)[1], 1)[0]
            case "adc" | "sbb" | "mullo" | "carry" | "borrow" | "mulhi":
                low, high = self._pair(op)
                return {"carry": high, "borrow": high.negated(), "mulhi": high}.get(op.kind, low)
            case _:
                raise ProofError(f"{op} has no meaning among the integers")

    def _pair(self, op: Op) -> tuple[Integer, Integer]:
        """Both results of an instruction that has two."""
        key = (PAIRS.get(op.kind, op.kind), op.args)
        if key not in self._pairs:
            whole, *rest = (self._exact(op, i, signed=False) for i in range(len(op.args)))
            for x in rest:
                if key[0] == "mullo":
                    whole = self._integers.mul(whole, x)
                else:
                    x = x.negated() if key[0] == "sbb" else x
                    whole = Integer(whole.poly + x.poly, whole.lo + x.lo, whole.hi + x.hi)
            self._pairs[key] = self._integers.cut(whole, self.ops[op.args[0]].width)
        return self._pairs[key]

    def _exact(self, op: Op, index: int, *, signed: bool) -> Integer:
        """An argument whose bit pattern the operation reads."""
        source = self.ops[op.args[index]]
        x = self.known[source.out]
        if not _fits(x, source.width, signed):
            raise ProofError(
                f"overflow: {op} reads {source} as {'signed' if signed else 'unsigned'}, "
                f"but its range {show_range(x.lo, x.hi)} does not fit {source.width} bits"
            )
        return x

    def _factor(self, op: Op, x: Integer) -> Integer:
        """The low bits that a multiplier reads. Any that it loses show up in the value."""
        z = self._integers
        if op.kind not in ("muls", "mlas"):
            return z.split(x, op.imm)[0]
        if _fits(x, op.imm, True):
            return x
        half = Integer.constant(1 << (op.imm - 1))
        return z.sub(z.split(z.add(x, half), op.imm)[0], half)

    def _halves(self, op: Op, index: int) -> tuple[Integer, Integer]:
        """The two factors in an argument of a multiply-sum. Nothing cuts them to its limit."""
        source = self.ops[op.args[index]]
        if source.kind == "pack" and all(arg in self.known for arg in source.args):
            low, high = (self._exact(source, i, signed=False) for i in range(2))
        else:
            low, high = self._integers.split(self._exact(op, index, signed=False), op.width // 2)
        for x in (low, high):
            if not _fits(x, op.imm, False):
                raise ProofError(
                    f"overflow: {op} takes factors of {op.imm} bits, "
                    f"but one in {source} has the range {show_range(x.lo, x.hi)}"
                )
        return low, high

    def _masked(self, op: Op, a: Integer, b: Integer) -> Integer:
        for x, mask in ((a, b), (b, a)):
            if mask.lo == mask.hi and 0 <= mask.lo < 1 << op.width and not mask.lo & (mask.lo + 1):
                return self._integers.split(x, mask.lo.bit_length())[0]
        raise ProofError(f"undecided: {op} has no constant mask of low bits")

    def _joined(self, op: Op, a: Integer, b: Integer) -> Integer:
        for low, high in ((a, b), (b, a)):
            if _fits(low, high.poly.trailing_zeros(op.width), False):
                return self._integers.add(low, high)
        return self._integers.either(
            self._exact(op, 0, signed=False), self._exact(op, 1, signed=False)
        )


def _fits(x: Integer, bits: int, signed: bool) -> bool:
    floor = -(1 << (bits - 1)) if signed else 0
    return floor <= x.lo and x.hi < floor + (1 << bits)
