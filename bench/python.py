"""Times limbsmith.crypto beside PyNaCl and `cryptography`, and beside the C calls that it binds.

A peer's key objects are made beforehand, and it is called at its lowest public level. Neither peer
has a batch call, so there they loop, on one thread. Entries in brackets are only for scale.
"""

import ctypes
import operator
import os
import random
import sys
import timeit
from collections.abc import Callable, Iterable
from functools import partial
from importlib import metadata
from importlib.util import find_spec

from bench.figures.record import record
from bench.figures.results import CANNOT_RUN, NOT_INSTALLED, Absent, Result
from bench.figures.tables import OURS, Table
from bench.ours import linked
from bench.racing.clock import timed
from bench.racing.options import seconds_to_run
from limbsmith.crypto import poly1305, x25519

_Calls = dict[str, Callable[[], object] | Absent]

_SINGLES, _BATCH, _MACS = 32, 1024, 500
_ONE, _MANY, _SHORT = "X25519", f"X25519, batch of {_BATCH}", "Poly1305, 64 bytes"
_BARE, _PACKED, _THREADS = "(the C call)", f"{OURS}, packed", f"{OURS}, 2 threads"
_PEERS = {"PyNaCl": "nacl", "cryptography": "cryptography"}
_RANDOM = random.Random(0)
# Read before any timing pins the process to one core.
_CORES = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else set()


def _agreed(calls: _Calls) -> _Calls:
    answers = {name: call() for name, call in calls.items() if not isinstance(call, Absent)}
    if wrong := [name for name, answer in answers.items() if answer != answers[OURS]]:
        sys.exit(f"{', '.join(wrong)} and {OURS} disagree")
    return calls


def _looped(function: Callable[..., bytes], *columns: Iterable[object]) -> Callable[[], object]:
    return lambda: list(map(function, *columns))


def _peer_exchanges(secrets: list[bytes], peers: list[bytes]) -> _Calls:
    calls: _Calls = dict.fromkeys(_PEERS, NOT_INSTALLED)
    if find_spec("nacl"):
        from nacl.bindings import crypto_scalarmult

        calls["PyNaCl"] = _looped(crypto_scalarmult, secrets, peers)
    if find_spec("cryptography"):
        from cryptography.hazmat.primitives.asymmetric import x25519 as theirs

        keys = [theirs.X25519PrivateKey.from_private_bytes(secret) for secret in secrets]
        points = [theirs.X25519PublicKey.from_public_bytes(peer) for peer in peers]
        calls["cryptography"] = _looped(type(keys[0]).exchange, keys, points)
        load = theirs.X25519PublicKey.from_public_bytes
        calls["(cryptography, from a peer's bytes)"] = _looped(
            lambda key, peer: key.exchange(load(peer)), keys, peers
        )
    return calls


def _on_two_threads(secrets: list[bytes], peers: list[bytes]) -> object:
    pinned = os.sched_getaffinity(0)
    os.sched_setaffinity(0, _CORES)
    try:
        return x25519.exchange_batch(secrets, peers, threads=2)
    finally:
        os.sched_setaffinity(0, pinned)


def _exchanges(bare: ctypes.CDLL, n: int, seconds: float) -> dict[str, Result]:
    secrets = [_RANDOM.randbytes(x25519.SECRET_BYTES) for _ in range(n)]
    peers = x25519.public_batch(_RANDOM.randbytes(n * x25519.SECRET_BYTES))
    packed = b"".join(secrets), b"".join(peers)
    ours: _Calls = {OURS: _looped(x25519.exchange, secrets, peers)}
    if n == _BATCH:
        ours = {
            OURS: partial(x25519.exchange_batch, secrets, peers),
            _PACKED: partial(x25519.exchange_batch, *packed),
            _THREADS: partial(_on_two_threads, secrets, peers) if len(_CORES) > 1 else CANNOT_RUN,
        }
    calls = _agreed(ours | _peer_exchanges(secrets, peers))
    out = ctypes.create_string_buffer(n * x25519.SHARED_BYTES)
    loop = bare.shim_batch if n == _BATCH else bare.shim_exchanges
    return timed(calls | {_BARE: partial(loop, out, *packed, ctypes.c_size_t(n))}, seconds, n)


def _macs(bare: ctypes.CDLL, seconds: float) -> dict[str, Result]:
    message, key = _RANDOM.randbytes(64), _RANDOM.randbytes(poly1305.KEY_BYTES)

    def repeated(function: Callable[..., object], *given: bytes) -> Callable[[], object]:
        # As locals, so that the loop adds the least.
        timer = timeit.Timer("f(a, b)", "f, a, b = given", globals={"given": (function, *given)})
        return partial(timer.timeit, _MACS)

    tag, length = ctypes.create_string_buffer(poly1305.TAG_BYTES), ctypes.c_size_t(len(message))
    calls: _Calls = {
        OURS: repeated(poly1305.mac, message, key),
        "cryptography": NOT_INSTALLED,
        _BARE: partial(bare.shim_macs, tag, message, length, key, ctypes.c_size_t(_MACS)),
        "(operator.concat)": repeated(operator.concat, message, key),
    }
    if find_spec("cryptography"):
        from cryptography.hazmat.primitives.poly1305 import Poly1305

        Poly1305.verify_tag(key, message, poly1305.mac(message, key))
        calls["cryptography"] = repeated(Poly1305.generate_tag, key, message)
    return timed(calls, seconds, _MACS)


def main() -> None:
    seconds = seconds_to_run(__doc__, default=20)
    bare = ctypes.CDLL(str(linked("python")))
    curves = {
        _ONE: _exchanges(bare, _SINGLES, seconds / 4),
        _MANY: _exchanges(bare, _BATCH, seconds * 5 / 8),
    }
    macs = {_SHORT: _macs(bare, seconds / 8)}
    record(
        "python",
        {
            "x25519": Table("X25519 from Python", "µs an exchange", curves),
            "poly1305": Table("Poly1305 from Python", "ns", macs),
        },
        {name: metadata.version(name) for name, module in _PEERS.items() if find_spec(module)},
    )


if __name__ == "__main__":
    main()
