"""What the commands that take a field have in common: the pinned choices, and telling a ring."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NotRequired, TypedDict

from limbsmith.errors import InputError
from limbsmith.fields.parser import parse_any
from limbsmith.fields.rings import PolynomialRing

# What rings need is slow to import, so it waits until there is one.
if TYPE_CHECKING:
    from limbsmith.workflows.rings.generate import RingRequest


class Pins(TypedDict):
    """The arguments of `Choices`."""

    limbs: int | None
    radix: float | None
    signed: NotRequired[bool | None]
    product: str | None
    reduction: str | None
    carries: str | None


def ring_request(
    words: Sequence[str],
    targets: Sequence[str | None],
    plan_file: Path | None,
    pins: Pins,
    **others: object,
) -> "RingRequest | None":
    """If the words name a ring. It takes no pin but `product`, and none of the other options."""
    ring = parse_any(" ".join(words))
    if not isinstance(ring, PolynomialRing):
        return None
    for option, value in {**pins, **others}.items():
        if value is not None and option != "product":
            flag = "unsigned" if value is False else option
            raise InputError(f"--{flag} does not apply to a ring; only --product does")
    from limbsmith.workflows.rings.generate import RingRequest

    named = [target for target in targets if target is not None]
    return RingRequest(ring, named, pins["product"], plan_file)


def or_native(target: str | None, plan_file: Path | None) -> str | None:
    """None leaves the target to the plan."""
    return "native" if target is None and plan_file is None else target
