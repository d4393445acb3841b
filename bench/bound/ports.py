"""Weighs counts of work on the pipeline models of a CPU.

Each unit is weighed by itself, as if it shared no port with the others. That can only lower the
bound, as does leaving out every latency.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from bench.bound.work import SLOT, Work
from limbsmith.schedule.cost import port_loads
from limbsmith.schedule.pipelines import PIPELINES, Pipeline

# The family and the models of each core, as CPUID numbers them.
_CORES = {
    "icelake": (6, (106, 108, 125, 126, 140, 141)),
    "zen3": (25, (*range(0x10), *range(0x20, 0x60))),
    "zen4": (25, (*range(0x10, 0x20), *range(0x60, 0x80), *range(0xA0, 0xB0))),
    "zen5": (26, (*range(0x50), *range(0x60, 0x80))),
}
# Where a core has no pipeline of its own for a unit, it has the ports of this one.
_FORERUNNERS = {"zen4": "zen3"}


class Limit(NamedTuple):
    """The cycles for which some ports of a unit are busy with these kinds of work."""

    cycles: float
    unit: str
    ports: int
    kinds: tuple[str, ...]


def model_of(cpu: str) -> str | None:
    """For a name that `cpu_name` gives."""
    found = re.search(r"\(family (\d+), model (\d+)\)", cpu)
    family, model = map(int, found.groups()) if found else (0, 0)
    return next((name for name, (f, ms) in _CORES.items() if f == family and model in ms), None)


def limits(counts: Mapping[Work, int], model: str) -> list[Limit]:
    """The first is the bound. The others follow in order, each unit with its busiest ports."""
    width = _pipeline(model, "scalar").width
    found = [Limit(counts.get(SLOT, 0) / width, SLOT.unit, width, (SLOT.kind,))]
    for unit in {work.unit for work in counts} - {SLOT.unit}:
        pipeline = _pipeline(model, unit)
        kinds = {work.kind: count for work, count in counts.items() if work.unit == unit}
        loads = port_loads(kinds, pipeline)
        group = max(sorted(loads), key=loads.__getitem__)
        users = (k for k in sorted(kinds) if any(not x & ~group for x in pipeline.timings[k].uops))
        found.append(Limit(loads[group], unit, group.bit_count(), tuple(users)))
    return sorted(found, reverse=True)


def _pipeline(model: str, unit: str) -> Pipeline:
    known = {(each.name, each.unit): each for each in PIPELINES}
    wanted = ((model, f"{unit}-evex"), (model, unit), (_FORERUNNERS.get(model, model), unit))
    return next(known[key] for key in wanted if key in known)
