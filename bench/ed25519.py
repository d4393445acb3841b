"""Ed25519: every path of the library beside its peers."""

import ctypes
import random

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from bench import peers
from bench.contest import BATCH, Buffer, contest, entries
from bench.ours import paths
from bench.record import Table, seconds_to_run

# As in shims/ed25519.h.
_MESSAGE_BYTES = 64
_SHIMS = {"AWS-LC": "ed25519_awslc", "OpenSSL": "ed25519_openssl", "libsodium": "ed25519_libsodium"}


def main() -> None:
    seconds, rng = seconds_to_run(__doc__, default=20) / 2, random.Random(1)
    keys = [Ed25519PrivateKey.from_private_bytes(rng.randbytes(32)) for _ in range(BATCH)]
    texts = [rng.randbytes(_MESSAGE_BYTES) for _ in keys]
    secrets = b"".join(k.private_bytes_raw() + k.public_key().public_bytes_raw() for k in keys)
    sigs = b"".join(key.sign(text) for key, text in zip(keys, texts, strict=True))
    messages = b"".join(texts)

    def sign(shim: ctypes.CDLL, out: Buffer) -> None:
        shim.shim_sign(out, messages, secrets)

    def verify(shim: ctypes.CDLL, accepted: Buffer) -> None:
        accepted.raw = bytes([shim.shim_verify(sigs, messages, secrets)])

    shims = paths("ed25519_limbsmith") | peers.prepared(_SHIMS, (secrets,))
    rows = {
        f"sign {_MESSAGE_BYTES} B": contest(entries(shims, sign), sigs, seconds),
        f"verify {_MESSAGE_BYTES} B": contest(entries(shims, verify), b"\1", seconds),
    }
    peers.record_with_versions("ed25519", ed25519=Table("Ed25519", "µs", rows))


if __name__ == "__main__":
    main()
