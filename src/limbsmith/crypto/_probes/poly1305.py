"""Poly1305: known answers, and calls to time."""

import os
from functools import partial

from limbsmith.crypto import poly1305
from limbsmith.crypto._probes import Timed

# RFC 8439, section 2.5.2. Its text repeated reaches the other kernels; those tags are OpenSSL's.
KEY = bytes.fromhex("85d6be7857556d337f4452fe42d506a80103808afb0db2fd4abff6af4149f51b")
TEXT = b"Cryptographic Forum Research Group"
TAGS = {
    1: "a8061dc1305136c6c22b8baf0c0127a9",
    11: "4c460d3a836c874b9a00a3b618fe7f77",
    33: "d462817207219548f2b7d4cac1a312d2",
    300: "2c2210ec35e5a43789342066db9bbd3b",
}


def _verifies(tag: bytes) -> bool:
    try:
        poly1305.verify(tag, TEXT, KEY)
    except ValueError:
        return False
    return True


def check() -> dict[str, bool]:
    return {
        "poly1305": all(poly1305.mac(TEXT * n, KEY).hex() == tag for n, tag in TAGS.items()),
        "poly1305_verify": _verifies(bytes.fromhex(TAGS[1])) and not _verifies(bytes(16)),
    }


def timed() -> Timed:
    return {"poly1305 of 16 KiB": (partial(poly1305.mac, os.urandom(16 << 10), KEY), 1)}
