"""Exchanges and public keys, single and batched, for the functions of RFC 7748."""

import ctypes
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from cryptography.hazmat.primitives.asymmetric.x448 import X448PrivateKey, X448PublicKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from bench import peers
from bench.figures.tables import Table
from bench.ours import Library
from bench.racing.contest import BATCH, MANY, Buffer, Call, Calls, Contest, checked, single_calls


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


class Keys:
    """Pairs of keys, the answers of `cryptography`, and the peers, ready for those keys."""

    def __init__(self, function: Function, pairs: int = BATCH) -> None:
        self._function, size = function, function.size
        self._secrets, self._points = (random.Random(n).randbytes(size * pairs) for n in (1, 2))
        self._sizes = ctypes.c_size_t(pairs), ctypes.c_size_t(size)
        self._shared = self._publics = b""
        for at in range(0, size * pairs, size):
            key = function.private.from_private_bytes(self._secrets[at : at + size])
            peer = function.public.from_public_bytes(self._points[at : at + size])
            self._shared += key.exchange(peer)  # type: ignore[arg-type]
            self._publics += key.public_key().public_bytes_raw()
        keys, flags = (self._secrets, self._points), (f"-DKEY_BYTES={size}", f"-DPAIRS={pairs}")
        self._peers = peers.prepared(function.shims, keys, *flags)

    def peer_exchanges(self) -> Calls:
        keys = self._secrets, self._points
        return checked(
            self._peers, lambda x, out: partial(x.shim_exchange, out, *keys), self._shared
        )

    def exchanges(self, ours: Mapping[str, Library], way: str) -> Calls:
        name, keys = f"limbsmith_{self._function.name.lower()}", (self._secrets, self._points)

        def fill(library: ctypes.CDLL, out: Buffer) -> Call:
            if way == MANY:
                return partial(library[f"{name}_batch"], out, None, *keys, self._sizes[0])
            loop = single_calls().shim_each_exchange
            return partial(loop, library[name], *self._sizes, out, *keys)

        theirs = peers.offering(self.peer_exchanges(), batches=way == MANY)
        return checked(ours, fill, self._shared) | theirs

    def publics(self, ours: Mapping[str, Library], way: str) -> Calls:
        name, keys = f"limbsmith_{self._function.name.lower()}_public", self._secrets

        def fill(library: ctypes.CDLL, out: Buffer) -> Call:
            if way == MANY:
                return partial(library[f"{name}_batch"], out, keys, self._sizes[0])
            return partial(single_calls().shim_each_public, library[name], *self._sizes, out, keys)

        shims = peers.offering(self._peers, batches=way == MANY)
        theirs = checked(shims, lambda x, out: partial(x.shim_public, out, keys), self._publics)
        return checked(ours, fill, self._publics) | theirs


def measure(
    function: Function, ours: Mapping[str, Library], ways: Sequence[str], contest: Contest
) -> Table:
    """Two rows for each way, which is ONE or MANY."""
    keys = Keys(function)
    jobs = {"exchange": keys.exchanges, "public key": keys.publics}
    bursts = {f"{title}, {way}": job(ours, way) for title, job in jobs.items() for way in ways}
    return Table(function.name, "µs", contest.rows(bursts))
