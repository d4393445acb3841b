"""Key exchange on Curve41417. Keys and shared secrets are 52 bytes."""

from ctypes import c_int as _c_int
from ctypes import create_string_buffer as _buffer

from limbsmith.crypto import _library

__all__ = ["exchange", "keypair", "public"]

_Bytes = bytes | bytearray | memoryview
_SIZE = 52
_INVALID_POINT = -5
_P = _library.BYTES
_exchange = _library.bound("curve41417", _c_int, _P, _P, _P)
_public = _library.bound("curve41417_public", None, _P, _P)
_keypair = _library.bound("curve41417_keypair", _c_int, _P, _P)


def public(secret: _Bytes) -> bytes:
    out = _buffer(_SIZE)
    _public(out, _library.sized(secret, _SIZE, "secret"))
    return out.raw


def keypair() -> tuple[bytes, bytes]:
    """(public, secret), from the operating system's randomness."""
    pub, secret = _buffer(_SIZE), _buffer(_SIZE)
    if _keypair(pub, secret):
        raise OSError("the operating system gave no randomness")
    return pub.raw, secret.raw


def exchange(secret: _Bytes, peer: _Bytes) -> bytes:
    """Raises ValueError if the peer's key is not a point, or has small order."""
    out = _buffer(_SIZE)
    status = _exchange(
        out, _library.sized(secret, _SIZE, "secret"), _library.sized(peer, _SIZE, "peer")
    )
    if status == _INVALID_POINT:
        raise ValueError("the peer's key is not the canonical encoding of a point")
    if status:
        raise ValueError("the peer's key has small order: the shared point would be neutral")
    return out.raw
