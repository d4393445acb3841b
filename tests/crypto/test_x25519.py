import pytest
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from limbsmith.crypto import x25519


def test_agrees_with_cryptography():
    (pub, secret), other = x25519.keypair(), X25519PrivateKey.generate()
    peer = other.public_key().public_bytes_raw()
    shared = other.exchange(X25519PublicKey.from_public_bytes(pub))
    assert x25519.exchange(bytearray(secret), memoryview(peer)) == shared
    assert x25519.public_batch([secret, other.private_bytes_raw()]) == [pub, peer]
    assert x25519.exchange_batch([secret] * 3, [peer, bytes(32), peer]) == [shared, None, shared]
    assert x25519.exchange_batch([], []) == []


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: x25519.public(bytes(31)), "secret must be 32 bytes, not 31"),
        (lambda: x25519.exchange(bytes(32), bytes(32)), "small order"),
        (lambda: x25519.exchange_batch([bytes(32)], []), "1 secrets but 0 peers"),
        (lambda: x25519.exchange_batch([bytes(32)] * 2, [bytes(32), bytes(33)]), "peer 1 must be"),
    ],
)
def test_bad_input_is_a_value_error(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
