"""Reads lib/kernels.toml, the list of what the library has generated."""

import importlib
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from limbsmith.formulas.loops import Loop
from limbsmith.plan.choices import Choices
from limbsmith.plan.module import Contents
from limbsmith.plan.planner import Plan
from limbsmith.targets import TARGETS
from limbsmith.targets.features import kernel_target
from limbsmith.targets.target import Target
from limbsmith.workflows.fields import field_of, plan_field
from limbsmith.workflows.replay import load_scheme, replay


@dataclass(frozen=True)
class LoopEntry:
    """`formulas` names a function of a curve's name and the target, as `module.function`.

    Unless it is `fused`, its steps call the kernel's products, however short they are.
    """

    formulas: str
    curve: str
    compact: bool = False
    judged: bool = True
    fused: bool = True

    def loop(self, target: Target) -> Loop:
        loop: Loop = _function("formulas.curves", self.formulas)(self.curve, target)
        staged = loop.staged if self.fused else tuple(step.name for step in loop.steps)
        return replace(loop, compact=self.compact, staged=staged)


@dataclass(frozen=True)
class Kernel:
    """All the entries of one name, on one of their targets."""

    name: str
    field: str
    target: str
    functions: tuple[str, ...] = ()
    loops: tuple[LoopEntry, ...] = ()
    plan_file: Path | None = None
    pins: Choices | None = None


@dataclass(frozen=True)
class Table:
    """`values` names a function of a curve's name, which gives arrays of bytes by their names."""

    name: str
    values: str
    curve: str

    def arrays(self) -> Mapping[str, bytes]:
        arrays: Mapping[str, bytes] = _function("fields", self.values)(self.curve)
        return arrays


def entries_of(lib: Path, kind: str) -> list[dict[str, Any]]:
    return list(tomllib.loads((lib / "kernels.toml").read_text()).get(kind, ()))


def read_kernels(lib: Path) -> list[Kernel]:
    kernels: dict[tuple[str, str], Kernel] = {}
    for entry in entries_of(lib, "kernel"):
        for target in entry["targets"]:
            key = entry["name"], target
            kernel = kernels.get(key, Kernel(entry["name"], entry["field"], target))
            loops = (
                LoopEntry(
                    loop["formulas"],
                    loop["curve"],
                    target in loop.get("compact", ()),
                    loop.get("judged", True),
                    target in loop.get("fused", [target]),
                )
                for loop in entry.get("loop", ())
                if target in loop.get("targets", [target])
            )
            plan_file, pins = (entry.get(table, {}).get(target) for table in ("plans", "pins"))
            kernels[key] = replace(
                kernel,
                functions=tuple(dict.fromkeys([*kernel.functions, *entry.get("functions", ())])),
                loops=(*kernel.loops, *loops),
                plan_file=lib / plan_file if plan_file else kernel.plan_file,
                pins=Choices(**pins) if pins else kernel.pins,
            )
    return list(kernels.values())


def read_tables(lib: Path) -> list[Table]:
    return [Table(**entry) for entry in entries_of(lib, "table")]


def library_targets(lib: Path) -> list[Target]:
    """The targets that have a kernel, which are the library's levels."""
    names = {kernel.target for kernel in read_kernels(lib)}
    return [target for name, target in TARGETS.items() if name in names]


def plan_kernel(kernel: Kernel) -> Plan:
    field, target = field_of(kernel.field), kernel_target(kernel.target)
    loops = tuple(entry.loop(target) for entry in kernel.loops)
    unjudged = (
        loop.name for loop, entry in zip(loops, kernel.loops, strict=True) if not entry.judged
    )
    contents = Contents(kernel.functions, loops, tuple(unjudged))
    if kernel.plan_file:
        return replay(load_scheme(kernel.plan_file, field, [target], Choices()), contents)
    return plan_field(field, target, kernel.pins, contents)


def _function(folder: str, name: str) -> Callable[..., Any]:
    module, _, function = name.rpartition(".")
    found: Callable[..., Any] = getattr(
        importlib.import_module(f"limbsmith.{folder}.{module}"), function
    )
    return found
