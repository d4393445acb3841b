"""The stepper from Python: call a function that is loaded in this process, and get its trace."""

import ctypes
import mmap
import tempfile
from dataclasses import dataclass
from pathlib import Path

from limbsmith.errors import CannotCheckError
from limbsmith.targets import x86
from limbsmith.toolchain.compiler import Compiler, find_compiler
from limbsmith.toolchain.host import cpu_flags
from limbsmith.toolchain.stepper.decoder import describe, instruction_at
from limbsmith.toolchain.stepper.records import NO_REGISTER, Record, State

STACK_BYTES = 1 << 22
_COPY_BYTES = 1 << 25
_ARGUMENT_REGISTERS = (7, 6, 2, 1, 8, 9)
_RSP = 4
_JUMP_TO_NEXT_WORD = bytes.fromhex("ff2500000000")
_Decode = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_uint64)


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
    """`digest` covers every instruction address, memory address and memory mask, in order.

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
    """

    def __init__(self) -> None:
        self._library = _build(find_compiler())
        self._library.stepper_machine.restype = ctypes.POINTER(State)
        self._library.stepper_continuation.restype = ctypes.c_uint64
        self._state: State = self._library.stepper_machine().contents
        self._state.has_avx512 = "avx512bw" in cpu_flags()
        self.stack = mmap.mmap(-1, STACK_BYTES)
        executable = mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC
        self._copies = mmap.mmap(-1, _COPY_BYTES, flags=mmap.MAP_PRIVATE, prot=executable)
        self._records: list[Record] = []
        self._failure: BaseException | None = None
        self._callback = _Decode(self._decode)
        self.hide(Features())

    def hide(self, features: Features) -> None:
        hidden = (features.leaf1, features.leaf7, features.xcr0)
        added = (_AVX512.leaf1, _AVX512.leaf7, _AVX512.xcr0)
        self._state.hidden[:] = hidden
        self._state.pretended[:] = [bits & ~gone for bits, gone in zip(added, hidden, strict=True)]

    def call(
        self, function: int, *arguments: int, limit: int = 2**63, secret: range = range(0)
    ) -> Trace:
        """Up to six integer or pointer arguments. After `limit` steps the call is abandoned. The
        bytes at the addresses in `secret` are followed wherever they flow."""
        state = self._state
        state.general[:] = [0] * (NO_REGISTER + 1)
        ctypes.memset(state.vectors, 0, ctypes.sizeof(state.vectors))
        for register, value in zip(_ARGUMENT_REGISTERS[: len(arguments)], arguments, strict=True):
            state.general[register] = value
        state.general[_RSP] = _address(self.stack) + STACK_BYTES
        wide = ctypes.c_uint64
        state.follows_secret = bool(secret)
        self._library.taint_only(wide(secret.start), wide(len(secret)))
        if not self._library.stepper_call(wide(function), wide(limit), self._callback):
            raise self._failure or CannotCheckError("the code is too large to step")
        return Trace(
            state.general[0],
            state.steps,
            state.digest,
            state.last_pc,
            state.variable_time_pc,
            state.steered_pc,
        )

    def _decode(self, pc: int) -> int | None:
        try:
            record = describe(
                instruction_at(pc), cpu_flags(), self._library.avx512_row, self._place
            )
        except BaseException as error:  # It cannot pass through C, so `call` raises it.
            self._failure = error
            return None
        self._records.append(record)
        return ctypes.addressof(record)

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
            for part in ("stepper", "taint")
        ]
        built = plain.shared_library(
            folder / "all.so", "-Wl,-Bsymbolic", *scalar, here / "avx512.c"
        )
        return ctypes.CDLL(str(built))
