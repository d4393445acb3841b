"""Chooses between the two lowerings of a loop: one fused step, or a step in stages."""

from collections.abc import Mapping

from limbsmith.arith.scheme import Scheme
from limbsmith.formulas.loops import Loop, LoweredLoop, lower_loop, lower_loop_in_stages
from limbsmith.formulas.lowering import Lowered, lower
from limbsmith.formulas.stages import can_stage
from limbsmith.ir.program import Program
from limbsmith.ir.routine import unrolled
from limbsmith.schedule.cost import stays_decoded


def lowered_loop(loop: Loop, scheme: Scheme) -> LoweredLoop:
    if can_stage(loop.step) and not stays_decoded(lower(loop.step, scheme).program, scheme.target):
        return lower_loop_in_stages(loop, scheme)
    return lower_loop(loop, scheme)


def runs_per_step(loop: LoweredLoop) -> Mapping[Program, int]:
    """The Programs of one step, and how often each of them runs."""
    if isinstance(loop.step, Lowered):
        return {loop.step.program: 1}
    called = [call.program for call in unrolled(loop.step.routine.body)]
    return {stage.program: called.count(name) for name, stage in loop.step.stages.items()}
