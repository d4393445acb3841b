"""X25519 key exchange (RFC 7748). Keys and shared secrets are 32 bytes."""

from collections.abc import Iterable as _Iterable
from ctypes import c_int as _c_int
from ctypes import c_void_p as _c_void_p
from ctypes import create_string_buffer as _buffer

from limbsmith.crypto import _library

__all__ = ["exchange", "exchange_batch", "keypair", "public", "public_batch"]

_Bytes = bytes | bytearray | memoryview
_SIZE = 32
_P, _N = _library.BYTES, _library.SIZE
_exchange = _library.bound("x25519", _c_int, _P, _P, _P)
_public = _library.bound("x25519_public", None, _P, _P)
_keypair = _library.bound("x25519_keypair", _c_int, _P, _P)
_exchange_batch = _library.bound("x25519_batch", _c_int, _P, _c_void_p, _P, _P, _N)
_public_batch = _library.bound("x25519_public_batch", None, _P, _P, _N)


def public(secret: _Bytes) -> bytes:
    out = _buffer(_SIZE)
    _public(out, _key(secret, "secret"))
    return out.raw


def keypair() -> tuple[bytes, bytes]:
    """(public, secret), from the operating system's randomness."""
    pub, secret = _buffer(_SIZE), _buffer(_SIZE)
    if _keypair(pub, secret):
        raise OSError("the operating system gave no randomness")
    return pub.raw, secret.raw


def exchange(secret: _Bytes, peer: _Bytes) -> bytes:
    """Raises ValueError if the peer's key has small order."""
    out = _buffer(_SIZE)
    if _exchange(out, _key(secret, "secret"), _key(peer, "peer")):
        raise ValueError("the peer's key has small order: the shared secret would be zero")
    return out.raw


def public_batch(secrets: _Iterable[_Bytes]) -> list[bytes]:
    keys = _keys(secrets, "secret")
    out = _buffer(_SIZE * len(keys))
    _public_batch(out, b"".join(keys), len(keys))
    return _items(out.raw)


def exchange_batch(secrets: _Iterable[_Bytes], peers: _Iterable[_Bytes]) -> list[bytes | None]:
    """One shared secret for each pair, or None where the peer's key has small order."""
    ours, theirs = _keys(secrets, "secret"), _keys(peers, "peer")
    if len(ours) != len(theirs):
        raise ValueError(f"there are {len(ours)} secrets but {len(theirs)} peers")
    out, status = _buffer(_SIZE * len(ours)), (_c_int * len(ours))()
    _exchange_batch(out, status, b"".join(ours), b"".join(theirs), len(ours))
    return [None if code else item for code, item in zip(status, _items(out.raw), strict=True)]


def _key(value: _Bytes, what: str) -> bytes:
    return _library.sized(value, _SIZE, what)


def _keys(values: _Iterable[_Bytes], what: str) -> list[bytes]:
    return [_key(value, f"{what} {index}") for index, value in enumerate(values)]


def _items(packed: bytes) -> list[bytes]:
    return [packed[start : start + _SIZE] for start in range(0, len(packed), _SIZE)]
