"""`openssl speed`, with the provider and without it."""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from statistics import median

from bench.figures.record import record
from bench.figures.tables import OURS, Table
from bench.ours import build_library
from bench.racing.options import seconds_to_run
from limbsmith.crypto._timing import Timing

THEIRS = "OpenSSL"
# `speed` has no test of Poly1305 alone. In this one, each update is a piece of one long message.
CIPHER = "-evp chacha20-poly1305 -bytes"
SIZES = {"64 B": 64, "1 KiB": 1024, "16 KiB": 16384}
# For each run: its rows, and what the provider must say that it ran for each.
CURVES = {
    "ecdhx25519": {"X25519": "X25519 derive"},
    "ed25519": {"Ed25519, sign": "ED25519 sign", "Ed25519, verify": "ED25519 verify"},
}
RUNS = 2 * (len(SIZES) + sum(map(len, CURVES.values())))


def speed(words: str, configuration: Path | None, *traces: str) -> list[float]:
    """Seconds for one operation, for each that the run times."""
    done = subprocess.run(
        ["openssl", "speed", "-mr", "-elapsed", "-seconds", "1", *words.split()],
        env={
            **os.environ,
            "OPENSSL_CONF": str(configuration or os.devnull),
            "LIMBSMITH_TRACE": "1",
        },
        capture_output=True,
        text=True,
        check=True,
    )
    if any((f"limbsmith: {each}" in done.stderr) != bool(configuration) for each in traces):
        raise RuntimeError(f"openssl speed {words} timed the wrong provider")
    results = re.findall(r"^\+R\d*:(\d+):.*:([\d.]+)$", done.stderr, re.MULTILINE)
    return [float(elapsed) / int(count) for count, elapsed in results]


def raced(
    words: str, rounds: int, configuration: Path, traces: Mapping[str, str], items: int = 1
) -> dict[str, dict[str, Timing]]:
    """A row for each of `traces`. The providers take turns, so that both meet the same noise."""
    sides = {OURS: configuration, THEIRS: None}
    samples: dict[str, dict[str, list[float]]] = {row: {n: [] for n in sides} for row in traces}
    for _ in range(rounds):
        for name, side in sides.items():
            for row, each in zip(traces, speed(words, side, *traces.values()), strict=True):
                samples[row][name].append(each / items)
    return {
        row: {name: Timing(min(times), median(times)) for name, times in cells.items()}
        for row, cells in samples.items()
    }


def main() -> None:
    rounds = max(1, int(seconds_to_run(__doc__, default=3 * RUNS) / RUNS))
    configuration = build_library() / "share/limbsmith/limbsmith.cnf"
    if not (shutil.which("openssl") and configuration.exists()):
        print("OpenSSL 3, with its headers: not installed")
        return
    curves: dict[str, dict[str, Timing]] = {}
    for words, traces in CURVES.items():
        curves |= raced(words, rounds, configuration, traces)
    cipher: dict[str, dict[str, Timing]] = {}
    for row, size in SIZES.items():
        traces = {row: "ChaCha20-Poly1305 encrypt"}
        cipher |= raced(f"{CIPHER} {size}", rounds, configuration, traces, size)
    tables = {
        "curves": Table("openssl speed", "µs", curves),
        "chacha20poly1305": Table("openssl speed, ChaCha20-Poly1305", "ns a byte", cipher),
    }
    version = subprocess.check_output(["openssl", "version"], text=True).split()[1]
    record("provider", tables, {THEIRS: version})


if __name__ == "__main__":
    main()
