"""A version of Streamlined NTRU Prime in the library."""

from ctypes import c_int, create_string_buffer
from operator import index

from limbsmith.crypto import _library

_Bytes = bytes | bytearray | memoryview
_P, _N = _library.BYTES, _library.SIZE
_SHARED_BYTES = 32


class Kem:
    def __init__(self, name: str, public: int, secret: int, ciphertext: int) -> None:
        self._public, self._secret, self._ciphertext = public, secret, ciphertext
        self._keypairs = _library.bound(f"{name}_keypair_batch", c_int, _P, _P, _N)
        self._encapsulate = _library.bound(f"{name}_encapsulate", c_int, _P, _P, _P)
        self._decapsulate = _library.bound(f"{name}_decapsulate", c_int, _P, _P, _P)

    def keypair(self) -> tuple[bytes, bytes]:
        """(public, secret), from the operating system's randomness."""
        return self.keypair_batch(1)[0]

    def keypair_batch(self, n: int) -> list[tuple[bytes, bytes]]:
        """n key pairs, which share their inversions."""
        if index(n) < 0:
            raise ValueError(f"the number of key pairs must not be negative, but is {n}")
        public, secret = self._public, self._secret
        pks, sks = create_string_buffer(n * public), create_string_buffer(n * secret)
        _check_randomness(self._keypairs(pks, sks, n))
        return list(zip(_pieces(pks.raw, public), _pieces(sks.raw, secret), strict=True))

    def encapsulate(self, public: _Bytes) -> tuple[bytes, bytes]:
        """(ciphertext, shared secret)."""
        ct, ss = create_string_buffer(self._ciphertext), create_string_buffer(_SHARED_BYTES)
        pk = _library.sized(public, self._public, "the public key")
        _check_randomness(self._encapsulate(ct, ss, pk))
        return ct.raw, ss.raw

    def decapsulate(self, ciphertext: _Bytes, secret: _Bytes) -> bytes:
        """The shared secret. For a ciphertext that was not made for this key, sntrup761 gives an
        unrelated one, and sntrup4591761 raises ValueError."""
        ss = create_string_buffer(_SHARED_BYTES)
        ct = _library.sized(ciphertext, self._ciphertext, "the ciphertext")
        if self._decapsulate(ss, ct, _library.sized(secret, self._secret, "the secret key")):
            raise ValueError("the ciphertext was not made for this key")
        return ss.raw


def _pieces(data: bytes, size: int) -> list[bytes]:
    return [data[at : at + size] for at in range(0, len(data), size)]


def _check_randomness(code: int) -> None:
    if code:
        raise OSError("the operating system gave no randomness")
