"""Chooses between the two lowerings of a loop's steps: fused, or in stages."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from limbsmith.arith.scheme import Scheme
from limbsmith.formulas.formula import Formula
from limbsmith.formulas.loops import Loop, LoweredLoop, lower_loops
from limbsmith.formulas.lowering import Lowered, lower
from limbsmith.formulas.stages import can_compact, can_stage
from limbsmith.ir.program import Program
from limbsmith.ir.routine import run_counts
from limbsmith.schedule.cost import stays_decoded


def lowered_loops(loops: Sequence[Loop], scheme: Scheme) -> list[LoweredLoop]:
    return lower_loops(loops, scheme, [n for loop in loops for n in _to_stage(loop, scheme)])


def lowered_loop(loop: Loop, scheme: Scheme) -> LoweredLoop:
    return lowered_loops([loop], scheme)[0]


def _to_stage(loop: Loop, scheme: Scheme) -> list[str]:
    """A step with no product is not worth holding the state to stored elements, unless another
    step does that already."""
    staged = [
        step.name
        for step in loop.steps
        if can_stage(step)
        and (loop.is_for_size(step) or step.name in loop.staged or _is_too_large(step, scheme))
    ]
    small = [step.name for step in loop.steps if loop.is_for_size(step) and can_compact(step)]
    return staged + small if staged or loop.compact else []


def _is_too_large(step: Formula, scheme: Scheme) -> bool:
    return not stays_decoded(lower(step, scheme).program, scheme.target)


def workload_of(loop: Loop, scheme: Scheme) -> Mapping[Program, int]:
    """The Programs of the steps that count, and how often each of them runs."""
    frequent = tuple(step for step in loop.steps if loop.runs.get(step.name, 1))
    rare = [step for step in loop.steps if step not in frequent]
    # A rare step that is staged holds the state to stored elements, so one of them must stay.
    kept = (*frequent, *[step for step in rare if can_stage(step)][:1])
    lowered = lowered_loop(replace(loop, steps=kept), scheme)
    counts: Counter[Program] = Counter()
    for formula, step in zip(frequent, lowered.steps, strict=False):
        runs = loop.runs.get(formula.name, 1)
        if isinstance(step, Lowered):
            counts[step.program] += runs
            continue
        for name, calls in run_counts(step.routine.body).items():
            counts[step.stages[name].program] += runs * calls
    return counts
