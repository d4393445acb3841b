"""X25519 key exchange (RFC 7748). Keys and shared secrets are 32 bytes."""

from limbsmith.crypto._native import x25519 as _native

__all__ = [
    "PUBLIC_BYTES",
    "SECRET_BYTES",
    "SHARED_BYTES",
    "exchange",
    "exchange_batch",
    "keypair",
    "public",
    "public_batch",
]

PUBLIC_BYTES = _native.PUBLIC_BYTES
SECRET_BYTES = _native.SECRET_BYTES
SHARED_BYTES = _native.SHARED_BYTES

keypair = _native.keypair
public = _native.public
exchange = _native.exchange
public_batch = _native.public_batch
exchange_batch = _native.exchange_batch
