"""ChaCha20-Poly1305 (RFC 8439), with keys of 32 bytes and nonces of 12. A nonce must NEVER repeat
under one key: a repeat reveals the XOR of the two messages, and lets anyone forge."""

from ctypes import addressof as _address
from ctypes import c_int as _c_int
from ctypes import c_void_p as _c_void_p
from ctypes import create_string_buffer as _buffer

from limbsmith.crypto import _library

__all__ = ["decrypt", "encrypt"]

_Bytes = bytes | bytearray | memoryview
_KEY_SIZE, _NONCE_SIZE, _TAG_SIZE = 32, 12, 16
_P, _N = _library.BYTES, _library.SIZE
_encrypt = _library.bound("chacha20poly1305_encrypt", _c_int, _P, _c_void_p, _P, _N, _P, _N, _P, _P)
_decrypt = _library.bound("chacha20poly1305_decrypt", _c_int, _P, _P, _N, _P, _P, _N, _P, _P)


def encrypt(message: _Bytes, ad: _Bytes, nonce: _Bytes, key: _Bytes) -> bytes:
    """The ciphertext, followed by its tag of 16 bytes. `ad` is authenticated, but not encrypted."""
    data, context = memoryview(message).tobytes(), _context(ad, nonce, key)
    out = _buffer(len(data) + _TAG_SIZE)
    if _encrypt(out, _address(out) + len(data), data, len(data), *context):
        raise ValueError("the message is too long")
    return out.raw


def decrypt(sealed: _Bytes, ad: _Bytes, nonce: _Bytes, key: _Bytes) -> bytes:
    """The message, from what `encrypt` gave. Raises ValueError if anything was altered."""
    data, context = memoryview(sealed).tobytes(), _context(ad, nonce, key)
    if len(data) < _TAG_SIZE:
        raise ValueError(
            f"a ciphertext with its tag is at least {_TAG_SIZE} bytes, not {len(data)}"
        )
    out = _buffer(len(data) - _TAG_SIZE)
    if _decrypt(out, data, len(out), data[-_TAG_SIZE:], *context):
        raise ValueError("the tag is wrong")
    return out.raw


def _context(ad: _Bytes, nonce: _Bytes, key: _Bytes) -> tuple[bytes, int, bytes, bytes]:
    data, once = memoryview(ad).tobytes(), _library.sized(nonce, _NONCE_SIZE, "nonce")
    return data, len(data), once, _library.sized(key, _KEY_SIZE, "key")
