"""Outside tools and data. What is missing skips a test visibly, and in CI fails it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from limbsmith.toolchain.emulation import foreign_architecture
from limbsmith.toolchain.host import can_step, runs_here
from limbsmith.toolchain.loaded import build_loadable, compiler_for
from support.forks import forked

ROOT = Path(__file__).parents[2]
_VERSIONED = {"clang": ("clang-19", "clang"), "clang++": ("clang++-19", "clang++")}


def missing(what):
    if os.environ.get("CI"):
        pytest.fail(f"{what} is missing")
    pytest.skip(f"{what} is missing")


def tool(name):
    search = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    found = (shutil.which(each, path=search) for each in _VERSIONED.get(name, (name,)))
    return next(filter(None, found), None) or missing(name)


def need_stepper():
    if not can_step():
        missing("x86-64 Linux with AVX2")


def need_emulator(architecture):
    tool(architecture.gcc)
    tool(architecture.qemu)


def need_to_run(target):
    """Natively, under qemu or under the stepper."""
    if architecture := foreign_architecture(target):
        need_emulator(architecture)
    elif not runs_here(target):
        need_stepper()


def loadable(target, source, compiler=None, flags="-O2 -Wall -Wextra -Werror"):
    """The source, built for `load` or `LoadedField`. The compiler may be "gcc" or "clang"."""
    need_to_run(target)
    is_usual = compiler is None or (compiler == "gcc" and foreign_architecture(target))
    found = compiler_for(target, None if is_usual else tool(compiler), flags)
    return build_loadable(target, source.with_suffix(".so"), source, compiler=found)


def run(*command, env=None, cwd=None):
    """What the command prints. It must succeed."""
    done = subprocess.run(
        list(map(str, command)),
        env={**os.environ, **(env or {})},
        cwd=cwd,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, f"{command}: {done.stdout[-2000:]}{done.stderr[-3000:]}"
    return done.stdout


def limbsmith(*arguments, cwd=None, env=None):
    """With `env`, even an empty one, the command gets a new interpreter."""
    if env is None:
        return forked(list(map(str, arguments)), cwd)
    return subprocess.run(
        [sys.executable, "-m", "limbsmith", *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, **env},
        capture_output=True,
        text=True,
        check=False,
    )


def vectors(name):
    """The records of a file of known answers, from the folder in LIMBSMITH_VECTORS."""
    folder = os.environ.get("LIMBSMITH_VECTORS")
    if not folder:
        pytest.skip("LIMBSMITH_VECTORS is not set")
    lines = [line for line in Path(folder, name).read_text().splitlines() if line[:1] != "#"]
    blocks = "\n".join(lines).strip().split("\n\n")
    records = [dict(line.split(" =") for line in block.splitlines()) for block in blocks]
    return [{key: bytes.fromhex(value) for key, value in record.items()} for record in records]
