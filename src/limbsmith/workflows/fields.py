"""Where prime fields and binary fields part ways, for the workflows that serve both."""

from limbsmith.errors import InputError
from limbsmith.fields.binary import BinaryField
from limbsmith.fields.exact import Field
from limbsmith.fields.parser import parse_any
from limbsmith.plan.binary import plan_binary
from limbsmith.plan.choices import Choices
from limbsmith.plan.module import Contents
from limbsmith.plan.planner import Plan, plan
from limbsmith.targets.target import Target


def field_of(text: str) -> Field:
    field = parse_any(text)
    if not isinstance(field, Field):
        raise InputError(f"{field.brief} is a ring, and only fields are generated")
    return field


def plan_field(
    field: Field, target: Target, choices: Choices | None = None, contents: Contents | None = None
) -> Plan:
    if isinstance(field, BinaryField):
        return plan_binary(field, target, choices, contents)
    return plan(field, target, choices, contents)
