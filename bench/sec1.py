"""The keys and the calls of an ECDH whose encodings are those of SEC 1."""

import ctypes
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bench import peers
from bench.contest import Buffer
from bench.ours import Library


@dataclass(frozen=True)
class Exchanges:
    """Our secrets, and the other sides' points."""

    curve: str
    secrets: Sequence[bytes]
    points: Sequence[bytes]

    def singly(self, library: ctypes.CDLL, shared: Buffer) -> None:
        """The calls are made from Python, which adds about a microsecond to each."""
        exchange = getattr(library, f"limbsmith_{self.curve}")
        length = ctypes.c_size_t(len(self.points[0]))
        for i, secret in enumerate(self.secrets):
            exchange(ctypes.byref(shared, i * len(secret)), secret, self.points[i], length)

    def batched(self, library: ctypes.CDLL, shared: Buffer) -> None:
        keys, count = map(b"".join, (self.secrets, self.points)), ctypes.c_size_t(len(self.points))
        getattr(library, f"limbsmith_{self.curve}_batch")(shared, None, *keys, count)

    def by_peer(self, shim: ctypes.CDLL, shared: Buffer) -> None:
        shim.shim_ecdh(shared, b"".join(self.points))

    def prepared(self, shims: Mapping[str, str], *flags: str) -> dict[str, Library]:
        keys = map(b"".join, (self.secrets, self.points))
        return peers.prepared(shims, (ctypes.c_size_t(len(self.secrets[0])), *keys), *flags)
