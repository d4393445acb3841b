"""ChaCha20-Poly1305: known answers, and calls to time."""

import os
from functools import partial

from limbsmith.crypto import chacha20poly1305
from limbsmith.crypto._probes import Timed

# RFC 8439, section 2.8.2. Its text repeated reaches the other kernels; those tags are OpenSSL's.
KEY, NONCE = bytes(range(0x80, 0xA0)), bytes.fromhex("070000004041424344454647")
AD = bytes.fromhex("50515253c0c1c2c3c4c5c6c7")
TEXT = (
    b"Ladies and Gentlemen of the class of '99: "
    b"If I could offer you only one tip for the future, sunscreen would be it."
)
TAGS = {
    1: "1ae10b594f09e26a7e902ecbd0600691",
    8: "e2324cdfaec78b09a1d0b0a95921b36a",
    50: "a756f0085ad99ae83bd50d1b8cc4daff",
}


def _opened(sealed: bytes, ad: bytes) -> bytes | None:
    try:
        return chacha20poly1305.decrypt(sealed, ad, NONCE, KEY)
    except ValueError:
        return None


def check() -> dict[str, bool]:
    sealed = {n: chacha20poly1305.encrypt(TEXT * n, AD, NONCE, KEY) for n in TAGS}
    return {
        "chacha20poly1305_encrypt": {n: each[-16:].hex() for n, each in sealed.items()} == TAGS,
        "chacha20poly1305_decrypt": all(_opened(each, AD) == TEXT * n for n, each in sealed.items())
        and _opened(sealed[1], b"") is None,
    }


def timed() -> Timed:
    call = partial(chacha20poly1305.encrypt, os.urandom(16 << 10), AD, NONCE, KEY)
    return {"chacha20poly1305 of 16 KiB": (call, 1)}
