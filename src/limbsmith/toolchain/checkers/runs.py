"""What the tracers share: one run for each case and secret, and the stack that it leaves."""

from abc import ABC, abstractmethod
from itertools import zip_longest
from typing import Generic, TypeVar

from limbsmith.toolchain.checkers.harness import SECRET_BYTES, secrets

# What the stack holds before a run, as in traced_call.c.
PAINT = b"\xa5"

_Trace = TypeVar("_Trace")


class Runs(ABC, Generic[_Trace]):
    def __init__(self) -> None:
        self._called: set[str] = set()
        self._runs: dict[tuple[str, bytes], tuple[_Trace, bytes]] = {}

    def stack_residue(self, case: str) -> int:
        """How many bytes of the stack, after the case returns, depend on the secret."""
        *_, first, second = secrets()
        one, other = (reversed(self._run(case, secret)[1]) for secret in (first, second))
        return sum(a != b for a, b in zip_longest(one, other, fillvalue=PAINT[0]))

    def stack_depth(self, case: str) -> int:
        """How many bytes of stack the case touches; under qemu, to within a frame."""
        return len(self._run(case, bytes(SECRET_BYTES))[1])

    def _run(self, case: str, secret: bytes) -> tuple[_Trace, bytes]:
        if case not in self._called:
            # The first call may choose a path and remember it.
            self._run_afresh(case, secret)
            self._called.add(case)
        if (case, secret) not in self._runs:
            self._runs[case, secret] = self._run_afresh(case, secret)
        return self._runs[case, secret]

    @abstractmethod
    def _run_afresh(self, case: str, secret: bytes) -> tuple[_Trace, bytes]:
        """The trace, and what is left of the stack that was touched."""
