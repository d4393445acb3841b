import os
import random
import runpy
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from limbsmith.crypto import ed25519, sntrup761
from support.tools import ROOT, missing, run, tool

CHUNK = 1 << 16
SSHD = Path("/usr/sbin/sshd")


@pytest.fixture
def seal_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    main = runpy.run_path(ROOT / "examples/seal_file.py")["main"]
    main(["keys", "public", "secret"])
    return lambda *arguments: main(list(arguments))


@pytest.mark.parametrize("size", [0, 1, CHUNK, 2 * CHUNK + 5])
def test_a_sealed_file_opens(seal_file, size):
    Path("plain").write_bytes(data := random.Random(size).randbytes(size))
    seal_file("seal", "public", "plain", "sealed")
    seal_file("open", "secret", "sealed", "opened")
    assert Path("opened").read_bytes() == data
    assert Path("sealed").stat().st_size == 1039 + size + 16 * (size // CHUNK + 1)


def test_a_changed_file_or_another_key_opens_nothing(seal_file):
    Path("plain").write_bytes(bytes(2 * CHUNK + 5))
    seal_file("seal", "public", "plain", "sealed")
    seal_file("keys", "other.public", "other")
    data = Path("sealed").read_bytes()
    head, first, second = (
        data[:1039],
        *(data[1039 + i * (CHUNK + 16) :][: CHUNK + 16] for i in (0, 1)),
    )
    for key, changed in (
        ("other", data),
        ("secret", bytes([data[0] ^ 1]) + data[1:]),
        ("secret", head + first + second),
        ("secret", head + second + first + data[-21:]),
        ("secret", data[:100]),
    ):
        Path("changed").write_bytes(changed)
        with pytest.raises(ValueError, match=r"."):
            seal_file("open", key, "changed", "opened")
        assert not Path("opened").exists()
    command = [sys.executable, ROOT / "examples/seal_file.py", "open", "secret", "sealed", "plain"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, "exists" in done.stderr) == (1, True)
    assert Path("plain").read_bytes() == bytes(2 * CHUNK + 5)


@pytest.fixture
def server(tmp_path):
    """A stream to OpenSSH's server, and the fingerprint of its host key."""
    if not SSHD.exists() or (os.getuid() == 0 and not Path("/run/sshd").is_dir()):
        missing("sshd, or for root the folder /run/sshd,")
    run(tool("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / "key")
    (tmp_path / "config").write_text(f"HostKey {tmp_path / 'key'}\n")
    ours, theirs = socket.socketpair()
    ours.settimeout(60)
    command = [SSHD, "-i", "-e", "-f", tmp_path / "config"]
    with (
        subprocess.Popen(command, stdin=theirs, stdout=theirs),
        ours,
        ours.makefile("rwb") as stream,
    ):
        theirs.close()
        yield stream, run(tool("ssh-keygen"), "-l", "-f", tmp_path / "key.pub").split()[1]


def test_the_hybrid_exchange_agrees_with_openssh(server):
    (stream, fingerprint), example = server, runpy.run_path(ROOT / "examples/ssh_exchange.py")
    host_key, secret = example["exchange"](stream)
    assert (example["fingerprint"](host_key), len(secret)) == (fingerprint, 64)


def test_a_wrong_shared_secret_fails_the_servers_signature(server, monkeypatch):
    monkeypatch.setattr(sntrup761, "decapsulate", lambda *_: bytes(32))
    with pytest.raises(ed25519.InvalidSignatureError):
        runpy.run_path(ROOT / "examples/ssh_exchange.py")["exchange"](server[0])
