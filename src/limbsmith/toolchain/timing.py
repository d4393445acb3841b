"""Compiles a module into a program that times it (bursts.c), checks its answers, and drives it.

Each module runs in a process of its own, so a crash is only an error. The clock is read in C.
"""

import os
import random
import struct
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Protocol

from limbsmith.emit.files import kernel_files
from limbsmith.errors import InputError, LimbsmithError
from limbsmith.fields.exact import exact
from limbsmith.plan.module import Contents, Module
from limbsmith.toolchain.compiler import Compiler

TIMED = Contents(("from_bytes", "to_bytes", "mul", "sqr"))

_STREAMS = 4
_BURST_NANOSECONDS = 200_000
_TRIAL_STEPS = 64
_CHECKED_STEPS = (1, 1, 2, 3, 100)
_REQUEST = struct.Struct("=3I")
_ELAPSED = struct.Struct("=Q")


@dataclass(frozen=True)
class Job:
    """One stream of dependent calls shows latency, and several streams show throughput."""

    function: str
    streams: int


JOBS = tuple(Job(function, streams) for function in ("mul", "sqr") for streams in (1, _STREAMS))


@dataclass(frozen=True)
class Timing:
    """Nanoseconds a call, for all lanes together, over many bursts."""

    minimum: float
    median: float


class Arithmetic(Protocol):
    """Exact, with the integers below `size` for its elements."""

    @property
    def size(self) -> int: ...
    def mul(self, x: int, y: int) -> int: ...
    def power(self, x: int, exponent: int) -> int: ...


@dataclass(frozen=True)
class Entrant:
    """Code to be timed: `files` has fe.h, and `source`. `encode` gives an element's bytes."""

    plan: str
    lanes: int
    arithmetic: Arithmetic
    encode: Callable[[int], bytes]
    files: Mapping[str, str]
    source: str


def field_entrant(module: Module) -> Entrant:
    """For a module that has the TIMED functions."""
    scheme, field = module.scheme, module.scheme.layout.field
    files = kernel_files("timed", "field", module, "limbsmith tune")
    aliases = [f"#define fe_{name} timed_field_{name}\n" for name in ("t", *TIMED.functions)]
    aliases += [f"#define FE_{name} TIMED_FIELD_{name}\n" for name in ("BYTES", "LANES")]
    files["fe.h"] = "".join(['#include "field.h"\n', *aliases])

    def encode(value: int) -> bytes:
        return value.to_bytes(field.byte_length, "little")

    return Entrant(str(scheme), scheme.target.lanes, exact(field), encode, files, "field.c")


class Timer:
    """One running timing program."""

    def __init__(self, entrant: Entrant, process: subprocess.Popen[bytes]) -> None:
        self._entrant = entrant
        self._process = process
        self._field = entrant.arithmetic
        self._rng = random.Random(self._field.size)
        operands = [self._rng.randrange(self._field.size) for _ in range(self._operand_count)]
        self._operands = self._encoded(operands)

    def _encoded(self, values: Iterable[int]) -> bytes:
        return b"".join(map(self._entrant.encode, values))

    @property
    def _operand_count(self) -> int:
        return (_STREAMS + 1) * self._entrant.lanes

    def check(self) -> None:
        """Compares every job with exact arithmetic, on random and extreme operands."""
        p, rng = self._field.size, self._rng
        for job in JOBS:
            for steps in _CHECKED_STEPS:
                extremes = rng.choices((0, 1, p // 2, p - 2, p - 1), k=self._operand_count)
                for operands in (extremes, [rng.randrange(p) for _ in extremes]):
                    _, results = self._burst(job, steps, self._encoded(operands))
                    if results != self._encoded(self._exact(job, steps, operands)):
                        raise self._failure(f"gives a wrong answer in {job.function}")

    def call_time(self, job: Job, steps: int) -> float:
        """Nanoseconds a call, in one burst. A coarse clock never makes it zero."""
        return max(1, self._burst(job, steps, self._operands)[0]) / (steps * job.streams)

    def _exact(self, job: Job, steps: int, operands: list[int]) -> list[int]:
        field, lanes = self._field, self._entrant.lanes
        values, factors = operands[:-lanes], operands[-lanes:]
        for i in range(job.streams * lanes):
            if job.function == "sqr":
                values[i] = field.power(values[i], 1 << steps)
            else:
                values[i] = field.mul(values[i], field.power(factors[i % lanes], steps))
        return values

    def _burst(self, job: Job, steps: int, operands: bytes) -> tuple[int, bytes]:
        length = _ELAPSED.size + len(operands) // (_STREAMS + 1) * _STREAMS
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        # A program that has died shows in the reply.
        with suppress(BrokenPipeError):
            requests.write(_REQUEST.pack(job.function == "sqr", job.streams, steps))
            requests.write(operands)
            requests.flush()
        reply = replies.read(length)
        if len(reply) < length:
            raise self._failure("crashed, or needs a CPU other than this one")
        return _ELAPSED.unpack_from(reply)[0], reply[_ELAPSED.size :]

    def _failure(self, problem: str) -> LimbsmithError:
        return LimbsmithError(
            f"the compiled code for {self._entrant.plan} {problem}: "
            "do not use this compiler and flags"
        )


def try_compiler(compiler: Compiler, folder: Path) -> None:
    """Refuses mistyped flags and cross compilers, ahead of the slow work."""
    try:
        subprocess.run([compiler.try_out(folder)], capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        raise InputError(
            f"this compiler and these flags make programs that do not run here, in {folder.parent}"
        ) from None


@contextmanager
def running_timer(entrant: Entrant, compiler: Compiler, folder: Path) -> Iterator[Timer]:
    """A checked Timer. It creates the folder."""
    program = _compile(entrant, compiler, folder)
    process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    try:
        _pin(process.pid)
        timer = Timer(entrant, process)
        timer.check()
        yield timer
    finally:
        process.kill()
        process.communicate()


def race(timers: Sequence[Timer], rounds: Iterable[int]) -> list[dict[Job, Timing]]:
    """Every round gives each timer one short burst of each job, so that all of them meet the same
    changes of clock speed and load."""
    steps = {(timer, job): _steps_in_a_burst(timer, job) for job in JOBS for timer in timers}
    samples: dict[tuple[Timer, Job], list[float]] = {entry: [] for entry in steps}
    for _ in rounds:
        for (timer, job), times in samples.items():
            times.append(timer.call_time(job, steps[timer, job]))
    return [
        {job: Timing(min(samples[timer, job]), median(samples[timer, job])) for job in JOBS}
        for timer in timers
    ]


def _steps_in_a_burst(timer: Timer, job: Job) -> int:
    call = min(timer.call_time(job, _TRIAL_STEPS) for _ in range(3))
    return max(1, round(_BURST_NANOSECONDS / (max(call, 1) * job.streams)))


def _compile(entrant: Entrant, compiler: Compiler, folder: Path) -> Path:
    """The field is a translation unit of its own, as it will be for its users."""
    folder.mkdir()
    for name, text in entrant.files.items():
        (folder / name).write_text(text)
    sources = (Path(__file__).with_name("bursts.c"), folder / entrant.source)
    return compiler.run(folder / "bursts", "-D_POSIX_C_SOURCE=200809L", f"-I{folder}", *sources)


def _pin(pid: int) -> None:
    """Cores differ, so every program gets the same one, where the system allows it."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setaffinity(pid, {min(os.sched_getaffinity(0))})
