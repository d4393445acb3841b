"""ECDH on P-256 (SEC 1). Secrets are 32 bytes, big-endian, and public keys 65, or 33 compressed."""

from limbsmith.crypto._sec1 import PrimeCurve as _Curve

__all__ = ["exchange", "exchange_batch", "keypair", "public"]

_CURVE = _Curve("p256", 32)
public = _CURVE.public
keypair = _CURVE.keypair
exchange = _CURVE.exchange
exchange_batch = _CURVE.exchange_batch
