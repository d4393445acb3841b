"""Poly1305 (RFC 8439). A key of 32 bytes authenticates ONE message: two tags under the same key let
anyone forge more."""

from ctypes import c_int as _c_int
from ctypes import create_string_buffer as _buffer

from limbsmith.crypto import _library

__all__ = ["mac", "verify"]

_Bytes = bytes | bytearray | memoryview
_KEY_SIZE, _TAG_SIZE = 32, 16
_P, _N = _library.BYTES, _library.SIZE
_mac = _library.bound("poly1305", None, _P, _P, _N, _P)
_verify = _library.bound("poly1305_verify", _c_int, _P, _P, _N, _P)


def mac(message: _Bytes, key: _Bytes) -> bytes:
    """The tag, of 16 bytes."""
    data, tag = memoryview(message).tobytes(), _buffer(_TAG_SIZE)
    _mac(tag, data, len(data), _library.sized(key, _KEY_SIZE, "key"))
    return tag.raw


def verify(tag: _Bytes, message: _Bytes, key: _Bytes) -> None:
    """Compares in constant time. Raises ValueError if the tag is wrong."""
    data, given = memoryview(message).tobytes(), _library.sized(tag, _TAG_SIZE, "tag")
    if _verify(given, data, len(data), _library.sized(key, _KEY_SIZE, "key")):
        raise ValueError("the tag is wrong")
