import pytest

from limbsmith.crypto import b233, c2tnb191v1
from support.binary_curves import CURVES
from support.tools import run, tool

pytestmark = pytest.mark.parametrize(
    ("curve", "plain"), [(b233, CURVES["B-233"]), (c2tnb191v1, CURVES["c2tnb191v1"])], ids=CURVES
)


def test_agrees_with_openssl(curve, plain, tmp_path):
    """A public key in DER ends with its point."""
    openssl, (pub, secret) = tool("openssl"), curve.keypair()
    key, ours, out = (tmp_path / name for name in ("key", "ours", "out"))
    run(openssl, "ecparam", "-name", plain.openssl_name, "-genkey", "-noout", "-out", key)
    public = (openssl, "ec", "-in", key, "-pubout", "-outform", "DER", "-out", out, "-conv_form")
    run(*public, "compressed")
    compressed = out.read_bytes()[-1 - plain.size :]
    run(*public, "uncompressed")
    header, peer = out.read_bytes()[: -len(pub)], out.read_bytes()[-len(pub) :]
    ours.write_bytes(header + pub)
    derive = ("-derive", "-inkey", key, "-peerform", "DER", "-peerkey", ours)
    run(openssl, "pkeyutl", *derive, "-out", out)
    assert curve.public(secret) == pub
    assert curve.exchange(bytearray(secret), memoryview(peer)) == out.read_bytes()
    assert curve.exchange(secret, compressed) == out.read_bytes()


def test_key_pairs_differ_and_never_run_out_of_draws(curve, plain):
    """Half of the draws are out of range, so 8 tries would fail here nine times in ten."""
    secrets = {int.from_bytes(curve.keypair()[1]) for _ in range(600)}
    assert len(secrets) == 600
    assert plain.order // 2 < max(secrets) < plain.order


def test_each_refusal_names_its_cause(curve, plain):
    pub, secret = curve.keypair()
    outside = plain.encode(plain.add(plain.base, plain.lift(0)))
    for cause, function, *arguments in (
        ("secret must be from 1", curve.public, plain.number(plain.order)),
        ("secret must be from 1", curve.exchange, bytes(len(secret)), pub),
        (f"secret must be {len(secret)} bytes", curve.exchange, secret[1:], pub),
        ("not a point", curve.exchange, secret, b""),
        ("group of prime order", curve.exchange, secret, outside),
    ):
        with pytest.raises(ValueError, match=cause):
            function(*arguments)
