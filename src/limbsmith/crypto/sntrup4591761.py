"""Streamlined NTRU Prime of 2017. For new uses, take sntrup761."""

from limbsmith.crypto._sntrup import Kem as _Kem

__all__ = ["decapsulate", "encapsulate", "keypair", "keypair_batch"]

_KEM = _Kem("sntrup4591761", 1218, 1600, 1047)
keypair = _KEM.keypair
keypair_batch = _KEM.keypair_batch
encapsulate = _KEM.encapsulate
decapsulate = _KEM.decapsulate
