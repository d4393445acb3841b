"""Searches the schemes for a field and a target.

The search has three rounds, each with fewer schemes and a closer look: every layout with every
fold; the best of those with every product and carry chain; and the finalists fully scheduled.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import reduce
from operator import add

from limbsmith.arith.builder import UnfitError
from limbsmith.arith.carries import Chain
from limbsmith.arith.scheme import Scheme
from limbsmith.errors import InputError
from limbsmith.fields.prime import PrimeField
from limbsmith.formulas.lowering import defers_carries, lower
from limbsmith.formulas.operations import operations
from limbsmith.ir.program import Program
from limbsmith.plan.choices import Choices
from limbsmith.plan.module import Contents, Module, build_module
from limbsmith.plan.steps import lowered_loop, runs_per_step
from limbsmith.prove.claim import ProofError
from limbsmith.schedule.cost import Cost
from limbsmith.schedule.order import schedule
from limbsmith.targets.target import Target

_LIMB_COUNTS = 3
_SEMIFINALISTS = 4
_FINALISTS = 3


@dataclass(frozen=True)
class Candidate:
    """A scheme, with its cost on the workload in the last round that it reached."""

    scheme: Scheme
    cost: Cost


@dataclass(frozen=True)
class Refusal:
    scheme: Scheme
    reason: str


@dataclass(frozen=True)
class Plan:
    """The winner with its proved code, the others from best to worst, and those that failed."""

    winner: Candidate
    module: Module
    runners_up: tuple[Candidate, ...]
    refused: tuple[Refusal, ...]


def plan(
    field: PrimeField,
    target: Target,
    choices: Choices | None = None,
    contents: Contents | None = None,
) -> Plan:
    """The workload is the steps of the loops in `contents`, or else a product and a square."""
    choices, contents = choices or Choices(), contents or Contents()
    search = _Search(contents)
    chains, counts_that_fit = choices.chains, 0
    for count in choices.counts(field, target):
        openings = (
            _opening(Scheme(target, layout, choices.products[0], reduction, chains[0]), choices)
            for layout in choices.layouts(field, count)
            for reduction in choices.reductions
        )
        counts_that_fit += bool(search.rank(1, openings))
        if counts_that_fit == _LIMB_COUNTS:
            break
    leaders = dict.fromkeys((c.scheme.layout, c.scheme.reduction) for c in search.ranking())
    varied = (
        Scheme(target, layout, product, reduction, chain)
        for layout, reduction in list(leaders)[:_SEMIFINALISTS]
        for product in choices.products
        for chain in chains
    )
    search.rank(3, (candidate.scheme for candidate in search.rank(2, varied)[:_FINALISTS]))
    ranking = search.ranking()
    for index, candidate in enumerate(ranking):
        try:
            module = build_module(candidate.scheme, contents)
        except (UnfitError, ProofError) as error:
            search.refused.append(Refusal(candidate.scheme, str(error)))
        else:
            return Plan(candidate, module, tuple(ranking[index + 1 :]), tuple(search.refused))
    raise InputError(_nothing_proves(field, target, choices, search.refused))


def _opening(scheme: Scheme, choices: Choices) -> Scheme:
    """Limbs that fill the multiplier have no room for a carry, so chains side by side would not
    show them at their best."""
    if choices.carries is None and defers_carries(scheme):
        return replace(scheme, carries=Chain(from_top=True))
    return scheme


class _Search:
    def __init__(self, contents: Contents) -> None:
        self.refused: list[Refusal] = []
        self._contents = contents
        self._candidates: dict[Scheme, Candidate] = {}

    def rank(self, round_number: int, schemes: Iterable[Scheme]) -> list[Candidate]:
        """Costs the schemes, and returns those that fit, best first. Of schemes that come out as
        the same code, only the first is kept."""
        seen, ranked = set(), []
        for scheme in list(schemes):
            try:
                programs = self._workload(scheme)
            except UnfitError as error:
                self.refused.append(Refusal(scheme, str(error)))
                continue
            if programs not in seen:
                seen.add(programs)
                costs = [
                    cost
                    for program, runs in programs
                    for cost in [schedule(program, scheme.target, round_number)[1]] * runs
                ]
                self._candidates[scheme] = Candidate(scheme, reduce(add, costs))
                ranked.append(self._candidates[scheme])
        return sorted(ranked, key=_standing)

    def ranking(self) -> list[Candidate]:
        return sorted(self._candidates.values(), key=_standing)

    def _workload(self, scheme: Scheme) -> tuple[tuple[Program, int], ...]:
        """The Programs that the scheme is judged by, and how often each of them runs."""
        if self._contents.loops:
            loops = (lowered_loop(loop, scheme) for loop in self._contents.loops)
            return tuple(pair for loop in loops for pair in runs_per_step(loop).items())
        formulas = operations(scheme.layout.field)
        return tuple((lower(formulas[name], scheme).program, 1) for name in ("mul", "sqr"))


def _standing(candidate: Candidate) -> tuple[float, int]:
    """Rounded, so that the last bits of a floating-point library cannot change the winner."""
    return round(candidate.cost.score, 4), candidate.cost.operations


def _nothing_proves(
    field: PrimeField, target: Target, choices: Choices, refused: list[Refusal]
) -> str:
    pinned = f" with {' '.join(choices.flags())}" if choices.flags() else ""
    if not refused:
        return f"{field} has no layout{pinned}: `limbsmith explain` lists those that it has"
    return (
        f"no plan for {field} on {target.name} can be proved{pinned}: "
        f"with {refused[0].scheme.layout} and {refused[0].scheme.reduction}, {refused[0].reason}"
    )
