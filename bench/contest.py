"""Races contestants that each fill a buffer, once all have given the right answer."""

import ctypes
import sys
from collections.abc import Callable, Mapping
from functools import partial

from bench.ours import Library
from bench.record import timed
from bench.results import Absent, Result

# The items in one burst, as in the shims' headers.
BATCH = 64
ONE, MANY = "one", f"batch of {BATCH}"

Buffer = ctypes.Array[ctypes.c_char]
Fill = Callable[[Buffer], object]


def entries(
    libraries: Mapping[str, Library], fill: Callable[[ctypes.CDLL, Buffer], object]
) -> dict[str, Fill | Absent]:
    return {n: x if isinstance(x, Absent) else partial(fill, x) for n, x in libraries.items()}


def checked(
    fills: Mapping[str, Fill | Absent], expected: bytes
) -> dict[str, Callable[[], object] | Absent]:
    """Each with a buffer of its own. Exits on a wrong answer."""
    calls: dict[str, Callable[[], object] | Absent] = {}
    for name, fill in fills.items():
        if isinstance(fill, Absent):
            calls[name] = fill
            continue
        out = ctypes.create_string_buffer(len(expected))
        fill(out)
        if out.raw != expected:
            sys.exit(f"{name} gives a wrong answer")
        calls[name] = partial(fill, out)
    return calls


def contest(
    fills: Mapping[str, Fill | Absent], expected: bytes, seconds: float
) -> dict[str, Result]:
    """The time for each of BATCH items."""
    return timed(checked(fills, expected), seconds, BATCH)
