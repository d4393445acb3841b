"""sntrup761: each path of the library beside PQClean's AVX2 code, by turns in one run."""

import argparse
import ctypes
import random
import struct
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from bench import peers
from bench.ours import ROOT, build_library, load_default, load_paths
from bench.results import against_floor, show, spread
from limbsmith.crypto._timing import Timing, race
from limbsmith.targets.features import kernel_target
from limbsmith.toolchain.compiler import find_compiler
from limbsmith.toolchain.host import cpu_name, runs_here

_PEER, _BEST = "PQClean", "this CPU's best"
_COEFFICIENTS = 761
_RESULT_BYTES = 2 * 768 + 32 * (1158 + 1763) + 1039 + 32


@dataclass(frozen=True)
class _Row:
    """`loop` is the shim's, `function` ours, and `calls` how many items one burst has."""

    title: str
    loop: str
    function: str
    calls: int
    floor: float


_ROWS = (
    _Row("keys, 32 at once", "batch", "sntrup761_keypair_batch_with_rng", 32, 4),
    _Row("keys, one", "keys", "sntrup761_keypair_with_rng", 8, 1.4),
    _Row("encapsulate", "encapsulate", "sntrup761_encapsulate_with_rng", 64, 1.15),
    _Row("decapsulate", "decapsulate", "sntrup761_decapsulate", 64, 1.15),
    _Row(
        "encapsulate, system's randomness", "encapsulate_plainly", "sntrup761_encapsulate", 64, 1.55
    ),
    _Row("R/q times small", "multiply", "", 256, 1.3),
)


def _product(target: str) -> object:
    """The library does not export its kernels, so this compiles one as the library does."""
    source = ROOT / f"lib/generated/rq761_{target}.c"
    built = find_compiler().shared_library(peers.BUILD / f"{source.stem}.so", source)
    return ctypes.CDLL(str(built))[f"limbsmith_{source.stem}_mul_small"]


def _fill(shim: ctypes.CDLL) -> None:
    rng = random.Random(1)
    big, small = ([rng.randint(-most, most) for _ in range(_COEFFICIENTS)] for most in (2295, 1))
    for name, data in (
        ("pool", rng.randbytes(1 << 18)),
        ("factor", struct.pack(f"={_COEFFICIENTS}h", *big)),
        ("small", struct.pack(f"={_COEFFICIENTS}h", *small)),
        ("small_bytes", struct.pack(f"={_COEFFICIENTS}b", *small)),
    ):
        (ctypes.c_char * len(data)).in_dll(shim, f"shim_{name}").raw = data


def _measure(
    shim: ctypes.CDLL, row: _Row, functions: Mapping[str, object], seconds: float
) -> dict[str, Timing]:
    """All must first give the same answers, unless those are random."""
    loop, count = shim[f"shim_{row.loop}"], ctypes.c_size_t(row.calls)
    calls = {name: partial(loop, each, count) for name, each in {**functions, _PEER: None}.items()}
    answers, results = set(), (ctypes.c_char * _RESULT_BYTES).in_dll(shim, "shim_results")
    for call in calls.values():
        call()
        answers.add(results.raw)
    if len(answers) > 1 and row.loop != "encapsulate_plainly":
        sys.exit(f"the answers differ for: {row.title}")
    return race(calls, seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=4, help="for each row")
    seconds, prefix = parser.parse_args().seconds, build_library()
    peers.fetch_pqclean()
    shim = peers.load_shim(_PEER, "pqclean")
    if shim is None or not runs_here(kernel_target("avx2")):
        print("PQClean's AVX2 code is not installed, or cannot run here. See `limbsmith speed`.")
        return
    _fill(shim)
    capped = load_paths(prefix)
    libraries = {_BEST: load_default(prefix), **{x: capped[x] for x in ("avx2", "portable32")}}
    best = "avx512" if runs_here(kernel_target("avx512")) else "avx2"
    products = {name: _product(best if name == _BEST else name) for name in libraries}
    table, verdicts = [], []
    for row in _ROWS:
        ours = {
            n: each[f"limbsmith_{row.function}"] for n, each in libraries.items() if row.function
        }
        timings = _measure(shim, row, ours or products, seconds)
        table.append(
            [row.title, *(spread(timing, 1e-6 * row.calls) for timing in timings.values())]
        )
        for name in (_BEST, "avx2"):
            verdict = against_floor(timings[name], timings[_PEER], row.floor)
            verdicts.append(f"{row.title} (floor {row.floor}x), {name}: {verdict}")
    title = f"sntrup761 on one core of {cpu_name()}; us each, min / median"
    show(title, [["", *libraries, _PEER], *table], "<>>>>")
    print("", *verdicts, sep="\n")


if __name__ == "__main__":
    main()
