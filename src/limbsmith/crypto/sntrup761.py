"""Streamlined NTRU Prime, as OpenSSH uses it."""

from limbsmith.crypto._native import sntrup761 as _native

__all__ = [
    "CIPHERTEXT_BYTES",
    "PUBLIC_BYTES",
    "SECRET_BYTES",
    "SHARED_BYTES",
    "decapsulate",
    "encapsulate",
    "keypair",
    "keypair_batch",
]

CIPHERTEXT_BYTES = _native.CIPHERTEXT_BYTES
PUBLIC_BYTES = _native.PUBLIC_BYTES
SECRET_BYTES = _native.SECRET_BYTES
SHARED_BYTES = _native.SHARED_BYTES

keypair = _native.keypair
keypair_batch = _native.keypair_batch
encapsulate = _native.encapsulate
decapsulate = _native.decapsulate
