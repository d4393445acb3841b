"""Times the leading schemes on this CPU, and saves the fastest as a plan file."""

import shlex
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from limbsmith.arith.builder import UnfitError
from limbsmith.arith.scheme import AnyScheme, is_signed
from limbsmith.errors import InputError
from limbsmith.plan.binary import cost_in
from limbsmith.plan.choices import Choices
from limbsmith.plan.files import plan_text
from limbsmith.plan.module import Contents, Module, build_module
from limbsmith.plan.planner import Candidate, Refusal
from limbsmith.prove.claim import ProofError
from limbsmith.targets.target import Target
from limbsmith.toolchain.compiler import Compiler
from limbsmith.toolchain.host import cpu_name, runs_here
from limbsmith.toolchain.loaded import compiler_for
from limbsmith.toolchain.timing import (
    TIMED,
    Entrant,
    Job,
    Timing,
    field_entrant,
    race,
    running_timer,
    try_compiler,
)
from limbsmith.workflows.fields import built_for, field_of, plan_field, target_for
from limbsmith.workflows.saving import check_writable, save

_LEADERS = 4
_MOST_CANDIDATES = 12
# As a multiple of the best modelled cost.
_HOPELESS = 1.5
_ROUNDS = 200
_TRAITS: tuple[Callable[[AnyScheme], object], ...] = (
    lambda scheme: scheme.reduction,
    lambda scheme: scheme.product,
    lambda scheme: scheme.layout.count,
    is_signed,
)

_Item = TypeVar("_Item")


class Progress(Protocol):
    """Yields the items of a stage, and may show how many are done."""

    def __call__(self, stage: str, items: Sequence[_Item], /) -> Iterable[_Item]: ...


@dataclass(frozen=True)
class Measured(Generic[_Item]):
    """`modelled` is the cost model's score for the very code that was timed."""

    scheme: _Item
    modelled: float
    timings: Mapping[Job, Timing]

    @property
    def total(self) -> Timing:
        """Latency and throughput of mul and sqr weigh the same, as they do in the model."""
        timings = self.timings.values()
        return Timing(sum(t.minimum for t in timings), sum(t.median for t in timings))


@dataclass(frozen=True)
class Tuned(Generic[_Item]):
    """The first of the ranking is the one that was saved."""

    subject: str
    ranking: tuple[Measured[_Item], ...]
    refused: tuple[Refusal, ...]
    conditions: str

    @property
    def note(self) -> str:
        return f"The fastest of {len(self.ranking)} on {self.conditions}"[:1000]


def tune(
    text: str,
    target_name: str,
    output: Path,
    command: str | None,
    flags: str,
    choices: Choices,
    progress: Progress = lambda _, items: items,
) -> Tuned[AnyScheme]:
    """Writes nothing unless the whole field interface is proved for the winner."""
    field = field_of(text)
    target = target_for(field, target_name)
    compiler = prepared(target, built_for(field, target, choices), output, command, flags)
    refused: list[Refusal] = []
    with tempfile.TemporaryDirectory() as folder:
        try_compiler(compiler, Path(folder))
        (chosen,) = (
            plan_field(field, target, choices, TIMED) for _ in progress("Planning", [field])
        )
        schemes = shortlist([chosen.winner, *chosen.runners_up])
        others = (_proved(each, TIMED, refused) for each in progress("Proving", schemes[1:]))
        modules = _distinct([chosen.module, *filter(None, others)])
        entries = [(m.scheme, _modelled(m), field_entrant(m)) for m in modules]
        ranking = measure(entries, compiler, Path(folder), progress)
    for _ in progress("Proving the winner", [field]):
        while ranking and not _proved(ranking[0].scheme, Contents(), refused):
            del ranking[0]
    if not ranking:
        raise InputError(f"no timed plan can be proved in full: {refused[-1].reason}")
    winner = ranking[0].scheme
    subject = f"{field} on {winner.target.name}"
    tuned = Tuned(subject, tuple(ranking), tuple(refused), conditions_of(compiler))
    save(output.parent, {output.name: plan_text(winner, [f"{field}: {winner}", tuned.note])})
    return tuned


def prepared(
    named: Target, built: Target, output: Path, command: str | None, flags: str
) -> Compiler:
    """Refuses what cannot be timed or saved. `built` is the target with what the code needs."""
    if not runs_here(built):
        raise InputError(f"this CPU cannot run {named.name}: tune on a machine that can")
    compiler = compiler_for(named, command, flags)
    if output.name in ("", ".."):
        raise InputError(f"{str(output)!r} is a folder: give the plan a file name")
    check_writable(output.parent, [output.name])
    return compiler


def conditions_of(compiler: Compiler) -> str:
    return f"{cpu_name()}, with {shlex.join([*compiler.command, *compiler.flags])}"


def shortlist(ranking: Sequence[Candidate[AnyScheme]]) -> list[AnyScheme]:
    """The model's best few, then the best of each other reduction, product, limb count and sign.
    The model is at its weakest in comparing unlike code."""
    schemes = [candidate.scheme for candidate in ranking[:_LEADERS]]
    for candidate in ranking[_LEADERS:]:
        novel = any(trait(candidate.scheme) not in map(trait, schemes) for trait in _TRAITS)
        if novel and candidate.cost.score <= _HOPELESS * ranking[0].cost.score:
            schemes.append(candidate.scheme)
    return schemes[:_MOST_CANDIDATES]


def _proved(scheme: AnyScheme, contents: Contents, refused: list[Refusal]) -> Module | None:
    try:
        return build_module(scheme, contents)
    except (UnfitError, ProofError) as error:
        refused.append(Refusal(scheme, str(error)))
        return None


def _distinct(modules: Iterable[Module]) -> list[Module]:
    """Only noise could rank two schemes that come out as the same code."""
    first: dict[object, Module] = {}
    for module in modules:
        first.setdefault((module.programs["mul"].program, module.programs["sqr"].program), module)
    return list(first.values())


def measure(
    entries: Sequence[tuple[_Item, float, Entrant]],
    compiler: Compiler,
    folder: Path,
    progress: Progress,
) -> list[Measured[_Item]]:
    """Takes each plan with its modelled cost and its code. Fastest first, by minimum: interference
    only ever adds time."""
    with ExitStack() as stack:
        timers = [
            stack.enter_context(running_timer(entrant, compiler, folder / str(number)))
            for number, (_, _, entrant) in enumerate(progress("Compiling", entries))
        ]
        timings = race(timers, progress("Timing", range(_ROUNDS)))
    measured = (
        Measured(x, cost, times) for (x, cost, _), times in zip(entries, timings, strict=True)
    )
    return sorted(measured, key=lambda each: each.total.minimum)


def _modelled(module: Module) -> float:
    """The planner's own figures are not comparable, as it schedules only its finalists fully."""
    mul, sqr = (cost_in(module.scheme, module.programs[n].program) for n in ("mul", "sqr"))
    return (mul + sqr).score
