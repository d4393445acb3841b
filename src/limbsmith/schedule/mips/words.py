"""MIPS32 instructions on general registers, over values that have no register yet.

A condition is 0 or 1, and a carry is a comparison of the sum with one of its terms.
"""

from itertools import count

from limbsmith.ir.ops import low, signed
from limbsmith.schedule.steps import UNUSED, Step

BITS = 32
MASK = (1 << BITS) - 1
IMMEDIATE_BITS = 16


def is_signed_immediate(n: int) -> bool:
    return signed(n, IMMEDIATE_BITS) == signed(n, BITS)


class Words:
    """Appends a Step for each instruction, named by its mnemonic. Equal ones are shared."""

    def __init__(self, first_value: int) -> None:
        self.steps: list[Step] = []
        self.constants: dict[int, int] = {}
        self.conditions: set[int] = set()
        self.phase = ""
        self._values = count(first_value)
        self._shared: dict[tuple[str, tuple[int, ...], int], int] = {}
        self.zero = self.const(0)

    def const(self, n: int) -> int:
        value = self._shared.setdefault(("const", (), low(n, BITS)), next(self._values))
        self.constants[value] = low(n, BITS)
        return value

    def append(self, mnemonic: str, *args: int, imm: int = 0, gives: bool = True) -> int:
        out = next(self._values) if gives else UNUSED
        self.steps.append(Step(mnemonic, args, out, imm=imm, phase=self.phase))
        return out

    def pure(self, mnemonic: str, *args: int, imm: int = 0) -> int:
        if (mnemonic, args, imm) not in self._shared:
            self._shared[mnemonic, args, imm] = self.append(mnemonic, *args, imm=imm)
        return self._shared[mnemonic, args, imm]

    def add(self, x: int, y: int) -> int:
        x, y = self._constant_last(x, y)
        if y in self.constants and is_signed_immediate(self.constants[y]):
            n = signed(self.constants[y], BITS)
            return self.pure("addiu", x, imm=n) if n else x
        return self.pure("addu", x, y)

    def sub(self, x: int, y: int) -> int:
        if x == y:
            return self.zero
        if y in self.constants and is_signed_immediate(-self.constants[y]):
            return self.add(x, self.const(-self.constants[y]))
        return self.pure("subu", x, y)

    def logical(self, mnemonic: str, x: int, y: int) -> int:
        """`and`, `or` or `xor`."""
        x, y = self._constant_last(x, y)
        n = self.constants.get(y)
        if mnemonic == "and" and n is not None and x in self.constants:
            return self.const(self.constants[x] & n)
        if n == (MASK if mnemonic == "and" else 0):
            return x
        if n == 0:
            return y
        if n is not None and n >> IMMEDIATE_BITS == 0:
            return self.pure(f"{mnemonic}i", x, imm=n)
        return self.pure(mnemonic, x, y)

    def shifted(self, x: int, left: int) -> int:
        """By any distance; to the right if it is negative."""
        if x == self.zero or abs(left) >= BITS:
            return self.zero
        return self.pure("sll" if left > 0 else "srl", x, imm=abs(left)) if left else x

    def sign_shifted(self, x: int, right: int) -> int:
        return self.pure("sra", x, imm=right)

    def bit(self, x: int, position: int) -> int:
        moved = self.shifted(x, -position)
        return moved if position == BITS - 1 else self.logical("and", moved, self.const(1))

    def less(self, x: int, y: int) -> int:
        if y == self.zero:
            return y
        if y in self.constants and is_signed_immediate(self.constants[y]):
            return self.pure("sltiu", x, imm=signed(self.constants[y], BITS))
        return self.pure("sltu", x, y)

    def select(self, condition: int, kept: int, chosen: int) -> int:
        if kept != self.zero:
            return self.pure("movn", kept, chosen, condition)
        if self.constants.get(chosen) == 1:
            return condition
        return self.logical("and", self.sub(self.zero, condition), chosen)

    def sum(self, x: int, y: int, carry: int) -> tuple[int, int]:
        """The low word of x + y + carry, and the carry out of it."""
        if x == y:
            return self.add(self.add(x, x), carry), self.bit(x, BITS - 1)
        x, y = (y, x) if self._is_short(x) else (x, y)
        if self._is_short(y):
            y, carry = self.add(y, carry), self.zero
        part = self.add(x, y)
        whole = self.add(part, carry)
        return whole, self.logical("or", self.less(part, y), self.less(whole, carry))

    def difference(self, x: int, y: int, borrow: int) -> tuple[int, int]:
        """The low word of x - y - borrow, and the borrow out of it."""
        if self._is_short(y):
            y, borrow = self.add(y, borrow), self.zero
        part = self.sub(x, y)
        return self.sub(part, borrow), self.logical("or", self.less(x, y), self.less(part, borrow))

    def _is_short(self, x: int) -> bool:
        """Whether x + 1 is sure to fit a word."""
        return x in self.conditions or self.constants.get(x, MASK) < MASK

    def _constant_last(self, x: int, y: int) -> tuple[int, int]:
        return (y, x) if x in self.constants and y != self.zero else (x, y)
