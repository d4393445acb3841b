"""Plan files: what a prime or a binary field keeps in one."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from limbsmith.arith.binary.scheme import BinaryScheme, binary_scheme
from limbsmith.arith.scheme import AnyScheme, Scheme
from limbsmith.errors import InputError
from limbsmith.fields.binary import BinaryField
from limbsmith.fields.exact import Field
from limbsmith.fields.prime import PrimeField
from limbsmith.fields.spelling import describe_number
from limbsmith.plan.binary import binary_methods
from limbsmith.plan.choices import Choices
from limbsmith.plan.documents import document_text, read_document
from limbsmith.targets.features import kernel_target, prime_target


def plan_text(scheme: AnyScheme, notes: Sequence[str] = ()) -> str:
    modulus, target = str(scheme.layout.field.modulus), scheme.target.name
    methods = {"product": scheme.product, "reduction": scheme.reduction}
    entries: dict[str, object] = {}
    if isinstance(scheme, BinaryScheme):
        entries |= {"polynomial": modulus, "target": target, **methods}
    else:
        layout = scheme.layout
        entries |= {"modulus": modulus, "target": target, "limbs": layout.count}
        entries |= {"span": layout.span, "signed": layout.signed, **methods}
        entries["carries"] = str(scheme.carries)
    return document_text(entries, notes)


def parse_plan(data: bytes | str, field: Field) -> AnyScheme:
    """The scheme that the file gives for this field, not yet proved; or else an InputError."""
    name, entries = read_document(data)
    if name == "ring":
        raise InputError(f"it is for a ring, not {field.brief}")
    is_binary = name == "polynomial"
    if not re.fullmatch(r"[0-9]{1,4000}", entries[name]):
        raise InputError(
            f"{name!r} must be a {'number' if is_binary else 'prime'} in decimal digits"
        )
    modulus = int(entries[name])
    if (modulus, is_binary) != (field.modulus, isinstance(field, BinaryField)):
        other = BinaryField(modulus or 1).brief if is_binary else describe_number(modulus)
        raise InputError(f"it is for another field: {other}, not {field.brief}")
    if isinstance(field, BinaryField):
        return _binary_scheme(entries, field)
    return _scheme(entries, field)


def _binary_scheme(entries: Mapping[str, Any], field: BinaryField) -> BinaryScheme:
    target = kernel_target(entries["target"])
    choices = Choices(product=entries["product"], reduction=entries["reduction"])
    (product,), (reduction,) = binary_methods(field, target, choices)
    return binary_scheme(field, target, product, reduction)


def _scheme(entries: Mapping[str, Any], field: PrimeField) -> Scheme:
    """Goes through Choices, so that a file can ask for nothing that the command line cannot."""
    count, span = entries["limbs"], entries["span"]
    target = prime_target(entries["target"])
    choices = Choices(
        limbs=count,
        signed=entries["signed"],
        product=entries["product"],
        reduction=entries["reduction"],
        carries=entries["carries"],
    )
    (product,), (chain,) = choices.products(count), choices.chains(target)
    (reduction,) = choices.reductions(field, target)
    for layout in choices.layouts(field, target, reduction, count):
        if layout.span == span:
            return Scheme(target, layout, product, reduction, chain)
    raise InputError(f"the field has no layout of {count} limbs with a span of {span} bits")
