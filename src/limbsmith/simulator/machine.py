"""A program loaded on a core: run it whole, or call its functions on buffers.

    machine = Machine(read_elf(path), Core(width=16))
    r, a = machine.allocate(48), machine.allocate(24)
    machine.write(a, value.to_bytes(24, "little"))
    run = machine.call("square", r, a)
    run.cycles, run.functions["square"].stalls, machine.read(r, 48)

Memory and translated code last from call to call. Anything that goes wrong is an InputError.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from limbsmith.errors import InputError
from limbsmith.simulator.blocks import UNFETCHABLE, Translator
from limbsmith.simulator.core import Core
from limbsmith.simulator.edges import RETURN, Edge, Finished, Graph
from limbsmith.simulator.elf import Executable
from limbsmith.simulator.faults import AccessError, SimulationError, TrapError
from limbsmith.simulator.instructions import REGISTERS, Instruction
from limbsmith.simulator.linux import STACK, Linux, Output
from limbsmith.simulator.memory import Memory
from limbsmith.simulator.pipeline import Issue
from limbsmith.simulator.registers import Registers
from limbsmith.simulator.results import Run, Step

DEFAULT_LIMIT = 100_000_000
_DEFAULT_CORE = Core()

Trace = Callable[[Step], None]


class Machine:
    """`output` is given what the program writes. Without one, that is dropped."""

    def __init__(
        self, executable: Executable, core: Core = _DEFAULT_CORE, output: Output | None = None
    ) -> None:
        self.executable, self.core = executable, core
        self._memory = Memory(executable.byte_order, executable.segments)
        self._registers = Registers()
        self._linux = Linux(executable, self._memory, self._registers, output or (lambda *_: None))
        translator = Translator(executable, core, self._memory, self._registers, self._linux.serve)
        self._log = translator.log
        self._graphs = {logged: Graph(translator, logged=logged) for logged in (False, True)}

    @property
    def unserved_calls(self) -> list[int]:
        """The numbers of the system calls that the program made, and that failed with ENOSYS."""
        return sorted(self._linux.unserved)

    def allocate(self, size: int) -> int:
        """The address of so many zero bytes. Touching a word outside them is a fault."""
        address = self._linux.map(size)
        if address is None:
            raise InputError(f"there is no room for a buffer of {size} bytes")
        return address

    def read(self, where: int | str, size: int) -> bytes:
        """`where` is an address or a symbol, here and below."""
        with self._buffer(where) as address:
            return self._memory.read(address, size)

    def write(self, where: int | str, data: bytes) -> None:
        with self._buffer(where) as address:
            self._memory.write(address, data)

    def read_words(self, where: int | str, count: int) -> list[int]:
        """32-bit words, in the program's byte order."""
        with self._buffer(where) as address:
            return self._memory.read_words(address, count)

    def write_words(self, where: int | str, words: Iterable[int]) -> None:
        with self._buffer(where) as address:
            self._memory.write_words(address, words)

    def call(
        self,
        function: int | str,
        *arguments: int | str,
        limit: int = DEFAULT_LIMIT,
        trace: Trace | None = None,
    ) -> Run:
        """Calls a function with 32-bit arguments, of which a symbol stands for its address.

        The cycles run from its first instruction to the delay slot of its return. The pipeline
        starts empty, and the other registers and the accumulator start at zero.
        `trace` is called for each instruction, which is several times slower.
        """
        words = [self._address(argument) for argument in arguments]
        stack = STACK.end - 4 * max(len(words), 4) & -16
        self._memory.write_words(stack, words)
        self._registers.clear()
        for name, word in zip(("a0", "a1", "a2", "a3"), words, strict=False):
            self._registers[name] = word
        self._registers["gp"] = self.executable.symbols.get("_gp", 0)
        return self._run(self._address(function), stack, limit, trace)

    def run(
        self,
        arguments: Sequence[bytes] = (b"program",),
        *,
        limit: int = DEFAULT_LIMIT,
        trace: Trace | None = None,
    ) -> Run:
        """Runs from the entry point, with `arguments` as argv, until it exits or returns."""
        self._registers.clear()
        return self._run(self.executable.entry, self._linux.push_arguments(arguments), limit, trace)

    def _run(self, pc: int, stack: int, limit: int, trace: Trace | None) -> Run:
        registers = self._registers
        registers["sp"], registers["t9"], registers["ra"] = stack, pc, RETURN
        self._linux.status = None
        self._log.clear()
        graph = self._graphs[trace is not None]
        edge, left = graph.start(pc), limit
        try:
            while left >= 0:
                edge = edge.exits[edge.run()]
                edge.taken += 1
                if trace:
                    self._report(edge.issues, limit - left, trace)
                left -= edge.cycles
        except Finished:
            status = self._linux.status
            return Run(registers["v0"] if status is None else status, graph.profile())
        except TrapError as error:
            assert edge.target
            culprit = edge.target.culprit(error.__traceback__)
            if trace:
                self._report(edge.until(culprit), limit - left, trace)
            raise SimulationError(self._explain(error, culprit, edge)) from None
        place = self.executable.place(edge.issues[-1].instruction.pc if edge.issues else pc)
        raise SimulationError(f"the limit of {limit:,} cycles ran out at {place}")

    def _report(self, issues: list[Issue], cycle: int, trace: Trace) -> None:
        for issued, values in zip(issues, self._log, strict=False):
            cycle += len(issued.waits)
            trace(Step(cycle, *issued, *values))
            cycle += 1 + len(issued.holds)
        self._log.clear()

    def _explain(self, error: TrapError, culprit: Instruction, edge: Edge) -> str:
        place = self.executable.place
        if culprit.name == UNFETCHABLE:
            is_jump = edge.source and edge.target and culprit is edge.target.instructions[0]
            origin = f", reached from {place(edge.issues[-1].instruction.pc)}" if is_jump else ""
            return f"cannot fetch an instruction at {place(culprit.pc)}{origin}: {error}"
        reason = str(error)
        if isinstance(error, AccessError):
            address = culprit.address(self._registers[REGISTERS[culprit.fields["rs"]]])
            reason = f"the address {address:#010x} {error}"
        return f"{reason}: `{culprit}` at {place(culprit.pc)}"

    def _address(self, where: int | str) -> int:
        return self.executable.address(where) if isinstance(where, str) else where

    @contextmanager
    def _buffer(self, where: int | str) -> Iterator[int]:
        address = self._address(where)
        try:
            yield address
        except TrapError as error:
            reason = f"some of it {error}" if isinstance(error, AccessError) else error
            raise InputError(f"cannot use the buffer at {address:#010x}: {reason}") from None
