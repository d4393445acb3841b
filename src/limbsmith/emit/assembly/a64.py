"""Spells AArch64 instructions. The frame lies below the red zone that Apple's systems have."""

from limbsmith.emit.assembly.dialect import Dialect
from limbsmith.schedule.a64 import REGISTERS, RESULT
from limbsmith.schedule.registers import Line, Memory, Operand

_RED_ZONE = 128
_ALIGNMENT = 16
_MOST_STRIDE = 4080
_MOST_DECIMAL = 4095


def _frame(size: int) -> tuple[list[str], list[str]]:
    depth = _RED_ZONE + size + -size % _ALIGNMENT
    strides = [min(_MOST_STRIDE, depth - done) for done in range(0, depth, _MOST_STRIDE)]
    return [f"sub sp, sp, #{n}" for n in strides], [f"add sp, sp, #{n}" for n in strides]


def _instruction(line: Line) -> str:
    return f"{line.mnemonic} {', '.join(map(_operand, line.operands))}"


def _operand(x: Operand) -> str:
    if isinstance(x, Memory):
        return f"[{x.base or 'sp'}{f', #{x.offset}' if x.offset else ''}]"
    if isinstance(x, int):
        return f"#{x}" if x <= _MOST_DECIMAL else f"#{x:#x}"
    return x


DIALECT = Dialect(REGISTERS, "uint64_t", RESULT, "", "LIMBSMITH_VERBATIM", _instruction, _frame)
