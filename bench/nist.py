"""ECDH on P-256 and P-192: every path of the library beside its peers."""

import random
from collections.abc import Mapping

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from bench import peers
from bench.figures.tables import Table
from bench.ours import paths
from bench.racing.contest import BATCH, MANY, ONE, Calls, Contest, checked
from bench.racing.sec1 import Exchanges

_P192_SHIMS = {"OpenSSL": "nist_ec_key", "Nettle": "nist_nettle"}
_P256_SHIMS = {"AWS-LC": "nist_ec_key", **_P192_SHIMS, "crypto_mb": "nist_crypto_mb"}


def _bursts(curve: ec.EllipticCurve, shims: Mapping[str, str]) -> dict[str, Calls]:
    rng, bits = random.Random(1), curve.key_size
    numbers = [rng.getrandbits(bits) for _ in range(2 * BATCH)]
    keys = [ec.derive_private_key(number, curve) for number in numbers]
    theirs = [key.public_key() for key in keys[BATCH:]]
    shared = b"".join(a.exchange(ec.ECDH(), b) for a, b in zip(keys, theirs, strict=False))
    job = Exchanges(
        f"p{bits}",
        [number.to_bytes(bits // 8) for number in numbers[:BATCH]],
        [key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint) for key in theirs],
    )
    by_peers = checked(job.prepared(shims), job.by_peer, shared)
    return {
        f"P-{bits}, {way}": checked(paths(), fill, shared)
        | peers.offering(by_peers, batches=way == MANY)
        for way, fill in ((ONE, job.singly), (MANY, job.batched))
    }


def main() -> None:
    contest = Contest.from_command_line(__doc__, seconds=24, rows=4)
    rows = contest.rows(_bursts(ec.SECP256R1(), _P256_SHIMS) | _bursts(ec.SECP192R1(), _P192_SHIMS))
    peers.record_with_versions("nist", ecdh=Table("ECDH", "µs", rows))


if __name__ == "__main__":
    main()
