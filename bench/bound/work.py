"""Sorts an x86-64 instruction into the kinds of work that the pipeline models know.

The result must never overstate a cost. So what is not listed is of the cheapest kind, and what some
CPU does without a port is charged for none.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import iced_x86 as x86
from iced_x86 import FlowControl, OpKind, RegisterExt

from limbsmith.toolchain.stepper.flow import READS, WRITES


class Work(NamedTuple):
    """A row of the timings of the pipeline for a unit."""

    unit: str
    kind: str


# Every instruction takes one, but for those that may fuse with the one before.
SLOT = Work("issue", "slot")

_NO_PORT = r"v?mov(|[au]p[sd]|dq[au]\d*|[dq]|zx|sx|sxd)|push|pop|xchg|vzero\w+|k\w+|endbr64|fxch"
_ONLY_A_LOAD = r"vp?broadcast\w+|v?mov\w+|v?p?maskmov\w+|vextract\w+|prefetch\w+|v?lddqu"
_ZEROING = r"xor|sub|v?p(xor|sub)\w?|v?xorp[sd]"
_SCALAR = {
    r"mulx?": "bare multiply",
    r"imul": "low multiply",
    r"adc|sbb|ad[co]x|cmov\w+|set\w+": "flagged",
    r"sh[lr]d": "wide shift",
    r"(sh[lr]|sar|ro[lr])x?": "shift",
}
# On Zen 4, rotations run beside shifts, and so in part do permutations across lanes. The models
# charge them for the same ports, so here they go as plain operations and as shuffles.
_VECTOR = {
    r"v?(pmul|pmadd|pclmul|mul[ps][sd]|fn?m(add|sub)|pdp)\w*": "multiply",
    r"v?p(sll|srl|sra)v?[wdq]": "shift",
    r"v?(p?shuf|p?unpck|pack|p?align|ps[lr]ldq|perm(?!2))\w*": "shuffle",
}
_FORMATTER, _INFO = x86.Formatter(x86.FormatterSyntax.INTEL), x86.InstructionInfoFactory()


def works_of(instruction: x86.Instruction) -> Iterator[Work]:
    name = _FORMATTER.format_mnemonic(instruction, x86.FormatMnemonicOptions.NO_PREFIXES)
    if name == "nop" or instruction.flow_control == FlowControl.CONDITIONAL_BRANCH:
        return
    yield SLOT
    operands = (i for i in range(instruction.op_count) if instruction.op_kind(i) == OpKind.REGISTER)
    registers = [instruction.op_register(i) for i in operands]
    widest = max((RegisterExt.size(register) for register in registers), default=0)
    accesses = _INFO.info(instruction).used_memory()
    for access in accesses:
        unit = _unit(x86.MemorySizeExt.size(access.memory_size))
        # Some CPUs have more ports to load a word to a general register than to a vector.
        unit = "ymm" if unit == "scalar" and widest > 8 else unit
        yield from [Work(unit, "load")] * (access.access in READS)
        yield from [Work(unit, "store")] * (access.access in WRITES)
    zeroes = re.fullmatch(_ZEROING, name) and len(registers) > 1 and registers[-1] == registers[-2]
    only_moves = re.fullmatch(f"{_NO_PORT}|{_ONLY_A_LOAD}" if accesses else _NO_PORT, name)
    if instruction.flow_control != FlowControl.NEXT or only_moves or (zeroes and not accesses):
        return
    kinds = _VECTOR if widest > 8 else _SCALAR
    kind = next((kind for names, kind in kinds.items() if re.fullmatch(names, name)), "alu")
    yield Work("pclmul" if "pclmul" in name else _unit(widest), kind)


def _unit(size: int) -> str:
    return "scalar" if size <= 8 else "ymm" if size <= 32 else "zmm"
