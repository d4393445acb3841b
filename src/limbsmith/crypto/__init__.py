"""The limbsmith C library, from Python. Importing this loads nothing of the generator."""

from limbsmith.crypto import (
    b233,
    c2tnb191v1,
    chacha20poly1305,
    curve41417,
    ed25519,
    p192,
    p256,
    poly1305,
    sntrup761,
    sntrup4591761,
    x25519,
)
from limbsmith.crypto._native import target, version, wipe

__all__ = [
    "b233",
    "c2tnb191v1",
    "chacha20poly1305",
    "curve41417",
    "ed25519",
    "p192",
    "p256",
    "poly1305",
    "sntrup761",
    "sntrup4591761",
    "target",
    "version",
    "wipe",
    "x25519",
]
