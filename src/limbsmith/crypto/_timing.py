"""Times contestants side by side."""

import os
import statistics
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

_Key = TypeVar("_Key")


@dataclass(frozen=True)
class Timing:
    """Seconds for one call."""

    minimum: float
    median: float


def race(contestants: Mapping[_Key, Callable[[], object]], seconds: float) -> dict[_Key, Timing]:
    """Runs them by turns on one core, each after a warming call, so that all of them meet the same
    clock speeds and the same neighbours."""
    if hasattr(os, "sched_setaffinity"):
        with suppress(OSError):
            os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    samples: dict[_Key, list[float]] = {key: [] for key in contestants}
    deadline = time.perf_counter() + seconds
    while True:
        for key, call in contestants.items():
            call()
            start = time.perf_counter()
            call()
            samples[key].append(time.perf_counter() - start)
        if time.perf_counter() > deadline:
            return {key: Timing(min(xs), statistics.median(xs)) for key, xs in samples.items()}
