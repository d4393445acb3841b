"""Chooses between the two lowerings of a loop's steps: fused, or in stages."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from limbsmith.arith.scheme import AnyScheme
from limbsmith.formulas.formula import Formula
from limbsmith.formulas.loops import AnyLoweredLoop, Loop, lower_loops
from limbsmith.formulas.lowering import Lowered, lower
from limbsmith.formulas.stages import can_compact, can_stage
from limbsmith.ir.program import Program
from limbsmith.ir.routine import run_counts
from limbsmith.schedule.cost import stays_decoded


def lowered_loops(loops: Sequence[Loop], scheme: AnyScheme) -> list[AnyLoweredLoop]:
    return lower_loops(loops, scheme, [n for loop in loops for n in _to_stage(loop, scheme)])


def lowered_loop(loop: Loop, scheme: AnyScheme) -> AnyLoweredLoop:
    return lowered_loops([loop], scheme)[0]


def _to_stage(loop: Loop, scheme: AnyScheme) -> list[str]:
    """A step with no product is not worth holding the state to stored elements, unless another
    step does that already. Then `enter` and `leave` follow, if they multiply or only copy."""
    staged = [
        step.name
        for step in loop.steps
        if can_stage(step)
        and (loop.is_for_size(step) or step.name in loop.staged or _is_too_large(step, scheme))
    ]
    small = [step.name for step in loop.steps if loop.is_for_size(step) and can_compact(step)]
    small += [end.name for end in (loop.enter, loop.leave) if can_stage(end) or _only_copies(end)]
    return staged + small if staged or loop.compact else []


def _only_copies(formula: Formula) -> bool:
    return can_compact(formula) and all(node.kind == "input" for node in formula.outputs.values())


def _is_too_large(step: Formula, scheme: AnyScheme) -> bool:
    return not stays_decoded(lower(step, scheme).program, scheme.target)


def workload_of(loop: Loop, scheme: AnyScheme) -> Mapping[Program, int]:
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
