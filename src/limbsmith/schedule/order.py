"""List scheduling: the order in which a Program's operations are printed.

A CPU reorders only what fits its window, so independent chains must already stand side by side in
the code. Interleaving too far costs registers. The reach of the scheduler trades one against the
other, and the cost model picks the reach.
"""

from bisect import insort
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product
from statistics import geometric_mean

from limbsmith.ir.ops import Op
from limbsmith.ir.program import Program
from limbsmith.schedule.chains import has_chains, orders_by_turns
from limbsmith.schedule.cost import Cost, cost_of, pass_cycles
from limbsmith.schedule.demand import on_demand
from limbsmith.schedule.in_order import in_order
from limbsmith.schedule.pipelines import Pipeline, pipelines_of, take_ports, work_of
from limbsmith.targets.target import Target

FULL_EFFORT = 3
_REACHES = (32, 64, 128)


@lru_cache(maxsize=64)
def schedule(program: Program, target: Target, effort: int) -> tuple[Program, Cost]:
    """The cheapest order found, with its cost. Effort 1 tries the order as built and limb by
    limb, 2 also one list schedule, and 3 every reach on every pipeline, and new chains for a
    loop's step. Assembly with carry chains keeps its order, as they leave little to move. Other
    assembly is list-scheduled by its back end, which effort 2 starts from `on_demand`, and 3 from
    either."""
    program = replace(program, assembly=True) if in_order(target) else program
    if program.assembly and target.carry_flags:
        return program, cost_of(program, target)
    orders = dict.fromkeys(_orders(program, target, effort))
    candidates = (_with_loads(program, ops) for ops in orders)
    costed = ((candidate, cost_of(candidate, target)) for candidate in candidates)
    best, cost = min(costed, key=lambda pair: round(pair[1].score, 4))
    if effort == FULL_EFFORT and has_chains(program):
        turns = dict.fromkeys(orders_by_turns(program, target, pipelines_of(target)[-1]))
        best = min(
            (best, *(_with_loads(program, ops) for ops in turns)),
            key=lambda each: round(geometric_mean(pass_cycles(each, target).values()), 4),
        )
        cost = cost_of(best, target)
    return best, cost


def least_effort(target: Target) -> int:
    """The least at which costs are fair to compare. An in-order core makes up for no bad order."""
    return 2 if in_order(target) and not target.carry_flags else 1


def _orders(program: Program, target: Target, effort: int) -> Iterator[tuple[Op, ...]]:
    ops = tuple(op for op in program.ops if op.args)
    if program.assembly and effort > 1:
        yield on_demand(program)
        if effort < FULL_EFFORT:
            return
    yield ops
    if sum(port.kind == "limbs" for port in program.outputs) > 1:
        yield _limb_by_limb(program)
    if program.assembly:
        return
    pipelines = pipelines_of(target)
    tries = [(pipelines[-1], _REACHES[-1])] if effort > 1 else []
    # Where the order cannot be pinned, the compiler has the last word: one try is enough.
    if effort == FULL_EFFORT and target.syntax.pin:
        tries = list(product(pipelines, _REACHES))
    for pipeline, reach in tries:
        yield tuple(list_schedule(ops, target, pipeline, reach))


def _limb_by_limb(program: Program) -> tuple[Op, ...]:
    """All that the first limbs of the outputs need, then the second, and so on. Limbwise sums
    then keep almost nothing in registers."""
    rank: dict[int, int] = {}
    for port in program.outputs:
        for index, word in enumerate(port.words):
            rank[word] = min(index, rank.get(word, index))
    for op in reversed(program.ops):
        for arg in op.args:
            rank[arg] = min(rank[op.out], rank.get(arg, rank[op.out]))
    return tuple(sorted((op for op in program.ops if op.args), key=lambda op: rank[op.out]))


def list_schedule(ops: Sequence[Op], target: Target, pipeline: Pipeline, reach: int) -> list[Op]:
    """Fills the ports cycle by cycle, looking at most `reach` past the oldest operation left.

    Among those that are ready, the one that heads the longest chain goes first.
    """
    index_of = {op.out: index for index, op in enumerate(ops)}
    timings = [pipeline.timings[work_of(op, target)] for op in ops]
    users: list[list[int]] = [[] for _ in ops]
    blockers = [0] * len(ops)
    for index, op in enumerate(ops):
        for arg in op.args:
            if arg in index_of:
                users[index_of[arg]].append(index)
                blockers[index] += 1
    heights = [0] * len(ops)
    for index in reversed(range(len(ops))):
        heights[index] = timings[index].latency + max((heights[u] for u in users[index]), default=0)

    unblocked = sorted((-heights[i], i) for i, count in enumerate(blockers) if count == 0)
    earliest = [0] * len(ops)
    issued = [False] * (len(ops) + 1)
    order: list[Op] = []
    cycle = oldest = 0
    while unblocked:
        busy = 0
        for entry in [e for e in unblocked if e[1] < oldest + reach and earliest[e[1]] <= cycle]:
            index = entry[1]
            taken = take_ports(busy, timings[index].uops)
            if taken is None:
                continue
            busy, issued[index] = taken, True
            order.append(ops[index])
            unblocked.remove(entry)
            for user in users[index]:
                earliest[user] = max(earliest[user], cycle + timings[index].latency)
                blockers[user] -= 1
                if blockers[user] == 0:
                    insort(unblocked, (-heights[user], user))
        oldest = issued.index(False, oldest)
        cycle += 1
    return order


def _with_loads(program: Program, ops: Sequence[Op]) -> Program:
    """Puts each input and constant just ahead of its first use."""
    leaves = {op.out: op for op in program.ops if not op.args}
    order: list[Op] = []
    for op in ops:
        order += [leaves.pop(arg) for arg in op.args if arg in leaves]
        order.append(op)
    return replace(program, ops=(*order, *leaves.values()))
