"""The refusals that several readers of a field share."""

from collections.abc import Iterable
from typing import TypeVar

from limbsmith.errors import InputError
from limbsmith.fields.quotient_catalogue import Quotient
from limbsmith.fields.spelling import describe_number

EXAMPLE = "write a prime such as 2^255 - 19, or a name such as curve25519"
_QUOTIENT_EXAMPLE = (
    "write a binary field as GF(2^191)/(t^191 + t^9 + 1), or a ring as GF(4591)[x]/(x^761 - x - 1)"
)

_Value = TypeVar("_Value", bound=int | Quotient)


def unreadable(cause: str) -> InputError:
    return InputError(f"cannot read the field: {cause}; {EXAMPLE}")


def unreadable_quotient(cause: str) -> InputError:
    return InputError(f"cannot read the field: {cause}; {_QUOTIENT_EXAMPLE}")


def needs_modulus() -> InputError:
    return unreadable_quotient("the polynomial needs the modulus of its coefficients")


def limb_list() -> InputError:
    return InputError("a list of limbs is ambiguous in its order: write the prime as one number")


def agreed(values: Iterable[_Value]) -> _Value:
    """The value of a field that is given one or more times over."""
    first, *others = dict.fromkeys(values)
    if others:
        pair = (first, others[0])
        kind = "numbers" if all(isinstance(value, int) for value in pair) else "fields"
        shown = (describe_number(v) if isinstance(v, int) else v.brief for v in pair)
        raise InputError(f"the field is given as two different {kind}: {' and '.join(shown)}")
    return first
