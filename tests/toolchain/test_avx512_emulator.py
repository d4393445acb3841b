"""Every form of every emulated instruction, against a CPU that has it."""

import ctypes
import math
import mmap
import random
import re
import struct

import iced_x86 as x86
import pytest
from iced_x86 import OpKind, Register

from limbsmith.errors import CannotCheckError
from limbsmith.toolchain.host import cpu_flags
from limbsmith.toolchain.loaded import machine
from limbsmith.toolchain.stepper import decoder, emulated
from limbsmith.toolchain.stepper.machine import Machine
from support.guards import guarded
from support.tools import need_stepper

pytestmark = pytest.mark.xdist_group("avx512")
ROUNDS = {"quick": 2, "ci": 4, "full": 30}
KINDS, MNEMONICS, FEATURES = (
    {value: name.lower() for name, value in vars(each).items() if name.isupper()}
    for each in (x86.OpCodeOperandKind, x86.Mnemonic, x86.CpuidFeature)
)
VECTORS, MASKS = (0, 1, 17, 30), (1, 2, 3)
# What an instruction sees and leaves: the vectors, the masks, rax, the flags, and memory.
AT_MASKS, AT_RAX, AT_FLAGS, AT_MEMORY, BYTES = 256, 280, 288, 320, 448
CODE = mmap.mmap(-1, 1 << 25, prot=mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC)


@pytest.fixture(scope="module")
def lacking():
    need_stepper()
    return Machine({flag for flag in cpu_flags() if not flag.startswith("avx512")})


def encoded(*instructions):
    encoder = x86.Encoder(64)
    for instruction in instructions:
        encoder.encode(instruction, 0)
    return encoder.take_buffer()


def place(code):
    """As a function."""
    address = ctypes.addressof(ctypes.c_char.from_buffer(CODE)) + CODE.tell()
    CODE.write(code + b"\xc3")
    return address


def around():
    """Code that loads the state at rdi, and code that stores it there."""
    code, create = x86.Code, x86.Instruction
    vector = (code.EVEX_VMOVDQU64_ZMM_K1Z_ZMMM512, code.EVEX_VMOVDQU64_ZMMM512_K1Z_ZMM)
    mask = (code.VEX_KMOVQ_KR_KM64, code.VEX_KMOVQ_M64_KR)
    moves = [(vector, Register.ZMM0 + n, 64 * i) for i, n in enumerate(VECTORS)]
    moves += [(mask, Register.K0 + n, AT_MASKS + 8 * i) for i, n in enumerate(MASKS)]
    moves += [((code.MOV_R64_RM64, code.MOV_RM64_R64), Register.RAX, AT_RAX)]
    at = [x86.MemoryOperand(Register.RDI, displ=offset, displ_size=8) for *_, offset in moves]
    both = list(zip(moves, at, strict=True))
    flags = x86.MemoryOperand(Register.RDI, displ=AT_FLAGS, displ_size=8)
    return (
        encoded(*(create.create_reg_mem(load, r, where) for ((load, _), r, _), where in both)),
        encoded(
            *(create.create_mem_reg(store, where, r) for ((_, store), r, _), where in both),
            create.create(code.PUSHFQ),
            create.create_mem(code.POP_RM64, flags),
        ),
    )


def forms():
    """Those that are emulated and that this CPU has."""
    present = {flag.replace("_", "") for flag in cpu_flags()}
    for name, code in vars(x86.Code).items():
        if name.startswith(("EVEX_", "VEX_K")) and (info := x86.OpCodeInfo(code)).mode64:
            instruction = x86.Instruction()
            instruction.code = code
            needed = {FEATURES[each].replace("_", "") for each in instruction.cpuid_features()}
            if emulated.emulation_of(MNEMONICS[info.mnemonic]) and needed <= present:
                yield info


def draw_operand(rng, instruction, info, index):
    kind = KINDS[info.op_kind(index)]
    file = kind.partition("_")[0]
    if file == "imm8":
        instruction.set_op_kind(index, OpKind.IMMEDIATE8)
        instruction.immediate8 = rng.randrange(rng.choice([8, 34, 256]))
    elif file == "mem" or (kind.endswith("or_mem") and rng.random() < 0.5):
        instruction.set_op_kind(index, OpKind.MEMORY)
        instruction.memory_base = Register.RSI
        instruction.is_broadcast = info.can_broadcast and rng.random() < 0.3
        if "vsib" in kind:
            instruction.memory_index = getattr(Register, f"{kind[-1].upper()}MM{VECTORS[-1]}")
    else:
        numbers = MASKS if file == "k" else VECTORS[:-1]
        name = {"r32": "EAX", "r64": "RAX"}.get(file) or f"{file.upper()}{rng.choice(numbers)}"
        instruction.set_op_kind(index, OpKind.REGISTER)
        instruction.set_op_register(index, getattr(Register, name))


def draw_instruction(rng, info):
    instruction = x86.Instruction()
    instruction.code = info.code
    for index in range(info.op_count):
        draw_operand(rng, instruction, info, index)
    if info.require_op_mask_register or (info.can_use_op_mask_register and rng.random() < 0.5):
        instruction.op_mask = Register.K0 + rng.choice(MASKS)
        may_zero = info.can_use_zeroing_masking and instruction.op0_kind == OpKind.REGISTER
        instruction.zeroing_masking = may_zero and rng.random() < 0.5
    return instruction


def draw_state(rng, instruction):
    """Often of small or extreme elements, for equal pairs and shifts that leave something."""
    size = rng.choice([1, 2, 4, 8])
    top = 1 << 8 * size - 1
    few = [0, 1, 5, 8 * size - 1, 8 * size, top - 1, top, 2 * top - 1]
    state = bytearray(rng.randbytes(BYTES))
    for at in range(0, BYTES, size) if rng.random() < 0.5 else ():
        state[at : at + size] = rng.choice(few).to_bytes(size, "little")
    if instruction.is_vsib:
        size = 8 if instruction.is_vsib64 else 4
        indices = (rng.randrange(-64, 56) for _ in range(64 // size))
        state[192:256] = b"".join(i.to_bytes(size, "little", signed=True) for i in indices)
    return bytes(state)


def disagreements(lacking, infos, rounds):
    if "avx512vl" not in cpu_flags():
        pytest.skip("this CPU has no AVX-512 to compare with")
    rng, (before, after) = random.Random(512), around()
    pages = mmap.mmap(-1, 4096)
    start = ctypes.addressof(ctypes.c_char.from_buffer(pages))
    load, store = place(before), place(after)
    found = []
    for info in infos:
        for _ in range(rounds):
            instruction = draw_instruction(rng, info)
            state, results = draw_state(rng, instruction), []
            code = call(load, 0) + encoded(instruction)
            function = place(code + call(store, len(code)))
            for each in (machine(), lacking):
                pages[:BYTES] = state
                each.call(function, start, start + AT_MEMORY + 64)
                results.append(pages[:BYTES])
            if results[0] != results[1]:
                found.append(str(instruction))
    return found


def call(function, offset):
    """From that far into the code that is placed next."""
    here = ctypes.addressof(ctypes.c_char.from_buffer(CODE)) + CODE.tell() + offset
    return b"\xe8" + (function - here - 5).to_bytes(4, "little", signed=True)


def test_every_form_does_what_the_cpu_does(lacking, campaign):
    assert disagreements(lacking, list(forms()), ROUNDS[campaign]) == []


def on_registers(name, immediate):
    """The instruction on registers 0, 1 and 2, after loads of them from rdi and before a store."""
    instruction = x86.Instruction()
    instruction.code = getattr(x86.Code, name)
    info = instruction.op_code()
    for index in range(info.op_count):
        if (kind := KINDS[info.op_kind(index)][:3].upper()) == "IMM":
            instruction.set_op_kind(index, OpKind.IMMEDIATE8)
            instruction.immediate8 = immediate
        else:
            instruction.set_op_kind(index, OpKind.REGISTER)
            instruction.set_op_register(index, getattr(Register, f"{kind}{index}"))
    at = [x86.MemoryOperand(Register.RDI, displ=32 * i, displ_size=8) for i in range(3)]
    load, store = x86.Code.VEX_VMOVDQU_YMM_YMMM256, x86.Code.VEX_VMOVDQU_YMMM256_YMM
    loads = [x86.Instruction.create_reg_mem(load, Register.YMM0 + i, at[i]) for i in range(3)]
    return *loads, instruction, x86.Instruction.create_mem_reg(store, at[0], Register.YMM0)


def test_doubles_agree_with_their_older_encodings(lacking):
    """This needs no AVX-512 to compare with."""
    rng, data = random.Random(53), ctypes.create_string_buffer(96)
    older = {
        (info.mnemonic, info.l): name
        for name, code in vars(x86.Code).items()
        if name.startswith("VEX_") and (info := x86.OpCodeInfo(code))
    }
    few = [0.0, -0.0, 0.5, -1.5, 2.5, 2.0**31, -(2.0**31), 2.0**52, 5e-324, math.inf, math.nan]
    tried = set()
    for name, code in vars(x86.Code).items():
        if not name.startswith("EVEX_") or "ZMM" in name:
            continue
        info = x86.OpCodeInfo(code)
        emulation = emulated.emulation_of(MNEMONICS[info.mnemonic])
        if not emulation or not re.search("DOUBLE|TRUNCATE|^ROUND|^FN?M", emulation.operation):
            continue
        tried.add(emulation.operation)
        mnemonic = x86.Mnemonic.VROUNDPD if emulation.operation == "ROUND" else info.mnemonic
        for mode in range(16 if emulation.operation == "ROUND" else 1):
            functions = [
                place(encoded(*on_registers(each, mode)))
                for each in (name, older[mnemonic, info.l])
            ]
            for _ in range(20):
                values = (rng.choice([*few, *[rng.uniform(-1e9, 1e9)] * 9]) for _ in range(12))
                state = rng.choice([struct.pack("12d", *values), rng.randbytes(96)])
                results = []
                for function in functions:
                    data.raw = state
                    lacking.call(function, ctypes.addressof(data))
                    results.append(data.raw)
                assert results[0] == results[1], (name, mode, state.hex())
    assert len(tried) == 18


def test_the_comparison_catches_a_wrong_operation(lacking, monkeypatch):
    monkeypatch.setattr(decoder, "emulation_of", lambda _: emulated.Emulation("ROR", 4, 4))
    info = x86.OpCodeInfo(x86.Code.EVEX_VPROLD_ZMM_K1Z_ZMMM512B32_IMM8)
    assert disagreements(lacking, [info], 8)


def test_a_masked_access_does_not_touch_what_the_mask_leaves_out(lacking):
    # kmovq k1, rsi; vmovdqu8 zmm0{k1}{z}, [rdi]; vpaddb zmm0, zmm0, zmm0; vmovdqu8 [rdi]{k1}, zmm0
    function = place(bytes.fromhex("c4e1fb92ce 62f17fc96f07 62f17d48fcc0 62f17f497f07"))
    data = guarded(b"\1\2\3", at_end=True)
    lacking.call(function, ctypes.addressof(data), 0b111)
    assert data.raw == b"\2\4\6"


def test_an_instruction_that_is_not_emulated_is_refused(lacking):
    with pytest.raises(CannotCheckError, match=r"vpconflictd.*not emulated"):
        lacking.call(place(bytes.fromhex("62f27d48c4c1")))
