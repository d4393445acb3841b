"""Key exchange on Curve41417. Keys and shared secrets are 52 bytes."""

from limbsmith.crypto._native import curve41417 as _native

__all__ = ["PUBLIC_BYTES", "SECRET_BYTES", "SHARED_BYTES", "exchange", "keypair", "public"]

PUBLIC_BYTES = _native.PUBLIC_BYTES
SECRET_BYTES = _native.SECRET_BYTES
SHARED_BYTES = _native.SHARED_BYTES

keypair = _native.keypair
public = _native.public
exchange = _native.exchange
