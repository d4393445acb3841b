"""Constant time on the simulator: all secrets must give the same path, addresses and cycles.

    def run(secret: bytes, trace: Trace) -> None:
        machine.write(key, secret)
        machine.call("ladder", result, key, trace=trace)

    leak = find_leak(run, sample_secrets(24))

This is a test, not a proof: it speaks for the secrets that it is given.
"""

import random
from array import array
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from limbsmith.simulator.instructions import Instruction
from limbsmith.simulator.isa import Kind
from limbsmith.simulator.machine import Trace
from limbsmith.simulator.results import Step


@dataclass(frozen=True)
class Leak:
    """The first instruction that behaves differently for two secrets."""

    problem: str
    instruction: Instruction


def sample_secrets(size: int) -> list[bytes]:
    """Two random ones, always the same; and the extremes, whose words are short or full."""
    rng = random.Random(size)
    return [rng.randbytes(size), rng.randbytes(size), bytes(size), b"\xff" * size]


def find_leak(run: Callable[[bytes, Trace], object], secrets: Iterable[bytes]) -> Leak | None:
    """`run` simulates the code for one secret, with the trace that it is given."""
    first, *others = secrets
    reference = _Recording()
    run(first, reference.add)
    for secret in others:
        comparison = _Comparison(reference)
        try:
            run(secret, comparison.check)
            comparison.finish()
        except _DivergenceError as divergence:
            return divergence.leak
    return None


class _DivergenceError(Exception):
    def __init__(self, problem: str, instruction: Instruction) -> None:
        self.leak = Leak(f"{problem} depends on a secret", instruction)


def _slowness(instruction: Instruction) -> _DivergenceError:
    what = "division" if instruction.kind is Kind.DIVIDE else "multiplication"
    return _DivergenceError(f"the time of a {what}", instruction)


def _observation(step: Step) -> tuple[int, int, int, int]:
    return step.instruction.pc, step.address or 0, step.latency, step.cycle


class _Recording:
    def __init__(self) -> None:
        self.observations = array("Q")

    def add(self, step: Step) -> None:
        self.observations.extend(_observation(step))


class _Comparison:
    """Follows a second run, and remembers which instructions could be to blame."""

    def __init__(self, reference: _Recording) -> None:
        self._expected = zip(*[iter(reference.observations)] * 4, strict=True)
        self._turn: Instruction | None = None
        self._slow: Instruction | None = None

    def check(self, step: Step) -> None:
        instruction = step.instruction
        pc, address, latency, cycle = _observation(step)
        expected = next(self._expected, None)
        if not expected or pc != expected[0]:
            raise _DivergenceError("a branch", self._turn or instruction)
        if address != expected[1]:
            raise _DivergenceError("a memory address", instruction)
        if cycle != expected[3]:
            raise _slowness(self._slow or instruction)
        # Other work may hide a latency, so it counts only once it delays something.
        if latency != expected[2]:
            self._slow = instruction
            if step.holds:
                raise _slowness(instruction)
        if instruction.kind in (Kind.BRANCH, Kind.LIKELY, Kind.SYSTEM):
            self._turn = instruction

    def finish(self) -> None:
        if self._turn and next(self._expected, None):
            raise _DivergenceError("a branch", self._turn)
