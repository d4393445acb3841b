"""Where prime fields and binary fields part ways, for the workflows that serve both."""

from limbsmith.arith.binary.scheme import BASELINES
from limbsmith.errors import InputError
from limbsmith.fields.binary import BinaryField
from limbsmith.fields.exact import Field
from limbsmith.fields.parser import parse_any
from limbsmith.plan.binary import plan_binary
from limbsmith.plan.choices import Choices
from limbsmith.plan.module import Contents
from limbsmith.plan.planner import Plan, plan
from limbsmith.targets import TARGETS
from limbsmith.targets.carryless import carryless_target
from limbsmith.targets.features import kernel_target
from limbsmith.targets.target import Target
from limbsmith.toolchain.host import resolve_target, runs_here


def field_of(text: str) -> Field:
    field = parse_any(text)
    if not isinstance(field, Field):
        raise InputError(f"{field.brief} is a ring, and only fields are generated")
    return field


def target_for(field: Field, name: str) -> Target:
    """For a binary field, `native` is the best target whose carry-less multiplier this CPU has."""
    if not isinstance(field, BinaryField):
        return resolve_target(name)
    if name.strip().lower() != "native":
        return kernel_target(name.strip().lower())
    usable = (each for each in TARGETS.values() if runs_here(carryless_target(each)))
    return max(filter(runs_here, usable), key=lambda target: target.level)


def built_for(field: Field, target: Target, choices: Choices) -> Target:
    """The target as the field's code will have it, with what that needs of a CPU."""
    if not isinstance(field, BinaryField):
        return target
    return carryless_target(target, multiplier=choices.binary_product() not in BASELINES)


def plan_field(
    field: Field, target: Target, choices: Choices | None = None, contents: Contents | None = None
) -> Plan:
    if isinstance(field, BinaryField):
        return plan_binary(field, target, choices, contents)
    return plan(field, target, choices, contents)
