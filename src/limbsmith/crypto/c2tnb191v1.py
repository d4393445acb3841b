"""ECDH on c2tnb191v1 (SEC 1). Secrets are 24 bytes, big-endian; public keys 49, or 25 compressed.

This curve is too small for new uses.
"""

from limbsmith.crypto._native import c2tnb191v1 as _native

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
