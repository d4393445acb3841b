"""ECDH on c2tnb191v1 (SEC 1). Secrets are 24 bytes, big-endian; public keys 49, or 25 compressed.

This curve is too small for new uses.
"""

from limbsmith.crypto._sec1 import Curve as _Curve

__all__ = ["exchange", "keypair", "public"]

_CURVE = _Curve("c2tnb191v1", 24)
public = _CURVE.public
keypair = _CURVE.keypair
exchange = _CURVE.exchange
