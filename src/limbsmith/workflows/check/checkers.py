"""Puts compiled code through each checker that can take it: natively, emulated or simulated."""

import multiprocessing
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, replace
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from limbsmith.errors import CannotCheckError
from limbsmith.targets.target import Target
from limbsmith.toolchain.compiler import Compiler
from limbsmith.toolchain.emulation import Architecture, foreign_architecture
from limbsmith.toolchain.host import can_step, runs_here
from limbsmith.toolchain.loaded import can_run, machine
from limbsmith.toolchain.server import CrashError
from limbsmith.toolchain.simulated import Simulated, build_simulated
from limbsmith.workflows.check.comparison import MismatchError

# The constant-time checkers need optional packages, so they are imported where they are used.
if TYPE_CHECKING:
    from limbsmith.toolchain.checkers.harness import Harness

_CASES = Path(__file__).with_name("field_cases.c")
# A fork need not import the generator again. Only on Linux is it safe without an exec.
_START_METHOD = "fork" if sys.platform == "linux" else "spawn"

Verdict = Literal["ok", "FAILED", "not checked"]
_Outcome = tuple[Verdict, str]


@dataclass(frozen=True)
class Row:
    subject: str
    verdict: Verdict
    detail: str


@dataclass(frozen=True)
class Build:
    """The folder holds fe.h, fe.o and fe.so. `compare` takes the compiled code, and counts its
    checks. `items` is a whole group of lanes, and part of another."""

    target: Target
    compiler: Compiler
    folder: Path
    compare: Callable[[Path], int]
    items: int
    exact_doubles: bool = False


def verdicts(build: Build) -> Iterator[Row]:
    for subject, job in (
        ("arithmetic", _arithmetic),
        ("trace", _trace),
        ("taint", _taint),
        ("memcheck", _memcheck),
    ):
        yield Row(subject, *_apart(job, build))


def _apart(job: Callable[[Build], _Outcome], build: Build) -> _Outcome:
    """Runs a job in a process of its own, since wrongly compiled code can crash."""
    if architecture := foreign_architecture(build.target):
        return _under_qemu(job, build, architecture)
    if not can_run(build.target):
        return "not checked", f"this CPU cannot run {build.target.name}"
    if job is not _arithmetic or not runs_here(build.target):
        if not can_step():
            return "not checked", "it needs x86-64 Linux with AVX2"
        if not all(map(find_spec, ("iced_x86", "elftools"))):
            return "not checked", 'it needs the optional packages of "limbsmith[all]"'
        # Built once, here, for all the forks.
        machine()
    with ProcessPoolExecutor(1, multiprocessing.get_context(_START_METHOD)) as pool:
        try:
            return pool.submit(job, build).result()
        except CannotCheckError as error:
            return "not checked", str(error)
        except BrokenProcessPool:
            return "FAILED", "the compiled code crashed, or needs a CPU other than this one"


def _under_qemu(job: Callable[[Build], _Outcome], build: Build, of: Architecture) -> _Outcome:
    if job not in (_arithmetic, _trace):
        return "not checked", f"it follows x86-64 code only, and this is for {of.name}"
    if not find_spec("elftools"):
        return "not checked", 'it needs the optional packages of "limbsmith[all]"'
    try:
        if job is not _trace:
            return job(build)
        return (_simulated_trace if build.target.extensions else _emulated_trace)(build, of)
    except CannotCheckError as error:
        return "not checked", str(error)
    except CrashError as error:
        return "FAILED", str(error)


def _emulation_note(build: Build) -> str:
    if build.target.extensions:
        return "; on the simulator"
    if architecture := foreign_architecture(build.target):
        return f"; under {architecture.qemu} -cpu {architecture.cpu}"
    return "" if runs_here(build.target) else "; AVX-512 emulated"


def _arithmetic(build: Build) -> _Outcome:
    try:
        calls = build.compare(build.folder / "fe.so")
    except MismatchError as error:
        return "FAILED", f"fe_{error}"
    return "ok", f"{calls} calls match exact arithmetic{_emulation_note(build)}"


def _harness(build: Build) -> "Harness":
    from limbsmith.toolchain.checkers.harness import build_harness

    folder = build.folder
    harness = build_harness(build.compiler, folder / "cases.so", _CASES, [folder], folder / "fe.o")
    return replace(harness, exact_doubles=build.exact_doubles)


def _trace(build: Build) -> _Outcome:
    from limbsmith.toolchain.checkers.tracing import Tracer

    harness = _harness(build)
    tracer = Tracer(harness, build.items)
    for finding in filter(None, map(tracer.leak, harness.cases)):
        return "FAILED", str(finding)
    return _same_traces(build, harness)


def _emulated_trace(build: Build, architecture: Architecture) -> _Outcome:
    from limbsmith.toolchain.checkers.disassembly import divisions
    from limbsmith.toolchain.checkers.emulated_tracing import EmulatedTracer, build_emulated_harness

    folder, code = build.folder, build.folder / "fe.o"
    harness = build_emulated_harness(build.compiler, folder / "cases", _CASES, [folder], code)
    leaks = map(EmulatedTracer(harness, architecture, build.items).leak, harness.cases)
    for finding in filter(None, chain(divisions(architecture, code), leaks)):
        return "FAILED", str(finding)
    return _same_traces(build, harness)


def _simulated_trace(build: Build, architecture: Architecture) -> _Outcome:
    from limbsmith.toolchain.checkers.disassembly import divisions
    from limbsmith.toolchain.checkers.harness import Finding, Harness, cases_object

    folder, code = build.folder, build.folder / "fe.o"
    cases = cases_object(build.compiler, folder / "cases.o", _CASES, [folder])
    harness = Harness(build_simulated(build.compiler, folder / "cases", cases, code)).with_cases()
    leaks = (
        Finding(case, leak.problem, place, str(leak.instruction))
        for case, leak, place in Simulated(harness.path).leaks([*harness.cases], build.items)
    )
    for finding in chain(divisions(architecture, code), leaks):
        return "FAILED", str(finding)
    return "ok", (
        f"{len(harness.cases)} functions: the same addresses and cycles for each secret, "
        f"with a multiplier of fixed latency{_emulation_note(build)}"
    )


def _same_traces(build: Build, harness: "Harness") -> _Outcome:
    from limbsmith.toolchain.checkers.harness import secrets

    return "ok", (
        f"{len(harness.cases)} functions, {len(list(secrets()))} secrets: the same addresses, "
        f"and no variable-time instruction{_emulation_note(build)}"
        + "; doubles count as constant-time, being proved normal"
        * build.exact_doubles
    )


def _taint(build: Build) -> _Outcome:
    from limbsmith.toolchain.checkers.tracing import Tracer

    harness = _harness(build)
    for finding in filter(None, map(Tracer(harness, build.items).steering, harness.cases)):
        return "FAILED", str(finding)
    return "ok", f"no secret flows into a branch, an address or a mask{_emulation_note(build)}"


def _memcheck(build: Build) -> _Outcome:
    from limbsmith.toolchain.checkers.memcheck import memcheck

    if build.target.needs_avx512:
        return "not checked", "valgrind cannot run AVX-512"
    for finding in memcheck(_harness(build), build.items):
        return "FAILED", str(finding)
    return "ok", "no branch or address depends on an undefined secret"
