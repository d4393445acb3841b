"""Ed25519 signatures (RFC 8032). Seeds and public keys are 32 bytes, and signatures 64."""

from ctypes import c_int as _c_int
from ctypes import create_string_buffer as _buffer

from limbsmith.crypto import _library

__all__ = ["InvalidSignatureError", "SigningKey", "verify"]

_Bytes = bytes | bytearray | memoryview
_SIZE = 32
_P, _N = _library.BYTES, _library.SIZE
_from_seed = _library.bound("ed25519_keypair_from_seed", None, _P, _P, _P)
_keypair = _library.bound("ed25519_keypair", _c_int, _P, _P)
_sign = _library.bound("ed25519_sign", None, _P, _P, _N, _P)
_verify = _library.bound("ed25519_verify", _c_int, _P, _P, _N, _P)


class InvalidSignatureError(ValueError):
    """The signature is not that of this message under this key."""


class SigningKey:
    """Made from the seed alone, because signing with a wrong public key would reveal the secret."""

    __slots__ = ("_secret",)

    def __init__(self, seed: _Bytes) -> None:
        secret = _buffer(2 * _SIZE)
        _from_seed(_buffer(_SIZE), secret, _library.sized(seed, _SIZE, "seed"))
        self._secret = secret.raw

    @classmethod
    def generate(cls) -> "SigningKey":
        """From the operating system's randomness."""
        secret = _buffer(2 * _SIZE)
        if _keypair(_buffer(_SIZE), secret):
            raise OSError("the operating system gave no randomness")
        return cls(secret.raw[:_SIZE])

    @property
    def seed(self) -> bytes:
        """The secret from which the key can be made again."""
        return self._secret[:_SIZE]

    @property
    def public(self) -> bytes:
        return self._secret[_SIZE:]

    def sign(self, message: _Bytes) -> bytes:
        # A copy: a message that changed between its two hashes would reveal the secret too.
        data, signature = memoryview(message).tobytes(), _buffer(2 * _SIZE)
        _sign(signature, data, len(data), self._secret)
        return signature.raw


def verify(signature: _Bytes, message: _Bytes, public: _Bytes) -> None:
    """Raises InvalidSignatureError unless the signature is valid."""
    data = memoryview(message).tobytes()
    checked = _library.sized(signature, 2 * _SIZE, "signature")
    if _verify(checked, data, len(data), _library.sized(public, _SIZE, "public key")):
        raise InvalidSignatureError("the signature is not valid for this message and key")
