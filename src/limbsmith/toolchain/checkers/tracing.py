"""Constant time under the stepper, in two ways.

Several secrets must give the same instruction and memory addresses. And a secret, followed as a
taint, must reach no branch and no address, which speaks for every value that it can have.
"""

import ctypes
from bisect import bisect_left

from limbsmith.toolchain.checkers.harness import SECRET_BYTES, Finding, Harness, secrets
from limbsmith.toolchain.checkers.memcheck import variable_time
from limbsmith.toolchain.checkers.runs import PAINT, Runs
from limbsmith.toolchain.loaded import Loaded, machine
from limbsmith.toolchain.stepper.decoder import instruction_at
from limbsmith.toolchain.stepper.machine import STACK_BYTES, Trace

_BLOCK = PAINT * (STACK_BYTES >> 7)


class Tracer(Runs[Trace]):
    """Steps through the cases of a harness, which it loads into this process."""

    def __init__(self, harness: Harness, items: int) -> None:
        super().__init__()
        self.loaded = Loaded(harness.path, stepped=True)
        self._harness = harness
        ctypes.c_size_t.in_dll(self.loaded.library, "items").value = items
        case, start = next(iter(harness.cases.items()))
        self._base = self.loaded.address(f"case_{case}") - start

    def leak(self, case: str) -> Finding | None:
        """The first instruction that varies in time, or that goes elsewhere for another secret."""
        if self._harness.exact_doubles and (found := next(variable_time(self._harness), None)):
            return found
        reference, *others = secrets()
        expected = self._run(case, reference)[0]
        for secret in others:
            trace = self._run(case, secret)[0]
            slow = trace.variable_time or expected.variable_time
            # A trace names only the first, so with doubles the search above stands in for it.
            if slow and not self._harness.exact_doubles:
                return self._finding(case, "an instruction takes a variable time", slow)
            if trace.digest != expected.digest:
                return self._divergence(case, reference, secret, expected.steps)
        return None

    def steering(self, case: str) -> Finding | None:
        """The first branch or access that the secret flows into, even if few secrets change it."""
        start = self.loaded.address("secret")
        function = self.loaded.address(f"case_{case}")
        pc = machine().call(function, secret=range(start, start + SECRET_BYTES)).steered
        self._called.add(case)
        return self._dependence(case, pc) if pc else None

    def _run_afresh(self, case: str, secret: bytes) -> tuple[Trace, bytes]:
        _repaint()
        return self._trace(case, secret), _repaint()

    def _trace(self, case: str, secret: bytes, limit: int = 2**63) -> Trace:
        ctypes.memmove(self.loaded.address("secret"), secret, SECRET_BYTES)
        return machine().call(self.loaded.address(f"case_{case}"), limit=limit)

    def _divergence(self, case: str, one: bytes, other: bytes, steps: int) -> Finding:
        def differ(limit: int) -> bool:
            return self._trace(case, one, limit).digest != self._trace(case, other, limit).digest

        pc = self._trace(case, one, bisect_left(range(steps), True, key=differ)).last
        return self._dependence(case, pc)

    def _dependence(self, case: str, pc: int) -> Finding:
        instruction = instruction_at(pc)
        branches = instruction.is_jcc_short_or_near or instruction.is_jmp_near_indirect
        what = "a branch" if branches else "a memory access"
        return self._finding(case, f"{what} depends on a secret", pc)

    def _finding(self, case: str, problem: str, pc: int) -> Finding:
        function = self._harness.function_at(pc - self._base)
        return Finding(case, problem, function, str(instruction_at(pc)))


def _repaint() -> bytes:
    """Returns what was touched of the stack, and leaves all of it as if untouched. Comparing whole
    blocks is far faster than stripping them byte by byte."""
    stack, size = machine().stack, len(_BLOCK)
    touched = (at for at in range(0, STACK_BYTES, size) if stack[at : at + size] != _BLOCK)
    start = next(touched, STACK_BYTES)
    found = stack[start:]
    stack[start:] = PAINT * len(found)
    return found.lstrip(PAINT)
