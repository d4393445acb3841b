"""The little of Linux (o32) that a static program needs. Nothing here reaches the host.

There is a stack with arguments, a heap, standard output and error, and an empty standard input.
Any other system call fails with ENOSYS, as on a kernel that lacks it.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from limbsmith.errors import InputError
from limbsmith.simulator.elf import Executable, Segment
from limbsmith.simulator.faults import AccessError, TrapError
from limbsmith.simulator.memory import Memory
from limbsmith.simulator.registers import Registers

# Below 2^30, an address is a single digit of a Python integer.
STACK = Segment(0x3F000000, 8 << 20)
_MAPPINGS = range(0x20000000, 0x3E000000)
_PAGE = 4096
_EBADF, _ENOMEM, _EFAULT, _EINVAL, _ENOSYS = 9, 12, 14, 22, 89
_AT_PHDR, _AT_PHENT, _AT_PHNUM, _AT_PAGESZ, _AT_ENTRY, _AT_RANDOM = 3, 4, 5, 6, 9, 25
_MAP_FIXED, _MAP_ANONYMOUS = 0x10, 0x800
_MAX_PIECES = 1024
_MAX_OUTPUT_BYTES = 16 << 20
_PROCESS_ID = 1

# Takes a file descriptor, 1 or 2, and the bytes that the program writes to it.
Output = Callable[[int, bytes], None]


class Linux:
    """Attributes:
    status: the exit status, once the program has given one.
    unserved: the numbers of the system calls that were refused with ENOSYS.
    """

    def __init__(
        self, executable: Executable, memory: Memory, registers: Registers, output: Output
    ) -> None:
        if not memory.is_free(STACK.start, STACK.size):
            raise InputError(f"the program overlaps the stack, at {STACK.start:#010x}")
        self.status: int | None = None
        self.unserved: set[int] = set()
        self._executable, self._memory = executable, memory
        self._registers, self._output = registers, output
        self._heap = len(memory.segments)
        self._break = _whole_pages(executable.segments[-1].end)
        self._written = 0
        self._mapped = _MAPPINGS.start
        memory.segments += [Segment(self._break, 0), STACK]
        self._calls: dict[int, Callable[..., int]] = {
            4001: self._exit,
            4003: lambda descriptor, *_: -_EBADF if descriptor else 0,  # read
            4004: self._write,
            4020: lambda *_: _PROCESS_ID,  # getpid
            4045: self._brk,
            4091: lambda *_: 0,  # munmap: addresses are never used again
            4125: lambda *_: 0,  # mprotect
            4146: self._writev,
            4210: self._mmap,
            4222: lambda *_: _PROCESS_ID,  # gettid
            4246: self._exit,
            4252: lambda *_: _PROCESS_ID,  # set_tid_address
            4266: self._tgkill,
            4283: self._set_thread_area,
        }

    def push_arguments(self, arguments: Sequence[bytes]) -> int:
        """Lays out argv, an empty environment and the auxiliary vector. Gives the stack pointer."""
        if sum(len(argument) + 5 for argument in arguments) > STACK.size // 4:
            raise InputError("the program's arguments are too long")
        top = random_bytes = STACK.end - 16
        pointers = []
        for argument in arguments:
            top -= len(argument) + 1
            self._memory.write(top, argument + b"\0")
            pointers.append(top)
        headers, count = self._executable.headers
        words = [
            *(len(pointers), *pointers, 0, 0),
            *(_AT_PHDR, headers, _AT_PHENT, 32, _AT_PHNUM, count, _AT_PAGESZ, _PAGE),
            *(_AT_ENTRY, self._executable.entry, _AT_RANDOM, random_bytes, 0, 0),
        ]
        top = top - 4 * len(words) & -16
        self._memory.write_words(top, words)
        return top

    def serve(self) -> bool:
        """One system call. True if it ends the program."""
        registers = self._registers
        result = -_ENOSYS
        if call := self._calls.get(registers["v0"]):
            try:
                result = call(*(registers[name] for name in ("a0", "a1", "a2", "a3")))
            except AccessError:
                result = -_EFAULT
        else:
            self.unserved.add(registers["v0"])
        registers["v0"], registers["a3"] = abs(result), int(result < 0)
        return self.status is not None

    def _exit(self, status: int, *_: int) -> int:
        self.status = status & 0xFF
        return 0

    def _tgkill(self, _process: int, _thread: int, signal: int, *_: int) -> int:
        if signal:
            raise TrapError(f"the program sent itself signal {signal}")
        return 0

    def _write(self, descriptor: int, address: int, size: int, *_: int) -> int:
        if descriptor not in (1, 2):
            return -_EBADF
        data = self._memory.read(address, size)
        self._written += size
        if self._written > _MAX_OUTPUT_BYTES:
            raise TrapError(f"the program writes more than {_MAX_OUTPUT_BYTES >> 20} MiB")
        self._output(descriptor, data)
        return size

    def _writev(self, descriptor: int, address: int, count: int, *_: int) -> int:
        if descriptor not in (1, 2):
            return -_EBADF
        if count > _MAX_PIECES:
            return -_EINVAL
        pieces = [self._memory.read_words(address + 8 * index, 2) for index in range(count)]
        return sum(self._write(descriptor, *piece) for piece in pieces)

    def _brk(self, end: int, *_: int) -> int:
        heap = self._memory.segments[self._heap]
        growth = _whole_pages(end) - heap.end
        if end >= heap.start and (growth <= 0 or self._memory.is_free(heap.end, growth)):
            self._memory.segments[self._heap] = replace(heap, size=heap.size + max(growth, 0))
            self._memory.zero(end, self._break)
            self._break = end
        return self._break

    def _mmap(self, _hint: int, size: int, _protection: int, flags: int) -> int:
        if not flags & _MAP_ANONYMOUS:
            return -_EBADF
        if flags & _MAP_FIXED or not size:
            return -_EINVAL
        return self.map(size) or -_ENOMEM

    def map(self, size: int) -> int | None:
        """Fresh memory, with an unmapped page after it. None if there is no room."""
        start, span = self._mapped, _whole_pages(size) + _PAGE
        if start + span not in _MAPPINGS or not self._memory.is_free(start, span):
            return None
        self._memory.segments.append(Segment(start, size))
        self._mapped += span
        return start

    def _set_thread_area(self, address: int, *_: int) -> int:
        self._registers["thread"] = address
        return 0


def _whole_pages(size: int) -> int:
    return size + _PAGE - 1 & -_PAGE
