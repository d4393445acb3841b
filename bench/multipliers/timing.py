"""Checks multipliers against Python's integers, and then races them in the loops of loops.c."""

import ctypes
import random
import sys
import timeit
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise, product
from pathlib import Path
from typing import Generic, Literal, TypeVar

from bench.figures.results import Absent, Result
from bench.multipliers.contestants import Multiplier
from bench.ours import compiled
from bench.racing.clock import clocked
from limbsmith.crypto._timing import Timing
from limbsmith.toolchain.loaded import buffer

Loop = Literal["throughput", "latency", "shuffled"]
_Key = TypeVar("_Key", bound=Hashable)

# Long enough for the clock to recover from a neighbour's wide vectors during the warming burst.
_BURST_SECONDS = 1e-3
_CACHE_LINE = 64


@dataclass(frozen=True)
class Times(Generic[_Key]):
    """Seconds for one element, for one call of an empty function, and for one x86-64 core cycle."""

    of: Mapping[tuple[_Key, Loop], Result]
    dummy: Mapping[Loop, Timing]
    cycle: Timing


@cache
def _loops() -> ctypes.CDLL:
    return compiled(Path(__file__).with_name("loops.c"))


class Run:
    """A loop around a function, with elements a, b and c of its own, each starting a cache line."""

    def __init__(self, loop: Loop, function: int, a: bytes, b: bytes) -> None:
        self._size = len(a)
        stride = self._size + -self._size % _CACHE_LINE
        self._memory = buffer(bytes(3 * stride + _CACHE_LINE))
        start = ctypes.addressof(self._memory)
        self._places = [start + -start % _CACHE_LINE + stride * at for at in range(3)]
        ctypes.memmove(self._places[0], a, self._size)
        ctypes.memmove(self._places[1], b, self._size)
        self._call = partial(_loops()[loop], *map(ctypes.c_size_t, (function, *self._places)))

    def __call__(self, calls: int) -> None:
        self._call(ctypes.c_size_t(calls))

    def element(self, index: int) -> bytes:
        return ctypes.string_at(self._places[index], self._size)


def _start(multiplier: Multiplier, loop: Loop, a: Sequence[int], b: Sequence[int]) -> Run:
    return Run(loop, multiplier.address, multiplier.encode(a), multiplier.encode(b))


def _operands(multiplier: Multiplier) -> list[tuple[list[int], list[int]]]:
    """Pairs with a value for each lane: the largest first, and then random ones."""
    p, lanes, source = multiplier.modulus, multiplier.lanes, random.Random(1)
    drawn = [[source.randrange(p) for _ in range(lanes)] for _ in range(16)]
    return list(pairwise([[p - 1] * lanes, [p - 2] * lanes, *drawn]))


def check(name: object, multiplier: Multiplier, loop: Loop) -> None:
    """Exits on a wrong answer. The shuffled loop spoils its products, so throughput stands in."""
    p = multiplier.modulus
    for a, b in _operands(multiplier):
        run = _start(multiplier, "latency" if loop == "latency" else "throughput", a, b)
        run(8)
        if loop == "latency":
            result, expected = run.element(0), [pow(x, 2**8, p) for x in a]
        else:
            result, expected = run.element(2), [x * y % p for x, y in zip(a, b, strict=True)]
        if multiplier.decode(result) != expected:
            sys.exit(f"{name} disagrees with Python's integers")


def _calls_in_a_burst(run: Run) -> int:
    """An even number, estimated twice because a short trial is mostly Python's overhead."""
    calls = 256
    for _ in range(2):
        seconds = min(timeit.repeat(partial(run, calls), number=1, repeat=3))
        calls = 2 * max(1, round(calls * _BURST_SECONDS / seconds / 2))
    return calls


def raced(
    runs: Mapping[_Key, tuple[Run, int]], seconds: float
) -> tuple[dict[_Key, Timing], Timing]:
    """Given each run with the elements in one call: the seconds for an element, and for a cycle."""
    calls = {key: _calls_in_a_burst(run) for key, (run, _) in runs.items()}
    bursts = {key: partial(run, calls[key]) for key, (run, _) in runs.items()}
    items = {key: calls[key] * lanes for key, (_, lanes) in runs.items()}
    each, cycle = clocked(bursts, seconds, items)
    return {key: x for key, x in each.items() if isinstance(x, Timing)}, cycle


def measure(
    entries: Mapping[_Key, Multiplier | Absent], loops: Sequence[Loop], seconds: float
) -> Times[_Key]:
    """Exits if any contestant gives a wrong answer."""
    runs: dict[Hashable, tuple[Run, int]] = {}
    for (key, entry), loop in product(entries.items(), loops):
        if isinstance(entry, Multiplier):
            check(key, entry, loop)
            runs[key, loop] = _start(entry, loop, *_operands(entry)[-1]), entry.lanes
    zero, dummy = bytes(_CACHE_LINE), ctypes.cast(_loops().dummy, ctypes.c_void_p).value or 0
    runs |= {loop: (Run(loop, dummy, zero, zero), 1) for loop in loops}
    each, cycle = raced(runs, seconds)
    results = {
        (key, loop): entry if isinstance(entry, Absent) else each[key, loop]
        for key, entry in entries.items()
        for loop in loops
    }
    return Times(results, {loop: each[loop] for loop in loops}, cycle)
