"""ECDH on B-233 and c2tnb191v1: the library, with and without a carry-less multiplier, beside
OpenSSL."""

import ctypes
import random
from dataclasses import replace

from bench import peers
from bench.figures.tables import OURS, Table
from bench.ours import paths_at
from bench.racing.contest import BATCH, Calls, Contest, checked
from bench.racing.sec1 import Exchanges

_SIZES = {"B-233": 30, "c2tnb191v1": 24}


def _bursts(title: str, size: int) -> Calls:
    """`cryptography` lacks these curves, so all must give the answer of our best path."""
    curve, ours = title.replace("-", "").lower(), paths_at("portable64", "portable32")
    best, rng = ours[OURS], random.Random(1)
    assert isinstance(best, ctypes.CDLL)
    secrets = [b"\0" + rng.randbytes(size - 1) for _ in range(2 * BATCH)]
    points = [ctypes.create_string_buffer(1 + 2 * size) for _ in range(BATCH)]
    for point, secret in zip(points, secrets[BATCH:], strict=True):
        getattr(best, f"limbsmith_{curve}_public")(point, secret)
    job = Exchanges(curve, secrets[:BATCH], [point.raw for point in points])
    compressed = replace(job, points=[b"\2" + point[1 : 1 + size] for point in job.points])
    shared = ctypes.create_string_buffer(BATCH * size)
    job.singly(best, shared)()
    openssl = job.prepared({"OpenSSL": "nist_ec_key"}, "-DBINARY_CURVES")
    return (
        checked(ours, job.singly, shared.raw)
        | checked({f"{OURS}, compressed peer": best}, compressed.singly, shared.raw)
        | checked(openssl, job.by_peer, shared.raw)
    )


def main() -> None:
    contest = Contest.from_command_line(__doc__, seconds=20, rows=len(_SIZES))
    rows = contest.rows({title: _bursts(title, size) for title, size in _SIZES.items()})
    peers.record_with_versions("binary_curves", ecdh=Table("ECDH", "µs", rows))


if __name__ == "__main__":
    main()
