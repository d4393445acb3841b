"""Spells MIPS32 instructions. No assembler knows the five new ones, so they are given as words."""

from limbsmith.emit.assembly.dialect import Dialect
from limbsmith.schedule.mips.listing import REGISTERS, RESULT, STACK
from limbsmith.schedule.registers import Line, Memory, Operand
from limbsmith.targets.mips32 import EXTENSIONS

_SPECIAL2 = 0x1C << 26
_RS, _RT = 21, 16
_ALIGNMENT = 8
_MOST_DECIMAL = 255


def _frame(size: int) -> tuple[list[str], list[str]]:
    depth = size + -size % _ALIGNMENT
    return [f"addiu $sp, $sp, -{depth}"], [f"addiu $sp, $sp, {depth}"]


def _instruction(line: Line) -> str:
    operands = [*map(_operand, line.operands)]
    text = f"{line.mnemonic} {', '.join(operands)}".rstrip()
    if line.mnemonic not in EXTENSIONS:
        return text
    fields = (int(name[1:]) << at for name, at in zip(operands, (_RS, _RT), strict=False))
    return f".word {_SPECIAL2 + sum(fields) + EXTENSIONS[line.mnemonic]:#x} # {text}"


def _operand(x: Operand) -> str:
    if isinstance(x, Memory):
        return f"{x.offset}({x.base or STACK})"
    return f"{x:#x}" if isinstance(x, int) and x > _MOST_DECIMAL else str(x)


DIALECT = Dialect(
    REGISTERS,
    "uint32_t",
    RESULT,
    "",
    "LIMBSMITH_MIPS",
    _instruction,
    _frame,
    always_spoilt=("hi", "lo"),
    needs_alignment=True,
)
