import random
from functools import partial

import pytest

from limbsmith.crypto import chacha20poly1305, ed25519, poly1305


@pytest.fixture
def draw():
    return random.Random(0).randbytes


@pytest.fixture(params=["mac", "update", "ad", "encrypt", "sign"])
def reader(request):
    """A function that reads a message of any length, and whose result depends on all of it."""
    key, nonce = bytes(range(32)), bytes(12)

    def update(message):
        stream = poly1305.Poly1305(key)
        stream.update(message)
        return stream.finalize()

    return {
        "mac": partial(poly1305.mac, key=key),
        "update": update,
        "ad": lambda message: chacha20poly1305.encrypt(b"", message, nonce, key),
        "encrypt": lambda message: chacha20poly1305.encrypt(message, b"", nonce, key),
        "sign": ed25519.SigningKey(key).sign,
    }[request.param]
