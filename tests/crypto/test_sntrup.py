import pytest

from limbsmith import crypto
from limbsmith.crypto._probes.sntrup import ANSWERS
from support.sntrup import VERSIONS, counting_source

pytestmark = pytest.mark.parametrize("version", VERSIONS, ids=lambda version: version.name)


def test_an_exchange_follows_the_specification(version):
    kem = getattr(crypto, version.name)
    for pk, sk in (kem.keypair(), *kem.keypair_batch(2)):
        ct, ss = kem.encapsulate(bytearray(pk))
        assert (len(pk), len(sk), len(ct)) == version.sizes
        assert kem.decapsulate(memoryview(ct), sk) == ss == version.decapsulate(ct, sk)
    assert kem.keypair_batch(0) == []


def test_bad_input_is_refused(version):
    kem = getattr(crypto, version.name)
    pk, sk = kem.keypair()
    forged = bytes(version.sizes[2])
    for call, message in (
        (lambda: kem.encapsulate(pk[1:]), "the public key must be"),
        (lambda: kem.decapsulate(forged[1:], sk), "the ciphertext must be"),
        (lambda: kem.decapsulate(forged, pk), "the secret key must be"),
        (lambda: kem.keypair_batch(-1), "must not be negative"),
    ):
        with pytest.raises(ValueError, match=message):
            call()
    if rejection := version.decapsulate(forged, sk):
        assert kem.decapsulate(forged, sk) == rejection
    else:
        with pytest.raises(ValueError, match="not made for this key"):
            kem.decapsulate(forged, sk)


def test_the_selftest_expects_what_the_specification_gives(version):
    pk, _ = version.keypair(read := counting_source())
    assert version.encapsulate(pk, version.short(read))[1].hex() == ANSWERS[version.name]
