"""Builds, schedules and proves all the code of one field on one target."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from limbsmith.arith.binary.routines import binary_routines
from limbsmith.arith.binary.scheme import BinaryScheme
from limbsmith.arith.binary.software import word_product
from limbsmith.arith.exponents import inverse_root, inversion, square_root
from limbsmith.arith.scheme import AnyScheme, Scheme
from limbsmith.formulas.binary_parts import PARTS, lower_part
from limbsmith.formulas.formula import Formula
from limbsmith.formulas.loops import AnyLoweredLoop, Loop
from limbsmith.formulas.lowering import Lowered, lower
from limbsmith.formulas.operations import operations
from limbsmith.formulas.stages import Staged
from limbsmith.ir.program import Program
from limbsmith.ir.routine import Routine, calls_in
from limbsmith.plan.inversion import divsteps_if_cheaper
from limbsmith.plan.steps import lowered_loops
from limbsmith.prove.binary.programs import prove_binary
from limbsmith.prove.binary.routines import prove_binary_routine
from limbsmith.prove.claim import LoopProof, Proof, RoutineClaim, RoutineProof, StagedProof
from limbsmith.prove.composition import prove_loop, prove_routine, prove_stages
from limbsmith.prove.divsteps import DivstepProof, prove_divsteps
from limbsmith.prove.packing import prove_packing
from limbsmith.prove.programs import prove
from limbsmith.schedule.cost import Cost
from limbsmith.schedule.order import FULL_EFFORT, schedule
from limbsmith.targets.carryless import multiplies_in_software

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
# `inv_sqrt` of two elements by turns, so that each squaring runs while the other waits.
TWO_ROOTS = "inv_sqrt_twice"


@dataclass(frozen=True)
class Contents:
    """What a module offers: functions of the field interface, `inv_sqrt` or TWO_ROOTS; loops;
    and formulas over stored elements. Those in `unjudged` have no say in the choice of scheme."""

    functions: tuple[str, ...] = INTERFACE
    loops: tuple[Loop, ...] = ()
    unjudged: tuple[str, ...] = ()
    formulas: tuple[Formula, ...] = ()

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

    `inv` is either among the `routines`, as a power, or is `divsteps`. The `helpers` stand in for
    word operations that the target has no instruction for.
    """

    scheme: AnyScheme
    functions: tuple[str, ...]
    programs: Mapping[str, Proof]
    routines: Mapping[str, RoutineProof]
    loops: tuple[LoopProof, ...]
    divsteps: DivstepProof | None = None
    formulas: tuple[Proof, ...] = ()
    helpers: tuple[Proof, ...] = ()


class _Prover:
    """Lowers, schedules and proves the Programs of one module, each of them once."""

    def __init__(self, scheme: AnyScheme, loops: Sequence[AnyLoweredLoop]) -> None:
        self._scheme = scheme
        self._prove = prove_binary if isinstance(scheme, BinaryScheme) else prove
        self._formulas = operations(scheme.layout.field)
        staged = (x for y in loops for x in (y.enter, *y.steps, y.leave) if isinstance(x, Staged))
        self._functions = {name: stage for step in staged for name, stage in step.stages.items()}
        self._scheduled: dict[Program, tuple[Program, Cost]] = {}
        self.proofs: dict[Program, Proof] = {}

    def function(self, name: str) -> Lowered:
        if name not in self._functions:
            if isinstance(self._scheme, BinaryScheme) and name in PARTS:
                self._functions[name] = Lowered(*lower_part(name, self._scheme), (), {})
            else:
                self._functions[name] = lower(self._formulas[name], self._scheme)
        return self._functions[name]

    def scheduled(self, program: Program) -> tuple[Program, Cost]:
        if program not in self._scheduled:
            effort = FULL_EFFORT if self._scheme.reorders else 1
            self._scheduled[program] = schedule(program, self._scheme.target, effort)
        return self._scheduled[program]

    def proved(self, lowered: Lowered) -> Proof:
        program = lowered.program
        if program not in self.proofs:
            self.proofs[program] = self._prove(self.scheduled(program)[0], lowered.claim)
        return self.proofs[program]

    def programs(self, names: Collection[str], callers: Iterable[Routine]) -> dict[str, Proof]:
        """The named functions, and all that the Routines call."""
        wanted = {*names, *(call.program for each in callers for call in calls_in(each.body))}
        known = (*self._formulas, *PARTS)
        return {name: self.proved(self.function(name)) for name in known if name in wanted}

    def loop(self, loop: Loop, lowered: AnyLoweredLoop) -> LoopProof:
        enter, leave = self._step(lowered.enter), self._step(lowered.leave)
        steps = tuple(map(self._step, lowered.steps))
        if loop.packing:
            lanes, sources = self._scheme.target.lanes, loop.packing.source.formulas
            for proof, source in zip((enter, *steps, leave), sources, strict=True):
                prove_packing(proof.claim, source.outputs, lanes, loop.packing.state)
        proved = prove_loop(loop.name, enter, steps, leave)
        return replace(proved, parts=loop.parts, in_runs=loop.in_runs)

    def _step(self, step: Lowered | Staged) -> Proof | StagedProof:
        if isinstance(step, Lowered):
            return self.proved(step)
        stages = {name: self.proved(stage) for name, stage in step.stages.items()}
        return prove_stages(step.routine, step.claim, stages)


def build_module(scheme: AnyScheme, contents: Contents) -> Module:
    """Raises UnfitError if some function cannot be built, and ProofError if one is not proved."""
    loops = lowered_loops(contents.loops, scheme)
    prover = _Prover(scheme, loops)
    if isinstance(scheme, BinaryScheme):
        module = _binary_functions(scheme, contents, prover)
    else:
        module = _prime_functions(scheme, contents, prover)
    module = replace(
        module,
        loops=tuple(map(prover.loop, contents.loops, loops)),
        formulas=tuple(prover.proved(lower(formula, scheme)) for formula in contents.formulas),
    )
    multiplies = any(op.kind == "clmul" for program in prover.proofs for op in program.ops)
    if multiplies and multiplies_in_software(scheme.target):
        return replace(module, helpers=(prove_binary(*word_product(scheme.target)),))
    return module


def _prime_functions(scheme: Scheme, contents: Contents, prover: _Prover) -> Module:
    field, target = scheme.layout.field, scheme.target
    claim = RoutineClaim(field.modulus, scheme.stored, "inverse", field.root_of_unity())
    wanted, divsteps = [], None
    if "inv" in contents.functions:
        chain = inversion(field)
        if not contents.is_compact:
            divsteps = divsteps_if_cheaper(
                field, target, chain, lambda n: prover.scheduled(prover.function(n).program)[1]
            )
        wanted += [] if divsteps else [(chain, claim)]
    if "sqrt" in contents.functions:
        wanted.append((square_root(field), replace(claim, computes="square_root")))
    for name in (name for name in ("inv_sqrt", TWO_ROOTS) if name in contents.functions):
        root = replace(inverse_root(field), name=name)
        wanted.append((root, replace(claim, computes="inverse_square_root")))
    callers = [routine for routine, _ in wanted] + ([divsteps.routine] if divsteps else [])
    programs = prover.programs(contents.functions, callers)
    routines = {routine.name: prove_routine(routine, each, programs) for routine, each in wanted}
    inverse = (
        prove_divsteps(divsteps.routine, divsteps.stages, programs, field.modulus, scheme.stored)
        if divsteps
        else None
    )
    return Module(scheme, contents.functions, programs, routines, (), inverse)


def _binary_functions(scheme: BinaryScheme, contents: Contents, prover: _Prover) -> Module:
    wanted = binary_routines(scheme, contents.functions)
    programs = prover.programs(contents.functions, (routine for routine, _ in wanted))
    routines = {each.name: prove_binary_routine(each, claim, programs) for each, claim in wanted}
    return Module(scheme, contents.functions, programs, routines, ())
