"""Plan files: one Scheme as JSON, in a versioned format that every later release must read.

JSON ends in a brace, so a file that was cut short cannot pass for another plan.
"""

import json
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
from limbsmith.targets import target_named
from limbsmith.targets.features import kernel_target

MAX_BYTES = 65536

_FORMAT = "limbsmith plan"
_VERSION = 1
_MAX_NUMBER_DIGITS = 9
_KINDS = {
    "format": str,
    "version": int,
    "modulus": str,
    "target": str,
    "limbs": int,
    "span": int,
    "signed": bool,
    "product": str,
    "reduction": str,
    "carries": str,
    "notes": list,
}
# A binary field's plan has its polynomial's bits in place of a modulus, and no choice of layout.
_BINARY_KINDS = {"polynomial": str} | {
    key: _KINDS[key] for key in ("format", "version", "target", "product", "reduction", "notes")
}
_KIND_NAMES = {str: "a string", int: "a whole number", bool: "true or false", list: "a list"}


def plan_text(scheme: AnyScheme, notes: Sequence[str] = ()) -> str:
    """ASCII text. The notes are for people, and have no effect on the code."""
    modulus, target = str(scheme.layout.field.modulus), scheme.target.name
    methods = {"product": scheme.product, "reduction": scheme.reduction}
    entries: dict[str, object] = {"format": _FORMAT, "version": _VERSION}
    if isinstance(scheme, BinaryScheme):
        entries |= {"polynomial": modulus, "target": target, **methods}
    else:
        layout = scheme.layout
        entries |= {"modulus": modulus, "target": target, "limbs": layout.count}
        entries |= {"span": layout.span, "signed": layout.signed, **methods}
        entries["carries"] = str(scheme.carries)
    return json.dumps({**entries, "notes": list(notes)}, indent=2) + "\n"


def parse_plan(data: bytes | str, field: Field) -> AnyScheme:
    """The scheme that the file gives for this field, not yet proved; or else an InputError."""
    entries = {"notes": [], **_document(data)}
    _check_version(entries)
    is_binary = "polynomial" in entries
    kinds, name = (_BINARY_KINDS, "polynomial") if is_binary else (_KINDS, "modulus")
    for key in entries:
        if key not in kinds:
            raise InputError(f"it has the unknown key {key[:40]!r}")
    for key, kind in kinds.items():
        _check_entry(entries, key, kind)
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
    target = target_named(entries["target"])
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


def _document(data: bytes | str) -> dict[str, Any]:
    if len(data) > MAX_BYTES:
        raise InputError(f"it is too large: a plan has at most {MAX_BYTES} bytes")
    if not data.strip():
        raise InputError("it is empty")
    # Given bytes, the decoder sees to byte-order marks and UTF-16.
    encoded = data.encode(errors="surrogatepass") if isinstance(data, str) else data
    try:
        document = json.loads(encoded, object_pairs_hook=_without_repeats, parse_int=_small_number)
    except UnicodeDecodeError:
        raise InputError("it is not text in UTF-8 or UTF-16") from None
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"it is cut short or is not JSON ({error.msg}: {where})") from None
    except RecursionError:
        raise InputError("it is nested too deeply to be a plan") from None
    if not isinstance(document, dict) or document.get("format") != _FORMAT:
        raise InputError(f'it is not a plan file: it lacks "format": "{_FORMAT}"')
    return document


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entries = {}
    for key, value in pairs:
        if key in entries:
            raise InputError(f"it has the key {key[:40]!r} twice")
        entries[key] = value
    return entries


def _small_number(digits: str) -> int | float:
    """A number too long for any key becomes a float, which its key then refuses by name."""
    return int(digits) if len(digits) <= _MAX_NUMBER_DIGITS else float(digits)


def _check_version(entries: Mapping[str, Any]) -> None:
    """Comes first, since a newer format may have any keys."""
    _check_entry(entries, "version", int)
    version = entries["version"]
    if version > _VERSION:
        raise InputError(
            f"its format version {version} is newer than this release reads ({_VERSION}): "
            "upgrade limbsmith"
        )
    if version < 1:
        raise InputError(f"there is no format version {version}")


def _check_entry(entries: Mapping[str, Any], key: str, kind: type) -> None:
    if key not in entries:
        raise InputError(f"it lacks the key {key!r}")
    # Not isinstance, for which true is a number.
    if type(entries[key]) is not kind:
        limit = f" of at most {_MAX_NUMBER_DIGITS} digits" * (kind is int)
        raise InputError(f"{key!r} must be {_KIND_NAMES[kind]}{limit}")
