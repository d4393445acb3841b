"""Translates basic blocks into Python functions, one line for each instruction.

A block computes values and knows nothing of time. It returns an outcome: the next address, the
flags ANNULLED and HALTED, and above them the latency of its last instruction, if that depends on
an operand. The outcome and the pipeline's state on entry decide all of the block's timing.
"""

from collections.abc import Callable
from dataclasses import dataclass
from types import CodeType, FunctionType, TracebackType
from typing import NoReturn

from limbsmith.simulator import arithmetic
from limbsmith.simulator.core import EXTENSION, Core
from limbsmith.simulator.elf import Executable, Function
from limbsmith.simulator.faults import AccessError, TrapError
from limbsmith.simulator.instructions import Instruction, decode
from limbsmith.simulator.isa import ANNULLED, OPERATIONS, Kind, Operation
from limbsmith.simulator.memory import Memory
from limbsmith.simulator.pipeline import latency
from limbsmith.simulator.registers import Registers

LATENCY_SHIFT = 34
UNFETCHABLE = "(no instruction)"
_MAX_LENGTH = 400
_FIRST_LINE = 3
_BRANCHES = (Kind.BRANCH, Kind.LIKELY)
_FPU_OPCODES = (0x11, 0x13, 0x31, 0x39)

# The values of rs and rt before an instruction; the register written, and the accumulator, after.
Values = tuple[int, int, int, int]


@dataclass(frozen=True)
class Block:
    """Attributes:
    latencies: in the multiply unit, for each instruction. None if the outcome tells.
    owners: the instruction that each line of `run` belongs to.
    """

    function: Function
    instructions: list[Instruction]
    latencies: list[int | None]
    run: Callable[[], int]
    owners: list[Instruction]

    def culprit(self, traceback: TracebackType | None) -> Instruction:
        """The instruction that raised an exception."""
        while traceback and traceback.tb_frame.f_code is not self.run.__code__:
            traceback = traceback.tb_next
        assert traceback
        return self.owners[traceback.tb_lineno - _FIRST_LINE - 1]


class Translator:
    """`system` serves a system call, and says whether it ended the program.

    Blocks made with a `log` append the Values of each instruction to it.
    """

    def __init__(
        self,
        executable: Executable,
        core: Core,
        memory: Memory,
        registers: Registers,
        system: Callable[[], bool],
    ) -> None:
        self._executable, self._core = executable, core
        self._memory, self._cells = memory, registers.cells
        self._latencies = {name: latency(core, each) for name, each in OPERATIONS.items()}
        self._names: dict[str, object] = {
            **vars(arithmetic),
            "words": memory.words,
            "writable": memory.writable,
            "fpu": [(0, 0)] * 32,
            "latencies": self._latencies,
            "system": system,
            "refuse": _refuse,
        }
        self.log: list[Values] = []
        self._names["log"] = self.log.append

    def translate(self, pc: int, *, logged: bool) -> Block:
        function = self._executable.function_at(pc)
        instructions = [self._fetch(pc)]
        while not self._ends_block(instructions[-1]) and len(instructions) < _MAX_LENGTH:
            if instructions[-1].pc + 4 >= function.end:
                break
            instructions.append(self._fetch(instructions[-1].pc + 4))
        following = instructions[-1].pc + 4 & 0xFFFFFFFF
        outcome = str(following)
        if instructions[-1].kind in _BRANCHES:
            slot = self._fetch(following)
            if slot.kind in _BRANCHES:
                slot = _refusal(slot.pc, slot.word, "a delay slot holds a branch")
            instructions.append(slot)
            outcome = "jump"
        rules = [self._latencies.get(each.name, 0) for each in instructions]
        if callable(rules[-1]):
            outcome += f" | cycles << {LATENCY_SHIFT}"
        lines = [(each, line) for each in instructions for line in self._lines(each, logged=logged)]
        return Block(
            function,
            instructions,
            [None if callable(rule) else rule for rule in rules],
            self._compile([*(line for _, line in lines), f"return {outcome}"]),
            [owner for owner, _ in lines],
        )

    def _ends_block(self, instruction: Instruction) -> bool:
        is_variable = callable(self._latencies.get(instruction.name))
        return is_variable or instruction.kind in (*_BRANCHES, Kind.SYSTEM)

    def _fetch(self, pc: int) -> Instruction:
        """A word that cannot run becomes an instruction that says so, if it is ever reached."""
        try:
            word = self._memory.fetch(pc)
        except TrapError as error:
            subject = "the address " if isinstance(error, AccessError) else ""
            return _refusal(pc, None, f"{subject}{error}")
        instruction = decode(pc, word)
        if instruction is None:
            hint = " (the core has no FPU: use -msoft-float)" * (word >> 26 in _FPU_OPCODES)
            return _refusal(pc, word, f"illegal instruction{hint}")
        if instruction.name in EXTENSION - self._core.extension:
            return _refusal(pc, word, f"illegal instruction (this core lacks {instruction.name})")
        return instruction

    def _lines(self, instruction: Instruction, *, logged: bool) -> list[str]:
        operands = f"r{instruction.fields.get('rs', 0)}, r{instruction.fields.get('rt', 0)}"
        lines = [instruction.python(big_endian=self._memory.byte_order == "big")]
        if callable(self._latencies.get(instruction.name)):
            lines.insert(0, f"cycles = latencies[{instruction.name!r}]({operands})")
        if logged:
            lines.insert(0, f"rs, rt = {operands}")
            # A system call may not come back.
            at = 1 if instruction.name == "syscall" else len(lines)
            lines.insert(at, f"log((rs, rt, r{instruction.writes}, acc))")
        if instruction.kind is Kind.LIKELY:
            lines.append(f"if jump & {ANNULLED}: return jump")
        return lines

    def _compile(self, lines: list[str]) -> Callable[[], int]:
        """No text from the file gets here: the lines hold our templates and numbers."""
        body = "\n  ".join(lines)
        shared = ", ".join(name for name in self._cells if name in body) or "acc"
        source = f"def outer({shared}):\n def block():\n  nonlocal {shared}\n  {body}"
        code = compile(source, "<simulated>", "exec")
        for _ in ("outer", "block"):
            code = next(each for each in code.co_consts if isinstance(each, CodeType))
        closure = tuple(self._cells[name] for name in code.co_freevars)
        return FunctionType(code, self._names, closure=closure)


def _refusal(pc: int, word: int | None, reason: str) -> Instruction:
    name = UNFETCHABLE if word is None else f".word {word:#010x}"
    operation = Operation(name, 0, "", f"refuse({reason!r})", Kind.SYSTEM)
    return Instruction(pc, 1 if word is None else word, operation, {})


def _refuse(reason: str) -> NoReturn:
    raise TrapError(reason)
