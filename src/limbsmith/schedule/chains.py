"""Orders a loop's step for passes that follow one another, and chooses its chains of sums.

A column's products may be accumulated in any order, and in several chains. So each goes to
whichever accumulator is free when its turn comes. Whose turn it is comes from scheduling backward
from what the next pass needs first; forward and backward alternate (Li and Willis, 1992).
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from limbsmith.ir.ops import Op
from limbsmith.ir.program import Program, fed_back
from limbsmith.schedule.pipelines import Pipeline, Timing, take_ports, work_of
from limbsmith.targets.target import Target

_ROUNDS = 10
# How many of the most urgent operations may run. More of them would keep more sums in registers.
_REACH = 48
# An idle multiplier begins a further chain of a sum only if each can then have so many products.
_SHORTEST_CHAIN = 2
_NEVER = 1 << 30
_Times = Mapping[int, int]


@dataclass
class _Sum:
    """Products that are not yet taken, words that are still to be added, and numbers for words.
    The first of those is the total's."""

    products: list[Op] = field(default_factory=list)
    words: list[int] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    is_begun: bool = False


def has_chains(program: Program) -> bool:
    """Whether it is a loop's step, with products that accumulate in halves."""
    accumulates = any(op.kind == "madhi" for op in program.ops)
    return accumulates and _zero_of(program) is not None and bool(fed_back(program))


def orders_by_turns(
    program: Program, target: Target, pipeline: Pipeline
) -> Iterator[tuple[Op, ...]]:
    """Operations that compute the same words, but for partial sums."""
    fed = fed_back(program)
    turns: _Times = {op.out: index for index, op in enumerate(program.ops)}
    given: _Times = {}
    due = {word: 0 for port in program.outputs for word in port.words}
    for _ in range(_ROUNDS):
        forward = _Forward(program, target, pipeline, given)
        forward.run(turns)
        yield tuple(forward.ops)
        starts = _latest_starts(forward.ops, forward.ready, due, target, pipeline)
        turns = {origin: starts[word] for word, origin in forward.origins.items()}
        end = max(forward.ready[result] for result in fed.values())
        given = {word: forward.ready[result] - end for word, result in fed.items()}
        wanted = {result: starts[word] for word, result in fed.items() if word in starts}
        due |= {result: start - max(wanted.values()) for result, start in wanted.items()}


def _zero_of(program: Program) -> int | None:
    return next((op.out for op in program.ops if op.kind == "const" and op.imm == 0), None)


def _summands(op: Op) -> tuple[int, ...]:
    if op.kind in ("madlo", "madhi"):
        return op.args[:1]
    return op.args if op.kind == "add" and op.args[0] != op.args[1] else ()


def _sums_of(program: Program) -> list[_Sum]:
    """No sum reaches into another phase, where the prover may look for its parts."""
    uses = Counter(arg for op in program.ops for arg in op.args)
    uses.update(word for port in program.outputs for word in port.words)
    defined = {op.out: op for op in program.ops}
    part_of: dict[int, _Sum] = {}
    sums, zero = [], _zero_of(program)
    for op in filter(_summands, reversed(program.ops)):
        if op.out not in part_of:
            sums.append(part_of.setdefault(op.out, _Sum()))
        total = part_of[op.out]
        total.numbers.append(op.out)
        total.products += [op] * (op.kind != "add")
        for arg in _summands(op):
            if uses[arg] == 1 and _summands(defined[arg]) and defined[arg].phase == op.phase:
                part_of[arg] = total
            elif arg != zero:
                total.words.append(arg)
    return [total for total in sums if total.products]


class _Forward:
    """Fills the ports cycle by cycle. `origins` says which operation each new one stands for."""

    def __init__(self, program: Program, target: Target, pipeline: Pipeline, given: _Times) -> None:
        self.ops: list[Op] = []
        self.origins: dict[int, int] = {}
        self.ready = {op.out: given.get(op.out, -_NEVER) for op in program.ops if not op.args}
        self._program, self._target, self._pipeline = program, target, pipeline
        self._cycle, self._busy = min(given.values(), default=0), 0
        self._zero = _zero_of(program) or 0
        self._sums = _sums_of(program)
        self._fresh = count(1 + max(op.out for op in program.ops))

    def run(self, turns: _Times) -> None:
        sum_of = {op.out: total for total in self._sums for op in total.products}
        joins = {word for total in self._sums for word in total.numbers} - sum_of.keys()
        waiting = [op for op in self._program.ops if op.args and op.out not in joins]
        waiting.sort(key=lambda op: (turns[op.out], op.out))
        phases = {op.out: op.phase for op in self._program.ops}
        unfinished = self._sums
        while waiting or unfinished:
            self._busy = 0
            for total in (total for total in unfinished if total.is_begun):
                self._join(total, phases[total.numbers[0]])
            for is_idle in (False, True):
                for op in waiting[:_REACH]:
                    if self._issues(op, sum_of.get(op.out), is_idle=is_idle):
                        waiting.remove(op)
            unfinished = [total for total in unfinished if total.numbers[0] not in self.ready]
            self._cycle += 1

    def _is_ready(self, word: int) -> bool:
        return self.ready.get(word, _NEVER) <= self._cycle

    def _timing(self, op: Op) -> Timing:
        return self._pipeline.timings[work_of(op, self._target)]

    def _join(self, total: _Sum, phase: str) -> None:
        """Adds up the words that are more than its products can take on."""
        free = list(filter(self._is_ready, total.words))
        while len(free) > max(len(total.products), 1):
            op = Op(0, "add", self._target.word_bits, (free.pop(), free.pop()), 0, phase)
            if not self._takes_ports(op):
                return
            self._extend(total, op)

    def _issues(self, op: Op, total: _Sum | None, *, is_idle: bool) -> bool:
        if not all(map(self._is_ready, op.args[total is not None :])):
            return False
        onto = self._accumulator(total, is_idle=is_idle) if total else self._zero
        if onto is None or not self._takes_ports(op):
            return False
        if total:
            total.products.remove(op)
            self._extend(total, replace(op, args=(onto, *op.args[1:])))
        else:
            self._append(op)
        self.origins[self.ops[-1].out] = op.out
        return True

    def _accumulator(self, total: _Sum, *, is_idle: bool) -> int | None:
        """A word of the sum that is ready; or zero, to begin a chain; or None, to wait."""
        if free := list(filter(self._is_ready, total.words)):
            return free[-1]
        chains, left = sum(word in self.ready for word in total.words), len(total.products)
        if not chains and not total.is_begun:
            return self._zero if is_idle or left > 1 or not total.words else None
        return self._zero if is_idle and left >= _SHORTEST_CHAIN * max(chains, 1) else None

    def _takes_ports(self, op: Op) -> bool:
        taken = take_ports(self._busy, self._timing(op).uops)
        self._busy = self._busy if taken is None else taken
        return taken is not None

    def _extend(self, total: _Sum, op: Op) -> None:
        for arg in op.args[: 1 + (op.kind == "add")]:
            if arg != self._zero:
                total.words.remove(arg)
        if not total.products and not total.words:
            number = total.numbers[0]
        else:
            number = total.numbers.pop() if total.numbers[1:] else next(self._fresh)
        total.words.append(number)
        total.is_begun = True
        self._append(replace(op, out=number))

    def _append(self, op: Op) -> None:
        self.ops.append(op)
        self.ready[op.out] = self._cycle + self._timing(op).latency


def _latest_starts(
    ops: Sequence[Op], ready: _Times, due: _Times, target: Target, pipeline: Pipeline
) -> dict[int, int]:
    """When each operation must start, and each input be there. What ended last is placed first."""
    starts: dict[int, int] = dict(due)
    busy: dict[int, int] = defaultdict(int)
    for _, op in sorted(enumerate(ops), key=lambda x: (ready[x[1].out], x[0]), reverse=True):
        timing = pipeline.timings[work_of(op, target)]
        cycle = starts[op.out] - timing.latency
        while (taken := take_ports(busy[cycle], timing.uops)) is None:
            cycle -= 1
        busy[cycle], starts[op.out] = taken, cycle
        for arg in op.args:
            starts[arg] = min(cycle, starts.get(arg, cycle))
    return starts
