"""Chooses MIPS32 instructions for a Program's operations.

A wide word lives in the accumulator, or as two halves in general registers. A run of accumulations
is put off until a half of its result is wanted, so runs that were built side by side do not meet.
"""

from collections.abc import Iterable, Sequence
from itertools import permutations

from limbsmith.arith.builder import UnfitError
from limbsmith.ir.ops import Op, low
from limbsmith.ir.program import Program
from limbsmith.schedule.mips.inlining import with_software_products
from limbsmith.schedule.mips.words import BITS, MASK, Words
from limbsmith.schedule.steps import UNUSED, Step, Steps, with_stores
from limbsmith.targets.carryless import multiplies_in_software
from limbsmith.targets.target import Target

_ACCUMULATES = {
    "mulu": "maddu",
    "muls": "madd",
    "mlau": "maddu",
    "mla2u": "m2addu",
    "addau": "addau",
    "clmul": "maddgf2",
    "clmla": "maddgf2",
}
_FROM_ZERO = {"maddu": "multu", "madd": "mult", "maddgf2": "mulgf2"}
# After these, nothing is left of what the accumulator held. MTLO is always followed by MTHI.
_STARTS = ("mtlo", *_FROM_ZERO.values())
READS_ACCUMULATOR = ("mflo", "mfhi")
# Tables lie at the foot of the frame. One step stores an entry, another finds a digit's place in
# the first table, and a third loads from so many bytes beyond that.
ENTRY, PLACE, LOOKUP = "entry", "place", "lookup"


def select(program: Program, target: Target, state: Sequence[str]) -> Steps:
    if multiplies_in_software(target):
        program = with_software_products(program, target)
    selector = _Selector(program, target)
    for op in program.ops:
        selector.take(op)
    results = {word: selector.values[word] for port in program.outputs for word in port.words}
    steps = _needed(selector.words.steps, results.values())
    return with_stores(program, BITS, state, steps, results, selector.words.constants)


def _needed(steps: Sequence[Step], results: Iterable[int]) -> list[Step]:
    live, kept, is_read = set(results), [], False
    for step in reversed(steps):
        if step.kind == ENTRY or (is_read if step.out == UNUSED else step.out in live):
            kept.append(step)
            live.update(step.args)
            is_read = step.kind in READS_ACCUMULATOR or (is_read and step.kind not in _STARTS)
    return kept[::-1]


class _Selector:
    def __init__(self, program: Program, target: Target) -> None:
        self._ops = {op.out: op for op in program.ops}
        ports = (word for port in program.inputs for word in port.words)
        self.words = Words(1 + max((*self._ops, *ports)))
        self.values: dict[int, int] = {}
        self._extensions = target.extensions
        self._halves: dict[int, tuple[int, int]] = {}
        self._tables: dict[int, int] = {}
        self._products: dict[tuple[int, int], tuple[int, int]] = {}
        # The accumulator's content, as a wide word of the Program.
        self._held = UNUSED
        self._sums = {op.args: op for op in program.ops if op.kind == "adc"}

    def take(self, op: Op) -> None:
        self.words.phase = op.phase
        if op.kind == "table":
            self._tables[op.out] = start = len(self._tables) * op.width // 8
            for index, arg in enumerate(op.args):
                self.words.append(ENTRY, self.values[arg], imm=start + 4 * index, gives=False)
        elif op.width <= BITS:
            self.values[op.out] = self._narrow(op)
            if op.width == 1:
                self.words.conditions.add(self.values[op.out])
        elif not self._accumulation(op):
            self._halves[op.out] = self._wide(op)

    def _narrow(self, op: Op) -> int:
        words = self.words
        if op.args and self._ops[op.args[0]].width > BITS:
            return self._from_wide(op)
        x = [self.values[arg] for arg in op.args]
        match op.kind:
            case "input":
                return op.out
            case "const":
                return words.const(low(op.imm, op.width))
            case "copy" | "zext":
                return x[0]
            case "add":
                return words.add(*x)
            case "sub":
                return words.sub(*x)
            case "and" | "or" | "xor":
                return words.logical(op.kind, *x)
            case "shl" | "shr":
                return words.shifted(x[0], op.imm if op.kind == "shl" else -op.imm)
            case "sar":
                return words.sign_shifted(x[0], op.imm)
            case "bit":
                return words.bit(x[0], op.imm)
            case "is_zero":
                return words.less(x[0], words.const(1))
            case "select":
                return words.select(*x)
            case "adc" | "carry":
                return words.sum(*[*x, words.zero][:3])[op.kind == "carry"]
            case "sbb" | "borrow":
                return words.difference(*[*x, words.zero][:3])[op.kind == "borrow"]
            case "mul" | "mullo" | "mulhi":
                # MUL would be no faster, spoils the accumulator too, and cannot hide its time.
                return self._product(*x)[op.kind == "mulhi"]
        raise _unknown(op)

    def _product(self, x: int, y: int) -> tuple[int, int]:
        if (x, y) not in self._products:
            self._held = UNUSED
            self.words.append("multu", x, y, gives=False)
            self._products[x, y] = self._read()
        return self._products[x, y]

    def _from_wide(self, op: Op) -> int:
        source = self._ops[op.args[0]]
        if op.kind == "lookup":
            place = self.words.pure(PLACE, self.words.shifted(self.values[op.args[1]], 2))
            return self.words.append(LOOKUP, place, imm=self._tables[source.out])
        if op.kind == "trunc" and self._is_shift_down(source):
            return self._both(source.args[0])[1]
        if op.kind == "trunc":
            return self._both(source.out)[0]
        if op.kind == "carry":
            unwanted = Op(UNUSED - 1 - op.out, "adc", source.width, op.args, phase=op.phase)
            whole = self._sums.get(op.args, unwanted)
            self._ops[whole.out] = whole
            if self._accumulation(whole):
                # A product adds less than 2^32 to HI, so HI falls just where the sum wraps.
                before = self._both(source.out)[1]
                return self.words.less(self._both(whole.out)[1], before)
        raise _unknown(op)

    def _wide(self, op: Op) -> tuple[int, int]:
        words = self.words
        match op.kind:
            case "const" if op.imm >> 2 * BITS == 0:
                return words.const(op.imm), words.const(op.imm >> BITS)
            case "zext" | "pack" if self._ops[op.args[0]].width <= BITS:
                bottom, top, *_ = (*(self.values[arg] for arg in op.args), words.zero)
                return bottom, top
            case "and" | "or" | "xor" if op.width == 2 * BITS:
                (a, b), (c, d) = map(self._both, op.args)
                return words.logical(op.kind, a, c), words.logical(op.kind, b, d)
            case "shl" | "shr" if op.width == 2 * BITS:
                (a, b), left = self._both(op.args[0]), op.imm if op.kind == "shl" else -op.imm
                return self._window(a, b, left), self._window(a, b, left - BITS)
            case "sext" if self._ops[op.args[0]].width == BITS:
                return (x := self.values[op.args[0]]), words.sign_shifted(x, BITS - 1)
            case "add" if op.width == 2 * BITS:
                (a, b), (c, d) = map(self._both, op.args)
                bottom, carry = words.sum(a, c, words.zero)
                return bottom, words.add(words.add(b, d), carry)
            case "sar" if op.width == 2 * BITS and op.imm < BITS:
                a, b = self._both(op.args[0])
                return self._window(a, b, -op.imm), words.sign_shifted(b, op.imm)
            case "mulu" if factors := self._by_one_bit(op):
                x, k = factors
                left = k.bit_length() - 1 if k else 2 * BITS
                return words.shifted(x, left), words.shifted(x, left - BITS)
            case "clmla":
                # Without MADDGF2.
                a, b = self._both(op.args[0])
                self._held = UNUSED
                words.append("mulgf2", *(self.values[arg] for arg in op.args[1:]), gives=False)
                c, d = self._read()
                return words.logical("xor", a, c), words.logical("xor", b, d)
        raise _unknown(op)

    def _by_one_bit(self, op: Op) -> tuple[int, int] | None:
        """For a product that is a shift, or zero: the other factor, and the constant."""
        for x, y in permutations(self.values[arg] for arg in op.args):
            if self.words.constants.get(y, MASK).bit_count() <= 1:
                return x, self.words.constants[y]
        return None

    def _window(self, bottom: int, top: int, left: int) -> int:
        """The low word of a pair that is shifted left."""
        words = self.words
        return words.logical("or", words.shifted(bottom, left), words.shifted(top, left + BITS))

    def _is_shift_down(self, op: Op) -> bool:
        return op.kind == "shr" and op.imm == BITS

    def _accumulation(self, op: Op) -> tuple[str, int, tuple[int, ...]] | None:
        """For what the accumulator computes: the instruction, the wide word that it starts from
        (UNUSED for zero), and its operands."""
        if self._is_shift_down(op) and "sha" in self._extensions:
            # An integer sum that wraps at 64 bits may have left anything above them.
            is_clean = op.width > 2 * BITS or self._ops[op.args[0]].kind in ("clmul", "clmla")
            return ("sha", op.args[0], ()) if is_clean else None
        if op.kind in ("add", "adc") and len(op.args) == 2:
            term = self._ops[op.args[1]]
            if term.kind == "mulu" or (term.kind, op.kind) == ("muls", "add"):
                return _ACCUMULATES[term.kind], op.args[0], term.args
        if op.kind == "mulu" and self._by_one_bit(op):
            return None
        if op.kind not in _ACCUMULATES or (
            op.kind == "clmla" and "maddgf2" not in self._extensions
        ):
            return None
        return _ACCUMULATES[op.kind], op.args[0] if op.args[2:] else UNUSED, op.args[-2:]

    def _both(self, word: int) -> tuple[int, int]:
        """The two low words of a wide word."""
        if word not in self._halves:
            self._run_up_to(word)
        return self._halves[word]

    def _run_up_to(self, word: int) -> None:
        """Bits above HI cannot be put back, so a sum that has them and was lost is done again."""
        run: list[tuple[Op, str, tuple[int, ...]]] = []
        while word not in (UNUSED, self._held):
            op = self._ops[word]
            step = self._accumulation(op)
            if not step or (word in self._halves and op.width == 2 * BITS):
                break
            mnemonic, word, operands = step
            run.append((op, mnemonic, operands))
        words, phase = self.words, self.words.phase
        zeros = words.zero, words.zero
        start = zeros if word == UNUSED else self._halves[word]
        if word == UNUSED or word != self._held:
            op, mnemonic, operands = run[-1]
            fresh = _FROM_ZERO.get(mnemonic) if start == zeros else None
            if fresh in ("multu", "mult", *self._extensions):
                run[-1] = op, str(fresh), operands
            else:
                words.append("mtlo", start[0], gives=False)
                words.append("mthi", start[1], gives=False)
        for op, mnemonic, operands in reversed(run):
            words.phase = op.phase
            factors = sorted((self.values[x] for x in operands), key=words.constants.__contains__)
            words.append(mnemonic, *factors, gives=False)
            self._held = op.out
            if op.out not in self._halves:
                self._halves[op.out] = self._read()
        words.phase = phase

    def _read(self) -> tuple[int, int]:
        """Whichever half nothing wants is struck out later."""
        high = self.words.append("mfhi")
        return self.words.append("mflo"), high


def _unknown(op: Op) -> UnfitError:
    return UnfitError(f"MIPS32 has no instruction for {op.kind} on {op.width} bits")
