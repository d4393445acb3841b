"""Counts the work that a call of a C function really executes, under the stepper."""

import ctypes
from collections import Counter, defaultdict
from functools import cache, partial
from pathlib import Path

from bench.bound.work import Work, works_of
from limbsmith.toolchain.loaded import machine
from limbsmith.toolchain.stepper.decoder import instruction_at
from limbsmith.toolchain.symbols import symbols_of


class _Place(ctypes.Structure):
    """`Dl_info`."""

    _fields_ = (("file", ctypes.c_char_p), ("base", ctypes.c_size_t), ("_", ctypes.c_size_t * 2))


def visits_of(call: "partial[object]") -> dict[int, int]:
    """How often the instruction at each address runs, in a call of a function of `ctypes`."""
    words: list[int] = []
    # ctypes itself turns the arguments into words, by passing them to a function of ours.
    receiver = ctypes.CFUNCTYPE(None, *[ctypes.c_size_t] * len(call.args))(
        lambda *given: words.extend(given)
    )
    ctypes.cast(receiver, ctypes.CFUNCTYPE(None))(*call.args)
    function = ctypes.cast(call.func, ctypes.c_void_p).value  # type: ignore[arg-type]
    assert function
    return machine().visits(function, *words)


def work_in(visits: dict[int, int]) -> Counter[Work]:
    counts: Counter[Work] = Counter()
    for pc, times in visits.items():
        for work in _works_at(pc):
            counts[work] += times
    return counts


def by_function(visits: dict[int, int]) -> dict[str, dict[int, int]]:
    """Code that has no symbol goes by the name of its file."""
    parts: dict[str, dict[int, int]] = defaultdict(dict)
    name, code, place = "", range(0), _Place()
    for pc in sorted(visits):
        if pc not in code:
            ctypes.CDLL(None).dladdr(ctypes.c_size_t(pc), ctypes.byref(place))
            file = Path(place.file.decode())
            found = ((n, at) for n, at in _functions(file, place.base) if pc in at)
            name, code = next(found, (file.name, range(0)))
        parts[name][pc] = visits[pc]
    return parts


@cache
def _functions(file: Path, base: int) -> list[tuple[str, range]]:
    symbols = symbols_of(file) if file.is_file() else ()
    return [(x.name, range(base + x.code.start, base + x.code.stop)) for x in symbols if x.code]


@cache
def _works_at(pc: int) -> tuple[Work, ...]:
    return tuple(works_of(instruction_at(pc)))
