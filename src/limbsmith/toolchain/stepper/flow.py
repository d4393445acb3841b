"""Which registers an instruction reads and writes, and which of them steer it, as sets of bits.

A general register has one bit for its low byte and one for the rest, and a vector register one for
its low 128 bits and one for the rest, since those parts can be written alone. A mask register
is cut like a general one, since eight lanes read only its low byte.
"""

import re

import iced_x86 as x86
from iced_x86 import OpAccess, OpKind, Register, RegisterExt

from limbsmith.toolchain.stepper.records import NO_REGISTER, OperandKind, Record

READS = (OpAccess.READ, OpAccess.COND_READ, OpAccess.READ_WRITE, OpAccess.READ_COND_WRITE)
WRITES = (OpAccess.WRITE, OpAccess.COND_WRITE, OpAccess.READ_WRITE, OpAccess.READ_COND_WRITE)
_REST, _VECTORS, _UPPER, _MASKS, _FLAGS, _MASK_REST = 16, 32, 64, 96, 104, 112
_ARITHMETIC_FLAGS = 0x3F
_RCX, _RSP, _RSI, _RDI = 1, 4, 6, 7


def _general(number: int) -> int:
    return 0 if number == NO_REGISTER else (1 | 1 << _REST) << number


def _vector(number: int) -> int:
    return (1 << _VECTORS | 1 << _UPPER) << number


def _mask(number: int) -> int:
    return (1 << _MASKS | 1 << _MASK_REST) << number


def _parts(register: "x86._iced_x86_py.Register") -> tuple[int, int]:
    """The bits that the register lies in, and those of them that it fills only in part."""
    if RegisterExt.is_gpr(register):
        number = RegisterExt.full_register(register) - Register.RAX
        low, rest = 1 << number, 1 << _REST + number
        if Register.AH <= register <= Register.BH:
            return rest, rest
        return {1: (low, 0), 2: (low | rest, rest)}.get(RegisterExt.size(register), (low | rest, 0))
    number = RegisterExt.number(register)
    if RegisterExt.is_vector_register(register):
        return (1 << _VECTORS + number if RegisterExt.is_xmm(register) else _vector(number)), 0
    return (_mask(number) if RegisterExt.is_k(register) else 0), 0


def _gives_a_constant(instruction: x86.Instruction, mnemonic: str) -> bool:
    """Idioms that name a source and do not depend on it, beyond those that the decoder knows."""
    last = instruction.op_count - 1
    if re.fullmatch(r"v?pcmpeq\w|kxnor\w|sbb", mnemonic):
        sources = [instruction.op_register(i) for i in (last - 1, last)]
        return instruction.op_kind(last) == OpKind.REGISTER and sources[0] == sources[1]
    extended = (OpKind.IMMEDIATE8TO32, OpKind.IMMEDIATE8TO64)
    if mnemonic in ("and", "or") and instruction.op_kind(last) in extended:
        return instruction.immediate(last) & 0xFF == (0 if mnemonic == "and" else 0xFF)
    return False


def _low_bytes(instruction: x86.Instruction) -> list[int]:
    """The bit of each operand's low byte, if all are constants or general registers of 32 bits or
    more."""
    kinds = [instruction.op_kind(index) for index in range(instruction.op_count)]
    registers = [instruction.op_register(i) for i, k in enumerate(kinds) if k == OpKind.REGISTER]
    are_wide = all(RegisterExt.is_gpr32(r) or RegisterExt.is_gpr64(r) for r in registers)
    if OpKind.MEMORY in kinds or not are_wide:
        return []
    return [1 << RegisterExt.full_register(register) - Register.RAX for register in registers]


def describe_flow(
    record: Record, instruction: x86.Instruction, info: x86.InstructionInfo, mnemonic: str
) -> None:
    """Fills in what taint.c needs. The record's addresses must be there already."""
    reads = writes = steers = 0
    for used in info.used_registers() if mnemonic != "vzeroupper" else ():
        bits, in_part = _parts(used.register)
        if used.access in WRITES:
            writes |= bits
            reads |= bits if used.access == OpAccess.COND_WRITE else in_part
        if used.access in READS:
            reads |= bits
    if _gives_a_constant(instruction, mnemonic):
        reads = record.addresses[0].loaded = 0
    reads |= (instruction.rflags_read & _ARITHMETIC_FLAGS) << _FLAGS
    writes |= (instruction.rflags_modified & _ARITHMETIC_FLAGS) << _FLAGS
    # These pointers move by a fixed step, whatever the data is.
    if instruction.is_stack_instruction:
        writes &= ~_general(_RSP)
    if instruction.is_string_instruction:
        writes &= ~(_general(_RCX) | _general(_RSI) | _general(_RDI))

    for address in record.addresses[: record.accesses]:
        steers |= _general(address.base) | _general(address.index) | _general(record.counter)
        for operand in (record.indices, record.selector):
            if operand.kind == OperandKind.VECTOR:
                steers |= _vector(operand.number)
            elif operand.kind == OperandKind.MASK:
                few = x86.MemorySizeExt.element_size(instruction.memory_size) == 8
                steers |= 1 << _MASKS + operand.number if few else _mask(operand.number)
    sets = [(record.reads, reads), (record.writes, writes), (record.steers, steers)]
    if mnemonic.startswith("kmov") and RegisterExt.is_gpr(instruction.op1_register):
        # Compilers set a small mask through a byte register, and leave the rest of it as it was.
        source = RegisterExt.full_register(instruction.op1_register) - Register.RAX
        mask = RegisterExt.number(instruction.op0_register)
        sets += [(record.byte_from, 1 << source), (record.byte_to, 1 << _MASKS + mask)]
    elif mnemonic in ("and", "or", "xor", "mov") and (low := _low_bytes(instruction)):
        # They also combine conditions, each set in the low byte of a register, by whole registers.
        sets += [(record.byte_from, sum(set(low[mnemonic == "mov" :]))), (record.byte_to, low[0])]
    for field, bits in sets:
        field[:] = (bits & (2**64 - 1), bits >> 64)
