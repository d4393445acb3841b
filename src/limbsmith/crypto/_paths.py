"""Runs the known answers or the timings on one path of the library.

The library reads LIMBSMITH_TARGET once, so each path gets a process of its own. A path that
crashes is then a result to report.
"""

import ctypes
import json
import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from typing import Literal

from limbsmith.crypto import _known_answers
from limbsmith.crypto._library import library, target
from limbsmith.crypto._timing import race

BATCH = 64
_SECONDS = 1.0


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
    lib = library()
    out = ctypes.create_string_buffer(32 * BATCH)
    secrets, peers = os.urandom(32 * BATCH), os.urandom(32 * BATCH)
    calls: dict[str, Callable[[], object]] = {
        "x25519": partial(lib.limbsmith_x25519, out, secrets, peers),
        "x25519_public": partial(lib.limbsmith_x25519_public, out, secrets),
        "x25519_batch": partial(lib.limbsmith_x25519_batch, out, None, secrets, peers, BATCH),
        "x25519_public_batch": partial(lib.limbsmith_x25519_public_batch, out, secrets, BATCH),
    }
    return {
        name: timing.median / (BATCH if name.endswith("_batch") else 1)
        for name, timing in race(calls, _SECONDS).items()
    }


if __name__ == "__main__":
    _job = _known_answers.check if sys.argv[1] == "check" else _time
    print(json.dumps(_job() if target() == sys.argv[2] else None))
