"""X25519's public keys and Ed25519: every path of the library beside its peers, by turns."""

import ctypes
import os
import random
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from unittest import mock

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from bench import peers
from bench.ours import build_library
from bench.results import CANNOT_RUN, NOT_INSTALLED, Absent, Result, against_floor, show, spread
from limbsmith.crypto._timing import race
from limbsmith.toolchain.compiler import find_compiler
from limbsmith.toolchain.host import cpu_name, local_targets

# As in shims/ed25519.h.
ITEMS, MESSAGE_BYTES = 64, 64
PUBLIC, BATCHED, SIGN, VERIFY = JOBS = ("X25519 public", "in a batch", "sign", "verify")
# The least ratios to AWS-LC.
FLOORS = {PUBLIC: 1.0, SIGN: 1.0, VERIFY: 1.2}
_SHIMS = {"AWS-LC": "awslc", "libsodium": "libsodium", "OpenSSL": "openssl"}
_SEEDS = [random.Random(i).randbytes(32) for i in range(ITEMS)]
_MESSAGES = [random.Random(ITEMS + i).randbytes(MESSAGE_BYTES) for i in range(ITEMS)]

_Calls = dict[str, Callable[[], object]]


def _calls(name: str, shim: ctypes.CDLL) -> _Calls:
    """Each has first given the same answers as `cryptography`."""
    keys = [Ed25519PrivateKey.from_private_bytes(seed) for seed in _SEEDS]
    secrets = b"".join(k.private_bytes_raw() + k.public_key().public_bytes_raw() for k in keys)
    sigs = b"".join(key.sign(message) for key, message in zip(keys, _MESSAGES, strict=True))
    public_keys = (X25519PrivateKey.from_private_bytes(seed).public_key() for seed in _SEEDS)
    pubs = b"".join(key.public_bytes_raw() for key in public_keys)
    out, messages = ctypes.create_string_buffer(len(sigs)), b"".join(_MESSAGES)
    calls: _Calls = {
        PUBLIC: partial(shim.shim_x25519_public, out, secrets),
        SIGN: partial(shim.shim_sign, out, messages, secrets),
        VERIFY: partial(shim.shim_verify, sigs, messages, secrets),
    }
    if batch := getattr(shim, "limbsmith_x25519_public_batch", None):
        calls[BATCHED] = partial(batch, out, b"".join(_SEEDS), ctypes.c_size_t(ITEMS))
    if not shim.shim_prepare(secrets):
        sys.exit(f"{name} cannot be set up")
    for job, call in calls.items():
        succeeded = call() or job == BATCHED
        if not succeeded or not out.raw.startswith(sigs if job in (SIGN, VERIFY) else pubs):
            sys.exit(f"{name} disagrees with cryptography: {job}")
    return calls


def _contestants(prefix: Path) -> dict[str, _Calls | Absent]:
    shims = {f"limbsmith {name}": _our_shim(prefix, name) for name in reversed(local_targets())}
    shims |= {n: peers.load_shim(n, f"ed25519_{s}") or NOT_INSTALLED for n, s in _SHIMS.items()}
    return {n: shim if isinstance(shim, Absent) else _calls(n, shim) for n, shim in shims.items()}


def _our_shim(prefix: Path, target: str) -> ctypes.CDLL | Absent:
    """With a copy of the library of its own, which is capped at the target."""
    source = peers.HERE / "shims/ed25519_limbsmith.c"
    built = find_compiler().shared_library(
        prefix.parent / f"ed25519-{target}.so",
        f"-I{prefix / 'include'}",
        source,
        prefix / "lib/liblimbsmith.a",
    )
    shim = ctypes.CDLL(str(built))
    shim.limbsmith_target.restype = ctypes.c_char_p
    with mock.patch.dict(os.environ, LIMBSMITH_TARGET=target):
        return shim if shim.limbsmith_target().decode() == target else CANNOT_RUN


def measure(prefix: Path, seconds: float) -> dict[str, dict[str, Result]]:
    """For each contestant and job, the time of ITEMS items."""
    entries = _contestants(prefix)
    results: dict[str, dict[str, Result]] = {
        name: dict.fromkeys(JOBS, entry if isinstance(entry, Absent) else Absent("-"))
        for name, entry in entries.items()
    }
    for job in JOBS:
        calls = {n: e[job] for n, e in entries.items() if not isinstance(e, Absent) and job in e}
        for name, timing in race(calls, seconds / len(JOBS)).items():
            results[name][job] = timing
    return results


def report(results: dict[str, dict[str, Result]]) -> None:
    rows = [
        [name, *(spread(row[job], 1e-6 * ITEMS) for job in JOBS)] for name, row in results.items()
    ]
    title = f"Microseconds for each item, minimum / median, on one core of {cpu_name()}"
    show(f"{title}; messages of {MESSAGE_BYTES} bytes", [["", *JOBS], *rows], "<>>>>")
    ours = [name for name in results if name not in _SHIMS and "portable" not in name]
    verdicts = [
        [name, job, f"{floor}x", against_floor(results[name][job], results["AWS-LC"][job], floor)]
        for name in ours
        for job, floor in FLOORS.items()
    ]
    show("Against AWS-LC", [["", "", "floor", ""], *verdicts], "<<><")


def main() -> None:
    peers.fetch_awslc()
    report(measure(build_library(), seconds=12))


if __name__ == "__main__":
    main()
