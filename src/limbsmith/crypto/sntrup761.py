"""Streamlined NTRU Prime, as OpenSSH uses it."""

from limbsmith.crypto._sntrup import Kem as _Kem

__all__ = ["decapsulate", "encapsulate", "keypair", "keypair_batch"]

_KEM = _Kem("sntrup761", 1158, 1763, 1039)
keypair = _KEM.keypair
keypair_batch = _KEM.keypair_batch
encapsulate = _KEM.encapsulate
decapsulate = _KEM.decapsulate
