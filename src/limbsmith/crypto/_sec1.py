"""ECDH on a curve of the library that has the keys of SEC 1."""

from collections.abc import Iterable
from ctypes import c_int, c_void_p, create_string_buffer

from limbsmith.crypto import _library

_Bytes = bytes | bytearray | memoryview
_P, _N = _library.BYTES, _library.SIZE
_INVALID_POINT = -5


class Curve:
    def __init__(self, name: str, size: int) -> None:
        self._size, self._point_size = size, 1 + 2 * size
        self._exchange = _library.bound(name, c_int, _P, _P, _P, _N)
        self._public = _library.bound(f"{name}_public", c_int, _P, _P)
        self._keypair = _library.bound(f"{name}_keypair", c_int, _P, _P)

    def public(self, secret: _Bytes) -> bytes:
        """The uncompressed point. Raises ValueError if the secret is out of range."""
        out = create_string_buffer(self._point_size)
        _check(self._public(out, _library.sized(secret, self._size, "secret")))
        return out.raw

    def keypair(self) -> tuple[bytes, bytes]:
        """(public, secret), from the operating system's randomness."""
        pub, secret = create_string_buffer(self._point_size), create_string_buffer(self._size)
        if self._keypair(pub, secret):
            raise OSError("the operating system gave no randomness")
        return pub.raw, secret.raw

    def exchange(self, secret: _Bytes, peer: _Bytes) -> bytes:
        """The peer may be compressed or not. Raises ValueError if either key is invalid."""
        out, point = create_string_buffer(self._size), memoryview(peer).tobytes()
        _check(self._exchange(out, _library.sized(secret, self._size, "secret"), point, len(point)))
        return out.raw


class PrimeCurve(Curve):
    def __init__(self, name: str, size: int) -> None:
        super().__init__(name, size)
        self._batch = _library.bound(f"{name}_batch", c_int, _P, c_void_p, _P, _P, _N)

    def exchange_batch(
        self, secrets: Iterable[_Bytes], peers: Iterable[_Bytes]
    ) -> list[bytes | None]:
        """One shared secret for each pair, or None where a key is invalid. The peers must be
        uncompressed."""
        size = self._size
        ours = [_library.sized(x, size, f"secret {i}") for i, x in enumerate(secrets)]
        theirs = [_library.sized(x, self._point_size, f"peer {i}") for i, x in enumerate(peers)]
        if len(ours) != len(theirs):
            raise ValueError(f"there are {len(ours)} secrets but {len(theirs)} peers")
        out, status = create_string_buffer(size * len(ours)), (c_int * len(ours))()
        self._batch(out, status, b"".join(ours), b"".join(theirs), len(ours))
        packed = out.raw
        return [
            None if code else packed[i * size : (i + 1) * size] for i, code in enumerate(status)
        ]


def _check(code: int) -> None:
    if code == _INVALID_POINT:
        raise ValueError(
            "the peer's key is not a point of the curve, compressed or uncompressed, "
            "in its group of prime order"
        )
    if code:
        raise ValueError("the secret must be from 1 to the order of the curve less 1")
