"""Searches the schemes for a binary field and a target: the reductions, and then the products."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache, reduce
from operator import add

from limbsmith.arith.binary.scheme import (
    BASELINES,
    BY_MULTIPLIER,
    FOLDS,
    LAZY,
    MONTGOMERY,
    BinaryScheme,
    binary_scheme,
)
from limbsmith.arith.binary.software import word_product
from limbsmith.arith.builder import UnfitError
from limbsmith.arith.methods import BY_PAIRS, KARATSUBAS, MAX_DEPTH, ORDERS, product_named
from limbsmith.arith.scheme import AnyScheme
from limbsmith.errors import InputError
from limbsmith.fields.binary import BinaryField
from limbsmith.formulas.lowering import lower
from limbsmith.formulas.operations import operations
from limbsmith.ir.program import Program
from limbsmith.plan.choices import Choices
from limbsmith.plan.module import Contents, build_module
from limbsmith.plan.planner import Candidate, Plan, Refusal, standing
from limbsmith.plan.steps import workload_of
from limbsmith.prove.claim import ProofError
from limbsmith.schedule.cost import Cost, Cycles, cost_of
from limbsmith.schedule.order import schedule
from limbsmith.targets.carryless import carryless_target, multiplies_in_software
from limbsmith.targets.target import Target

_MOST_TERMS = 5


def plan_binary(
    field: BinaryField,
    target: Target,
    choices: Choices | None = None,
    contents: Contents | None = None,
) -> Plan:
    """The workload is as for a prime field. No baseline is tried unless it is pinned."""
    choices, contents = choices or Choices(), contents or Contents()
    products, reductions = binary_methods(field, target, choices)
    candidates: dict[tuple[str, str], Candidate[BinaryScheme]] = {}
    seen: set[tuple[tuple[Program, int], ...]] = set()

    def rank(pairs: Iterable[tuple[str, str]]) -> list[Candidate[BinaryScheme]]:
        for product, reduction in pairs:
            if (product, reduction) in candidates or _why_not(product, reduction):
                continue
            scheme = binary_scheme(field, target, product, reduction)
            workload = tuple(_workload(scheme, contents).items())
            if workload not in seen:
                seen.add(workload)
                ordered = (
                    (each if each.assembly else schedule(each, scheme.target, 1)[0], runs)
                    for each, runs in workload
                )
                costs = (cost for each, runs in ordered for cost in [cost_in(scheme, each)] * runs)
                candidates[product, reduction] = Candidate(scheme, reduce(add, costs))
        return sorted(candidates.values(), key=standing)

    best = rank((products[0], reduction) for reduction in reductions)[0].scheme.reduction
    ranking, refused = rank((product, best) for product in products), []
    for index, candidate in enumerate(ranking):
        try:
            module = build_module(candidate.scheme, contents)
        except (UnfitError, ProofError) as error:
            refused.append(Refusal(candidate.scheme, str(error)))
        else:
            return Plan(candidate, module, tuple(ranking[index + 1 :]), tuple(refused))
    raise InputError(
        f"no plan for {field.brief} on {target.name} can be proved: "
        f"with {refused[0].scheme}, {refused[0].reason}"
    )


def binary_methods(
    field: BinaryField, target: Target, choices: Choices
) -> tuple[list[str], list[str]]:
    """The products and the reductions that the choices leave, or an InputError for a pin that a
    binary field cannot have."""
    product, reduction = choices.binary_product(), choices.binary_reduction()
    size = carryless_target(target, multiplier=product not in BASELINES).factor_bits
    count = -(-field.bits // size)
    if choices.signed is not None or choices.carries is not None:
        flag = "--carries" if choices.signed is None else choices.flags()[-1]
        raise InputError(f"{flag} has no meaning in a binary field, which has no signs or carries")
    if choices.limbs not in (None, count) or choices.radix not in (None, size):
        raise InputError(
            f"{field.brief} on {target.name} has {count} full limb{'s' * (count > 1)} of {size} "
            "bits: leave out --limbs and --radix"
        )
    is_sparse = len(field.exponents) <= _MOST_TERMS
    if reduction not in (None, MONTGOMERY) and not is_sparse:
        raise InputError(
            f"{reduction} cannot reduce {field.brief}: it needs a trinomial or a pentanomial"
        )
    lazy = [fold + LAZY for fold in FOLDS if field.bits % size]
    usable = [*FOLDS, *lazy, MONTGOMERY] if is_sparse else [MONTGOMERY]
    reductions = [reduction] if reduction else usable
    if product:
        if all(reasons := [_why_not(product, each) for each in reductions]):
            raise InputError(f"{product} cannot go with {reductions[0]}: {reasons[0]}")
        return [product], reductions
    depths = [depth for depth in range(1, MAX_DEPTH + 1) if count > 1 << depth - 1]
    deep = (str(product_named(f"{name}-{depth}")) for depth in depths for name in KARATSUBAS)
    return [*ORDERS, *deep, BY_PAIRS], reductions


def cost_in(scheme: AnyScheme, program: Program) -> Cost:
    """The cost model takes a carry-less product for one instruction. In software it is many."""
    target = scheme.target
    if not multiplies_in_software(target):
        return cost_of(program, target)
    # A back end would write each of them out, which is too slow for a search.
    cost = cost_of(replace(program, assembly=False), target)
    calls, each = sum(op.kind == "clmul" for op in program.ops), _software_cost(target)
    cycles = {name: Cycles(*[calls * x.throughput] * 2) for name, x in each.cycles.items()}
    more = Cost(calls * (each.operations - 1), calls * (each.multiplications - 1), 0, cycles)
    return cost + more


@cache
def _software_cost(target: Target) -> Cost:
    return cost_of(word_product(target)[0], target)


def _why_not(product: str, reduction: str) -> str | None:
    if "reduced" in product and reduction == MONTGOMERY:
        return "Montgomery's reduction cannot shorten a part of a product"
    if product in BASELINES and reduction.startswith(BY_MULTIPLIER):
        return "it uses no multiplier"
    return None


def _workload(scheme: BinaryScheme, contents: Contents) -> Mapping[Program, int]:
    formulas = [each for each in contents.formulas if each.name not in contents.unjudged]
    if not contents.judged:
        formulas += [operations(scheme.layout.field)[name] for name in ("mul", "sqr")]
    workload = {lower(formula, scheme).program: 1 for formula in formulas}
    for loop in contents.judged:
        for program, runs in workload_of(loop, scheme).items():
            workload[program] = workload.get(program, 0) + runs
    return workload
