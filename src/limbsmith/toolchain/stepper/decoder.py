"""Describes one machine instruction to the stepping loop."""

import ctypes
import re
from collections.abc import Callable
from functools import cache
from types import ModuleType

import iced_x86 as x86
from iced_x86 import FlowControl, OpKind, Register, RegisterExt

from limbsmith.errors import CannotCheckError
from limbsmith.toolchain.stepper.emulated import emulation_of
from limbsmith.toolchain.stepper.flow import READS, WRITES, describe_flow
from limbsmith.toolchain.stepper.records import (
    NO_REGISTER,
    Action,
    Address,
    Operand,
    OperandKind,
    Record,
)


def _names(constants: ModuleType) -> dict[int, str]:
    return {value: name.lower() for name, value in vars(constants).items() if name.isupper()}


_MNEMONICS, _FEATURES = _names(x86.Mnemonic), _names(x86.CpuidFeature)
# Division, roots and all floating-point arithmetic, whose time depends on subnormal values; and
# the bit scans and deposits that some AMD cores run as microcode loops.
_VARIABLE_TIME = re.compile(
    r"i?div|f(?!xsave|xrstor)\w+|bsf|bsr|pdep|pext|rep(n?e)? (cmps|scas)\w"
    r"|v?(add|sub|mul|div|sqrt|fn?m(add|sub)\d+)[ps][sd]"
)
_EXACT_DOUBLES = re.compile(r"v?(add|sub|mul|fn?m(add|sub)\d+)[ps]d")
_FLOW = {
    FlowControl.CONDITIONAL_BRANCH: Action.BRANCH,
    FlowControl.UNCONDITIONAL_BRANCH: Action.JUMP,
    FlowControl.INDIRECT_BRANCH: Action.JUMP,
    FlowControl.CALL: Action.CALL,
    FlowControl.INDIRECT_CALL: Action.CALL,
    FlowControl.RETURN: Action.RETURN,
    FlowControl.NEXT: Action.NATIVE,
}
_BY_NAME = {"cpuid": Action.CPUID, "xgetbv": Action.XGETBV, "syscall": Action.NATIVE}
_INFO = x86.InstructionInfoFactory()


def instruction_at(pc: int) -> x86.Instruction:
    """Reads past the end of a page only if the instruction goes on there."""
    instruction = x86.Decoder(64, ctypes.string_at(pc, min(15, 4096 - pc % 4096)), ip=pc).decode()
    return instruction or x86.Decoder(64, ctypes.string_at(pc, 15), ip=pc).decode()


def is_variable_time(instruction: x86.Instruction, *, exact_doubles: bool = False) -> bool:
    """With `exact_doubles`, it is known that no double is subnormal."""
    return _varies(instruction.mnemonic, _repeats(instruction), exact_doubles)


@cache
def _varies(mnemonic: int, repeats: bool, exact_doubles: bool) -> bool:
    name = "rep " * repeats + _MNEMONICS[mnemonic]
    is_exempt = exact_doubles and _EXACT_DOUBLES.fullmatch(name)
    return bool(_VARIABLE_TIME.fullmatch(name)) and not is_exempt


def _repeats(instruction: x86.Instruction) -> bool:
    return instruction.is_string_instruction and (
        instruction.has_rep_prefix or instruction.has_repne_prefix
    )


def describe(
    instruction: x86.Instruction,
    cpu_flags: frozenset[str],
    operation_named: Callable[[bytes], int],
    place_copy: Callable[[bytes], int],
) -> Record:
    mnemonic = _MNEMONICS[instruction.mnemonic]
    action = _BY_NAME.get(mnemonic, _FLOW.get(instruction.flow_control))
    counts_in_rcx = action == Action.BRANCH and not instruction.is_jcc_short_or_near
    if not instruction or action is None or counts_in_rcx:
        raise CannotCheckError(f"cannot step `{instruction}`")
    record = Record(pc=instruction.ip, length=instruction.len, action=action)
    record.borrowed = record.counter = NO_REGISTER
    record.condition = max(instruction.condition_code - 1, 0)
    record.variable_time = is_variable_time(instruction)
    record.zeroing, record.broadcast = instruction.zeroing_masking, instruction.is_broadcast
    for index in range(min(instruction.op_count, 4)):
        record.operands[index] = _operand(instruction, index)
    _describe_accesses(record, instruction, mnemonic)
    describe_flow(record, instruction, _INFO.info(instruction), mnemonic)

    if any(_is_absent(feature, cpu_flags) for feature in instruction.cpuid_features()):
        # Only the rounding mode of MXCSR is emulated.
        if instruction.rounding_control or not (emulation := emulation_of(mnemonic)):
            raise CannotCheckError(f"this CPU lacks `{instruction}`, and it is not emulated")
        record.action, record.copy = Action.EMULATE, operation_named(emulation.operation.encode())
        record.element_bytes, record.source_bytes = emulation.element_bytes, emulation.source_bytes
        record.memory_bytes = x86.MemorySizeExt.size(instruction.op_code().memory_size)
    elif action in (Action.NATIVE, Action.CPUID, Action.XGETBV):
        record.copy = place_copy(_movable(record, instruction))
    return record


@cache
def _is_absent(feature: int, cpu_flags: frozenset[str]) -> bool:
    """Whether it is one that code under the stepper may use, though this CPU lacks it."""
    name, present = _FEATURES[feature], {flag.replace("_", "") for flag in cpu_flags}
    return name.startswith(("avx512", "vpclmulqdq")) and name.replace("_", "") not in present


def _number(register: "x86._iced_x86_py.Register") -> int:
    """Of a general register; 0 is rax."""
    if not RegisterExt.is_gpr(register):
        return NO_REGISTER
    return int(RegisterExt.full_register(register) - Register.RAX)


def _operand(instruction: x86.Instruction, index: int) -> Operand:
    kind = instruction.op_kind(index)
    if kind == OpKind.REGISTER:
        register = instruction.op_register(index)
        size = RegisterExt.size(register)
        if RegisterExt.is_gpr(register):
            return Operand(OperandKind.GENERAL, _number(register), size)
        file = OperandKind.MASK if RegisterExt.is_k(register) else OperandKind.VECTOR
        return Operand(file, RegisterExt.number(register), size)
    if kind == OpKind.MEMORY:
        return Operand(OperandKind.MEMORY, 0, x86.MemorySizeExt.size(instruction.memory_size))
    if kind == OpKind.NEAR_BRANCH64:
        return Operand(OperandKind.IMMEDIATE, instruction.near_branch64, 8)
    if kind == OpKind.IMMEDIATE8:
        return Operand(OperandKind.IMMEDIATE, instruction.immediate8, 1)
    return Operand()


def _describe_accesses(record: Record, instruction: x86.Instruction, mnemonic: str) -> None:
    """The explicit address comes first, and then one that the instruction implies."""
    explicit = any(operand.kind == OperandKind.MEMORY for operand in record.operands)
    addresses = []
    for used in _INFO.info(instruction).used_memory():
        size = x86.MemorySizeExt.size(used.memory_size or instruction.memory_size)
        place = (_number(used.base), _number(used.index), used.scale, used.displacement)
        addresses.append(
            Address(*place, size * (used.access in READS), size * (used.access in WRITES))
        )
    # A prefetch names an address without reading it.
    if explicit and not addresses:
        base, index = _number(instruction.memory_base), _number(instruction.memory_index)
        scale, displacement = instruction.memory_index_scale, instruction.memory_displacement
        addresses.append(Address(base, index, scale, displacement))
    record.addresses[: len(addresses[:2])] = addresses[:2]
    record.accesses = 0 if mnemonic in ("lea", "nop") else len(addresses[:2])
    if _repeats(instruction):
        record.counter, record.repeats = _number(Register.RCX), True
    elif (
        explicit and re.fullmatch("bt[crs]?", mnemonic) and instruction.op1_kind == OpKind.REGISTER
    ):
        record.counter = record.operands[1].number

    size = x86.MemorySizeExt.element_size(instruction.memory_size)
    widest = max((o.bytes for o in record.operands if o.kind == OperandKind.VECTOR), default=0)
    record.elements = widest // size if size else 0
    if instruction.is_vsib:
        index_size = 8 if instruction.is_vsib64 else 4
        register = instruction.memory_index
        record.indices = Operand(OperandKind.VECTOR, RegisterExt.number(register), index_size)
        record.elements = min(record.elements, RegisterExt.size(register) // index_size)
        record.index_count = record.elements
    if instruction.has_op_mask:
        record.selector = Operand(OperandKind.MASK, RegisterExt.number(instruction.op_mask), size)
    elif instruction.is_vsib or "maskmov" in mnemonic:
        mask = record.operands[2 if instruction.is_vsib or mnemonic.endswith("dqu") else 1]
        record.selector = Operand(OperandKind.VECTOR, mask.number, size)


def _movable(record: Record, instruction: x86.Instruction) -> bytes:
    """Machine code that does the same at any address. Notes which registers it involves."""
    used = _INFO.info(instruction).used_registers()
    vectors = [each for each in used if RegisterExt.is_vector_register(each.register)]
    record.uses_vectors = bool(vectors) or any(RegisterExt.is_k(each.register) for each in used)
    changed = {_number(each.register) for each in used if each.access in WRITES}
    if instruction.mnemonic == x86.Mnemonic.SYSCALL:
        changed.add(_number(Register.RAX))
    record.changes = sum(1 << number for number in changed - {NO_REGISTER})
    if instruction.encoding != x86.EncodingKind.LEGACY:
        written = {RegisterExt.number(each.register) for each in vectors if each.access in WRITES}
        record.zeroes_upper = sum(1 << number for number in written)
    if not instruction.is_ip_rel_memory_operand:
        return ctypes.string_at(instruction.ip, instruction.len)
    taken = {RegisterExt.full_register(each.register) for each in used}
    spare = next(r for r in (Register.RSI, Register.RDI, Register.RBX) if r not in taken)
    record.borrowed = _number(spare)
    moved = instruction.copy()
    moved.memory_base, moved.memory_displacement, moved.memory_displ_size = spare, 0, 0
    encoder = x86.Encoder(64)
    encoder.encode(moved, 0)
    return encoder.take_buffer()
