"""Races the library and its peers, once all have given the right answer, and adds the bound."""

import ctypes
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import TypeAlias

from bench.bound.counts import visits_of, work_in
from bench.bound.ports import limits, model_of
from bench.bound.profile import show_profile
from bench.figures.results import Absent, Result
from bench.figures.tables import BOUND, OURS
from bench.ours import SHIMS, Library, compiled
from bench.racing.clock import clocked, scaled
from bench.racing.options import parser_for
from limbsmith.crypto._timing import Timing
from limbsmith.errors import CannotCheckError
from limbsmith.toolchain.host import can_step, cpu_name

# The items in one burst, as in the shims' headers.
BATCH = 64
ONE, MANY = "one", f"batch of {BATCH}"

Buffer = ctypes.Array[ctypes.c_char]
# A burst is one call of a C function, so that no Python is timed and all of it can be stepped.
Call: TypeAlias = "partial[object]"
Calls = dict[str, "Call | Absent"]
# Gives the call by which a contestant fills a buffer.
Fill = Callable[[ctypes.CDLL, Buffer], Call]


@cache
def single_calls() -> ctypes.CDLL:
    return compiled(SHIMS / "single_calls.c")


def checked(libraries: Mapping[str, Library], fill: Fill, expected: bytes) -> Calls:
    """Each with a buffer of its own. Exits on a wrong answer."""
    calls: Calls = {}
    for name, library in libraries.items():
        if isinstance(library, Absent):
            calls[name] = library
            continue
        out = ctypes.create_string_buffer(len(expected))
        calls[name] = call = fill(library, out)
        call()
        if out.raw != expected:
            sys.exit(f"{name} gives a wrong answer")
    return calls


@dataclass(frozen=True)
class Contest:
    """`seconds` are for each row."""

    seconds: float
    profiles: bool = False

    @classmethod
    def from_command_line(cls, description: str | None, seconds: float, rows: int) -> "Contest":
        parser = parser_for(description, seconds)
        parser.add_argument(
            "--profile", action="store_true", help="print the counts and the ports of each bound"
        )
        options = parser.parse_args()
        return cls(options.seconds / rows, options.profile)

    def row(self, label: str, calls: Calls, items: float = BATCH) -> dict[str, Result]:
        """The time for one of the items in a burst."""
        results, cycle = clocked(calls, self.seconds, items)
        return results | self._bound(label, calls[OURS], items, cycle)

    def rows(self, bursts: Mapping[str, Calls]) -> dict[str, dict[str, Result]]:
        return {label: self.row(label, calls) for label, calls in bursts.items()}

    def _bound(
        self, label: str, call: "Call | Absent", items: float, cycle: Timing
    ) -> dict[str, Result]:
        model = model_of(cpu_name())
        if not model or not can_step() or isinstance(call, Absent):
            return {f"{BOUND})": Absent("no model")}
        name = f"{BOUND}, {model} model)"
        try:
            visits = visits_of(call)
        except CannotCheckError as error:
            return {name: Absent("not counted", str(error))}
        if self.profiles:
            show_profile(label, visits, model, items)
        return {name: scaled(cycle, limits(work_in(visits), model)[0].cycles / items)}
