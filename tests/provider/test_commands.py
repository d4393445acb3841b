"""The installed module under the `openssl` command, with keys from either provider."""

import pytest

from support.provider import WITHOUT, openssl, traced
from support.tools import run, tool

pytestmark = pytest.mark.xdist_group("provider")


@pytest.fixture(params=["ours first", "theirs first"])
def sides(request, ours, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return (ours, WITHOUT) if request.param == "ours first" else (WITHOUT, ours)


def ran(side, words, *operations):
    """What the command prints. The provider must have run those operations, if it was there."""
    done = openssl(side, words)
    assert traced(done.stderr) == (set() if side is WITHOUT else set(operations))
    return done.stdout


def test_it_exports_only_its_entry_point(module):
    symbols = run(tool("nm"), "--dynamic", "--defined-only", "--format=just-symbols", module)
    assert symbols.split() == ["OSSL_provider_init"]


def test_it_is_silent_unless_asked(ours):
    assert openssl(ours | {"LIMBSMITH_TRACE": ""}, "genpkey -algorithm X25519").stderr == b""


def test_it_loads_by_options_alone(module):
    words = f"-provider-path {module.parent} -provider default -provider limbsmith"
    words = f"genpkey {words} -propquery ?provider=limbsmith -algorithm ED25519"
    assert traced(openssl(WITHOUT | {"LIMBSMITH_TRACE": "1"}, words).stderr) == {"ED25519 keygen"}


@pytest.mark.parametrize("form", ["PEM", "DER"])
@pytest.mark.parametrize("curve", ["X25519", "ED25519"])
def test_key_files_read_alike(sides, curve, form):
    ran(sides[0], f"genpkey -algorithm {curve} -outform {form} -out key", f"{curve} keygen")
    first, second = (ran(side, f"pkey -in key -inform {form} -check -text") for side in sides)
    assert first == second
    assert b"Key is valid" in first


def test_an_encrypted_key_is_written_and_printed(sides, tmp_path):
    words = "genpkey -algorithm ED25519 -aes-128-cbc -pass pass:word -text -out key"
    ran(sides[0], words, "ED25519 keygen")
    printed = ran(sides[1], "pkey -in key -passin pass:word -text -noout")
    assert printed in (tmp_path / "key").read_bytes()


def test_both_derive_one_secret(sides):
    for i, side in enumerate(sides):
        ran(side, f"genpkey -algorithm X25519 -out key{i}", "X25519 keygen")
        ran(side, f"pkey -in key{i} -pubout -out pub{i}")
    first, second = (
        ran(side, f"pkeyutl -derive -inkey key{i} -peerkey pub{1 - i}", "X25519 derive")
        for i, side in enumerate(sides)
    )
    assert first == second
    assert len(first) == 32


def test_one_verifies_what_the_other_signs(sides):
    ran(sides[1], "genpkey -algorithm ED25519 -out key", "ED25519 keygen")
    ran(sides[0], "pkeyutl -sign -rawin -inkey key -in key -out sig", "ED25519 sign")
    ran(sides[1], "pkeyutl -verify -rawin -inkey key -in key -sigfile sig", "ED25519 verify")


def test_one_verifies_the_others_certificate(sides):
    words = "req -config /dev/null -x509 -newkey ED25519 -noenc -subj /CN=a -keyout key -out cert"
    made = traced(openssl(sides[0], words).stderr)
    assert sides[0] is WITHOUT or made >= {"ED25519 keygen", "ED25519 sign"}
    assert (
        ran(sides[1], "verify -check_ss_sig -CAfile cert cert", "ED25519 verify") == b"cert: OK\n"
    )


def test_mac_gives_the_tag_of_rfc_8439(ours, tmp_path):
    (tmp_path / "message").write_text("Cryptographic Forum Research Group")
    key = "85d6be7857556d337f4452fe42d506a80103808afb0db2fd4abff6af4149f51b"
    tag = ran(ours, f"mac -macopt hexkey:{key} -in {tmp_path}/message POLY1305", "POLY1305 mac")
    assert tag == b"A8061DC1305136C6C22B8BAF0C0127A9\n"
