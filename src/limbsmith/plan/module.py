"""Builds, schedules and proves all the code of one field on one target."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache

from limbsmith.arith.exponents import inverse_root, inversion, square_root
from limbsmith.arith.scheme import Scheme
from limbsmith.formulas.loops import Loop, LoweredLoop
from limbsmith.formulas.lowering import Lowered, lower
from limbsmith.formulas.operations import operations
from limbsmith.formulas.stages import Staged
from limbsmith.ir.program import Program
from limbsmith.ir.routine import calls_in
from limbsmith.plan.inversion import divsteps_if_cheaper
from limbsmith.plan.steps import lowered_loops
from limbsmith.prove.claim import LoopProof, Proof, RoutineClaim, RoutineProof, StagedProof
from limbsmith.prove.composition import prove_loop, prove_routine, prove_stages
from limbsmith.prove.divsteps import DivstepProof, prove_divsteps
from limbsmith.prove.packing import prove_packing
from limbsmith.prove.programs import prove
from limbsmith.schedule.cost import Cost
from limbsmith.schedule.order import FULL_EFFORT, schedule

INTERFACE = (
    "set_u32",
    "from_bytes",
    "to_bytes",
    "add",
    "sub",
    "neg",
    "mul",
    "sqr",
    "mul_u32",
    "inv",
    "sqrt",
    "is_zero",
    "equal",
    "select",
    "cswap",
)


@dataclass(frozen=True)
class Contents:
    """What a module offers: functions of the field interface, and loops. The loops that are named
    in `unjudged` have no say in the choice of scheme. Beyond the interface there is `inv_sqrt`."""

    functions: tuple[str, ...] = INTERFACE
    loops: tuple[Loop, ...] = ()
    unjudged: tuple[str, ...] = ()

    @property
    def judged(self) -> tuple[Loop, ...]:
        return tuple(loop for loop in self.loops if loop.name not in self.unjudged)

    @property
    def is_compact(self) -> bool:
        """Where size counts in every loop, an inverse is a power, which adds hardly any code."""
        return bool(self.loops) and all(loop.compact for loop in self.loops)


@dataclass(frozen=True)
class Module:
    """Proved code. Programs that are not among `functions` are there for the Routines to call.

    `inv` is either among the `routines`, as a power, or is `divsteps`.
    """

    scheme: Scheme
    functions: tuple[str, ...]
    programs: Mapping[str, Proof]
    routines: Mapping[str, RoutineProof]
    loops: tuple[LoopProof, ...]
    divsteps: DivstepProof | None = None


def build_module(scheme: Scheme, contents: Contents) -> Module:
    """Raises UnfitError if some function cannot be built, and ProofError if one is not proved."""
    field, target = scheme.layout.field, scheme.target
    formulas = operations(field)
    effort = FULL_EFFORT if scheme.reorders else 1
    loops = lowered_loops(contents.loops, scheme)
    staged = (step for loop in loops for step in loop.steps if isinstance(step, Staged))
    shared = {name: stage for step in staged for name, stage in step.stages.items()}
    proofs: dict[Program, Proof] = {}

    @cache
    def function(name: str) -> Lowered:
        return shared.get(name) or lower(formulas[name], scheme)

    @cache
    def scheduled(program: Program) -> tuple[Program, Cost]:
        return schedule(program, target, effort)

    def proved(lowered: Lowered) -> Proof:
        if lowered.program not in proofs:
            proofs[lowered.program] = prove(scheduled(lowered.program)[0], lowered.claim)
        return proofs[lowered.program]

    def proved_step(step: Lowered | Staged) -> Proof | StagedProof:
        if isinstance(step, Lowered):
            return proved(step)
        stages = {name: proved(stage) for name, stage in step.stages.items()}
        return prove_stages(step.routine, step.claim, stages)

    def proved_loop(loop: Loop, lowered: LoweredLoop) -> LoopProof:
        enter, leave = proved(lowered.enter), proved(lowered.leave)
        steps = tuple(map(proved_step, lowered.steps))
        if loop.packing:
            for proof, source in zip(
                (enter, *steps, leave), loop.packing.source.formulas, strict=True
            ):
                prove_packing(proof.claim, source.outputs, target.lanes, loop.packing.state)
        return replace(prove_loop(loop.name, enter, steps, leave), parts=loop.parts)

    claim = RoutineClaim(field.modulus, scheme.stored, "inverse", field.root_of_unity())
    wanted, divsteps = [], None
    if "inv" in contents.functions:
        chain = inversion(field)
        if not contents.is_compact:
            divsteps = divsteps_if_cheaper(
                field, target, chain, lambda name: scheduled(function(name).program)[1]
            )
        wanted += [] if divsteps else [(chain, claim)]
    if "sqrt" in contents.functions:
        wanted.append((square_root(field), replace(claim, computes="square_root")))
    if "inv_sqrt" in contents.functions:
        wanted.append((inverse_root(field), replace(claim, computes="inverse_square_root")))
    callers = [routine for routine, _ in wanted] + ([divsteps.routine] if divsteps else [])
    called = {call.program for routine in callers for call in calls_in(routine.body)}
    programs = {
        name: proved(function(name))
        for name in formulas
        if name in called or name in contents.functions
    }
    routines = {routine.name: prove_routine(routine, each, programs) for routine, each in wanted}
    inverse = (
        prove_divsteps(divsteps.routine, divsteps.stages, programs, field.modulus, scheme.stored)
        if divsteps
        else None
    )
    loop_proofs = tuple(map(proved_loop, contents.loops, loops))
    return Module(scheme, contents.functions, programs, routines, loop_proofs, inverse)
