"""The bindings of Poly1305 and ChaCha20-Poly1305."""

import array

import pytest
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.poly1305 import Poly1305

from limbsmith.crypto import chacha20poly1305, poly1305

KEY, NONCE = bytes(range(32)), bytes(range(12))


@pytest.mark.parametrize(
    "message", [b"", bytearray(b"a\0b"), memoryview(array.array("I", range(99)))]
)
def test_they_agree_with_cryptography_on_any_buffer(message):
    data = bytes(message)
    assert poly1305.mac(message, KEY) == Poly1305.generate_tag(KEY, data)
    poly1305.verify(Poly1305.generate_tag(KEY, data), message, KEY)
    sealed = ChaCha20Poly1305(KEY).encrypt(NONCE, data, data)
    assert chacha20poly1305.encrypt(message, message, NONCE, KEY) == sealed
    assert chacha20poly1305.decrypt(sealed, message, NONCE, KEY) == data


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: poly1305.mac(b"", bytes(16)), "key must be 32 bytes, not 16"),
        (lambda: poly1305.verify(bytes(15), b"", KEY), "tag must be 16 bytes, not 15"),
        (lambda: poly1305.verify(bytes(16), b"", KEY), "the tag is wrong"),
        (lambda: chacha20poly1305.encrypt(b"", b"", bytes(8), KEY), "nonce must be 12 bytes"),
        (lambda: chacha20poly1305.encrypt(b"", b"", NONCE, b""), "key must be 32 bytes"),
        (lambda: chacha20poly1305.decrypt(bytes(15), b"", NONCE, KEY), "at least 16 bytes"),
        (lambda: chacha20poly1305.decrypt(bytes(20), b"", NONCE, KEY), "the tag is wrong"),
    ],
)
def test_bad_input_is_a_value_error(call, message):
    with pytest.raises(ValueError, match=message):
        call()
