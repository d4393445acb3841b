"""What the commands that take a field have in common: the pinned choices, and telling a ring."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NotRequired, TypedDict

from limbsmith.errors import InputError
from limbsmith.fields.parser import parse_any
from limbsmith.fields.rings import PolynomialRing


class Pins(TypedDict):
    """The arguments of `Choices`."""

    limbs: int | None
    radix: float | None
    signed: NotRequired[bool | None]
    product: str | None
    reduction: str | None
    carries: str | None


def ring_in(words: Sequence[str], options: Mapping[str, object]) -> PolynomialRing | None:
    """The ring that the words name, if they name one. Of the options it may have `product`."""
    ring = parse_any(" ".join(words))
    if not isinstance(ring, PolynomialRing):
        return None
    for option, value in options.items():
        if value is not None and option != "product":
            flag = "unsigned" if value is False else option
            raise InputError(f"--{flag} does not apply to a ring; only --product does")
    return ring


def or_native(target: str | None, plan_file: Path | None) -> str | None:
    """None leaves the target to the plan."""
    return "native" if target is None and plan_file is None else target
