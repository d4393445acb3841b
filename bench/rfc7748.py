"""Exchanges and public keys, single and batched, for the functions of RFC 7748."""

import ctypes
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from cryptography.hazmat.primitives.asymmetric.x448 import X448PrivateKey, X448PublicKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from bench import peers
from bench.contest import BATCH, MANY, ONE, Buffer, contest, entries
from bench.ours import Library, build_library
from bench.record import Table
from bench.results import Result
from limbsmith.toolchain.compiler import find_compiler

_COUNT = ctypes.c_size_t(BATCH)


@dataclass(frozen=True)
class Function:
    """`shims` gives the source of each peer's."""

    name: str
    size: int
    private: type[X25519PrivateKey] | type[X448PrivateKey]
    public: type[X25519PublicKey] | type[X448PublicKey]
    shims: Mapping[str, str]


X25519 = Function(
    "X25519",
    32,
    X25519PrivateKey,
    X25519PublicKey,
    {"AWS-LC": "awslc", "OpenSSL": "openssl", "libsodium": "libsodium", "crypto_mb": "crypto_mb"},
)
X448 = Function(
    "X448", 56, X448PrivateKey, X448PublicKey, {"libdecaf": "libdecaf", "OpenSSL": "openssl"}
)


@cache
def _loops() -> ctypes.CDLL:
    source, built = peers.HERE / "shims/single_calls.c", build_library().parent / "single_calls.so"
    return ctypes.CDLL(str(find_compiler().shared_library(built, source)))


class Contests:
    """Pairs of keys, the answers of `cryptography`, and the peers, ready for those keys."""

    def __init__(self, function: Function, pairs: int = BATCH) -> None:
        """Fewer pairs serve `peer_exchanges` alone."""
        self._function, size = function, function.size
        self._secrets, self._points = (random.Random(n).randbytes(size * pairs) for n in (1, 2))
        self.shared = self._publics = b""
        for at in range(0, size * pairs, size):
            key = function.private.from_private_bytes(self._secrets[at : at + size])
            peer = function.public.from_public_bytes(self._points[at : at + size])
            self.shared += key.exchange(peer)  # type: ignore[arg-type]
            self._publics += key.public_key().public_bytes_raw()
        keys, flags = (self._secrets, self._points), (f"-DKEY_BYTES={size}", f"-DPAIRS={pairs}")
        self.peers = peers.prepared(function.shims, keys, *flags)

    def peer_exchanges(self, shim: ctypes.CDLL, out: Buffer) -> None:
        shim.shim_exchange(out, self._secrets, self._points)

    def exchanges(self, ours: Mapping[str, Library], way: str, seconds: float) -> dict[str, Result]:
        name, keys = f"limbsmith_{self._function.name.lower()}", (self._secrets, self._points)
        size, singly = ctypes.c_size_t(self._function.size), _loops().shim_each_exchange
        if way == ONE:
            fills = entries(ours, lambda x, out: singly(getattr(x, name), size, out, *keys))
        else:
            fills = entries(
                ours, lambda x, out: getattr(x, f"{name}_batch")(out, None, *keys, _COUNT)
            )
        fills |= entries(peers.offering(self.peers, batches=way == MANY), self.peer_exchanges)
        return contest(fills, self.shared, seconds)

    def publics(self, ours: Mapping[str, Library], way: str, seconds: float) -> dict[str, Result]:
        name, keys = f"limbsmith_{self._function.name.lower()}_public", self._secrets
        size, singly = ctypes.c_size_t(self._function.size), _loops().shim_each_public
        if way == ONE:
            fills = entries(ours, lambda x, out: singly(getattr(x, name), size, out, keys))
        else:
            fills = entries(ours, lambda x, out: getattr(x, f"{name}_batch")(out, keys, _COUNT))
        shims = peers.offering(self.peers, batches=way == MANY)
        fills |= entries(shims, lambda shim, out: shim.shim_public(out, keys))
        return contest(fills, self._publics, seconds)


def measure(
    function: Function, ours: Mapping[str, Library], ways: Sequence[str], seconds: float
) -> Table:
    """A way is ONE or MANY."""
    contests = Contests(function)
    jobs = {"exchange": contests.exchanges, "public key": contests.publics}
    rows = {
        f"{title}, {way}": job(ours, way, seconds / len(jobs) / len(ways))
        for title, job in jobs.items()
        for way in ways
    }
    return Table(function.name, "µs", rows)
