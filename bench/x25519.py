"""X25519 on a batch of 64: every path of the library beside its peers, by turns in one run."""

import ctypes
import random
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from bench import peers
from bench.ours import build_library, load_paths
from limbsmith.cli.tables import table
from limbsmith.crypto._timing import Timing, race
from limbsmith.toolchain.host import cpu_name, local_targets

BATCH = 64
# Our path, the peer that it is held against, and the least ratio that it must reach.
FLOORS = (("avx512ifma", "crypto_mb", 1.3), ("avx2", "AWS-LC", 1.2))
_SHIMS = {
    "crypto_mb": "crypto_mb",
    "AWS-LC": "awslc",
    "OpenSSL": "openssl",
    "libsodium": "libsodium",
}
_SECRETS, _PEERS = random.Random(1).randbytes(32 * BATCH), random.Random(2).randbytes(32 * BATCH)


def _cryptography() -> Callable[[], bytes]:
    pairs = [
        (
            X25519PrivateKey.from_private_bytes(_SECRETS[at : at + 32]),
            X25519PublicKey.from_public_bytes(_PEERS[at : at + 32]),
        )
        for at in range(0, 32 * BATCH, 32)
    ]
    return lambda: b"".join(ours.exchange(theirs) for ours, theirs in pairs)


def _batch(library: ctypes.CDLL, shared: object) -> object:
    return library.limbsmith_x25519_batch(shared, None, _SECRETS, _PEERS, ctypes.c_size_t(BATCH))


def _peer(name: str) -> Callable[[object], object] | str:
    shim = peers.load_shim(name, _SHIMS[name])
    if shim is None:
        return "not installed"
    if not shim.shim_prepare(_SECRETS, _PEERS):
        return "cannot run on this CPU"
    return lambda shared: shim.shim_x25519(shared, _SECRETS, _PEERS)


def measure(prefix: Path, peer_names: Iterable[str], seconds: float) -> dict[str, Timing | str]:
    """A timing for each contestant, or why there is none. All must first give the same answers."""
    paths = load_paths(prefix)
    entries: dict[str, Callable[[object], object] | str] = {
        f"limbsmith {name}": partial(_batch, paths[name])
        if name in paths
        else "cannot run on this CPU"
        for name in reversed(local_targets())
    }
    entries |= {name: _peer(name) for name in peer_names}
    reference = _cryptography()
    calls: dict[str, Callable[[], object]] = {"Python cryptography": reference}
    for name, entry in entries.items():
        if not isinstance(entry, str):
            shared = ctypes.create_string_buffer(32 * BATCH)
            calls[name] = partial(entry, shared)
            calls[name]()
            if shared.raw != reference():
                sys.exit(f"{name} disagrees with cryptography")
    timings = race(calls, seconds)
    absent = {name: entry for name, entry in entries.items() if isinstance(entry, str)}
    return {name: timings.get(name) or absent[name] for name in (*entries, *timings)}


def report(results: dict[str, Timing | str]) -> None:
    portable = next(
        timing
        for name, timing in results.items()
        if name.startswith("limbsmith portable") and isinstance(timing, Timing)
    )
    rows = [["", "min us", "median us", "per second", "x our portable C", ""]]
    for name, result in results.items():
        if isinstance(result, str):
            rows.append([name, "-", "-", "-", "-", result])
            continue
        times = (f"{1e6 * each / BATCH:.2f}" for each in (result.minimum, result.median))
        rate, ratio = BATCH / result.median, portable.median / result.median
        rows.append([name, *times, f"{rate:,.0f}", f"{ratio:.2f}", ""])
    print(f"X25519 key exchanges in batches of {BATCH}, per item, on one core of {cpu_name()}")
    print("\n".join(table(rows, "<>>>><")))


def main() -> None:
    names = peers.for_this_machine(_SHIMS)
    if "crypto_mb" in names:
        peers.fetch_crypto_mb()
    peers.fetch_awslc()
    results = measure(build_library(), names, seconds=10)
    report(results)
    print()
    for path, peer, floor in FLOORS:
        if path not in local_targets():
            continue
        ours, theirs = results[f"limbsmith {path}"], results[peer]
        if isinstance(ours, Timing) and isinstance(theirs, Timing):
            ratio = theirs.median / ours.median
            verdict = f"{ratio:.2f}x by medians, {theirs.minimum / ours.minimum:.2f}x by minimums"
            verdict += "" if ratio >= floor else ": BELOW THE FLOOR"
        else:
            verdict = "not measured"
        print(f"{path} against {peer} (floor {floor}x): {verdict}")


if __name__ == "__main__":
    main()
