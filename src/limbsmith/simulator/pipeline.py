"""The timing rules of the 4Km: one instruction a cycle, in order, and the causes of each wait.

Every access hits the cache. The multiply unit runs beside the integer pipeline, and holds up only
an instruction that needs it.
"""

from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

from limbsmith.simulator.core import Core
from limbsmith.simulator.instructions import Instruction
from limbsmith.simulator.isa import Kind, Operation

USES_UNIT = frozenset({Kind.PRODUCT, Kind.ACCUMULATE, Kind.MOVE, Kind.MUL, Kind.DIVIDE})


class Stall(StrEnum):
    """Why a cycle issued nothing."""

    LOAD = "load"  # The instruction before loaded an operand.
    MOVE = "move"  # The instruction before took an operand from the multiply unit.
    MULTIPLIER = "multiplier"  # The multiply unit is busy with a product.
    DIVIDER = "divider"  # The multiply unit is busy with a division.
    MUL = "mul"  # MUL holds up the integer pipeline.
    ANNULLED = "annulled"  # The delay slot of a branch-likely that was not taken.


class State(NamedTuple):
    """What earlier instructions mean for the next cycle.

    Attributes:
        busy: for how many more cycles the multiply unit is taken, and why.
        late: the register whose value comes a cycle too late, or 0, and why.
    """

    busy: int = 0
    busy_cause: Stall | None = None
    late: int = 0
    late_cause: Stall | None = None


class Issue(NamedTuple):
    """Attributes:
    latency: the cycles for which the instruction takes the multiply unit.
    waits: a cause for each cycle lost before it issues.
    holds: a cause for each cycle lost after that.
    """

    instruction: Instruction
    latency: int
    waits: tuple[Stall, ...]
    holds: tuple[Stall, ...]


def latency(core: Core, operation: Operation) -> int | Callable[[int, int], int]:
    """The cycles that it takes in the multiply unit, perhaps as a function of rs and rt."""
    is_signed = operation.name == "mul" or "signed" in operation.meaning
    if operation.kind is Kind.DIVIDE:
        return lambda rs, _: 8 * _pieces(rs, 8, is_signed=is_signed) + 1 + is_signed
    if operation.kind not in (Kind.PRODUCT, Kind.MUL):
        return int(operation.kind in USES_UNIT)
    if core.finishes_early and core.passes > 1:
        return lambda _, rt: _pieces(rt, core.width, is_signed=is_signed)
    return core.passes


def _pieces(word: int, width: int, *, is_signed: bool) -> int:
    """How many pieces of so many bits hold the word, with its sign if it has one."""
    magnitude = word ^ 0xFFFFFFFF if is_signed and word >> 31 else word
    return max(1, -(-(magnitude.bit_length() + is_signed) // width))


def issue(state: State, instruction: Instruction, cycles: int) -> tuple[Issue, State]:
    """One instruction, which takes so many cycles in the multiply unit."""
    kind = instruction.kind
    waits: tuple[Stall, ...] = ()
    if cycles and state.busy_cause:
        waits = (state.busy_cause,) * state.busy
    elif state.late_cause and state.late in instruction.reads:
        waits = (state.late_cause,)
    holds = (Stall.MUL,) * cycles if kind is Kind.MUL else ()
    busy, cause = state.busy - len(waits) - 1, state.busy_cause
    if cycles:
        busy = cycles - len(holds) - 1
        cause = Stall.DIVIDER if kind is Kind.DIVIDE else Stall.MULTIPLIER
    lateness = _LATE.get(kind) if instruction.writes else None
    following = State(
        max(busy, 0), cause if busy > 0 else None, instruction.writes if lateness else 0, lateness
    )
    return Issue(instruction, cycles, waits, holds), following


def annul(branch: Issue, state: State) -> tuple[Issue, State]:
    """The empty cycle after a branch-likely that is not taken."""
    following = State(state.busy - 1, state.busy_cause) if state.busy > 1 else State()
    return branch._replace(holds=(Stall.ANNULLED,)), following


_LATE = {Kind.LOAD: Stall.LOAD, Kind.MOVE: Stall.MOVE, Kind.MUL: Stall.MOVE}
