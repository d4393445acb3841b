"""What a simulation tells its caller."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from limbsmith.simulator.instructions import Instruction
from limbsmith.simulator.pipeline import Stall


@dataclass(frozen=True)
class Cost:
    """Each cycle either issues an instruction or is a stall."""

    instructions: int = 0
    stalls: Counter[Stall] = field(default_factory=Counter)
    calls: int = 0

    @property
    def cycles(self) -> int:
        return self.instructions + self.stalls.total()

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(
            self.instructions + other.instructions,
            self.stalls + other.stalls,
            self.calls + other.calls,
        )


@dataclass(frozen=True)
class Run:
    """Attributes:
    result: what the function returned in v0, or the program's exit status.
    functions: the cost of each function's own instructions, without its callees; dearest first.
    """

    result: int
    functions: Mapping[str, Cost]

    @property
    def total(self) -> Cost:
        return sum(self.functions.values(), Cost())

    @property
    def cycles(self) -> int:
        return self.total.cycles


class Step(NamedTuple):
    """One instruction of a trace.

    Attributes:
        cycle: in which it issues, counted from 0.
        latency: the cycles for which it takes the multiply unit.
        waits: a cause for each cycle lost before it issues.
        holds: a cause for each cycle lost after that.
        rs, rt: the values of those registers before it, or 0 if it has no such operand.
        result: the value of the register that it writes.
        accumulator: all 72 bits, once it is done.
    """

    cycle: int
    instruction: Instruction
    latency: int
    waits: tuple[Stall, ...]
    holds: tuple[Stall, ...]
    rs: int
    rt: int
    result: int
    accumulator: int

    @property
    def address(self) -> int | None:
        """What a load or a store accesses."""
        return self.instruction.address(self.rs)
