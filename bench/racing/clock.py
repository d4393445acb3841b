"""Races calls beside a chain of multiplications, which gives the core's clock in the same run."""

import ctypes
from collections.abc import Callable, Hashable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

from bench.figures.results import Absent, Result
from bench.ours import compiled
from limbsmith.crypto._timing import Timing, race

_Key = TypeVar("_Key", bound=Hashable)

# A 64-bit `imul` takes three cycles on Intel's cores since Nehalem, and on AMD's since Zen.
_LINKS, _LINK_CYCLES = 1 << 17, 3


@cache
def _chain() -> Callable[[], object]:
    return partial(compiled(Path(__file__).with_name("clock.c")).chain, ctypes.c_size_t(_LINKS))


def scaled(timing: Timing, factor: float) -> Timing:
    return Timing(timing.minimum * factor, timing.median * factor)


def in_cycles(timing: Timing, cycle: Timing) -> Timing:
    """Minimums come from the fastest clock, so they are divided by the shortest cycle."""
    return Timing(timing.minimum / cycle.minimum, timing.median / cycle.median)


def clocked(
    calls: Mapping[_Key, Callable[[], object] | Absent],
    seconds: float,
    items: float | Mapping[_Key, float] = 1,
) -> tuple[dict[_Key, Result], Timing]:
    """The seconds for one of the items that each call handles, and for one x86-64 core cycle."""
    present: dict[_Key | None, Callable[[], object]] = {
        key: call for key, call in calls.items() if not isinstance(call, Absent)
    }
    timings = race(present | {None: _chain()}, seconds)
    counts = items if isinstance(items, Mapping) else dict.fromkeys(calls, items)
    results = {
        key: call if isinstance(call, Absent) else scaled(timings[key], 1 / counts[key])
        for key, call in calls.items()
    }
    return results, scaled(timings[None], 1 / (_LINKS * _LINK_CYCLES))


def timed(
    calls: Mapping[_Key, Callable[[], object] | Absent],
    seconds: float,
    items: float | Mapping[_Key, float] = 1,
) -> dict[_Key, Result]:
    return clocked(calls, seconds, items)[0]
