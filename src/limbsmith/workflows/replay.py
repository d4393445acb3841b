"""Takes a scheme from a plan file in place of a search, and proves it again."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from limbsmith.arith.binary.scheme import BinaryScheme
from limbsmith.arith.builder import UnfitError
from limbsmith.arith.scheme import AnyScheme, Scheme
from limbsmith.errors import InputError
from limbsmith.fields.exact import Field
from limbsmith.formulas.lowering import lower
from limbsmith.formulas.operations import operations
from limbsmith.plan.choices import Choices
from limbsmith.plan.documents import from_file
from limbsmith.plan.files import parse_plan
from limbsmith.plan.module import Contents, build_module
from limbsmith.plan.planner import Candidate, Plan
from limbsmith.prove.claim import ProofError
from limbsmith.schedule.cost import cost_of
from limbsmith.targets.target import Target


def load_scheme(path: Path, field: Field, targets: Sequence[Target], choices: Choices) -> AnyScheme:
    """The plan must agree with the choices, and be for one of the targets if any are given."""

    def agreeing(data: bytes) -> AnyScheme:
        scheme = parse_plan(data, field)
        _check_agreement(scheme, targets, choices)
        return scheme

    return from_file(path, agreeing)


def replay(scheme: AnyScheme, contents: Contents) -> Plan:
    """A Plan with this scheme as its only candidate."""
    field, target = scheme.layout.field, scheme.target
    try:
        module = build_module(scheme, contents)
        mul, sqr = (lower(operations(field)[name], scheme).program for name in ("mul", "sqr"))
    except (UnfitError, ProofError) as error:
        problem = f"the plan ({scheme}) cannot be proved on {target.name}: {error}"
        raise InputError(problem) from None
    return Plan(Candidate(scheme, cost_of(mul, target) + cost_of(sqr, target)), module, (), ())


def pins_of(scheme: AnyScheme) -> Choices:
    """The choices that leave only this scheme, which must fit its target."""
    if isinstance(scheme, BinaryScheme):
        return Choices(product=scheme.product, reduction=scheme.reduction)
    return replace(_pins_but_radix(scheme), radix=scheme.layout.span / scheme.layout.count)


def _pins_but_radix(scheme: Scheme) -> Choices:
    return Choices(
        limbs=scheme.layout.count,
        signed=scheme.layout.signed,
        product=scheme.product,
        reduction=scheme.reduction,
        carries=str(scheme.carries),
    )


def _check_agreement(scheme: AnyScheme, targets: Sequence[Target], choices: Choices) -> None:
    if targets and scheme.target.name not in (target.name for target in targets):
        asked = " or ".join(target.name for target in targets)
        raise InputError(f"it is for the target {scheme.target.name}, not {asked}")
    if isinstance(scheme, BinaryScheme):
        whole = replace(pins_of(scheme), limbs=scheme.layout.count, radix=scheme.layout.limb_bits)
        pinned = whole.flags()
    else:
        layout, pinned = scheme.layout, _pins_but_radix(scheme).flags()
        # A radix may be typed to fewer places than it is printed.
        if layout in Choices(radix=choices.radix).layouts(
            layout.field, scheme.target, scheme.reduction, layout.count
        ):
            choices = replace(choices, radix=None)
    if contrary := [flag for flag in choices.flags() if flag not in pinned]:
        raise InputError(f"it has {scheme}, which contradicts {' '.join(contrary)}")
