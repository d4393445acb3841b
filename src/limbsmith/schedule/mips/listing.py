"""Allocates MIPS32 registers for a Program. The global, stack and frame pointers, the return
address and the kernel's two registers are left alone."""

from collections.abc import Sequence
from math import gcd

from limbsmith.ir.ops import low, signed
from limbsmith.ir.program import Program
from limbsmith.schedule.mips.core import ACCUMULATOR, cycles_of, padded, reordered
from limbsmith.schedule.mips.selection import ENTRY, LOOKUP, PLACE, READS_ACCUMULATOR, select
from limbsmith.schedule.mips.words import BITS, IMMEDIATE_BITS, is_signed_immediate
from limbsmith.schedule.registers import Listing, Memory, Operand, RegisterFile
from limbsmith.schedule.steps import UNUSED, Step, Steps
from limbsmith.targets.target import Target

BACK_END = "mips"
ZERO, RESULT, STACK = "$0", "$2", "$sp"
_TABLES = "tables"
_PARAMETERS = tuple(f"${number}" for number in range(4, 16))
_SCRATCH = ("$1", RESULT, "$3", "$24", "$25", *reversed(_PARAMETERS))
_SAVED = tuple(f"${number}" for number in range(16, 24))
REGISTERS = tuple(f"${number}" for number in range(1, 26))
_WITH_IMMEDIATE = ("addiu", "sltiu", "andi", "ori", "xori", "sll", "srl", "sra")
_ONE_PASS = ("mtlo", "mthi", "addau", "sha")
_RETURN_CYCLES = 2
# In more steps than this, saving every register costs too little to be worth a second try.
_LONG = 400


def assemble(program: Program, target: Target, state: tuple[str, ...] = ()) -> Listing:
    """With the registers that a function must save, if they repay that."""
    steps = select(program, target, state)
    elements = (p for p in (*program.inputs, *program.outputs) if p.kind == "limbs")
    period = max(1, gcd(*(len(port.words) for port in elements))) * BITS // 8
    listings = []
    for registers in (_SCRATCH, (*_SCRATCH, *_SAVED))[len(steps.steps) > _LONG :]:
        listing = _allocated(program.name, steps, registers)
        listing.lines = reordered(listing.lines, period)
        if not target.extensions:
            listing.lines = list(padded(listing.lines))
        listings.append(listing)
        if not listing.spills and len(listing.lines) <= len(steps.steps) + len(steps.behind):
            break
    return min(listings, key=call_cycles) if listings[1:] else listings[0]


def call_cycles(listing: Listing) -> int:
    """Of the whole function, with its frames and its return."""
    saved = len(listing.registers().intersection(_SAVED))
    frames = bool(saved) + bool(listing.frame)
    return cycles_of(listing.lines) + 2 * (saved + frames) + _RETURN_CYCLES


def _allocated(name: str, steps: Steps, registers: Sequence[str]) -> Listing:
    file = _File.at_entry(name, steps, _PARAMETERS)
    file.order = registers
    file.reserve(max((x.imm + BITS // 8 for x in steps.steps if x.kind == ENTRY), default=0))
    for index, step in enumerate(steps.steps):
        file.begin(index)
        file.phase = step.phase or file.phase
        file.run(step)
    return file.listing


class _File(RegisterFile):
    slot_bytes = BITS // 8

    def take(self, value: int) -> str:
        """The registers take turns, which leaves the instructions free to change places."""
        name = super().take(value)
        self.order = [*(other for other in self.order if other != name), name]
        return name

    def move(self, source: Operand, destination: str | Memory) -> None:
        if isinstance(destination, Memory):
            reads = (source, destination.base or ZERO)
            self.emit("sw", (source, destination), "store", reads, (destination,))
        elif isinstance(source, Memory):
            reads = (source, source.base or ZERO)
            self.emit("lw", (destination, source), "load", reads, (destination,))
        elif isinstance(source, str):
            self._compute("or", destination, source, ZERO)
        elif is_signed_immediate(source):
            self._compute("addiu", destination, ZERO, signed(source, BITS))
        else:
            upper, lower = source >> IMMEDIATE_BITS, low(source, IMMEDIATE_BITS)
            if upper:
                self._compute("lui", destination, upper)
            if lower:
                self._compute("ori", destination, destination if upper else ZERO, lower)

    def run(self, step: Step) -> None:
        sources = [ZERO if self.constants.get(x) == 0 else self.load(x) for x in step.args]
        if step.kind == "store":
            self.move(sources[0], Memory(sources[1], step.imm))
        elif step.kind == "return":
            self.move(sources[0], RESULT)
        elif step.kind == ENTRY:
            entry = Memory(None, step.imm)
            self.emit("sw", (sources[0], entry), "store", sources, (_TABLES,))
        elif step.out == UNUSED:
            work = "accumulate" if step.kind in _ONE_PASS else "multiply"
            self.emit(step.kind, sources, work, (*sources, ACCUMULATOR), (ACCUMULATOR,))
        elif step.kind == "movn":
            self._select(step, *sources)
        else:
            self.release(step.args)
            self._give(step, self.take(step.out), sources)

    def _give(self, step: Step, out: str, sources: Sequence[str]) -> None:
        if step.kind == "move":
            self.move(sources[0], out)
        elif step.kind == PLACE:
            self._compute("addu", out, STACK, *sources)
        elif step.kind == LOOKUP:
            entry = Memory(sources[0], step.imm)
            self.emit("lw", (out, entry), "load", (*sources, _TABLES), (out,))
        elif step.kind in READS_ACCUMULATOR:
            self.emit(step.kind, (out,), "from accumulator", (ACCUMULATOR,), (out,))
        else:
            self._compute(step.kind, out, *sources, *[step.imm] * (step.kind in _WITH_IMMEDIATE))

    def _select(self, step: Step, kept: str, chosen: str, condition: str) -> None:
        if self.outlives(step.args[0]):
            out = self.take(step.out)
            self.move(kept, out)
        else:
            out = self.assign(kept, step.out)
        self.emit("movn", (out, chosen, condition), "alu", (out, chosen, condition), (out,))

    def _compute(self, mnemonic: str, out: str, *sources: str | int) -> None:
        reads = (source for source in sources if isinstance(source, str))
        self.emit(mnemonic, (out, *sources), "alu", reads, (out,))
