"""ECDH on B-233 (SEC 1). Secrets are 30 bytes, big-endian; public keys 61, or 31 compressed."""

from limbsmith.crypto._sec1 import Curve as _Curve

__all__ = ["exchange", "keypair", "public"]

_CURVE = _Curve("b233", 30)
public = _CURVE.public
keypair = _CURVE.keypair
exchange = _CURVE.exchange
