"""Plan files: what a ring keeps in one."""

from collections.abc import Sequence

from limbsmith.arith.rings.methods import method_named
from limbsmith.errors import InputError
from limbsmith.fields.parser import parse_any
from limbsmith.fields.rings import PolynomialRing
from limbsmith.plan.documents import document_text, read_document
from limbsmith.targets.target import Target
from limbsmith.targets.units import ring_target


def ring_plan_text(ring: PolynomialRing, target: Target, method: str, notes: Sequence[str]) -> str:
    return document_text({"ring": str(ring), "target": target.name, "product": method}, notes)


def parse_ring_plan(data: bytes | str, ring: PolynomialRing) -> tuple[Target, str]:
    """The target, and the method of the product, not yet proved; or else an InputError."""
    subject, entries = read_document(data)
    if subject != "ring":
        raise InputError(f"it is for a field, not the ring {ring}")
    if (other := parse_any(entries["ring"])) != ring:
        raise InputError(f"it is for another ring: {other.brief}, not {ring}")
    return ring_target(entries["target"]), str(method_named(entries["product"]))
