"""From a ring to a header and a source file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from limbsmith.arith.rings.methods import method_named
from limbsmith.emit.names import check_name
from limbsmith.emit.rings.files import ring_files
from limbsmith.errors import InputError
from limbsmith.fields.rings import PolynomialRing
from limbsmith.plan.documents import from_file
from limbsmith.plan.ring_files import parse_ring_plan
from limbsmith.plan.rings import INTERFACE, RingModule, packed_functions, plan_ring
from limbsmith.targets import TARGETS
from limbsmith.targets.target import Target
from limbsmith.targets.units import RING_FEATURES, ring_target
from limbsmith.toolchain.host import runs_here
from limbsmith.workflows.saving import check_writable, save


@dataclass(frozen=True)
class RingRequest:
    """A plan file serves its own target, which is the only one if none is named."""

    ring: PolynomialRing
    targets: Sequence[str] = ()
    product: str | None = None
    plan_file: Path | None = None

    def pins(self) -> dict[Target, str | None]:
        """Each target, with the method of its product unless that is to be searched for."""
        product = None if self.product is None else str(method_named(self.product))
        pins: dict[Target, str | None] = dict.fromkeys(
            map(resolve_ring_target, self.targets), product
        )

        def saved(data: bytes) -> tuple[Target, str]:
            target, method = parse_ring_plan(data, self.ring)
            if pins and target not in pins:
                asked = " or ".join(each.name for each in pins)
                raise InputError(f"it is for the target {target.name}, not {asked}")
            if product not in (None, method):
                raise InputError(f"it has {method}, which contradicts --product {product}")
            return target, method

        if self.plan_file:
            pins.update([from_file(self.plan_file, saved)])
        return pins


def fastest_for_rings() -> Target:
    """A feature beats its base, and loses to the next level."""
    return max(filter(runs_here, (*RING_FEATURES, *TARGETS.values())), key=lambda each: each.level)


def resolve_ring_target(name: str) -> Target:
    return fastest_for_rings() if name.strip().lower() == "native" else ring_target(name)


def generate_ring(request: RingRequest, folder: Path, name: str) -> list[RingModule]:
    """Writes NAME.h and NAME.c, but nothing unless every target is planned and proved."""
    ring, pins = request.ring, request.pins()
    check_name(name)
    check_writable(folder, (f"{name}.h", f"{name}.c"))
    modules = [
        plan_ring(ring, target, pin, packed_functions(ring) if position else INTERFACE)
        for position, (target, pin) in enumerate(pins.items())
    ]
    # Rebuilt from what was understood, so that no text of the user's reaches the files unchecked.
    command = [
        f"limbsmith gen '{ring}'",
        *(f"-t {target.name}" for target in pins),
        f"--name {name}",
    ]
    if len(set(pins.values())) > 1:
        command.append("--plan PLAN")
    elif pin := pins[modules[0].target]:
        command.append(f"--product {pin}")
    save(folder, ring_files(name, modules, " ".join(command)))
    return modules
