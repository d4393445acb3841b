"""The time and memory that `limbsmith gen` takes for one target, proof included."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass

from bench.figures.results import Absent, show, spread
from bench.multipliers.primes import Prime, pseudo_mersenne, shapeless
from limbsmith.crypto._timing import Timing
from limbsmith.targets import TARGETS
from limbsmith.toolchain.host import cpu_name

_SIZES = (256, 1024)
_BAD_INPUT = 2


@dataclass(frozen=True)
class _Usage:
    seconds: float
    peak_bytes: int


def _gen(prime: Prime, target: str) -> _Usage | Absent:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "limbsmith", "gen", prime.text, "-t", target, "-o", folder]
        start = time.perf_counter()
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        ) as child:
            assert child.stderr
            message = child.stderr.read().strip()
            # Unlike Popen.wait, this gives the peak of this child alone.
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
        seconds = time.perf_counter() - start
    if child.returncode == _BAD_INPUT:
        return Absent("refused", message)
    if child.returncode:
        sys.exit(f"gen failed for {prime.label} on {target} ({child.returncode}): {message}")
    return _Usage(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))


def _cells(runs: Sequence[_Usage | Absent]) -> list[object]:
    usages = [run for run in runs if isinstance(run, _Usage)]
    if not usages:
        return [runs[0], "-"]
    seconds, peak = [each.seconds for each in usages], max(each.peak_bytes for each in usages)
    return [spread(Timing(min(seconds), statistics.median(seconds)), unit=1), f"{peak / 1e6:.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.generation", description=__doc__)
    parser.add_argument("--runs", type=int, default=1, help="of each case, by turns (default: 1)")
    count = parser.parse_args().runs
    if count < 1:
        parser.error("--runs must be at least 1")
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    primes = [shape(bits) for bits in _SIZES for shape in (pseudo_mersenne, shapeless)]
    cases = [(prime, target) for prime in primes for target in TARGETS]
    rounds = [{case: _gen(*case) for case in cases} for _ in range(count)]
    rows: list[list[object]] = [["field", "target", "seconds", "peak MB"]]
    for prime, target in cases:
        runs = [each[prime, target] for each in rounds]
        rows.append([prime.label, target, *_cells(runs)])
    title = f"limbsmith gen, proof included: minimum / median of {count}, on one core of"
    show(f"{title} {cpu_name()}", rows, "<<>>")


if __name__ == "__main__":
    main()
