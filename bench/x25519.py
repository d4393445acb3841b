"""X25519's exchanges and public keys, single and batched: every path of the library beside its
peers, by turns in one run."""

import argparse
import ctypes
import random
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from bench import peers
from bench.ours import build_library, load_avx2_without_adx, load_default, load_paths
from bench.results import CANNOT_RUN, NOT_INSTALLED, Absent, Result, against_floor, show
from limbsmith.crypto._timing import Timing, race
from limbsmith.toolchain.compiler import find_compiler
from limbsmith.toolchain.host import cpu_name, local_targets

BATCH = 64
_SHIMS = {
    "crypto_mb": "crypto_mb",
    "AWS-LC": "awslc",
    "OpenSSL": "openssl",
    "libsodium": "libsodium",
}
_SECRETS, _PEERS = random.Random(1).randbytes(32 * BATCH), random.Random(2).randbytes(32 * BATCH)
_COUNT = ctypes.c_size_t(BATCH)
# It fills a buffer with BATCH results.
_Entry = Callable[[object], object]


@dataclass(frozen=True)
class Operation:
    """Each floor is our path, the peer that it is held against, and the least ratio."""

    title: str
    is_exchange: bool
    is_batched: bool
    floors: tuple[tuple[str, str, float], ...]


def _against_awslc(floor: float) -> tuple[tuple[str, str, float], ...]:
    return (("default", "AWS-LC", floor), ("avx2", "AWS-LC", floor))


OPERATIONS = {
    "batch": Operation(
        f"key exchanges in batches of {BATCH}",
        is_exchange=True,
        is_batched=True,
        floors=(("avx512ifma", "crypto_mb", 1.3), ("avx2", "AWS-LC", 1.2)),
    ),
    "single": Operation(
        "key exchanges, one a call", is_exchange=True, is_batched=False, floors=_against_awslc(1.4)
    ),
    "public": Operation(
        "public keys, one a call", is_exchange=False, is_batched=False, floors=_against_awslc(1.0)
    ),
    "public-batch": Operation(
        f"public keys in batches of {BATCH}",
        is_exchange=False,
        is_batched=True,
        floors=_against_awslc(1.0),
    ),
}


def _cryptography(operation: Operation) -> Callable[[], bytes]:
    secrets, publics = (
        [packed[at : at + 32] for at in range(0, 32 * BATCH, 32)] for packed in (_SECRETS, _PEERS)
    )
    private = X25519PrivateKey.from_private_bytes
    if not operation.is_exchange:
        return lambda: b"".join(private(x).public_key().public_bytes_raw() for x in secrets)
    theirs = map(X25519PublicKey.from_public_bytes, publics)
    pairs = list(zip(map(private, secrets), theirs, strict=True))
    return lambda: b"".join(key.exchange(peer) for key, peer in pairs)


@cache
def _libraries(prefix: Path) -> Mapping[str, ctypes.CDLL | None]:
    paths = load_paths(prefix)
    libraries = {name: paths.get(name) for name in reversed(local_targets())}
    if "avx2" in paths:
        libraries["avx2 without ADX"] = load_avx2_without_adx(prefix)
    return {"default": load_default(prefix), **libraries}


@cache
def _loops() -> ctypes.CDLL:
    peers.BUILD.mkdir(parents=True, exist_ok=True)
    source = peers.HERE / "shims/x25519_calls.c"
    return ctypes.CDLL(str(find_compiler().shared_library(peers.BUILD / "x25519_calls.so", source)))


def _ours(library: ctypes.CDLL | None, operation: Operation) -> _Entry | Absent:
    if library is None:
        return CANNOT_RUN
    loops = _loops()
    if operation.is_batched and operation.is_exchange:
        return lambda out: library.limbsmith_x25519_batch(out, None, _SECRETS, _PEERS, _COUNT)
    if operation.is_batched:
        return lambda out: library.limbsmith_x25519_public_batch(out, _SECRETS, _COUNT)
    if operation.is_exchange:
        return lambda out: loops.shim_each_exchange(library.limbsmith_x25519, out, _SECRETS, _PEERS)
    return lambda out: loops.shim_each_public(library.limbsmith_x25519_public, out, _SECRETS)


@cache
def _shim(name: str) -> ctypes.CDLL | Absent:
    shim = peers.load_shim(name, _SHIMS[name])
    if shim is None:
        return NOT_INSTALLED
    return shim if shim.shim_prepare(_SECRETS, _PEERS) else CANNOT_RUN


def _peer(name: str, operation: Operation) -> _Entry | Absent:
    shim = _shim(name)
    if isinstance(shim, Absent):
        return shim
    if name == "crypto_mb" and not operation.is_batched:
        return Absent("has only batches")
    if operation.is_exchange:
        return lambda out: shim.shim_x25519(out, _SECRETS, _PEERS)
    return lambda out: shim.shim_x25519_public(out, _SECRETS)


def measure(
    prefix: Path, peer_names: Iterable[str], seconds: float, name: str = "batch"
) -> dict[str, Result]:
    """A timing for each contestant, or why there is none. All must first give the same answers."""
    operation = OPERATIONS[name]
    entries = {f"limbsmith {path}": _ours(x, operation) for path, x in _libraries(prefix).items()}
    entries |= {peer: _peer(peer, operation) for peer in peer_names}
    reference = _cryptography(operation)
    calls: dict[str, Callable[[], object]] = {"Python cryptography": reference}
    for contestant, entry in entries.items():
        if not isinstance(entry, Absent):
            out = ctypes.create_string_buffer(32 * BATCH)
            calls[contestant] = partial(entry, out)
            calls[contestant]()
            if out.raw != reference():
                sys.exit(f"{contestant} disagrees with cryptography")
    timings = race(calls, seconds)
    absent = {key: entry for key, entry in entries.items() if isinstance(entry, Absent)}
    return {key: timings.get(key) or absent[key] for key in (*entries, *timings)}


def report(results: Mapping[str, Result], name: str = "batch") -> None:
    portable = next(
        timing
        for contestant, timing in results.items()
        if contestant.startswith("limbsmith portable") and isinstance(timing, Timing)
    )
    rows: list[list[object]] = [["", "min us", "median us", "per second", "x our portable C", ""]]
    for contestant, result in results.items():
        if isinstance(result, Absent):
            rows.append([contestant, "-", "-", "-", "-", result])
            continue
        times = (f"{1e6 * each / BATCH:.2f}" for each in (result.minimum, result.median))
        rate, ratio = BATCH / result.median, portable.median / result.median
        rows.append([contestant, *times, f"{rate:,.0f}", f"{ratio:.2f}", ""])
    show(f"X25519 {OPERATIONS[name].title}, per item, on one core of {cpu_name()}", rows, "<>>>><")


def _judge(results: Mapping[str, Result], name: str) -> None:
    for path, peer, floor in OPERATIONS[name].floors:
        if f"limbsmith {path}" in results:
            verdict = against_floor(results[f"limbsmith {path}"], results[peer], floor)
            print(f"{path} against {peer} (floor {floor}x): {verdict}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--operation", action="append", choices=OPERATIONS)
    parser.add_argument("-s", "--seconds", type=float, default=6, help="for each operation")
    options = parser.parse_args()
    names = peers.for_this_machine(_SHIMS)
    if "crypto_mb" in names:
        peers.fetch_crypto_mb()
    peers.fetch_awslc()
    prefix = build_library()
    for name in options.operation or OPERATIONS:
        results = measure(prefix, names, options.seconds, name)
        report(results, name)
        _judge(results, name)


if __name__ == "__main__":
    main()
