"""Chooses x86-64 instructions and registers for a Program.

A condition lives in the carry flag, or in the overflow flag for the second of two chains. One that
is needed after its flag is spoilt moves to a register. `rbp` is left to the compiler.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from limbsmith.arith.builder import UnfitError
from limbsmith.ir.ops import FIRST_CHAIN, ONE_CHAIN, signed
from limbsmith.ir.program import Program
from limbsmith.schedule.registers import Listing, Memory, Operand, RegisterFile
from limbsmith.schedule.steps import UNUSED, Step, steps_of
from limbsmith.targets.target import Target

_PARAMETERS = ("rdi", "rsi", "rdx", "rcx", "r8", "r9", "r10", "r11", "rbx", "r12", "r13", "r14")
_SCRATCH = ("rax", "rdx", "rcx", "r8", "r9", "r10", "r11", "rsi", "rdi")
_SAVED = ("rbx", "r12", "r13", "r14", "r15")
REGISTERS = (*_SCRATCH, *_SAVED)
RESULT = "rax"
_FLAGS = ("c", "o")
_CLEAR = "clear"
# An address can be a register plus 2, 4 or 8 times itself.
_SCALED_SUMS = (3, 5, 9)


def assemble(program: Program, target: Target, state: tuple[str, ...] = ()) -> Listing:
    return _Assembler(program, target, state).run()


def _is_immediate(x: Operand) -> bool:
    return isinstance(x, int) and signed(x, 64) == signed(x, 32)


def _with_masks(program: Program, steps: Sequence[Step]) -> list[Step]:
    """Where one condition chooses between zero and several constants, it becomes a mask. The mask
    takes the place of the choice of all ones, if there is one."""
    constants = {op.out: signed(op.imm, 64) for op in program.ops if op.kind == "const"}

    def is_masking(step: Step) -> bool:
        is_choice = step.kind == "select" and step.args[2] in constants
        return is_choice and constants.get(step.args[1]) == 0

    choices = [step for step in steps if is_masking(step)]
    counts = Counter(step.args[0] for step in choices)
    spare = 1 + max((op.out for op in program.ops), default=0)
    masks = {flag: spare + flag for flag, count in counts.items() if count > 1}
    masks |= {
        s.args[0]: s.out for s in choices if s.args[0] in masks and constants[s.args[2]] == -1
    }
    made, result = set(), []
    for step in steps:
        flag = step.args[0]
        if flag not in masks or not is_masking(step):
            result.append(step)
            continue
        if flag not in made:
            made.add(flag)
            result.append(replace(step, kind="mask", args=(flag,), out=masks[flag]))
        if step.out != masks[flag]:
            result.append(replace(step, kind="and", args=(step.args[2], masks[flag])))
    return result


class _Assembler:
    def __init__(self, program: Program, target: Target, state: Sequence[str]) -> None:
        given = steps_of(program, target.word_bits, state, partial(_with_masks, program))
        self._steps = given.steps
        self._has_mulx = target.carry_flags > 1
        self._file = RegisterFile.at_entry(program.name, given, _PARAMETERS)
        self._zero = next((value for value, k in given.constants.items() if k == 0), UNUSED)
        self._flags: dict[str, int | str | None] = dict.fromkeys(_FLAGS)
        self._products = [step for step in reversed(self._steps) if step.kind == "mullo"]

    def run(self) -> Listing:
        file = self._file
        for index, step in enumerate(self._steps):
            file.begin(index)
            file.phase = step.phase or file.phase
            # While products are still to come, the multiplier's own registers are the last resort.
            wanted = (("rdx",) if self._has_mulx else ("rax", "rdx")) * bool(self._products)
            file.order = [*(name for name in REGISTERS if name not in wanted), *wanted]
            self._step(step)
        return file.listing

    def _step(self, step: Step) -> None:
        file, first = self._file, step.args[0]
        match step.kind:
            case "adc" if step.imm != ONE_CHAIN:
                self._add_in_chain(step, "c" if step.imm == FIRST_CHAIN else "o")
            case "adc" | "sbb" if len(step.args) == 3:
                self._binary(step, step.kind, "flagged")
            case "adc" | "sbb":
                self._binary(step, "add" if step.kind == "adc" else "sub", "alu")
            case "add" | "sub" | "and" | "or":
                self._binary(step, step.kind, "alu")
            case "mul":
                self._short_product(step)
            case "mullo":
                self._products.pop()
                (self._mulx if self._has_mulx else self._mul)(step)
            case "select":
                self._select(step)
            case "mask":
                self._mask(step)
            case "funnel":
                self._funnel(step)
            case "peel" if step.out != UNUSED:
                self._in_place(step, "btr")
            case "shl" | "shr":
                self._in_place(step, step.kind)
            case "bit" | "peel" | "is_zero":
                source = self._register(first)
                self._spoil()
                # x - 1 borrows just where x is zero.
                mnemonic, k = ("cmp", 1) if step.kind == "is_zero" else ("bt", step.imm)
                file.emit(mnemonic, (k, source), "shift", (source,), _FLAGS)
                self._flags["c"] = step.extra
            case "move":
                self._destination(first, step.out)
            case "store":
                file.move(self._register(first), Memory(file.load(step.args[1]), step.imm))
            case "return":
                file.move(self._source(first), RESULT)
            case _:
                raise UnfitError(f"x86-64 has no instruction for {step.kind}")

    def _binary(self, step: Step, mnemonic: str, work: str) -> None:
        x, y, *flag = step.args
        if mnemonic not in ("sub", "sbb"):
            x, y = self._better_destination_first(x, y)
        self._save_flag(x)
        source = self._source(y, immediate=True)
        for value in flag:
            self._into_carry(value)
        self._spoil()
        destination = self._destination(x, step.out)
        reads = (source, destination, *["c"] * len(flag))
        self._file.emit(mnemonic, (source, destination), work, reads, (destination, *_FLAGS))
        self._flags["c"] = step.extra

    def _add_in_chain(self, step: Step, flag: str) -> None:
        file, (x, y, *incoming) = self._file, step.args
        for value in (x, y):
            self._save_flag(value)
        if self._flags[flag] != (incoming[0] if incoming else _CLEAR):
            self._restart_chain(flag, incoming)
        if incoming and file.outlives(incoming[0]):
            self._save_flag(incoming[0])
        x, y = self._better_destination_first(x, y)
        source = self._source(y)
        destination = self._destination(x, step.out)
        reads = (source, destination, flag)
        file.emit(f"ad{flag}x", (source, destination), "flagged", reads, (destination, flag))
        self._flags[flag] = step.extra

    def _restart_chain(self, flag: str, incoming: Sequence[int]) -> None:
        """Clears both flags; and sets this one again, by adding its condition to all ones."""
        file = self._file
        conditions = [self._register(value) for value in incoming]
        self._spoil()
        zero = file.load(self._zero) if file.register_of(self._zero) else file.take(self._zero)
        file.emit("xor", (zero, zero), "copy", (), (zero, *_FLAGS))
        self._flags = dict.fromkeys(_FLAGS, _CLEAR)
        for condition in conditions:
            ones = file.take(UNUSED)
            file.move((1 << 64) - 1, ones)
            file.emit(f"ad{flag}x", (condition, ones), "flagged", (condition, ones), (ones, flag))

    def _short_product(self, step: Step) -> None:
        file = self._file
        x, y = sorted(step.args, key=lambda value: value in file.constants)
        if not _is_immediate(file.constants.get(y, "")):
            self._binary(step, "imul", "low multiply")
            return
        if file.constants[y] in _SCALED_SUMS:
            base = self._register(x)
            file.release([x])
            out = file.take(step.out)
            file.emit("lea", (file.constants[y] - 1, base, out), "alu", (base,), (out,))
            return
        source = self._source(x)
        self._spoil()
        file.release([x])
        out = file.take(step.out)
        file.emit(
            "imul", (file.constants[y], source, out), "low multiply", (source,), (out, *_FLAGS)
        )

    def _mulx(self, step: Step) -> None:
        """The factor that is in `rdx` stays; or else the one that the next product wants goes."""
        file = self._file
        upcoming = self._products[-1].args if self._products else ()
        x, y = sorted(step.args, key=lambda v: (file.held.get("rdx") != v, v not in upcoming))
        self._save_flag(x)
        if file.held.get("rdx") != x:
            file.vacate("rdx")
            origin = file.locate(x)
            file.move(origin, "rdx")
            if isinstance(origin, str):
                del file.held[origin]
        file.assign("rdx", x)
        source = self._source(y)
        file.release(step.args)
        high = file.take(step.extra)
        low = high if step.out == UNUSED else file.take(step.out)
        file.emit("mulx", (source, low, high), "bare multiply", (source, "rdx"), (low, high))

    def _mul(self, step: Step) -> None:
        file = self._file
        x, y = sorted(step.args, key=lambda v: (file.held.get("rax") != v, v not in file.constants))
        for value in step.args:
            self._save_flag(value)
        self._spoil()
        in_place = file.held.get("rax") == x
        if in_place and not file.outlives(x):
            file.assign("rax", x)
            file.vacate("rdx")
        else:
            file.vacate("rax", "rdx")
        if not in_place:
            file.move(file.locate(x), "rax")
        source = "rax" if x == y else self._source(y)
        file.emit("mul", (source,), "bare multiply", (source, "rax"), ("rax", "rdx", *_FLAGS))
        file.assign("rax", step.out)
        file.assign("rdx", step.extra)

    def _select(self, step: Step) -> None:
        condition, if_clear, if_set = step.args
        x, y = self._better_destination_first(if_clear, if_set)
        source = self._source(y)
        self._into_carry(condition)
        destination = self._destination(x, step.out)
        mnemonic = "cmovc" if x == if_clear else "cmovnc"
        reads = (source, destination, "c")
        self._file.emit(mnemonic, (source, destination), "flagged", reads, (destination,))

    def _mask(self, step: Step) -> None:
        self._into_carry(step.args[0])
        self._spoil()
        mask = self._file.take(step.out)
        self._file.emit("sbb", (mask, mask), "flagged", ("c",), (mask, *_FLAGS))

    def _funnel(self, step: Step) -> None:
        low, high = step.args
        x, y = self._better_destination_first(low, high)
        source = self._register(y)
        self._spoil()
        destination = self._destination(x, step.out)
        mnemonic, count = ("shrd", step.imm) if x == low else ("shld", 64 - step.imm)
        operands = (count, source, destination)
        self._file.emit(mnemonic, operands, "wide shift", operands[1:], (destination, *_FLAGS))

    def _in_place(self, step: Step, mnemonic: str) -> None:
        self._save_flag(step.args[0])
        self._spoil()
        word = self._destination(step.args[0], step.out)
        self._file.emit(mnemonic, (step.imm, word), "shift", (word,), (word, *_FLAGS))
        self._flags["c"] = step.extra

    def _better_destination_first(self, x: int, y: int) -> tuple[int, int]:
        """Best is a value that ends here in a register, and one that no product will claim."""
        file = self._file

        def rank(value: int) -> tuple[bool, int, bool]:
            name = file.register_of(value)
            if name and not file.outlives(value):
                return False, name in ("rax", "rdx"), False
            constant = file.constants.get(value)
            return True, constant == 0, bool(name)

        for value in (x, y):
            self._save_flag(value)
        return (x, y) if rank(x) <= rank(y) else (y, x)

    def _destination(self, x: int, result: int) -> str:
        """A register that holds x now, and may be overwritten with the result."""
        file = self._file
        origin = file.locate(x)
        if isinstance(origin, str) and not file.outlives(x):
            return file.assign(origin, result)
        name = file.take(result)
        file.move(origin, name)
        return name

    def _source(self, value: int, *, immediate: bool = False) -> Operand:
        self._save_flag(value)
        constant = self._file.constants.get(value, "")
        if immediate and _is_immediate(constant):
            return constant
        found = self._file.locate(value)
        return self._file.load(value) if isinstance(found, int) else found

    def _register(self, value: int) -> str:
        self._save_flag(value)
        return self._file.load(value)

    def _save_flag(self, value: int) -> None:
        """Gives a condition that is only in a flag a register too."""
        file = self._file
        for flag, held in self._flags.items():
            if held == value and not file.register_of(value) and not file.is_kept(value):
                name = file.take(value)
                file.move(0, name)
                file.emit(f"set{flag}", (name,), "flagged", (name, flag), (name,))

    def _spoil(self) -> None:
        """Comes before whatever changes the flags."""
        for held in self._flags.values():
            if isinstance(held, int) and self._file.outlives(held):
                self._save_flag(held)
        self._flags = dict.fromkeys(_FLAGS)

    def _into_carry(self, condition: int) -> None:
        if self._flags["c"] != condition:
            source = self._register(condition)
            self._spoil()
            self._file.emit("bt", (0, source), "shift", (source,), _FLAGS)
            self._flags["c"] = condition
