"""A user's program, which `make lint` gives to mypy --strict. That also fails if a planted misuse
draws no error, since its `ignore` is then unused."""

import array
import mmap
import os
from typing import assert_type

import numpy as np

from limbsmith.crypto import ed25519, p256, poly1305, sntrup761, x25519


def uses() -> None:
    public, secret = x25519.keypair(rng=os.urandom)
    assert_type(x25519.exchange(bytearray(secret), peer=memoryview(public)), bytes)
    assert_type(p256.exchange_batch(np.zeros((1, 4)), [public], threads=2), list[bytes | None])
    assert_type(sntrup761.keypair_batch(p256.SECRET_BYTES), list[tuple[bytes, bytes]])
    stream: poly1305.Poly1305 = poly1305.Poly1305(array.array("I")).copy()
    stream.update(mmap.mmap(-1, 1))
    key: ed25519.SigningKey = ed25519.SigningKey.generate()
    assert_type(key.sign(np.zeros(3)), bytes)


def misuses(key: bytes) -> None:
    poly1305.mac("text", key)  # type: ignore[arg-type]
    x25519.public_batch([1])  # type: ignore[list-item]
    x25519.exchange_batch(key, key)[0].hex()  # type: ignore[union-attr]
    x25519.exchange(key, public=key)  # type: ignore[call-arg]
    p256.public_batch([])  # type: ignore[attr-defined]
    ed25519.SigningKey(key).public = key  # type: ignore[misc]
