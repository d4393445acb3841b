"""The types of the C extension, whose source is in extension/."""

from collections.abc import Callable, Iterable
from typing import Protocol, Self, SupportsIndex, TypeAlias, final

from typing_extensions import Buffer

class _Array(Protocol):
    """NumPy's types say that an array is a buffer only from Python 3.12 on."""

    @property
    def __array_interface__(self) -> object: ...

_Bytes: TypeAlias = Buffer | _Array
_Items: TypeAlias = _Bytes | Iterable[_Bytes]
_Rng: TypeAlias = Callable[[int], _Bytes] | None

def target() -> str: ...
def version() -> str: ...
def wipe(buffer: _Bytes) -> None: ...

class _Keys:
    PUBLIC_BYTES: int
    SECRET_BYTES: int
    SHARED_BYTES: int
    def keypair(self, *, rng: _Rng = None) -> tuple[bytes, bytes]: ...

class _Curve(_Keys):
    def public(self, secret: _Bytes) -> bytes: ...
    def exchange(self, secret: _Bytes, peer: _Bytes) -> bytes: ...

class _BatchCurve(_Curve):
    def exchange_batch(
        self, secrets: _Items, peers: _Items, *, threads: SupportsIndex = 1
    ) -> list[bytes | None]: ...

class _MontgomeryCurve(_BatchCurve):
    def public_batch(self, secrets: _Items, *, threads: SupportsIndex = 1) -> list[bytes]: ...

class _Sec1Curve(_Curve):
    COMPRESSED_BYTES: int

class _NistCurve(_Sec1Curve, _BatchCurve): ...

x25519: _MontgomeryCurve
curve41417: _Curve
p256: _NistCurve
p192: _NistCurve
b233: _Sec1Curve
c2tnb191v1: _Sec1Curve

class _Kem(_Keys):
    CIPHERTEXT_BYTES: int
    def keypair_batch(
        self, n: SupportsIndex, *, threads: SupportsIndex = 1
    ) -> list[tuple[bytes, bytes]]: ...
    def encapsulate(self, public: _Bytes, *, rng: _Rng = None) -> tuple[bytes, bytes]: ...
    def decapsulate(self, ciphertext: _Bytes, secret: _Bytes) -> bytes: ...

sntrup761: _Kem
sntrup4591761: _Kem

class InvalidSignatureError(ValueError): ...

class SigningKey:
    def __new__(cls, seed: _Bytes) -> Self: ...
    @classmethod
    def generate(cls) -> Self: ...
    @property
    def seed(self) -> bytes: ...
    @property
    def public(self) -> bytes: ...
    def sign(self, message: _Bytes) -> bytes: ...

class _Ed25519:
    PUBLIC_BYTES: int
    SEED_BYTES: int
    SIGNATURE_BYTES: int
    def verify(self, signature: _Bytes, message: _Bytes, public: _Bytes) -> None: ...

ed25519: _Ed25519

@final
class Poly1305:
    def __new__(cls, key: _Bytes) -> Self: ...
    def update(self, message: _Bytes) -> None: ...
    def finalize(self) -> bytes: ...
    def verify(self, tag: _Bytes) -> None: ...
    def copy(self) -> Self: ...

class _Poly1305:
    KEY_BYTES: int
    TAG_BYTES: int
    def mac(self, message: _Bytes, key: _Bytes) -> bytes: ...
    def verify(self, tag: _Bytes, message: _Bytes, key: _Bytes) -> None: ...

poly1305: _Poly1305

class _Aead:
    KEY_BYTES: int
    MAX_MESSAGE_BYTES: int
    NONCE_BYTES: int
    TAG_BYTES: int
    def encrypt(self, message: _Bytes, ad: _Bytes, nonce: _Bytes, key: _Bytes) -> bytes: ...
    def decrypt(self, sealed: _Bytes, ad: _Bytes, nonce: _Bytes, key: _Bytes) -> bytes: ...

chacha20poly1305: _Aead
