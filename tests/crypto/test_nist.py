import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from limbsmith.crypto import p192, p256

pytestmark = pytest.mark.parametrize(
    ("curve", "reference"), [(p256, ec.SECP256R1()), (p192, ec.SECP192R1())], ids=["p256", "p192"]
)


def test_agrees_with_cryptography(curve, reference):
    (pub, secret), other = curve.keypair(), ec.generate_private_key(reference)
    peer, compressed = (
        other.public_key().public_bytes(Encoding.X962, form)
        for form in (PublicFormat.UncompressedPoint, PublicFormat.CompressedPoint)
    )
    shared = other.exchange(ec.ECDH(), ec.EllipticCurvePublicKey.from_encoded_point(reference, pub))
    assert curve.public(secret) == pub
    assert curve.exchange(bytearray(secret), memoryview(peer)) == shared
    assert curve.exchange(secret, compressed) == shared
    peers = [peer, bytes(len(peer)), peer]
    assert curve.exchange_batch([secret] * 3, peers) == [shared, None, shared]
    assert curve.exchange_batch([], []) == []


def test_each_refusal_names_its_cause(curve, reference):
    (pub, secret), order = curve.keypair(), reference.group_order.to_bytes(reference.key_size // 8)
    for cause, function, *arguments in (
        ("secret must be from 1", curve.public, order),
        ("secret must be from 1", curve.exchange, bytes(len(secret)), pub),
        (f"secret must be {len(secret)} bytes", curve.exchange, secret[1:], pub),
        ("not a point", curve.exchange, secret, pub[:-1] + bytes([pub[-1] ^ 1])),
        ("not a point", curve.exchange, secret, b""),
        (f"peer 1 must be {len(pub)} bytes", curve.exchange_batch, [secret] * 2, [pub, pub[1:]]),
        ("2 secrets but 1 peers", curve.exchange_batch, [secret] * 2, [pub]),
    ):
        with pytest.raises(ValueError, match=cause):
            function(*arguments)
