import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from limbsmith.crypto import ed25519


def test_agrees_with_cryptography():
    key, message = ed25519.SigningKey.generate(), b"a\0b"
    other = Ed25519PrivateKey.from_private_bytes(key.seed)
    assert key.public == other.public_key().public_bytes_raw()
    assert ed25519.SigningKey(bytearray(key.seed)).sign(memoryview(message)) == other.sign(message)
    ed25519.verify(other.sign(message), bytearray(message), key.public)
    with pytest.raises(ed25519.InvalidSignatureError):
        ed25519.verify(other.sign(message), b"a\0c", key.public)


def test_a_key_cannot_be_given_another_public_half():
    with pytest.raises(AttributeError):
        ed25519.SigningKey(bytes(32)).public = bytes(32)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ed25519.SigningKey(bytes(64)), "seed must be 32 bytes, not 64"),
        (lambda: ed25519.verify(bytes(63), b"", bytes(32)), "signature must be 64 bytes"),
        (lambda: ed25519.verify(bytes(64), b"", bytes(33)), "public key must be 32 bytes"),
        (lambda: ed25519.verify(bytes(64), b"", bytes(32)), "not valid"),
    ],
)
def test_bad_input_is_a_value_error(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
