"""The stepper from Python: call a function that is loaded in this process, and get its trace."""

import ctypes
import mmap
import tempfile
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from limbsmith.errors import CannotCheckError
from limbsmith.targets import x86
from limbsmith.toolchain.compiler import Compiler, find_compiler
from limbsmith.toolchain.host import cpu_flags
from limbsmith.toolchain.stepper.decoder import describe, instruction_at
from limbsmith.toolchain.stepper.records import NO_REGISTER, Action, Record, State

STACK_BYTES = 1 << 22
_COPY_BYTES = 1 << 26
_ARGUMENT_REGISTERS = (7, 6, 2, 1, 8, 9)
_RSP = 4
_JUMP_TO_NEXT_WORD = bytes.fromhex("ff2500000000")
_Decode = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_uint64)
_Place = ctypes.CFUNCTYPE(ctypes.c_uint64, ctypes.c_uint64, ctypes.c_uint64)


@dataclass(frozen=True)
class Features:
    """Bits of ECX in CPUID leaf 1, of EBX in leaf 7, and of XCR0."""

    leaf1: int = 0
    leaf7: int = 0
    xcr0: int = 0


_AVX512 = Features(
    leaf7=x86.AVX512F | x86.AVX512DQ | x86.AVX512BW | x86.AVX512VL | x86.AVX512IFMA,
    xcr0=x86.ZMM_STATE,
)


@dataclass(frozen=True)
class Trace:
    """`digest` covers the path through the code, and every memory address and memory mask.

    `variable_time` is the address of the first instruction whose time depends on its data, or 0.
    `steered` is that of the first whose branch, address or mask the secret reaches, or 0.
    """

    result: int
    steps: int
    digest: int
    last: int
    variable_time: int
    steered: int


class Machine:
    """Code under it sees a CPU with AVX-512 IFMA, less whatever `hide` takes away.

    It runs in this process, on a stack of its own. Code must stay loaded once it has been stepped.
    Whatever of AVX-512 is not among `flags`, by default the CPU's own, is emulated.
    """

    def __init__(self, flags: Collection[str] | None = None) -> None:
        self._flags = cpu_flags() if flags is None else frozenset(flags)
        self._library = _build(find_compiler())
        self._library.stepper_machine.restype = ctypes.POINTER(State)
        self._library.stepper_continuation.restype = ctypes.c_uint64
        self._state: State = self._library.stepper_machine().contents
        self._state.has_avx512 = "avx512bw" in self._flags
        self.stack = mmap.mmap(-1, STACK_BYTES)
        executable = mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC
        self._copies = mmap.mmap(-1, _COPY_BYTES, flags=mmap.MAP_PRIVATE, prot=executable)
        self._records: list[Record] = []
        self._failure: BaseException | None = None
        self._movable: dict[bytes, Record] = {}
        self._callbacks = _Decode(self._decode), _Place(self._place_run)
        self.hide(Features())

    def hide(self, features: Features, family: int = 0) -> None:
        """With a `family`, the CPU also claims to be of that one."""
        hidden = (features.leaf1, features.leaf7, features.xcr0)
        added = (_AVX512.leaf1, _AVX512.leaf7, _AVX512.xcr0)
        kept = (bits & ~gone for bits, gone in zip(added, hidden, strict=True))
        self._state.hidden[:] = [*hidden, 0xFF00F00 * bool(family)]
        self._state.pretended[:] = [*kept, max(family - 15, 0) << 20 | min(family, 15) << 8]

    def call(
        self, function: int, *arguments: int, limit: int = 2**63, secret: range = range(0)
    ) -> Trace:
        """With integer or pointer arguments. After `limit` steps the call is abandoned. The
        bytes at the addresses in `secret` are followed wherever they flow."""
        state = self._state
        state.general[:] = [0] * (NO_REGISTER + 1)
        ctypes.memset(state.vectors, 0, ctypes.sizeof(state.vectors))
        for register, value in zip(_ARGUMENT_REGISTERS, arguments, strict=False):
            state.general[register] = value
        pushed = b"".join(a.to_bytes(8, "little") for a in arguments[len(_ARGUMENT_REGISTERS) :])
        top = (STACK_BYTES - len(pushed)) & -16
        self.stack[top : top + len(pushed)] = pushed
        state.general[_RSP] = _address(self.stack) + top
        wide = ctypes.c_uint64
        state.follows_secret = bool(secret)
        self._library.taint_only(wide(secret.start), wide(len(secret)))
        if not self._library.stepper_call(wide(function), wide(limit), *self._callbacks):
            raise self._failure or CannotCheckError("the code is too large to step")
        return Trace(
            state.general[0],
            state.steps,
            state.digest,
            state.last_pc,
            state.variable_time_pc,
            state.steered_pc,
        )

    def visits(self, function: int, *arguments: int) -> dict[int, int]:
        """How often a call runs the instruction at each address."""
        for record in self._records:
            record.visits = 0
        self._state.counts_visits = True
        try:
            self.call(function, *arguments)
        finally:
            self._state.counts_visits = False
        return {record.pc: record.visits for record in self._records if record.visits}

    def _decode(self, pc: int) -> int | None:
        try:
            record = self._record(pc)
        except BaseException as error:  # It cannot pass through C, so `call` raises it.
            self._failure = error
            return None
        self._records.append(record)
        return ctypes.addressof(record)

    def _record(self, pc: int) -> Record:
        """Most instructions mean the same at any address, and are described once."""
        instruction = instruction_at(pc)
        code = ctypes.string_at(pc, instruction.len)
        known = self._movable.get(code) or describe(
            instruction, self._flags, self._library.avx512_operation, self._place
        )
        if known.action <= Action.EMULATE and not instruction.is_ip_rel_memory_operand:
            self._movable[code] = known
        record = Record.from_buffer_copy(known)
        record.pc = pc
        return record

    def _place_run(self, pc: int, length: int) -> int:
        """Where there is no room, its instructions are stepped one by one."""
        has_room = self._copies.tell() + length < _COPY_BYTES // 2
        return self._place(ctypes.string_at(pc, length)) if has_room else 0

    def _place(self, code: bytes) -> int:
        start = _address(self._copies) + self._copies.tell()
        onward = self._library.stepper_continuation().to_bytes(8, "little")
        self._copies.write(code + _JUMP_TO_NEXT_WORD + onward)
        return start


def _address(memory: mmap.mmap) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(memory))


def _build(compiler: Compiler) -> ctypes.CDLL:
    here = Path(__file__).parent
    plain = Compiler(compiler.command, ("-O2", "-fPIC"))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        scalar = [
            plain.run(folder / f"{part}.o", "-c", "-mgeneral-regs-only", here / f"{part}.c")
            for part in ("stepper", "runs", "taint")
        ]
        # As one file, so that the emulator's parts are inlined in each other.
        parts = (
            f"-include{here}/avx512_{part}.c" for part in ("arithmetic", "doubles", "shuffles")
        )
        emulator = ("-fno-semantic-interposition", *parts, f"{here}/avx512.c")
        built = plain.shared_library(folder / "all.so", "-Wl,-Bsymbolic", *scalar, *emulator)
        return ctypes.CDLL(str(built))
