"""The client's side of SSH's hybrid key exchange, sntrup761x25519-sha512.

    python examples/ssh_exchange.py HOST [PORT]

The server signs a hash of all that was sent and of the shared secret. So if its signature holds,
both sides have the same secret. A real client would then check that it knows the host key, which
this only prints. RFC 4253 has the packets, and RFC 8731 the same exchange with X25519 alone.
"""

import base64
import hashlib
import io
import os
import socket
import sys
from typing import BinaryIO, cast

from limbsmith.crypto import ed25519, sntrup761, x25519

VERSION = b"SSH-2.0-limbsmith_example"
METHODS = b"sntrup761x25519-sha512,sntrup761x25519-sha512@openssh.com"
IGNORE, DEBUG, KEXINIT, EXCHANGE_INIT, EXCHANGE_REPLY = 2, 4, 20, 30, 31
MOST_BYTES = 35000


def string(data: bytes) -> bytes:
    return len(data).to_bytes(4) + data


def read_string(stream: BinaryIO) -> bytes:
    length = int.from_bytes(header := stream.read(4))
    if len(header) < 4 or length > MOST_BYTES or len(data := stream.read(length)) < length:
        raise ValueError("the server's message is cut short, or too long")
    return data


def typed(blob: bytes) -> bytes:
    """The key or the signature after the name of its algorithm."""
    if read_string(stream := io.BytesIO(blob)) != b"ssh-ed25519":
        raise ValueError("the server does not use Ed25519")
    return read_string(stream)


def send(stream: BinaryIO, payload: bytes) -> None:
    padding = 4 + -(len(payload) + 9) % 8
    stream.write(string(bytes([padding]) + payload + bytes(padding)))
    stream.flush()


def receive(stream: BinaryIO, kind: int) -> bytes:
    while True:
        packet = read_string(stream)
        payload = packet[1 : len(packet) - int.from_bytes(packet[:1])]
        if payload[:1] == bytes([kind]):
            return payload
        if payload[:1] not in (bytes([IGNORE]), bytes([DEBUG])):
            raise ValueError(f"the server did not send message {kind}")


def exchange(stream: BinaryIO) -> tuple[bytes, bytes]:
    """The server's host key, and the shared secret."""
    stream.write(VERSION + b"\r\n")
    stream.flush()
    while not (their_version := stream.readline(256)).startswith(b"SSH-"):
        if not their_version:
            raise ValueError("the server does not speak SSH")
    each_way = (b"chacha20-poly1305@openssh.com", b"hmac-sha2-256", b"none", b"")
    names = (METHODS, b"ssh-ed25519", *(name for name in each_way for _ in range(2)))
    offer = bytes([KEXINIT]) + os.urandom(16) + b"".join(map(string, names)) + bytes(5)
    send(stream, offer)
    their_offer = receive(stream, KEXINIT)

    (lattice_public, lattice_secret), (curve_public, curve_secret) = (
        sntrup761.keypair(),
        x25519.keypair(),
    )
    share = lattice_public + curve_public
    send(stream, bytes([EXCHANGE_INIT]) + string(share))
    reply = io.BytesIO(receive(stream, EXCHANGE_REPLY)[1:])
    host_key, their_share, signature = (read_string(reply) for _ in range(3))
    from_lattice = sntrup761.decapsulate(their_share[:-32], lattice_secret)
    secret = hashlib.sha512(
        from_lattice + x25519.exchange(curve_secret, their_share[-32:])
    ).digest()

    versions = (VERSION, their_version.rstrip(b"\r\n"))
    transcript = (*versions, offer, their_offer, host_key, share, their_share, secret)
    digest = hashlib.sha512(b"".join(map(string, transcript))).digest()
    ed25519.verify(typed(signature), digest, typed(host_key))
    return host_key, secret


def fingerprint(host_key: bytes) -> str:
    return "SHA256:" + base64.b64encode(hashlib.sha256(host_key).digest()).decode().rstrip("=")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    try:
        address = sys.argv[1], int([*sys.argv, "22"][2])
        with socket.create_connection(address, timeout=10) as connection:
            key, _ = exchange(cast("BinaryIO", connection.makefile("rwb")))
    except (OSError, ValueError) as error:
        sys.exit(f"ssh_exchange: {error}")
    print(f"agreed on a secret with the holder of {fingerprint(key)}")
