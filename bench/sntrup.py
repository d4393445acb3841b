"""sntrup761: each path of the library beside PQClean's AVX2 code."""

import ctypes
import random
import struct
import sys
from dataclasses import dataclass
from functools import partial

from bench import peers
from bench.figures.results import Absent, Result
from bench.figures.tables import OURS, Table
from bench.ours import Library, linked, paths_at
from bench.racing.contest import Contest
from limbsmith.targets.features import kernel_target
from limbsmith.toolchain.host import runs_here

_PEER = "PQClean"
_COEFFICIENTS = 761
_RESULT_BYTES = 2 * 768 + 32 * (1158 + 1763) + 1039 + 32


@dataclass(frozen=True)
class _Row:
    """`loop` is the shim's, `function` ours, and `calls` how many items one burst has."""

    title: str
    loop: str
    function: str
    calls: int


_ROWS = (
    _Row("key pair, one", "keys", "sntrup761_keypair_with_rng", 8),
    _Row("key pair, batch of 32", "batch", "sntrup761_keypair_batch_with_rng", 32),
    _Row("encapsulate", "encapsulate", "sntrup761_encapsulate_with_rng", 64),
    _Row("encapsulate, system's randomness", "encapsulate_plainly", "sntrup761_encapsulate", 64),
    _Row("decapsulate", "decapsulate", "sntrup761_decapsulate", 64),
    _Row("R/q times small", "multiply", "", 256),
)


def _function(row: _Row, path: str, library: Library) -> object:
    assert isinstance(library, ctypes.CDLL)
    if row.function:
        return library[f"limbsmith_{row.function}"]
    best = "avx512" if runs_here(kernel_target("avx512")) else "avx2"
    kernel = f"limbsmith_rq761_{best if path == OURS else path.split()[-1]}_mul_small"
    shim = ctypes.CDLL(str(linked("kernel", f"-DKERNEL={kernel}", name=kernel)))
    return ctypes.c_void_p.in_dll(shim, "shim_kernel")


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


def _measure(shim: ctypes.CDLL, row: _Row, contest: Contest) -> dict[str, Result]:
    """All must first give the same answers, unless those are random."""
    loop, count = shim[f"shim_{row.loop}"], ctypes.c_size_t(row.calls)
    ours = {path: _function(row, path, x) for path, x in paths_at("avx2", "portable32").items()}
    calls = {name: partial(loop, each, count) for name, each in {**ours, _PEER: None}.items()}
    answers, results = set(), (ctypes.c_char * _RESULT_BYTES).in_dll(shim, "shim_results")
    for call in calls.values():
        call()
        answers.add(results.raw)
    if len(answers) > 1 and row.loop != "encapsulate_plainly":
        sys.exit(f"the answers differ for: {row.title}")
    return contest.row(row.title, dict(calls), row.calls)


def main() -> None:
    contest = Contest.from_command_line(__doc__, seconds=24, rows=len(_ROWS))
    shim = peers.load_shim(_PEER, "pqclean")
    if isinstance(shim, Absent) or not runs_here(kernel_target("avx2")):
        print("PQClean's AVX2 code is not installed, or cannot run here. See `limbsmith speed`.")
        return
    _fill(shim)
    rows = {row.title: _measure(shim, row, contest) for row in _ROWS}
    peers.record_with_versions("sntrup", sntrup761=Table("sntrup761", "µs", rows))


if __name__ == "__main__":
    main()
