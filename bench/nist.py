"""ECDH on P-256 and P-192: every path of the library beside its peers."""

import random
from collections.abc import Mapping

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from bench import peers
from bench.contest import BATCH, MANY, ONE, contest, entries
from bench.ours import paths
from bench.record import Table, seconds_to_run
from bench.results import Result
from bench.sec1 import Exchanges

_P192_SHIMS = {"OpenSSL": "nist_ec_key", "Nettle": "nist_nettle"}
_P256_SHIMS = {"AWS-LC": "nist_ec_key", **_P192_SHIMS, "crypto_mb": "nist_crypto_mb"}


def _rows(
    curve: ec.EllipticCurve, shims: Mapping[str, str], seconds: float
) -> dict[str, dict[str, Result]]:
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
    ready, rows = job.prepared(shims), {}
    for way, fill in ((ONE, job.singly), (MANY, job.batched)):
        fills = entries(paths(), fill) | entries(
            peers.offering(ready, batches=way == MANY), job.by_peer
        )
        rows[f"P-{bits}, {way}"] = contest(fills, shared, seconds / 2)
    return rows


def main() -> None:
    seconds = seconds_to_run(__doc__, default=24) / 2
    rows = _rows(ec.SECP256R1(), _P256_SHIMS, seconds) | _rows(ec.SECP192R1(), _P192_SHIMS, seconds)
    peers.record_with_versions("nist", ecdh=Table("ECDH", "µs", rows))


if __name__ == "__main__":
    main()
