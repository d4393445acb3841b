"""Runs the known answers or the timings on one path of the library.

The library reads LIMBSMITH_TARGET once, so each path gets a process of its own. A path that
crashes is then a result to report.
"""

import json
import os
import subprocess
import sys
from typing import Literal

from limbsmith.crypto import _probes, target
from limbsmith.crypto._timing import race

_SECONDS = 1.0
# No target has this name, so it caps nothing. Only then are all of a CPU's features in use.
UNCAPPED = "uncapped"


class PathError(Exception):
    """The process that ran a path ended abnormally."""


def on_path(job: Literal["check", "time"], name: str) -> dict[str, float] | None:
    """For each function, whether it passed or its median seconds for an item. None if the library
    cannot use this target here."""
    # -P keeps the working folder from shadowing the installed package.
    done = subprocess.run(
        [sys.executable, "-P", "-m", __name__, job, name],
        env={**os.environ, "LIMBSMITH_TARGET": name},
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2] or f"exit status {done.returncode}"
        raise PathError(f"the {name} path failed: {cause}")
    results: dict[str, float] | None = json.loads(done.stdout)
    return results


def _time() -> dict[str, float]:
    timed = _probes.timed()
    timings = race({name: call for name, (call, _) in timed.items()}, _SECONDS)
    return {name: timings[name].median / items for name, (_, items) in timed.items()}


if __name__ == "__main__":
    _job = _probes.check if sys.argv[1] == "check" else _time
    print(json.dumps(_job() if sys.argv[2] in (target(), UNCAPPED) else None))
