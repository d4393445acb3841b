"""What a Procedure costs, from its operations and the ports that can run them."""

from collections import Counter
from functools import cache
from itertools import accumulate
from statistics import geometric_mean

from limbsmith.ir.arrays.procedures import Book, Call, Stage, written
from limbsmith.schedule.pipelines import PIPELINES, Pipeline
from limbsmith.targets.target import Target
from limbsmith.targets.units import unit_of
from limbsmith.targets.units.scalar import SCALAR

# The rows of a timing table that each operation takes; any other is one "alu".
_WORK = {
    "const": "",
    "load": "load",
    "spread": "load",
    "store": "store",
    "pick": "shuffle",
    "mul": "multiply",
    "scale": "multiply multiply multiply alu",
    "montgomery": "multiply multiply multiply alu",
    "squeeze": "multiply multiply alu",
    "freeze": "multiply multiply multiply alu",
}
# A single lane shifts where a vector has a multiplier for upper halves.
_SINGLE_WORK = _WORK | {
    "scale": "multiply multiply multiply alu alu shift",
    "montgomery": "multiply multiply multiply alu alu shift",
    "squeeze": "multiply multiply alu alu shift",
    "freeze": "multiply multiply alu alu shift shift",
    "halve": "multiply multiply alu alu shift shift",
    "trim": "multiply multiply alu alu alu shift shift",
    "centre": "alu alu alu alu alu alu alu shift shift",
    "lift": "alu alu alu shift",
}
# Doubles are added where they are multiplied.
_DOUBLE_WORK = _WORK | {
    **dict.fromkeys(("add", "sub", "madd", "msub"), "multiply"),
    "reduce": "multiply " * 4,
    "mulmod": "multiply " * 7,
}
_CALL = 8
# The share of the issue width that compiled code attains.
_ATTAINED = 0.75


def cycles(book: Book, name: str, target: Target) -> float:
    """Modelled cycles for one call; every pipeline that runs the target weighs the same."""
    unit = unit_of(target)

    @cache
    def of(procedure: str) -> float:
        total = 0.0
        for statement, runs in written(book.procedures[procedure].body):
            if isinstance(statement, Call):
                total += runs * (_CALL + of(statement.procedure))
            else:
                kind = unit if statement.lanes > 1 else SCALAR
                work = _work(statement, kind.registers)
                rows = target.unit if statement.lanes > 1 else "scalar"
                total += runs * geometric_mean(
                    _bound(work, pipeline) for pipeline in PIPELINES if pipeline.unit == rows
                )
        return total

    return of(name)


def _work(stage: Stage, registers: int) -> Counter[str]:
    table = _DOUBLE_WORK if stage.word == "f64" else _WORK if stage.lanes > 1 else _SINGLE_WORK
    work = Counter(row for op in stage.ops for row in table.get(op.kind, "alu").split())
    if stage.lanes == 1:
        work["low multiply"] = work.pop("multiply", 0)
    spills = _spills(stage, registers)
    return work + Counter(load=2 * spills, store=spills)


def _spills(stage: Stage, registers: int) -> int:
    """How many values are computed while the registers are full, and not used at once."""
    last = {arg: position for position, op in enumerate(stage.ops) for arg in op.args}
    held = [position for position in last if stage.ops[position].args]
    changes = [0] * len(stage.ops)
    for position in held:
        changes[position] += 1
        changes[last[position]] -= 1
    live = list(accumulate(changes))
    return sum(live[at] > registers - 2 and last[at] - at > registers for at in held)


def _bound(work: Counter[str], pipeline: Pipeline) -> float:
    """Set by the issue width, or by the busiest set of ports."""
    uops: Counter[int] = Counter()
    for row, count in work.items():
        for ports in pipeline.timings.get(row, pipeline.timings["alu"]).uops:
            uops[ports] += count
    sets = {first | second for first in uops for second in uops}
    loads = (
        sum(count for ports, count in uops.items() if not ports & ~each) / each.bit_count()
        for each in sets
    )
    return max((work.total() + 1) / (pipeline.width * _ATTAINED), *loads)
