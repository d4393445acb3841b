"""Handshakes and transfers between `openssl s_server` and `s_client` on the loopback address."""

import os
import random
import subprocess
import tempfile
from dataclasses import dataclass

import pytest

from support.provider import WITHOUT, attempt, openssl, traced
from support.tools import tool

pytestmark = pytest.mark.xdist_group("provider")

TLS13 = "-tls1_3 -groups X25519 -ciphersuites TLS_CHACHA20_POLY1305_SHA256"
TLS12 = "-tls1_2 -groups X25519 -cipher ECDHE-ECDSA-CHACHA20-POLY1305"
RECORDS = {"ChaCha20-Poly1305 encrypt", "ChaCha20-Poly1305 decrypt"}
EXCHANGE = {"X25519 keygen", "X25519 derive"}
# The server sends each line back reversed. They make about a megabyte.
LINES = [random.Random(n).randbytes(n * n % 8000 + 1).hex().encode() for n in range(160)]


@dataclass(frozen=True)
class Connection:
    worked: bool
    summary: str
    server_ran: set
    client_ran: set


@pytest.fixture(scope="module")
def connect(tmp_path_factory):
    folder = tmp_path_factory.mktemp("certificates")
    for key, kind in (("ed25519", "ED25519"), ("rsa", "rsa:2048")):
        words = f"req -config /dev/null -x509 -noenc -subj /CN=server -newkey {kind}"
        openssl(WITHOUT, f"{words} -keyout {key}.key -out {key}.pem", cwd=folder)

    def run(server_side, client_side, options, key="ed25519"):
        serve = f"s_server -accept 127.0.0.1:0 -naccept 1 -rev -cert {key}.pem -key {key}.key"
        with (
            tempfile.TemporaryFile() as errors,
            subprocess.Popen(
                [tool("openssl"), *f"{serve} {options}".split()],
                env={**os.environ, **server_side},
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=errors,
            ) as server,
        ):
            try:
                ready = next(line for line in server.stdout if line.startswith(b"ACCEPT"))
                words = f"s_client -connect {ready.split()[1].decode()} -brief -ign_eof {options}"
                client = attempt(
                    client_side,
                    *(tool("openssl"), *words.split(), "-verify_return_error"),
                    *("-CAfile", folder / f"{key}.pem"),
                    given=b"\n".join([*LINES, b"CLOSE\n"]),
                )
                ended_well = server.wait(timeout=60) == client.returncode == 0
            finally:
                server.kill()
            errors.seek(0)
            return Connection(
                ended_well and client.stdout.split() == [line[::-1] for line in LINES],
                client.stderr.decode(),
                traced(errors.read()),
                traced(client.stderr),
            )

    return run


@pytest.mark.parametrize("where", ["server", "client", "server and client"])
@pytest.mark.parametrize(("options", "version"), [(TLS13, "TLSv1.3"), (TLS12, "TLSv1.2")])
def test_ours_serves_on_either_side(connect, ours, options, version, where):
    done = connect(*(ours if side in where else WITHOUT for side in ("server", "client")), options)
    assert done.worked, done.summary
    assert version in done.summary
    assert "Verification: OK" in done.summary
    assert (done.server_ran >= {"ED25519 sign", *EXCHANGE, *RECORDS}) == ("server" in where)
    assert (done.client_ran >= {"ED25519 verify", *EXCHANGE, *RECORDS}) == ("client" in where)


@pytest.mark.parametrize(
    ("side", "fault"),
    [
        ("server", "x25519"),
        ("server", "ed25519_sign"),
        ("server", "aead_finish"),
        ("client", "x25519"),
        ("client", "ed25519_verify"),
        ("client", "aead_finish"),
        ("server", "none"),
        ("client", "none"),
    ],
)
def test_a_fault_in_our_code_breaks_the_handshake(connect, faulty, side, fault):
    sides = (faulty | {"FAULT": fault}, WITHOUT)
    assert connect(*(sides if side == "server" else sides[::-1]), TLS13).worked == (fault == "none")


def test_x25519_stays_among_the_default_groups(connect, ours):
    done = connect(ours, ours, "")
    assert done.worked, done.summary
    assert done.server_ran >= EXCHANGE


@pytest.mark.parametrize("version", ["-tls1_3", "-tls1_2 -cipher ECDHE-RSA-AES128-GCM-SHA256"])
def test_other_algorithms_are_left_alone(connect, ours, version):
    done = connect(ours, ours, f"{version} -groups P-256", key="rsa")
    assert done.worked, done.summary
    assert "AES" in done.summary
    assert not done.server_ran | done.client_ran


def test_it_serves_asynchronous_jobs(connect, ours):
    done = connect(ours, ours, f"{TLS13} -async")
    assert done.worked, done.summary


def test_sntrup761_is_a_group(connect, ours):
    done = connect(ours, ours, "-groups sntrup761")
    assert done.worked, done.summary
    assert "sntrup761 encapsulate" in done.server_ran
    assert done.client_ran >= {"sntrup761 keygen", "sntrup761 decapsulate"}
