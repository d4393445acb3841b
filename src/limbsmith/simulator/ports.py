"""What the ports of the multiply unit in `hardware/` carry, cycle by cycle, during a trace."""

from collections.abc import Callable
from typing import NamedTuple

from limbsmith.errors import InputError
from limbsmith.simulator.isa import Kind
from limbsmith.simulator.pipeline import Stall
from limbsmith.simulator.results import Step

INPUTS = ("valid", "instruction", "rs", "rt")


class Cycle(NamedTuple):
    """The inputs, and then the outputs before the clock rises. None is any value."""

    valid: int
    instruction: int
    rs: int
    rt: int
    claimed: int
    ready: int
    moved: int | None
    product: int | None
    accumulator: int | None


class Ports:
    """Give `step` to a Machine as its trace, for one run, and `emit` gets each Cycle.

    With `skip_idle`, cycles in which the unit has nothing to do or to show are left out.
    """

    def __init__(self, emit: Callable[[Cycle], object], *, skip_idle: bool = False) -> None:
        self._emit, self._skip_idle = emit, skip_idle
        self._busy = self._accumulator = 0
        self._product: int | None = None
        self._is_shown = True

    def step(self, step: Step) -> None:
        kind = step.instruction.kind
        if kind is Kind.DIVIDE:
            raise InputError("the multiply unit has no divider, and this program divides")
        # The simulator's own stalls, and not our count, say when an instruction is kept waiting.
        for cause in step.waits:
            is_refused = cause is Stall.MULTIPLIER
            self._cycle(step, valid=is_refused, ready=not is_refused and not self._busy)
        moved = step.result if kind is Kind.MOVE and step.instruction.writes else None
        self._cycle(step, valid=True, ready=bool(step.latency) or not self._busy, moved=moved)
        if step.latency:
            self._busy, self._accumulator, self._is_shown = (
                step.latency - 1,
                step.accumulator,
                False,
            )
        if kind is Kind.MUL:
            self._product = step.result if step.instruction.writes else None
        for _ in step.holds:
            self._cycle(step, valid=False, ready=not self._busy)

    def _cycle(self, step: Step, *, valid: bool, ready: bool, moved: int | None = None) -> None:
        claimed = step.latency > 0
        if (valid and claimed) or not (self._skip_idle and self._is_shown):
            settled = (self._product, self._accumulator) if ready else (None, None)
            word = step.instruction.word
            self._emit(Cycle(valid, word, step.rs, step.rt, claimed, ready, moved, *settled))
        self._is_shown = ready
        self._busy = max(self._busy - 1, 0)
