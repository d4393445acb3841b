"""Chooses between the two lowerings of a loop's steps: fused, or in stages."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from limbsmith.arith.scheme import Scheme
from limbsmith.formulas.formula import Formula
from limbsmith.formulas.loops import Loop, LoweredLoop, lower_loop, lower_loop_in_stages
from limbsmith.formulas.lowering import Lowered, lower
from limbsmith.formulas.stages import can_stage
from limbsmith.ir.program import Program
from limbsmith.ir.routine import run_counts
from limbsmith.schedule.cost import stays_decoded


def lowered_loop(loop: Loop, scheme: Scheme) -> LoweredLoop:
    def is_too_large(step: Formula) -> bool:
        if loop.compact or loop.runs.get(step.name) == 0:
            return True
        return not stays_decoded(lower(step, scheme).program, scheme.target)

    staged = [step.name for step in loop.steps if can_stage(step) and is_too_large(step)]
    return lower_loop_in_stages(loop, scheme, staged) if staged else lower_loop(loop, scheme)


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
