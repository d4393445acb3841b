"""X25519 key exchange (RFC 7748). Keys and shared secrets are 32 bytes."""

from collections.abc import Iterable as _Iterable
from ctypes import c_int as _c_int
from ctypes import create_string_buffer as _buffer

from limbsmith.crypto._library import library as _library

__all__ = ["exchange", "exchange_batch", "keypair", "public", "public_batch"]

_Bytes = bytes | bytearray | memoryview
_SIZE = 32


def public(secret: _Bytes) -> bytes:
    out = _buffer(_SIZE)
    _library().limbsmith_x25519_public(out, _key(secret, "secret"))
    return out.raw


def keypair() -> tuple[bytes, bytes]:
    """(public, secret), from the operating system's randomness."""
    pub, secret = _buffer(_SIZE), _buffer(_SIZE)
    if _library().limbsmith_x25519_keypair(pub, secret):
        raise OSError("the operating system gave no randomness")
    return pub.raw, secret.raw


def exchange(secret: _Bytes, peer: _Bytes) -> bytes:
    """Raises ValueError if the peer's key has small order."""
    out = _buffer(_SIZE)
    if _library().limbsmith_x25519(out, _key(secret, "secret"), _key(peer, "peer")):
        raise ValueError("the peer's key has small order: the shared secret would be zero")
    return out.raw


def public_batch(secrets: _Iterable[_Bytes]) -> list[bytes]:
    keys = _keys(secrets, "secret")
    out = _buffer(_SIZE * len(keys))
    _library().limbsmith_x25519_public_batch(out, b"".join(keys), len(keys))
    return _items(out.raw)


def exchange_batch(secrets: _Iterable[_Bytes], peers: _Iterable[_Bytes]) -> list[bytes | None]:
    """One shared secret for each pair, or None where the peer's key has small order."""
    ours, theirs = _keys(secrets, "secret"), _keys(peers, "peer")
    if len(ours) != len(theirs):
        raise ValueError(f"there are {len(ours)} secrets but {len(theirs)} peers")
    out, status = _buffer(_SIZE * len(ours)), (_c_int * len(ours))()
    _library().limbsmith_x25519_batch(out, status, b"".join(ours), b"".join(theirs), len(ours))
    return [None if code else item for code, item in zip(status, _items(out.raw), strict=True)]


def _key(value: _Bytes, what: str) -> bytes:
    key = memoryview(value).tobytes()
    if len(key) != _SIZE:
        raise ValueError(f"{what} must be {_SIZE} bytes, not {len(key)}")
    return key


def _keys(values: _Iterable[_Bytes], what: str) -> list[bytes]:
    return [_key(value, f"{what} {index}") for index, value in enumerate(values)]


def _items(packed: bytes) -> list[bytes]:
    return [packed[start : start + _SIZE] for start in range(0, len(packed), _SIZE)]
