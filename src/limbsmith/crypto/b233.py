"""ECDH on B-233 (SEC 1). Secrets are 30 bytes, big-endian; public keys 61, or 31 compressed."""

from limbsmith.crypto._native import b233 as _native

__all__ = [
    "COMPRESSED_BYTES",
    "PUBLIC_BYTES",
    "SECRET_BYTES",
    "SHARED_BYTES",
    "exchange",
    "keypair",
    "public",
]

COMPRESSED_BYTES = _native.COMPRESSED_BYTES
PUBLIC_BYTES = _native.PUBLIC_BYTES
SECRET_BYTES = _native.SECRET_BYTES
SHARED_BYTES = _native.SHARED_BYTES

keypair = _native.keypair
public = _native.public
exchange = _native.exchange
