"""Between Python's integers and packed encodings."""

import struct
from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from operator import index
from typing import Any

from limbsmith.compiled.records import Description
from limbsmith.errors import InputError
from limbsmith.fields.binary import remainder

_WORD_CODES = {1: "B", 2: "H", 4: "I", 8: "Q"}


def encode(field: Description, elements: Iterable[Any]) -> bytes:
    """Not always canonical: an integer that fits is left for the C code to reduce."""
    if field.kind == "ring":
        values = []
        for element in elements:
            values += _coefficients(field, element)
    else:
        values = list(elements)
    with suppress(OverflowError, TypeError, struct.error):
        return _joined(values, field.integer_bytes)
    return _joined([_reduced(field, value) for value in values], field.integer_bytes)


def decode(field: Description, packed: bytearray) -> list[Any]:
    size, read = field.integer_bytes, int.from_bytes
    if size in _WORD_CODES:
        values = list(struct.unpack(f"<{len(packed) // size}{_WORD_CODES[size]}", packed))
    else:
        values = [read(each, "little") for (each,) in struct.iter_unpack(f"{size}s", packed)]
    if field.kind != "ring":
        return values
    return [values[at : at + field.degree] for at in range(0, len(values), field.degree)]


def _joined(values: list[Any], size: int) -> bytes:
    if size in _WORD_CODES:
        return struct.pack(f"<{len(values)}{_WORD_CODES[size]}", *values)
    write = int.to_bytes
    return b"".join([write(value, size, "little") for value in values])


def _reduced(field: Description, value: Any) -> int:  # noqa: ANN401
    try:
        number = index(value)
    except TypeError:
        what = "a coefficient" if field.kind == "ring" else "an element"
        raise TypeError(f"{what} must be an integer, not {type(value).__name__}") from None
    if field.kind != "binary":
        return number % field.modulus
    if number < 0:
        raise InputError("an element of a binary field is a polynomial's bits: it is not negative")
    return remainder(number, field.modulus)


def _coefficients(ring: Description, element: object) -> list[Any]:
    """Just `degree` of them."""
    if isinstance(element, bytes | bytearray | Mapping | Set) or not isinstance(element, Iterable):
        raise TypeError(
            f"an element of a ring is a list of coefficients, not {type(element).__name__}: "
            "an operand is a list of such lists"
        )
    values = list(element)
    if len(values) <= ring.degree:
        return values + [0] * (ring.degree - len(values))
    values = [_reduced(ring, value) for value in values]
    while len(values) > ring.degree:
        top = values.pop() % ring.modulus
        for exponent, factor in ring.tail:
            values[len(values) - ring.degree + exponent] += top * factor
    return values
