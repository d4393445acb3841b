"""Ed25519: every path of the library beside its peers."""

import random
from functools import partial

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from bench import peers
from bench.figures.tables import Table
from bench.ours import paths
from bench.racing.contest import BATCH, Contest, checked

# As in shims/ed25519.h.
_MESSAGE_BYTES = 64
_SHIMS = {"AWS-LC": "ed25519_awslc", "OpenSSL": "ed25519_openssl", "libsodium": "ed25519_libsodium"}


def main() -> None:
    contest, rng = Contest.from_command_line(__doc__, seconds=20, rows=2), random.Random(1)
    keys = [Ed25519PrivateKey.from_private_bytes(rng.randbytes(32)) for _ in range(BATCH)]
    texts = [rng.randbytes(_MESSAGE_BYTES) for _ in keys]
    secrets = b"".join(k.private_bytes_raw() + k.public_key().public_bytes_raw() for k in keys)
    sigs = b"".join(key.sign(text) for key, text in zip(keys, texts, strict=True))
    messages = b"".join(texts)

    shims = paths("ed25519_limbsmith") | peers.prepared(_SHIMS, (secrets,))
    signs = checked(shims, lambda x, out: partial(x.shim_sign, out, messages, secrets), sigs)
    verifies = checked(
        shims, lambda x, out: partial(x.shim_verify, out, sigs, messages, secrets), b"\1" * BATCH
    )
    rows = contest.rows({f"sign {_MESSAGE_BYTES} B": signs, f"verify {_MESSAGE_BYTES} B": verifies})
    peers.record_with_versions("ed25519", ed25519=Table("Ed25519", "µs", rows))


if __name__ == "__main__":
    main()
