"""Times each way through a block once, so that running it again only counts.

An Edge is a block, entered in one state of the pipeline and left with one outcome. It leads to the
next block, and to the edges of that block for the state that it leaves.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from limbsmith.simulator.blocks import LATENCY_SHIFT, Block, Translator
from limbsmith.simulator.instructions import Instruction
from limbsmith.simulator.isa import ANNULLED, HALTED, Kind
from limbsmith.simulator.memo import Memo
from limbsmith.simulator.pipeline import Issue, Stall, State, annul, issue
from limbsmith.simulator.results import Cost

# Where a called function returns to.
RETURN = 0xFFFFFFF0


class Finished(BaseException):
    """Raised in place of the block after the last, so that the loop over blocks tests nothing."""


@dataclass(slots=True)
class Edge:
    """Attributes:
    source: the block that was run; None for the edge that starts a run.
    state: in which it leaves the pipeline.
    target: the block to run next; None at the end.
    run: runs the target, and gives the key of the next edge in `exits`.
    taken: how often, since the last profile.
    """

    source: Block | None
    issues: list[Issue]
    state: State
    target: Block | None
    run: Callable[[], int]
    exits: dict[int, "Edge"]
    stalls: Counter[Stall] = field(init=False)
    cycles: int = field(init=False)
    taken: int = 0

    def __post_init__(self) -> None:
        self.stalls = Counter(cause for each in self.issues for cause in each.waits + each.holds)
        self.cycles = len(self.issues) + self.stalls.total()

    @property
    def is_call(self) -> bool:
        """It reaches a function's start from outside, or by a branch that links."""
        if not self.target or self.target.instructions[0].pc != self.target.function.start:
            return False
        if not self.source or self.source.function != self.target.function:
            return True
        return any(
            each.kind in (Kind.BRANCH, Kind.LIKELY) and each.writes
            for each in self.source.instructions
        )

    def until(self, culprit: Instruction) -> list[Issue]:
        """The timing of what ran in the target before one of its instructions failed."""
        assert self.target
        return _issue_all(self.target, self.state, self.target.instructions.index(culprit), 0)[0]


class Graph:
    """The edges that a program has taken so far."""

    def __init__(self, translator: Translator, *, logged: bool) -> None:
        self._blocks = Memo(partial(translator.translate, logged=logged))
        self._exits = Memo(self._exits_of)
        self._starts: dict[int, Edge] = Memo(lambda pc: self._edge(None, [], pc, State()))
        self._edges: list[Edge] = []

    def start(self, pc: int) -> Edge:
        """Begins a run, with an empty pipeline and no counts."""
        for edge in self._edges:
            edge.taken = 0
        first = self._starts[pc]
        first.taken = 1
        return first

    def profile(self) -> dict[str, Cost]:
        """What each function's own instructions cost in this run, dearest first."""
        costs: dict[str, Cost] = Memo(lambda _: Cost())
        for edge in filter(lambda edge: edge.taken, self._edges):
            if edge.source:
                stalls = Counter({cause: n * edge.taken for cause, n in edge.stalls.items()})
                costs[edge.source.function.name] += Cost(len(edge.issues) * edge.taken, stalls)
            if edge.target and edge.is_call:
                costs[edge.target.function.name] += Cost(calls=edge.taken)
        return dict(sorted(costs.items(), key=lambda item: (-item[1].cycles, item[0])))

    def _exits_of(self, entry: tuple[int, State]) -> dict[int, Edge]:
        pc, state = entry
        return Memo(partial(self._time, self._blocks[pc], state))

    def _time(self, block: Block, state: State, outcome: int) -> Edge:
        count = len(block.instructions) - bool(outcome & ANNULLED)
        issues, state = _issue_all(block, state, count, outcome >> LATENCY_SHIFT)
        if outcome & ANNULLED:
            issues[-1], state = annul(issues[-1], state)
        return self._edge(
            block, issues, RETURN if outcome & HALTED else outcome & 0xFFFFFFFF, state
        )

    def _edge(self, source: Block | None, issues: list[Issue], pc: int, state: State) -> Edge:
        if pc == RETURN:
            edge = Edge(source, issues, state, None, _finish, {})
        else:
            block = self._blocks[pc]
            edge = Edge(source, issues, state, block, block.run, self._exits[pc, state])
        self._edges.append(edge)
        return edge


def _issue_all(block: Block, state: State, count: int, variable: int) -> tuple[list[Issue], State]:
    """The first instructions of a block, given the latency of any that has no fixed one."""
    issues = []
    for instruction, fixed in zip(block.instructions[:count], block.latencies, strict=False):
        issued, state = issue(state, instruction, variable if fixed is None else fixed)
        issues.append(issued)
    return issues, state


def _finish() -> int:
    raise Finished
