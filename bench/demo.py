"""From a prime to running key exchanges, on this CPU's best target."""

import shlex
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from bench.figures.record import show_table
from bench.figures.tables import Cell, Table
from bench.ours import ROOT, build_library, paths
from bench.racing.clock import timed
from bench.racing.contest import BATCH, MANY
from bench.racing.rfc7748 import X25519, Keys
from limbsmith.crypto._timing import Timing
from limbsmith.toolchain.compiler import find_compiler
from limbsmith.toolchain.host import cpu_name, native_target

_FIELD = "2^255 - 19"
_OUT = Path("build", "demo")


def _heading(text: str) -> None:
    print(f"\n== {text}\n", flush=True)


def _show(*command: str | Path) -> None:
    words = [str(word) for word in command]
    print(f"$ {shlex.join(words)}", flush=True)
    if words[0] == "python":
        words[0] = sys.executable
    subprocess.run(words, cwd=ROOT, check=True)


def _speeds() -> None:
    installed = {name: X25519.shims[name] for name in ("OpenSSL", "libsodium")}
    results = timed(Keys(replace(X25519, shims=installed)).exchanges(paths(), MANY), 3, BATCH)
    medians = {name: each.median for name, each in results.items() if isinstance(each, Timing)}
    portable = next(median for name, median in medians.items() if "portable" in name)
    rows: dict[str, Mapping[str, Cell]] = {
        "each": results,
        "per second": {name: 1 / median for name, median in medians.items()},
        "x our portable C": {name: portable / median for name, median in medians.items()},
    }
    title = f"X25519 exchanges in a {MANY}, on one core of {cpu_name()}"
    show_table(Table(title, "µs", rows), compared=False)


def main() -> None:
    target, compiler = native_target().name, find_compiler()
    _heading(f"1. Plan and prove {_FIELD} for {target}")
    _show("limbsmith", "explain", _FIELD, "-t", target)

    _heading("2. Print it as C, compile it and use it")
    _show("limbsmith", "gen", _FIELD, "-t", target, "-o", _OUT)
    sources = ("examples/field.c", _OUT / "fe.c")
    _show(*compiler.command, "-O2", "-Wall", "-Wextra", "-I", _OUT, *sources, "-o", _OUT / "field")
    _show(_OUT / "field")

    _heading("3. Plan and prove the library's ladder step again, and build the library")
    only = ("-k", "fe25519", "-t", target)
    _show("python", "-m", "limbsmith.workflows.regenerate", "lib", "--check", *only)
    prefix = build_library().relative_to(ROOT)

    _heading("4. The answers of RFC 7748, from the library")
    linked = ("examples/x25519.c", prefix / "lib/liblimbsmith.a")
    _show(*compiler.command, "-O2", "-I", prefix / "include", *linked, "-o", _OUT / "x25519")
    _show(_OUT / "x25519")

    _heading("5. Speed, beside the portable code and the peers that are installed")
    _speeds()


if __name__ == "__main__":
    main()
