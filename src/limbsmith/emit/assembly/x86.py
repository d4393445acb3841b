"""Spells x86-64 instructions in AT&T syntax. The frame lies below the compiler's red zone."""

from limbsmith.emit.assembly.dialect import Dialect
from limbsmith.ir.ops import signed
from limbsmith.schedule.registers import Line, Memory, Operand
from limbsmith.schedule.x86 import REGISTERS, RESULT

_RED_ZONE = 128


def _frame(size: int) -> tuple[list[str], list[str]]:
    depth = size + _RED_ZONE
    return [f"leaq -{depth}(%%rsp), %%rsp"], [f"leaq {depth}(%%rsp), %%rsp"]


def _instruction(line: Line) -> str:
    """In its shortest form: writing the low half of a register clears the high half."""
    first, last = line.operands[0], line.operands[-1]
    if isinstance(last, str):
        numbered = last[1].isdigit()
        half = f"%%{last}d" if numbered else f"%%e{last[1:]}"
        if line.mnemonic.startswith("set"):
            return f"{line.mnemonic} %%{f'{last}b' if numbered else last[1:].rstrip('x') + 'l'}"
        if line.mnemonic == "lea":
            base = _operand(line.operands[1])
            return f"leaq ({base},{base},{first}), {_operand(last)}"
        if line.mnemonic == "xor":
            return f"xorl {half}, {half}"
        if line.mnemonic == "mov" and isinstance(first, int) and first >> 32 == 0:
            return f"movl ${first:#x}, {half}"
        if (
            line.mnemonic == "mov"
            and isinstance(first, int)
            and signed(first, 64) != signed(first, 32)
        ):
            return f"movabsq ${first:#x}, {_operand(last)}"
    return f"{line.mnemonic}q {', '.join(map(_operand, line.operands))}"


def _operand(x: Operand) -> str:
    if isinstance(x, Memory):
        return f"{x.offset or ''}(%%{x.base or 'rsp'})"
    return f"%%{x}" if isinstance(x, str) else f"${signed(x, 64)}"


DIALECT = Dialect(REGISTERS, "uint64_t", RESULT, "a", "LIMBSMITH_ASSEMBLY", _instruction, _frame)
