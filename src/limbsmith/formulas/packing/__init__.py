"""Fills the lanes from within one job: independent operations of a formula share a vector.

Picks bring the operands of each vector operation into place. The result is an ordinary formula over
vectors of elements, which is lowered like any other.
"""

from collections.abc import Sequence
from dataclasses import replace

from limbsmith.fields.expressions import variable
from limbsmith.formulas.formula import Formula
from limbsmith.formulas.loops import Loop, Packing
from limbsmith.formulas.packing.placement import Placer, port_of
from limbsmith.formulas.packing.vectors import Members
from limbsmith.ir.program import PortKind
from limbsmith.targets.target import Target


def packed(loop: Loop, target: Target, name: str) -> Loop:
    """The same loop for one job. Whatever is not part of the state is in lane 0.

    The members of a part fill vectors in their order. Others go where they suit the first step,
    those that it writes apart from those that it does not.
    """
    lanes = target.lanes
    parts = {part: _filled(members, lanes) for part, members in loop.parts.items()}
    placed = {member for members in loop.parts.values() for member in members}
    state, movable = [vector for each in parts.values() for vector in each], []
    free = [member for member in loop.enter.outputs if member not in placed]
    for written in (False, True):
        vectors = _filled([x for x in free if (x in loop.steps[0].outputs) == written], lanes)
        movable += [range(len(state), len(state) + len(vectors))] if vectors else []
        state += vectors
    main = Placer(_writing_whole(loop.steps[0], state), target)
    best = main.search(state, movable)
    source = replace(loop, steps=tuple(_writing_whole(step, best.state) for step in loop.steps))

    def renamed(formula_name: str) -> str:
        return name + formula_name.removeprefix(loop.name)

    def spread(formula: Formula) -> Formula:
        if formula is source.steps[0]:
            return main.formula(best, renamed(formula.name))
        placer = Placer(formula, target)
        is_rare = formula not in source.steps or loop.runs.get(formula.name) == 0
        return placer.formula(placer.search(best.state, quick=is_rare), renamed(formula.name))

    enter, *steps, leave = map(spread, source.formulas)
    return replace(
        loop,
        name=name,
        enter=enter,
        steps=tuple(steps),
        leave=leave,
        packing=Packing(source, {port_of(members): members for members in best.state}),
        runs={renamed(step): count for step, count in loop.runs.items()},
        in_runs=tuple(map(renamed, loop.in_runs)),
        parts={part: tuple(map(port_of, each)) for part, each in parts.items()},
    )


def _writing_whole(step: Formula, state: Sequence[Members]) -> Formula:
    """A step that writes one lane of a vector must pass the others on."""
    written = (row for row in state if not step.outputs.keys().isdisjoint(row))
    kept = {
        member: step.inputs[member] if member in step.inputs else variable(member)
        for row in written
        for member in row
        if member and member not in step.outputs
    }
    kinds: dict[str, PortKind] = dict.fromkeys(kept, "limbs")
    return Formula(
        step.name, {**step.inputs, **kept}, {**step.outputs, **kept}, {**kinds, **step.kinds}
    )


def _filled(members: Sequence[str], lanes: int) -> list[Members]:
    padded = (*members, *[None] * (-len(members) % lanes))
    return [padded[at : at + lanes] for at in range(0, len(padded), lanes)]
