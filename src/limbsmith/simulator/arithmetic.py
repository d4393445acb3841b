"""The functions that the meanings of instructions call."""

from functools import cache
from typing import NoReturn

from limbsmith.simulator.faults import TrapError

_WORD = 0xFFFFFFFF
_PARITY_DIGITS = b"01" * 128
# The codes by which compilers report these, in `break` and the conditional traps.
_TRAPS = {6: "integer overflow", 7: "division by zero"}


def carryless(a: int, b: int) -> int:
    """With a byte for each coefficient, an integer product carries nothing between them."""
    wide_a = _spread(a >> 16) << 128 | _spread(a & 0xFFFF)
    wide_b = _spread(b >> 16) << 128 | _spread(b & 0xFFFF)
    return int((wide_a * wide_b).to_bytes(63).translate(_PARITY_DIGITS), 2)


@cache
def _spread(half: int) -> int:
    return int.from_bytes(f"{half:b}".encode()) & 0x01010101010101010101010101010101


def divide(dividend: int, divisor: int) -> int:
    """HI and LO, rounding towards zero. A zero divisor, which MIPS leaves open, counts as 1."""
    divisor = divisor or 1
    quotient = abs(dividend) // abs(divisor) * (-1 if dividend ^ divisor < 0 else 1)
    return (dividend - quotient * divisor & _WORD) << 32 | quotient & _WORD


def exact(value: int) -> int:
    if not -(1 << 31) <= value < 1 << 31:
        raise TrapError("integer overflow")
    return value & _WORD


def trap(code: int) -> NoReturn:
    raise TrapError(_TRAPS.get(code, "the program trapped"))
