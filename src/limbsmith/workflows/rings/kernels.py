"""The library's kernels for rings, as lib/kernels.toml lists them."""

from dataclasses import dataclass
from pathlib import Path

from limbsmith.emit.rings.files import ring_kernel_files
from limbsmith.errors import InputError
from limbsmith.fields.parser import parse_any
from limbsmith.fields.rings import PolynomialRing
from limbsmith.plan.rings import RingModule, plan_ring
from limbsmith.targets.features import kernel_target
from limbsmith.workflows.kernels import entries_of


@dataclass(frozen=True)
class RingKernel:
    name: str
    ring: str
    target: str
    functions: tuple[str, ...]
    product: str | None

    def plan(self) -> RingModule:
        ring = parse_any(self.ring)
        if not isinstance(ring, PolynomialRing):
            raise InputError(f"{ring.brief} is not a ring")
        return plan_ring(ring, kernel_target(self.target), self.product, self.functions)

    def files(self, prefix: str, command: str) -> dict[str, str]:
        stem = f"{self.name}_{kernel_target(self.target).identifier}"
        return ring_kernel_files(prefix, stem, self.plan(), command)


def read_rings(lib: Path) -> list[RingKernel]:
    return [
        RingKernel(
            entry["name"], entry["ring"], target, tuple(entry["functions"]), entry.get("product")
        )
        for entry in entries_of(lib, "ring")
        for target in entry["targets"]
    ]
