import pytest

from limbsmith.crypto import curve41417
from support.curve41417 import BASE, clamped, encoded, multiply


def test_both_sides_agree_with_the_group_law():
    (pub, secret), (peer, other) = curve41417.keypair(), curve41417.keypair()
    shared = encoded(multiply(clamped(secret) * clamped(other), BASE))
    assert curve41417.exchange(bytearray(secret), memoryview(peer)) == shared
    assert curve41417.exchange(other, pub) == shared
    assert curve41417.public(secret) == pub


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: curve41417.public(bytes(32)), "secret must be 52 bytes, not 32"),
        (lambda: curve41417.exchange(bytes(52), bytes(53)), "peer must be 52 bytes"),
        (lambda: curve41417.exchange(bytes(52), bytes(52)), "small order"),
        (lambda: curve41417.exchange(bytes(52), b"\xff" * 52), "not the canonical encoding"),
    ],
)
def test_bad_input_is_a_value_error(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
