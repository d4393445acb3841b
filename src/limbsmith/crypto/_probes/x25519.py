"""X25519: published answers, and calls to time."""

import os
from functools import partial

from limbsmith.crypto import x25519
from limbsmith.crypto._probes import BATCH, Timed

# RFC 7748, sections 5.2 and 6.1: scalar, u-coordinate, result.
_BASE = "09" + "00" * 31
_ALICE = "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a"
_ALICE_PUBLIC = "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a"
_BOB = "5dab087e624a8a4b79e17f8b83800ee66f3bb1292618b6fd1c2f8b27ff88e0eb"
_BOB_PUBLIC = "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f"
_SHARED = "4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742"
X25519 = [
    [bytes.fromhex(text) for text in row]
    for row in (
        (
            "a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4",
            "e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c",
            "c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552",
        ),
        (
            "4b66e9d4d1b4673c5ad22691957d6af5c11b6421e0ea01d42ca4169e7918ba0d",
            "e5210f12786811d3f4b7959d0538ae2c31dbe7106fc03c3efc4cd549c715a493",
            "95cbde9476e8907d7aade45cb4b873f88b595a68799fa152e6f8f7647aac7957",
        ),
        (_BASE, _BASE, "422c8e7a6227d7bca1350b3e2bb7279f7897b87bb6854b783c60e80311ae3079"),
        (_ALICE, _BASE, _ALICE_PUBLIC),
        (_BOB, _BASE, _BOB_PUBLIC),
        (_ALICE, _BOB_PUBLIC, _SHARED),
        (_BOB, _ALICE_PUBLIC, _SHARED),
    )
]


def check() -> dict[str, bool]:
    # Seven rows, eleven times over, put every row in every lane and run past one shared inversion.
    rows = X25519 * 11
    secrets, peers, shared = ([row[column] for row in rows] for column in range(3))
    own = [(secret, pub) for secret, peer, pub in rows if peer.hex() == _BASE]
    spoilt = x25519.exchange_batch(secrets, [bytes(32), *peers[1:]])
    return {
        "x25519": all(x25519.exchange(secret, peer) == out for secret, peer, out in X25519),
        "x25519_public": all(x25519.public(secret) == pub for secret, pub in own[:3]),
        "x25519_batch": x25519.exchange_batch(secrets, peers) == shared
        and spoilt == [None, *shared[1:]],
        "x25519_public_batch": x25519.public_batch(s for s, _ in own) == [pub for _, pub in own],
    }


def timed() -> Timed:
    secrets, peers = os.urandom(32 * BATCH), os.urandom(32 * BATCH)
    return {
        "x25519": (partial(x25519.exchange, secrets[:32], peers[:32]), 1),
        "x25519_public": (partial(x25519.public, secrets[:32]), 1),
        "x25519_batch": (partial(x25519.exchange_batch, secrets, peers), BATCH),
        "x25519_public_batch": (partial(x25519.public_batch, secrets), BATCH),
    }
