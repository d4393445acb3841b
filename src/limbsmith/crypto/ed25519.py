"""Ed25519 signatures (RFC 8032). Seeds and public keys are 32 bytes, and signatures 64."""

from limbsmith.crypto._native import InvalidSignatureError, SigningKey
from limbsmith.crypto._native import ed25519 as _native

__all__ = [
    "PUBLIC_BYTES",
    "SEED_BYTES",
    "SIGNATURE_BYTES",
    "InvalidSignatureError",
    "SigningKey",
    "verify",
]

PUBLIC_BYTES = _native.PUBLIC_BYTES
SEED_BYTES = _native.SEED_BYTES
SIGNATURE_BYTES = _native.SIGNATURE_BYTES

verify = _native.verify
