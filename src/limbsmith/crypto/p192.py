"""ECDH on P-192 (SEC 1). Secrets are 24 bytes, big-endian, and public keys 49, or 25 compressed.

This curve is too small for new uses.
"""

from limbsmith.crypto._sec1 import PrimeCurve as _Curve

__all__ = ["exchange", "exchange_batch", "keypair", "public"]

_CURVE = _Curve("p192", 24)
public = _CURVE.public
keypair = _CURVE.keypair
exchange = _CURVE.exchange
exchange_batch = _CURVE.exchange_batch
