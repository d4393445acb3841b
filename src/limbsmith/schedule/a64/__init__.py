"""Chooses AArch64 instructions and registers for a Program.

One condition at a time lives in the flags, under a condition code: a carry is `cs`, but a borrow is
`cc`. One that is needed after the flags are spoilt moves to a register. The platform's `x18`, the
frame pointer and the link register are left to the compiler.
"""

from collections.abc import Sequence
from dataclasses import replace

from limbsmith.arith.builder import UnfitError
from limbsmith.ir.program import Program
from limbsmith.schedule.a64.moves import ZERO, MovingFile, is_logical_immediate, with_paired_stores
from limbsmith.schedule.halves import spread
from limbsmith.schedule.registers import Listing, Memory, Operand
from limbsmith.schedule.steps import UNUSED, Step, steps_of
from limbsmith.targets.target import Target

_SCRATCH = tuple(f"x{number}" for number in range(18))
_SAVED = tuple(f"x{number}" for number in range(19, 29))
REGISTERS = (*_SCRATCH, *_SAVED)
RESULT = "x17"
_PARAMETERS = _SCRATCH[:-1]
_FLAGS = "nzcv"
_OPPOSITE = {"cs": "cc", "cc": "cs", "ne": "eq"}
_MOST_IMMEDIATE = 4095
_TOP_BIT = 63
_ALL_ONES = (1 << 64) - 1
_PLAIN = {
    "mul": ("mul", "low multiply"),
    "mulhi": ("umulh", "high multiply"),
    "shl": ("lsl", "shift"),
    "shr": ("lsr", "shift"),
}


def assemble(program: Program, target: Target, state: tuple[str, ...] = ()) -> Listing:
    return _Assembler(program, target, state).run()


class _Assembler:
    def __init__(self, program: Program, target: Target, state: Sequence[str]) -> None:
        given = steps_of(program, target.word_bits, state, spread)
        given = replace(given, steps=with_paired_stores(given.steps))
        self._steps = given.steps
        self._file = MovingFile.at_entry(program.name, given, _PARAMETERS)
        self._file.order = REGISTERS
        self._condition, self._code = UNUSED, "cs"
        self._selectors = {step.args[0] for step in self._steps if step.kind == "select"}

    def run(self) -> Listing:
        file = self._file
        for index, step in enumerate(self._steps):
            file.begin(index)
            file.phase = step.phase or file.phase
            self._step(step)
        return file.listing

    def _step(self, step: Step) -> None:
        file, first = self._file, step.args[0]
        match step.kind:
            case "add" | "adc" | "sub" | "sbb":
                self._sum(step, subtract=step.kind in ("sub", "sbb"))
            case "and" | "or":
                self._logical(step)
            case "mul" | "mulhi":
                self._emit(step, *_PLAIN[step.kind], [self._source(x) for x in step.args])
            case "shl" | "shr":
                self._emit(step, *_PLAIN[step.kind], [self._source(first), step.imm])
            case "funnel":
                low, high = map(self._source, step.args)
                self._emit(step, "extr", "wide shift", [high, low, step.imm])
            case "select":
                self._select(step)
            case "bit" | "peel":
                self._bit(step)
            case "is_zero":
                self._test(step.extra, "cs", "cmp", ZERO, self._source(first))
            case "move":
                source = file.locate(first)
                file.move(source, file.take(step.out))
            case "store":
                *words, pointer = step.args
                file.store([self._source(x) for x in words], Memory(file.load(pointer), step.imm))
            case "return":
                file.move(self._source(first), RESULT)
            case _:
                raise UnfitError(f"AArch64 has no instruction for {step.kind}")

    def _sum(self, step: Step, *, subtract: bool) -> None:
        constants, (x, y, *incoming) = self._file.constants, step.args
        code = "cc" if subtract else "cs"
        if not subtract and x in constants and constants.get(y) != 0:
            x, y = y, x
        if incoming and constants.get(y) == 0 and not self._holds(incoming[0], code):
            y = incoming.pop()
        # Beside an immediate, the number of the zero register means the stack pointer.
        immediate = (
            not incoming and x not in constants and 0 < constants.get(y, 0) <= _MOST_IMMEDIATE
        )
        sources: list[Operand] = [self._source(x), constants[y] if immediate else self._source(y)]
        for value in incoming:
            self._into_flags(value, code)
        mnemonic = (("add", "adc"), ("sub", "sbc"))[subtract][len(incoming)]
        reads = [_FLAGS] * len(incoming)
        if step.extra == UNUSED:
            self._emit(step, mnemonic, "alu", sources, reads)
            return
        self._spoil()
        self._emit(step, f"{mnemonic}s", "flagged", sources, reads, [_FLAGS])
        self._condition, self._code = step.extra, code

    def _logical(self, step: Step) -> None:
        constants = self._file.constants
        x, y = sorted(step.args, key=lambda value: value in constants)
        immediate = is_logical_immediate(constants.get(y, 0))
        sources: list[Operand] = [self._source(x), constants[y] if immediate else self._source(y)]
        self._emit(step, "and" if step.kind == "and" else "orr", "alu", sources)

    def _select(self, step: Step) -> None:
        condition, kept, chosen = step.args
        ones = self._file.constants.get(chosen) == _ALL_ONES
        sources = [self._source(kept), ZERO if ones else self._source(chosen)]
        if self._condition != condition:
            self._into_flags(condition, "cc")
        sources.append(_OPPOSITE[self._code])
        self._emit(step, "csinv" if ones else "csel", "alu", sources, [_FLAGS])

    def _bit(self, step: Step) -> None:
        """A bit that selects goes to the flags, and any other is likely to be added."""
        source = self._source(step.args[0])
        if step.extra != UNUSED and step.imm == _TOP_BIT:
            self._test(step.extra, "cs", "cmn", source, source)
        elif step.extra in self._selectors:
            self._test(step.extra, "ne", "tst", source, 1 << step.imm)
        elif step.extra != UNUSED:
            self._emit(replace(step, out=step.extra), "ubfx", "shift", [source, step.imm, 1])
        if step.out != UNUSED:
            self._emit(step, "and", "alu", [source, (1 << _TOP_BIT) - 1])

    def _emit(
        self,
        step: Step,
        mnemonic: str,
        work: str,
        sources: Sequence[Operand],
        reads: Sequence[str] = (),
        writes: Sequence[str] = (),
    ) -> None:
        """The step's result may take the register of a source that ends here."""
        file = self._file
        file.release(step.args)
        out = ZERO if step.out == UNUSED else file.take(step.out)
        written = [*writes] if out == ZERO else [out, *writes]
        file.emit(mnemonic, (out, *sources), work, (*sources, *reads), written)

    def _source(self, value: int) -> str:
        if self._file.constants.get(value) == 0:
            return ZERO
        return self._register(value)

    def _register(self, value: int) -> str:
        if value == self._condition:
            self._save_condition()
        return self._file.load(value)

    def _holds(self, condition: int, code: str) -> bool:
        return (self._condition, self._code) == (condition, code)

    def _into_flags(self, condition: int, code: str) -> None:
        """As `cs`, or as `cc`."""
        if not self._holds(condition, code):
            name = self._register(condition)
            self._test(condition, code, "cmp", *((name, 1) if code == "cs" else (ZERO, name)))

    def _test(self, condition: int, code: str, mnemonic: str, *operands: Operand) -> None:
        self._spoil()
        self._file.emit(mnemonic, operands, "flagged", operands, (_FLAGS,))
        self._condition, self._code = condition, code

    def _save_condition(self) -> None:
        """Gives a condition that is only in the flags a register too."""
        file = self._file
        if not file.register_of(self._condition) and not file.is_kept(self._condition):
            name = file.take(self._condition)
            file.emit("cset", (name, self._code), "alu", (_FLAGS,), (name,))

    def _spoil(self) -> None:
        """Comes before whatever changes the flags."""
        if self._file.outlives(self._condition):
            self._save_condition()
        self._condition = UNUSED
