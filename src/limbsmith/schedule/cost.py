"""What a Program costs, in modelled cycles."""

import heapq
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean, geometric_mean

from limbsmith.ir.ops import MULTIPLIES, PAIRS
from limbsmith.ir.program import Program, fed_back
from limbsmith.schedule.back_ends import assemble, listing_of
from limbsmith.schedule.in_order import in_order
from limbsmith.schedule.pipelines import DECODED, Pipeline, pipelines_of
from limbsmith.schedule.spills import Instruction, with_spills
from limbsmith.targets.target import Target

_STEADY_PASSES = 2


@dataclass(frozen=True)
class Cycles:
    """`latency` is one run alone; `throughput` is the bound that the busiest ports set."""

    latency: float
    throughput: float


@dataclass(frozen=True)
class Cost:
    operations: int
    multiplications: int
    spills: int
    cycles: Mapping[str, Cycles]

    @property
    def score(self) -> float:
        """Halfway between latency and throughput, as real code overlaps in part; every pipeline
        weighs the same."""
        return geometric_mean(1 + fmean((c.latency, c.throughput)) for c in self.cycles.values())

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(
            self.operations + other.operations,
            self.multiplications + other.multiplications,
            self.spills + other.spills,
            {
                name: Cycles(
                    ours.latency + other.cycles[name].latency,
                    ours.throughput + other.cycles[name].throughput,
                )
                for name, ours in self.cycles.items()
            },
        )


def cost_of(program: Program, target: Target) -> Cost:
    """The cost on every pipeline that runs the target, for all lanes together."""
    cycles, spills = _cycles(program, target)
    uncounted = ("trunc", "zext", "copy", *PAIRS)
    return Cost(
        sum(1 for op in program.ops if op.args and op.kind not in uncounted),
        sum(1 for op in program.ops if op.kind in (*MULTIPLIES, "mla2u", "mul", "mullo")),
        spills,
        cycles,
    )


def _cycles(program: Program, target: Target) -> tuple[dict[str, Cycles], int]:
    """The cycles on each core, and the spills."""
    is_estimate = target.carry_flags and not program.assembly
    if (cores := in_order(target)) and not is_estimate:
        counts, spills = cores.cycles(program, target)
        return {name: Cycles(count, count) for name, count in counts.items()}, spills
    stream, spills = _stream(program, target)
    return {
        pipeline.name: Cycles(_latency(stream, pipeline), _throughput(stream, pipeline))
        for pipeline in pipelines_of(target)
    }, spills


def pass_cycles(program: Program, target: Target) -> dict[str, float]:
    """On each core, the cycles for each pass of a loop in which a pass reads the ports that the one
    before it wrote."""
    if in_order(target):
        return {name: cycles.latency for name, cycles in _cycles(program, target)[0].items()}
    once, again = _passes(program, target, 1), _passes(program, target, 1 + _STEADY_PASSES)
    return {
        pipeline.name: max(
            _throughput(once, pipeline),
            (_latency(again, pipeline) - _latency(once, pipeline)) / _STEADY_PASSES,
        )
        for pipeline in pipelines_of(target)
    }


def _passes(program: Program, target: Target, count: int) -> list[Instruction]:
    if program.assembly:
        listing = assemble(program, target, tuple(port.name for port in program.outputs))
        return replace(listing, lines=listing.lines * count).stream()
    stream = with_spills(program, target)[0]
    fed = fed_back(program)
    later = [x._replace(args=(fed[x.out],)) if x.out in fed else x for x in stream]
    return stream + later * (count - 1)


def spilled_bytes(program: Program, target: Target) -> int:
    """The stack that the spills of a Program take, if no two of them share a place."""
    if cores := in_order(target):
        return cores.frame(program, target)
    if program.assembly:
        return assemble(program, target).frame
    results = {word for port in program.outputs for word in port.words}
    stores = (x for x in with_spills(program, target)[0] if x.work == "store")
    register = max(target.vector_bytes, target.register_bits * target.lanes // 8)
    return register * sum(x.args[0] not in results for x in stores)


def stays_decoded(program: Program, target: Target) -> bool:
    """Whether a loop over the Program fits the cache of decoded instructions on every pipeline."""
    if cores := in_order(target):
        return cores.fits_the_cache(program, target)
    stream, _ = _stream(program, target)
    return all(
        sum(len(pipeline.timings[each.work].uops) for each in stream) <= DECODED[pipeline.name]
        for pipeline in pipelines_of(target)
    )


def _stream(program: Program, target: Target) -> tuple[list[Instruction], int]:
    """Assembly is costed as it is printed, and C as a good compiler would allocate it."""
    if not program.assembly:
        return with_spills(program, target)
    listing = listing_of(program, target)
    return listing.stream(), listing.spills


def port_loads(works: Mapping[str, int], pipeline: Pipeline) -> dict[int, float]:
    """For groups of ports, as masks: the cycles of the work that no other port can take."""
    demand: Counter[int] = Counter()
    for work, count in works.items():
        for ports in pipeline.timings[work].uops:
            demand[ports] += count
    return {
        group: sum(count for ports, count in demand.items() if not ports & ~group)
        / group.bit_count()
        for group in {a | b for a in demand for b in demand}
    }


def _throughput(stream: Sequence[Instruction], pipeline: Pipeline) -> float:
    works = Counter(instruction.work for instruction in stream)
    uops = sum(count * len(pipeline.timings[work].uops) for work, count in works.items())
    return max((uops / pipeline.width, *port_loads(works, pipeline).values()))


def _latency(stream: Sequence[Instruction], pipeline: Pipeline) -> float:
    """Dispatches in order into a window, from which the oldest ready work takes a free port."""
    timings, window, slot = pipeline.timings, pipeline.window, 1 / pipeline.width
    ready: dict[int, int] = {}
    longest = max(timing.latency + len(timing.uops) for timing in timings.values())
    busy = [0] * (longest * len(stream) + 1)
    waiting = [0] * window
    front, end = 0.0, 0
    # This loop is most of the planner's time, so it compares by hand where max() would do.
    for work, out, args, _ in stream:
        timing = timings[work]
        cycle = 0
        for arg in args:
            if ready[arg] > cycle:
                cycle = ready[arg]
        for ports in timing.uops:
            front += slot
            if waiting[0] > front:
                front = waiting[0]
            if front > cycle:
                cycle = int(front)
            while not (free := ports & ~busy[cycle]):
                cycle += 1
            busy[cycle] |= 1 << (free.bit_length() - 1)
            heapq.heapreplace(waiting, cycle)
        cycle = ready[out] = cycle + timing.latency
        if cycle > end:
            end = cycle
    return end
