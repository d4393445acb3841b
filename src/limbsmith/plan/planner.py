"""Searches the schemes for a field and a target.

The search has three rounds, each with fewer schemes and a closer look: every layout with every
reduction; the best of those with every product and carry chain; and the finalists fully scheduled.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import reduce
from itertools import product
from operator import add
from typing import Generic, TypeVar

from limbsmith.arith.builder import UnfitError
from limbsmith.arith.carries import Chain
from limbsmith.arith.layout import Layout
from limbsmith.arith.methods import MONTGOMERY, ORDERS
from limbsmith.arith.scheme import AnyScheme, Scheme
from limbsmith.errors import InputError
from limbsmith.fields.prime import PrimeField
from limbsmith.formulas.lowering import defers_carries, lower
from limbsmith.formulas.operations import operations
from limbsmith.ir.program import Program
from limbsmith.plan.choices import Choices
from limbsmith.plan.module import Contents, Module, build_module
from limbsmith.plan.steps import workload_of
from limbsmith.prove.claim import ProofError
from limbsmith.schedule.cost import Cost
from limbsmith.schedule.order import least_effort, schedule
from limbsmith.targets.target import Target

_Scheme_co = TypeVar("_Scheme_co", bound=AnyScheme, covariant=True)
_Workload = tuple[tuple[Program, int], ...]


@dataclass(frozen=True)
class _Breadth:
    """How many limb counts are opened, and how many schemes reach each later look."""

    counts: int
    costed: int
    semifinalists: int
    finalists: int


# The work on each scheme grows as the square of its limbs, so long elements get a narrower search.
_MANY_LIMBS = 12
_BROAD, _NARROW = _Breadth(3, 12, 4, 3), _Breadth(2, 5, 2, 1)


@dataclass(frozen=True)
class Candidate(Generic[_Scheme_co]):
    """A scheme, with its cost on the workload in the last round that it reached."""

    scheme: _Scheme_co
    cost: Cost


@dataclass(frozen=True)
class Refusal:
    scheme: AnyScheme
    reason: str


@dataclass(frozen=True)
class Plan:
    """The winner with its proved code, the others from best to worst, and those that failed."""

    winner: Candidate[AnyScheme]
    module: Module
    runners_up: tuple[Candidate[AnyScheme], ...]
    refused: tuple[Refusal, ...]


def plan(
    field: PrimeField,
    target: Target,
    choices: Choices | None = None,
    contents: Contents | None = None,
) -> Plan:
    """The workload is the steps of the judged loops, or else a product and a square; and the
    judged formulas."""
    choices, contents = choices or Choices(), contents or Contents()
    search = _Search(field, target, choices, contents)
    search.open()
    search.vary()
    ranking = search.ranking()
    for index, candidate in enumerate(ranking):
        try:
            module = build_module(candidate.scheme, contents)
        except (UnfitError, ProofError) as error:
            search.refused.append(Refusal(candidate.scheme, str(error)))
        else:
            return Plan(candidate, module, tuple(ranking[index + 1 :]), tuple(search.refused))
    raise InputError(_nothing_proves(field, target, choices, search.refused))


class _Search:
    def __init__(
        self, field: PrimeField, target: Target, choices: Choices, contents: Contents
    ) -> None:
        self.refused: list[Refusal] = []
        self._field, self._target, self._choices = field, target, choices
        self._contents = contents
        self._chains = choices.chains(target)
        self._candidates: dict[Scheme, Candidate[Scheme]] = {}
        self._workloads: dict[Scheme, _Workload | None] = {}
        least = choices.counts(field, target)[0]
        self._breadth = _BROAD if least <= _MANY_LIMBS else _NARROW

    def open(self) -> None:
        """Round 1: every layout with every reduction, for the fewest limbs that fit."""
        field, target, choices = self._field, self._target, self._choices
        reductions = choices.reductions(field, target)
        fitting: dict[bool, set[int]] = {False: set(), True: set()}
        openings: list[Scheme] = []
        for count, reduction in product(choices.counts(field, target), reductions):
            counts = fitting[reduction in MONTGOMERY]
            if count not in counts and len(counts) == self._breadth.counts:
                continue
            for layout in choices.layouts(field, target, reduction, count):
                schemes = [s for s in self._openings(layout, reduction) if self._workload(s)]
                openings += schemes
                counts.update(count for _ in schemes)
                # With as many limbs, a narrower radix gains Montgomery's reduction nothing.
                if schemes and layout.montgomery:
                    break
        if "fold-columns" in reductions and fitting[False]:
            openings += self._quartered(max(fitting[False]))
        for count in sorted({scheme.layout.count for scheme in openings}):
            self._rank(1, (scheme for scheme in openings if scheme.layout.count == count))

    def vary(self) -> None:
        """Round 2: the leaders with other products, and the best of each with other chains.
        Round 3: the finalists, fully scheduled."""
        leaders: dict[tuple[Layout, str], Scheme] = {}
        for candidate in self.ranking():
            leaders.setdefault(
                (candidate.scheme.layout, candidate.scheme.reduction), candidate.scheme
            )
        varied: list[Scheme] = []
        for place, leader in enumerate(list(leaders.values())[: self._breadth.semifinalists]):
            if place == 0 or (self._target.carry_flags and not self._target.accumulator_bits):
                names = self._choices.products(leader.layout.count, self._target)
                others = self._rank(1, (replace(leader, product=name) for name in names))
                varied += [candidate.scheme for candidate in others[:1]]
                leader = others[0].scheme if others[0].scheme.reorders else leader
            varied += [replace(leader, carries=chain) for chain in self._chains]
        self._rank(3, (each.scheme for each in self._rank(2, varied)[: self._breadth.finalists]))

    def ranking(self) -> list[Candidate[Scheme]]:
        return sorted(self._candidates.values(), key=standing)

    def _openings(self, layout: Layout, reduction: str) -> Iterator[Scheme]:
        """Karatsuba's method needs room in the limbs, so it has its own best layout."""
        names = self._choices.products(layout.count, self._target)
        scheme = Scheme(self._target, layout, names[0], reduction, self._chains[0])
        # Limbs that fill the multiplier have no room for a carry, so chains side by side would not
        # show them at their best; nor would they where the reduction itself runs from limb to limb.
        if self._choices.carries is None and (layout.montgomery or defers_carries(scheme)):
            scheme = replace(scheme, carries=Chain(from_top=not layout.montgomery))
        yield scheme
        if self._target.carry_flags:
            yield from (replace(scheme, product=name) for name in names[1:] if name in ORDERS)
        elif reduction == "fold-columns":
            yield from (replace(scheme, product=name) for name in names[1:] if "reduced" in name)

    def _quartered(self, most: int) -> Iterator[Scheme]:
        """Two levels of Karatsuba's method can repay a limb or two more than were opened, if the
        element is long and they make it cut into equal quarters."""
        field, target, choices = self._field, self._target, self._choices
        count = most + -most % 4
        if 0 < count - most <= 2 and count > _MANY_LIMBS and count in choices.counts(field, target):
            for layout in choices.layouts(field, target, "fold-columns", count):
                schemes = self._openings(layout, "fold-columns")
                yield from (s for s in schemes if s.method.depth == 2 and self._workload(s))

    def _rank(self, round_number: int, schemes: Iterable[Scheme]) -> list[Candidate[Scheme]]:
        """Costs the schemes, and returns those that fit, best first. Of schemes that come out as
        the same code, only the first is kept; and in round 1, only the shortest of them."""
        distinct: dict[tuple[_Workload, int], Scheme] = {}
        most = max(round_number, least_effort(self._target))
        for scheme in list(schemes):
            if workload := self._workload(scheme):
                distinct.setdefault((workload, most if scheme.reorders else 1), scheme)
        entries = sorted(distinct.items(), key=lambda entry: _length(entry[0][0]))
        ranked = []
        for (workload, effort), scheme in entries[
            : self._breadth.costed if round_number == 1 else None
        ]:
            costs = [
                cost
                for program, runs in workload
                for cost in [schedule(program, scheme.target, effort)[1]] * runs
            ]
            self._candidates[scheme] = Candidate(scheme, reduce(add, costs))
            ranked.append(self._candidates[scheme])
        return sorted(ranked, key=standing)

    def _workload(self, scheme: Scheme) -> _Workload | None:
        """The Programs that the scheme is judged by, and how often each of them runs."""
        if scheme not in self._workloads:
            try:
                if self._contents.judged:
                    loops = (workload_of(loop, scheme) for loop in self._contents.judged)
                    pairs = tuple(pair for loop in loops for pair in loop.items())
                else:
                    formulas = operations(self._field)
                    pairs = tuple((lower(formulas[n], scheme).program, 1) for n in ("mul", "sqr"))
                self._workloads[scheme] = pairs + tuple(
                    (lower(formula, scheme).program, 1)
                    for formula in self._contents.formulas
                    if formula.name not in self._contents.unjudged
                )
            except UnfitError as error:
                self.refused.append(Refusal(scheme, str(error)))
                self._workloads[scheme] = None
        return self._workloads[scheme]


def _length(workload: _Workload) -> int:
    return sum(len(program.ops) * runs for program, runs in workload)


def standing(candidate: Candidate[AnyScheme]) -> tuple[float, int]:
    """Rounded, so that the last bits of a floating-point library cannot change the winner."""
    return round(candidate.cost.score, 4), candidate.cost.operations


def _nothing_proves(
    field: PrimeField, target: Target, choices: Choices, refused: list[Refusal]
) -> str:
    pinned = f" with {' '.join(choices.flags())}" if choices.flags() else ""
    if not refused:
        return f"{field.brief} has no layout{pinned}: `limbsmith explain` lists those that it has"
    return (
        f"no plan for {field.brief} on {target.name} can be proved{pinned}: "
        f"with {refused[0].scheme.layout} and {refused[0].scheme.reduction}, {refused[0].reason}"
    )
