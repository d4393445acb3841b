"""Divsteps with one multiplication for each coefficient: g - (g0 / f0) f.

The quotients of a batch of steps are found first, by crossed steps on a copy of the heads of f and
g. That copy drifts to (alpha f, beta g), so each quotient is g0 alpha / (f0 beta); the divisions
are then made together, one in each lane. A step on the heads waits for the one before, so the
cofactors run a batch late, to fill that time. A sweep takes two steps, which halves the stores. It
does not reduce g; a pass before every few sweeps does.
"""

from dataclasses import replace

from limbsmith.arith.builder import UnfitError
from limbsmith.arith.rings.inverse.coefficients import (
    BATCH,
    F0,
    Combination,
    Layout,
    crossed,
    leading,
    lower_sweep,
    reciprocal,
    swept,
    times,
    upper_sweep,
)
from limbsmith.arith.rings.inverse.decisions import G0, SWAP, held, select, spread, steps_of
from limbsmith.arith.rings.residues import Residues
from limbsmith.arith.rings.stages import Value
from limbsmith.ir.arrays.procedures import Array, Limit, Loop, Place, Stage, Statement, looped

_HEAD_F, _HEAD_G, _ALPHA, _BETA = map(Place, ("head_f", "head_g", "alpha", "beta"))
# An entry for each step of a batch. The first three are written as the last two are read.
_ABOVE, _BELOW, _CHOICES, _QUOTIENTS, _SWAPS = _LOGS = tuple(
    map(Place, ("above", "below", "choices", "quotients", "swaps"))
)


def quotient_scratch(layout: Layout) -> list[Array]:
    entries = BATCH * layout.builder().lanes.period + layout.lanes
    return [
        *(layout.array(head.array, BATCH + layout.lanes) for head in (_HEAD_F, _HEAD_G)),
        *(layout.array(drift.array, layout.lanes) for drift in (_ALPHA, _BETA)),
        *(layout.array(log.array, entries) for log in _LOGS),
    ]


def quotient_steps(layout: Layout) -> Loop:
    if layout.is_wide or layout.batch != BATCH:
        raise UnfitError("quotients are for long elements in 16-bit lanes")
    steps, run = steps_of(layout.ring), _run_length(layout)
    taken = (("b", -BATCH), ("h", -run), ("j", -2))
    left, late = Limit(1, steps, taken), Limit(1, steps + BATCH, taken)
    combine = _subtracted(layout, run)
    upper, lower = upper_sweep(layout, combine, left), lower_sweep(layout, combine, 1)
    head = (
        *leading(layout, _HEAD_F, _HEAD_G),
        _logged(layout, run),
        looped(swept(layout, _HEAD_F, _HEAD_G, crossed(layout)), i=BATCH // layout.width),
    )
    is_later = Limit(1, 0, (("b", 1),))
    finding = (
        _when(is_later, _reduced(layout, lower)),
        looped(
            _when(left, looped(*head, k=2)),
            _when(is_later, _when(late, lower, index="once")),
            j=run // 2,
        ),
    )
    applying = (_reduced(layout, upper), looped(upper, j=run // 2))
    batch = (
        _heads(layout),
        looped(*finding, h=BATCH // run),
        _when(Limit(1, steps, taken[:1]), _divided(layout), looped(*applying, h=BATCH // run)),
    )
    return Loop("b", layout.batches + 1, batch)


def _when(limit: Limit, *body: Statement, index: str = "due") -> Loop:
    return Loop(index, 1, body, limit)


def _quotient(layout: Layout, b: Residues) -> Value:
    above, below = (b.load(log.by(i=layout.lanes), layout.factor_bound) for log in (_ABOVE, _BELOW))
    return b.canonical(b.montgomery(above, reciprocal(layout, b, below)))


def _run_length(layout: Layout) -> int:
    """The steps that g can take between reductions."""
    b = layout.builder()
    largest = b.load(_HEAD_G, layout.bound)
    growth = b.montgomery(largest, _quotient(layout, b)).bound
    room = (layout.bound - b.within(largest, layout.factor_bound).bound) // growth
    if room < 2:
        raise UnfitError("a sum of products modulo q outgrows its lane")
    return min(1 << room.bit_length() - 1, BATCH)


def _entry(layout: Layout, log: Place, run: int) -> Place:
    """Of the first step in a sweep."""
    period = layout.builder().lanes.period
    return log.by(h=period * run, j=2 * period)


def _subtracted(layout: Layout, run: int) -> Combination:
    def combine(b: Residues, first: Place, second: Place) -> tuple[Value, Value]:
        # Before anything is held, or clang would load them again in each pass.
        quotients, swaps = (
            [spread(b, _entry(layout, log, run) + step * b.lanes.period, bound) for step in (0, 1)]
            for log, bound in ((_QUOTIENTS, layout.ring.q // 2), (_SWAPS, 1))
        )
        def less(g: Value, f: Value, step: int) -> Value:
            product = b.montgomery(f, quotients[step])
            return b.sub(replace(g, bound=layout.bound - product.bound), product)

        f0, f1, g0, g1 = (b.load(x, layout.bound) for x in (first, first + 1, second + 1, second + 2))
        f, g = select(b, swaps[0], g0, f0), less(g1, f1, 0)
        return select(b, swaps[1], g, f), less(g, f, 1)

    return combine


def _heads(layout: Layout) -> Stage:
    b = layout.builder()
    for head, name, spare in ((_HEAD_F, "f", 0), (_HEAD_G, "g", 1)):
        for at in range(0, BATCH + spare, layout.lanes):
            b.store(head + at, b.load(Place(name, at), layout.bound))
    for drift in (_ALPHA, _BETA):
        b.store(drift, b.const(1))
    return b.stage("The heads of f and g.")


def _logged(layout: Layout, run: int) -> Stage:
    """No later step waits for this, so it is left to the scalar unit."""
    b, period = layout.builder(1), layout.builder().lanes.period
    f0, g0, alpha, beta = (b.load(x, layout.factor_bound) for x in (F0, G0, _ALPHA, _BETA))
    swap, below = b.load(SWAP, 1), times(layout, b, f0, beta)
    for log, x in ((_ABOVE, times(layout, b, g0, alpha)), (_BELOW, below), (_CHOICES, swap)):
        for at in range(period):
            b.store(_entry(layout, log, run).by(k=period) + at, x)
    b.store(_ALPHA, select(b, swap, beta, alpha))
    b.store(_BETA, below)
    return b.stage("This step's quotient, as a fraction.")


def _divided(layout: Layout) -> Statement:
    b = layout.builder()
    b.store(_QUOTIENTS.by(i=layout.lanes), _quotient(layout, b))
    b.store(_SWAPS.by(i=layout.lanes), b.load(_CHOICES.by(i=layout.lanes), 1))
    return looped(b.stage("The batch's quotients."), i=BATCH * b.lanes.period // layout.lanes)


def _reduced(layout: Layout, sweep: Loop) -> Loop:
    """Covers what the sweep reads of the second of its pair."""
    (stage,), limit = sweep.body, sweep.limit
    assert isinstance(stage, Stage)
    assert limit
    b = layout.builder()
    for op in stage.ops:
        if op.kind == "store" and op.place and op.place.array in "gw":
            b.store(op.place, b.within(b.load(op.place, layout.bound), layout.factor_bound))
    outer = tuple((index, by) for index, by in limit.strides if index != "j")
    longer = Limit(limit.size, limit.start + layout.spare, outer)
    return Loop("i", sweep.count + layout.spare // limit.size, (b.stage("Reduce."),), longer)
