"""ECDH on c2tnb191v1 and B-233: every path of the library beside OpenSSL, by turns in one run."""

import argparse
import ctypes
import random
import sys
from collections.abc import Callable, Mapping
from functools import partial

from bench import peers
from bench.ours import build_library, load_default, load_paths
from bench.results import CANNOT_RUN, NOT_INSTALLED, Absent, Result, against_floor, show, spread
from limbsmith.crypto._timing import race
from limbsmith.toolchain.host import cpu_name

BATCH = 64
FLOOR = 5
_SIZES = {"c2tnb191v1": 24, "b233": 30}
_BEST = "this CPU's best"

_Fill = Callable[[ctypes.Array[ctypes.c_char]], object]


def _keys(curve: str, library: ctypes.CDLL) -> tuple[list[bytes], list[bytes]]:
    """Our secrets, and the peers' points."""
    rng, size = random.Random(1), _SIZES[curve]
    secrets = [b"\0" + rng.randbytes(size - 1) for _ in range(2 * BATCH)]
    points = [ctypes.create_string_buffer(1 + 2 * size) for _ in range(BATCH)]
    for point, secret in zip(points, secrets[BATCH:], strict=True):
        getattr(library, f"limbsmith_{curve}_public")(point, secret)
    return secrets[:BATCH], [point.raw for point in points]


def _ours(curve: str, library: ctypes.CDLL, secrets: list[bytes], points: list[bytes]) -> _Fill:
    """The calls are made from Python, which adds about a microsecond to each."""
    exchange, length = getattr(library, f"limbsmith_{curve}"), ctypes.c_size_t(len(points[0]))

    def fill(shared: ctypes.Array[ctypes.c_char]) -> None:
        for i, secret in enumerate(secrets):
            exchange(ctypes.byref(shared, i * len(secret)), secret, points[i], length)

    return fill


def _openssl(secrets: list[bytes], points: list[bytes]) -> _Fill | Absent:
    shim, packed = peers.load_shim("OpenSSL", "nist_ec_key"), b"".join(points)
    if shim is None:
        return NOT_INSTALLED
    shim.shim_use_binary_curves()
    if not shim.shim_prepare(ctypes.c_size_t(len(secrets[0])), b"".join(secrets), packed):
        return CANNOT_RUN
    return lambda shared: shim.shim_ecdh(shared, packed)


def _measure(curve: str, paths: Mapping[str, ctypes.CDLL], seconds: float) -> dict[str, Result]:
    """All must first give the same answers."""
    secrets, points = _keys(curve, paths[_BEST])
    compressed = [b"\2" + point[1 : 1 + _SIZES[curve]] for point in points]
    entries: dict[str, _Fill | Absent] = {
        f"{_BEST}, compressed": _ours(curve, paths[_BEST], secrets, compressed),
        **{name: _ours(curve, library, secrets, points) for name, library in paths.items()},
        "OpenSSL": _openssl(secrets, points),
    }
    calls, answers = {}, set()
    for name, entry in entries.items():
        if not isinstance(entry, Absent):
            shared = ctypes.create_string_buffer(BATCH * _SIZES[curve])
            calls[name] = partial(entry, shared)
            calls[name]()
            answers.add(shared.raw)
    if len(answers) > 1:
        sys.exit(f"the answers for {curve} differ")
    timings = race(calls, seconds)
    return {name: e if isinstance(e, Absent) else timings[name] for name, e in entries.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=5, help="for each curve")
    seconds, prefix = parser.parse_args().seconds, build_library()
    portable = {name: each for name, each in load_paths(prefix).items() if "portable" in name}
    paths = {_BEST: load_default(prefix), **portable}
    for curve in _SIZES:
        results = _measure(curve, paths, seconds)
        rows = [[name, spread(result, 1e-6 * BATCH)] for name, result in results.items()]
        title = f"ECDH on {curve} on one core of {cpu_name()}"
        show(title, [["", "us: min / median"], *rows], "<>")
        verdict = against_floor(results[_BEST], results["OpenSSL"], FLOOR)
        print(f"{_BEST}, against OpenSSL (floor {FLOOR}x): {verdict}")


if __name__ == "__main__":
    main()
