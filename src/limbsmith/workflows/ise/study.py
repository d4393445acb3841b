"""Runs the study on the base core, the extended one, and the extended one less an instruction."""

import gc
import multiprocessing
import os
import shutil
import signal
import tempfile
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from limbsmith.arith.binary.scheme import BASELINES
from limbsmith.errors import InputError
from limbsmith.simulator.core import Core
from limbsmith.targets.mips32 import EXTENSIONS, MIPS32, extended
from limbsmith.targets.target import Target
from limbsmith.toolchain.mips import mips_compiler
from limbsmith.workflows.ise import binary, prime
from limbsmith.workflows.saving import check_writable

CLOCK_HZ = 33_000_000
# Großschädl and Savaş, "Instruction Set Extensions for Fast Arithmetic in Finite Fields GF(p) and
# GF(2^m)", CHES 2004. Where they give two figures, this is the lower.
PUBLISHED = {
    "gfp": {
        "add": 74,
        "mul": 347,
        "sqr": 238,
        "reduce": 65,
        "montgomery_mul": 594,
        "montgomery_sqr": 447,
        "scalarmult_generic": 1_668_000,
        "scalarmult": 1_178_000,
    },
    "gf2m": {
        "add": 62,
        "mul": 347,
        "sqr": 74,
        "reduce": 75,
        "montgomery_mul": 594,
        "montgomery_sqr": 306,
        "scalarmult_generic": 1_040_000,
        "scalarmult": 693_000,
    },
}
_Measures = Mapping[tuple[str, str], Callable[[Target, Core, Path], dict[str, int]]]
_MEASURES: _Measures = {
    ("gfp", "optimised"): prime.optimised,
    ("gfp", "generic"): prime.generic,
    ("gf2m", "optimised"): binary.optimised,
    ("gf2m", "generic"): binary.generic,
}
_BASELINES: _Measures = {
    ("gf2m", name): partial(binary.optimised, product=name) for name in BASELINES
}
_ROWS_WITH_PRODUCTS = ("mul", "scalarmult")


@dataclass(frozen=True)
class Row:
    """Cycles. `without` gives those of the extended core less one more instruction, and
    `baselines` those of the base core with other products than the planner's."""

    base: int
    extended: int
    published: int
    without: Mapping[str, int]
    baselines: Mapping[str, int]

    @property
    def speedup(self) -> float:
        return self.base / self.extended


@dataclass(frozen=True)
class _Job:
    field: str
    method: str
    column: str
    core: Core

    @property
    def file_name(self) -> str:
        return f"{self.field}-{self.method}-{self.column}.elf"


def study(
    core: Core, dropped: Sequence[str] = (), keep: Path | None = None
) -> dict[str, dict[str, Row]]:
    """Every row of each field. The code is generated afresh for each core, so that it makes the
    best of what is left. `keep` is given the ELF files, and a folder of sources for each."""
    cores = {"base": replace(core, extension=frozenset()), "extended": core}
    cores |= {f"without-{name}": core.without(name) for name in dropped}
    jobs = [_Job(*key, column, each) for key in _MEASURES for column, each in cores.items()]
    jobs += [_Job(*key, "base", cores["base"]) for key in _BASELINES]
    mips_compiler()
    if keep:
        check_writable(keep, (job.file_name for job in jobs))
    cycles: dict[tuple[str, str, str], int] = {}
    with tempfile.TemporaryDirectory() as name:
        workers, context = min(len(jobs), os.cpu_count() or 1), multiprocessing.get_context("spawn")
        with ProcessPoolExecutor(workers, context, _start_worker, gc.get_threshold()) as pool:
            results = pool.map(_measure, jobs, [Path(name)] * len(jobs))
            for job, counts in zip(jobs, results, strict=True):
                column = job.method if job.method in BASELINES else job.column
                cycles |= {(job.field, row, column): n for row, n in counts.items()}
        if keep:
            _copy(Path(name), keep)
    return {
        field: {
            row: Row(
                cycles[field, row, "base"],
                cycles[field, row, "extended"],
                published,
                {name: cycles[field, row, f"without-{name}"] for name in dropped},
                {
                    name: cycles[field, row, name]
                    for of, name in _BASELINES
                    if of == field and row in _ROWS_WITH_PRODUCTS
                },
            )
            for row, published in rows.items()
        }
        for field, rows in PUBLISHED.items()
    }


def _start_worker(*thresholds: int) -> None:
    gc.set_threshold(*thresholds)
    # Ctrl-C then ends a worker at once, and only its parent speaks of it.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)


def _measure(job: _Job, folder: Path) -> dict[str, int]:
    names = [name for name in EXTENSIONS if name in job.core.extension]
    target = extended(names) if names else MIPS32
    measure = {**_MEASURES, **_BASELINES}[job.field, job.method]
    return measure(target, job.core, folder / job.file_name)


def _copy(source: Path, folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path in source.iterdir():
            if path.is_dir():
                shutil.copytree(path, folder / path.name, dirs_exist_ok=True)
            else:
                shutil.copy(path, folder)
    except OSError as error:
        raise InputError(f"cannot write to {str(folder)!r}: {error.strerror or error}") from None
