"""The keys and the calls of an ECDH whose encodings are those of SEC 1."""

import ctypes
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from bench import peers
from bench.ours import Library
from bench.racing.contest import Buffer, Call, single_calls


@dataclass(frozen=True)
class Exchanges:
    """Our secrets, and the other sides' points."""

    curve: str
    secrets: Sequence[bytes]
    points: Sequence[bytes]

    @property
    def _packed(self) -> tuple[bytes, bytes]:
        return b"".join(self.secrets), b"".join(self.points)

    def singly(self, library: ctypes.CDLL, shared: Buffer) -> Call:
        lengths = len(self.secrets), len(self.secrets[0]), len(self.points[0])
        count, size, point_size = map(ctypes.c_size_t, lengths)
        loop, exchange = single_calls().shim_each_sec1, library[f"limbsmith_{self.curve}"]
        return partial(loop, exchange, count, size, shared, *self._packed, point_size)

    def batched(self, library: ctypes.CDLL, shared: Buffer) -> Call:
        batch, count = library[f"limbsmith_{self.curve}_batch"], ctypes.c_size_t(len(self.points))
        return partial(batch, shared, None, *self._packed, count)

    def by_peer(self, shim: ctypes.CDLL, shared: Buffer) -> Call:
        return partial(shim.shim_ecdh, shared, self._packed[1])

    def prepared(self, shims: Mapping[str, str], *flags: str) -> dict[str, Library]:
        size = ctypes.c_size_t(len(self.secrets[0]))
        return peers.prepared(shims, (size, *self._packed), *flags)
