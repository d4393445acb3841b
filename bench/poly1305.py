"""Poly1305 and ChaCha20-Poly1305, one call for each message with the key set-up included: every
path of the library beside its peers."""

import ctypes
import os
import random
import sys
from collections.abc import Mapping
from functools import partial
from unittest import mock

from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.poly1305 import Poly1305

from bench import peers
from bench.figures.results import Absent, Result
from bench.figures.tables import OURS, Table
from bench.ours import Library, paths
from bench.racing.contest import Calls, Contest
from limbsmith.toolchain.host import architecture

_LENGTHS = {
    "64 B": 64,
    "256 B": 256,
    "1 KiB": 1 << 10,
    "4 KiB": 1 << 12,
    "16 KiB": 1 << 14,
    "64 KiB": 1 << 16,
    "1 MiB": 1 << 20,
}
_TITLES = {"mac": "Poly1305", "seal": "ChaCha20-Poly1305"}
_SHIMS = {
    "ipsec-mb": "poly1305/ipsec_mb",
    "OpenSSL": "poly1305/openssl",
    "libsodium": "poly1305/libsodium",
    "Nettle": "poly1305/nettle",
}
_KEY, _NONCE, _AD = (random.Random(n).randbytes(n) for n in (32, 12, 13))
# A burst of calls handles about this many bytes, counting each call as some bytes more.
_BURST_BYTES, _CALL_BYTES = 1 << 20, 256


class _Job(ctypes.Structure):
    """`struct job` of loops.h."""

    _fields_ = (
        *((name, ctypes.c_char_p) for name in ("key", "nonce", "ad")),
        *((name, ctypes.c_void_p) for name in ("msg", "ct", "tag")),
        ("len", ctypes.c_size_t),
    )


def _contestants() -> dict[str, Library]:
    # The users of AVX-512 run together: the clock that they lower is slow to rise again.
    ours = sorted(paths("poly1305/limbsmith").items(), key=lambda path: path[0] == OURS)
    shims = dict(ours) | peers.prepared(_SHIMS, (_KEY,))
    if architecture() == "x86_64":
        # The bits are those of AVX-512.
        with mock.patch.dict(os.environ, OPENSSL_ia32cap=":~0xC0230000"):
            held = peers.prepared({"static OpenSSL": _SHIMS["OpenSSL"]}, (_KEY,))
        shims["OpenSSL held to AVX2"] = held["static OpenSSL"]
    return shims


def _aligned(size: int) -> "ctypes.Array[ctypes.c_char]":
    room = ctypes.create_string_buffer(size + 64)
    return (ctypes.c_char * size).from_buffer(room, -ctypes.addressof(room) % 64)


def _row(
    function: str, label: str, shims: Mapping[str, Library], contest: Contest
) -> dict[str, Result]:
    """The time for a byte. All must first give the answer of `cryptography`."""
    length = _LENGTHS[label]
    message, ct, tag = _aligned(length), _aligned(length), _aligned(16)
    message.raw = random.Random(length).randbytes(length)
    job = _Job(_KEY, _NONCE, _AD, *map(ctypes.addressof, (message, ct, tag)), length)
    if function == "mac":
        expected = bytes(length) + Poly1305.generate_tag(_KEY, message.raw)
    else:
        expected = ChaCha20Poly1305(_KEY).encrypt(_NONCE, message.raw, _AD)
    times = max(1, _BURST_BYTES // (length + _CALL_BYTES))
    calls: Calls = {}
    for name, shim in shims.items():
        if isinstance(shim, Absent):
            calls[name] = shim
            continue
        loop = getattr(shim, f"shim_{function}")
        calls[name] = call = partial(loop, ctypes.byref(job), ctypes.c_size_t(times))
        ct.raw, tag.raw = bytes(length), bytes(16)
        if not call() or ct.raw + tag.raw != expected:
            sys.exit(f"{name} disagrees with cryptography on {length} bytes")
    return contest.row(f"{_TITLES[function]}, {label}", calls, times * length)


def main() -> None:
    contest = Contest.from_command_line(__doc__, seconds=28, rows=len(_TITLES) * len(_LENGTHS))
    shims, tables = _contestants(), {}
    for function, title in _TITLES.items():
        rows = {label: _row(function, label, shims, contest) for label in _LENGTHS}
        tables[function] = Table(title, "ns a byte", rows)
    peers.record_with_versions("poly1305", **tables)


if __name__ == "__main__":
    main()
