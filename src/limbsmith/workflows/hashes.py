"""Generates polynomial hashes: for a user, and for the library from its list of kernels."""

from dataclasses import dataclass
from pathlib import Path

from limbsmith.emit.horner import hash_files
from limbsmith.emit.names import check_name
from limbsmith.fields.hashes import hash_over
from limbsmith.fields.parser import parse_field
from limbsmith.plan.choices import Choices
from limbsmith.plan.horner import HashPlan, plan_hash
from limbsmith.targets.features import kernel_target
from limbsmith.toolchain.host import resolve_target
from limbsmith.workflows.kernels import entries_of
from limbsmith.workflows.saving import check_writable, save


@dataclass(frozen=True)
class HashKernel:
    """Planned for messages of `length` bytes, and taken from `least` bytes on."""

    name: str
    field: str
    target: str
    length: int
    least: int
    groups: int | None
    pins: Choices

    def plan(self) -> HashPlan:
        hashed = hash_over(parse_field(self.field))
        return plan_hash(hashed, kernel_target(self.target), self.length, self.pins, self.groups)

    def files(self, prefix: str, command: str, plan: HashPlan) -> dict[str, str]:
        stem = f"{self.name}_{kernel_target(self.target).identifier}"
        scheme = plan.winner.scheme
        return hash_files(f"{prefix}_{stem}", stem, scheme, plan.proof, command, self.least)


def read_hashes(lib: Path) -> list[HashKernel]:
    return [
        HashKernel(
            entry["name"],
            entry["field"],
            target,
            entry["length"],
            entry.get("least", 0),
            entry.get("groups"),
            Choices(**entry.get("pins", {}).get(target, {})),
        )
        for entry in entries_of(lib, "hash")
        for target in entry["targets"]
    ]


@dataclass(frozen=True)
class HashRequest:
    field: str
    target: str
    length: int
    groups: int | None
    choices: Choices


def generate_hash(request: HashRequest, folder: Path | None, name: str) -> HashPlan:
    """Plans and proves it; and with a folder, writes NAME.h and NAME.c there."""
    field, target = parse_field(request.field), resolve_target(request.target)
    check_name(name)
    if folder:
        check_writable(folder, (f"{name}.h", f"{name}.c"))
    plan = plan_hash(hash_over(field), target, request.length, request.choices, request.groups)
    if folder:
        flags = [f"-t {target.name}", f"--name {name}", f"--length {request.length}"]
        flags += [f"--groups {request.groups}"] * bool(request.groups) + request.choices.flags()
        command = " ".join([f"limbsmith hash '{field}'", *flags])
        save(folder, hash_files(name, name, plan.winner.scheme, plan.proof, command))
    return plan
