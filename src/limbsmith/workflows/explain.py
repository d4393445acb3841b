"""Says what the planner chose, and why the rest lost."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from limbsmith.arith.scheme import AnyScheme, Scheme, is_signed
from limbsmith.formulas.lowering import lower
from limbsmith.formulas.operations import operations
from limbsmith.plan.binary import cost_in
from limbsmith.plan.choices import Choices
from limbsmith.plan.planner import Candidate, Plan, Refusal
from limbsmith.prove.claim import Claim, Hint, Shape
from limbsmith.schedule.cost import Cost
from limbsmith.workflows.fields import field_of, plan_field, target_for
from limbsmith.workflows.formula_files import contents_with, load_formulas
from limbsmith.workflows.replay import load_scheme, replay

_RUNNERS_UP = 12


@dataclass(frozen=True)
class RunnerUp:
    """`slower_by` is a fraction of the winner's modelled cost."""

    scheme: AnyScheme
    slower_by: float
    reason: str


@dataclass(frozen=True)
class Explanation:
    """`columns` are the ranges of a product's limbs ahead of the rounds of its carry chain."""

    scheme: AnyScheme
    columns: Shape
    phases: tuple[str, ...]
    carry_rounds: tuple[tuple[int, ...], ...]
    costs: dict[str, Cost]
    proved: tuple[str, ...]
    judged_by: tuple[str, ...]
    considered: int
    runners_up: tuple[RunnerUp, ...]
    refused: tuple[Refusal, ...]


def explain(
    text: str,
    target_name: str | None,
    choices: Choices,
    plan_file: Path | None = None,
    formula_file: Path | None = None,
) -> Explanation:
    """Only a plan file can stand in for the target."""
    field = field_of(text)
    targets = [] if target_name is None else [target_for(field, target_name)]
    contents = contents_with(
        load_formulas(formula_file, field, "fe") if formula_file else (), field
    )
    if plan_file:
        chosen = replay(load_scheme(plan_file, field, targets, choices), contents)
    else:
        chosen = plan_field(field, targets[0], choices, contents)
    module, scheme = chosen.module, chosen.module.scheme
    product = lower(operations(field)["mul"], scheme)
    costed = [*(module.programs[n] for n in ("mul", "sqr", "add", "sub")), *module.formulas]
    return Explanation(
        scheme=scheme,
        columns=_columns(product.claim, scheme) if isinstance(scheme, Scheme) else (),
        phases=tuple(dict.fromkeys(op.phase for op in product.program.ops if op.args)),
        carry_rounds=product.carry_rounds[0] if product.carry_rounds else (),
        costs={proof.name: cost_in(scheme, proof.program) for proof in costed},
        proved=(*module.functions, *(proof.name for proof in module.formulas)),
        judged_by=(
            "mul",
            "sqr",
            *(f.name for f in contents.formulas if f.name not in contents.unjudged),
        ),
        considered=1 + len(chosen.runners_up) + len(chosen.refused),
        runners_up=tuple(_loss(chosen.winner, other) for other in _varied(chosen)),
        refused=_one_for_each_reason(chosen.refused),
    )


def _columns(claim: Claim, scheme: Scheme) -> Shape:
    """The first stage of a product that has just a stored element's limbs, beside any zeros."""
    last = scheme.stored[-1].position
    shapes = (hint.value.shape for hint in claim.hints if isinstance(hint, Hint))
    shape = next((shape for shape in shapes if shape[-1].position == last), scheme.stored)
    return shape[-scheme.layout.count :]


def _varied(chosen: Plan) -> list[Candidate[AnyScheme]]:
    """The next best two; then only the best of each other method, number of limbs, and sign."""
    won = chosen.winner.scheme

    def family(scheme: AnyScheme) -> tuple[object, ...]:
        limbs = (scheme.layout.count, is_signed(scheme))
        return (
            (*limbs, scheme.reduction, scheme.product)
            if limbs == (won.layout.count, is_signed(won))
            else limbs
        )

    seen, shown = {family(won)}, []
    for rank, candidate in enumerate(chosen.runners_up):
        if rank < 2 or family(candidate.scheme) not in seen:
            shown.append(candidate)
        seen.add(family(candidate.scheme))
    return shown[:_RUNNERS_UP]


def _one_for_each_reason(refusals: Iterable[Refusal]) -> tuple[Refusal, ...]:
    first: dict[str, Refusal] = {}
    for refusal in refusals:
        first.setdefault(refusal.reason, refusal)
    return tuple(first.values())


def _loss(winner: Candidate[AnyScheme], loser: Candidate[AnyScheme]) -> RunnerUp:
    ours, theirs = winner.cost, loser.cost
    latency = max(theirs.cycles, key=lambda n: theirs.cycles[n].latency / ours.cycles[n].latency)
    excesses = {
        "more multiplications": theirs.multiplications - ours.multiplications,
        "more other operations": (theirs.operations - theirs.multiplications)
        - (ours.operations - ours.multiplications),
        "more spills and reloads": theirs.spills - ours.spills,
        f"cycles more latency on {latency}": round(
            theirs.cycles[latency].latency - ours.cycles[latency].latency
        ),
    }
    reason = ", ".join(f"{count} {what}" for what, count in excesses.items() if count > 0)
    slower_by = theirs.score / ours.score - 1
    tie = "busier ports" if round(slower_by, 4) else "a tie, broken by the order of the search"
    return RunnerUp(loser.scheme, slower_by, reason or tie)
