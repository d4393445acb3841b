"""Curve41417: every path of the library beside X448, the nearest curve that its peers have."""

import ctypes

from bench import peers
from bench.contest import Buffer, checked, entries
from bench.ours import paths
from bench.record import Table, seconds_to_run, timed
from bench.rfc7748 import X448, Contests
from limbsmith.crypto._probes.curve41417 import PUBLIC_KEY, SECRET_KEY
from limbsmith.fields.curves.edwards import EDWARDS_CURVES

_BURST = 8


def _expected() -> bytes:
    """The secret key times its own public key."""
    curve = EDWARDS_CURVES["curve41417"]
    scalar = int.from_bytes(SECRET_KEY, "little") & (2**414 - 8) | 2**413
    x, y = curve.multiply(scalar * scalar % curve.order, curve.base)
    return (y | x % 2 << 415).to_bytes(52, "little")


def _exchanges(library: ctypes.CDLL, shared: Buffer) -> None:
    for _ in range(_BURST):
        library.limbsmith_curve41417(shared, SECRET_KEY, PUBLIC_KEY)


def main() -> None:
    seconds, x448 = seconds_to_run(__doc__, default=20), Contests(X448, _BURST)
    theirs = {f"{name}'s X448": shim for name, shim in x448.peers.items()}
    calls = checked(entries(paths(), _exchanges), _expected())
    calls |= checked(entries(theirs, x448.peer_exchanges), x448.shared)
    table = Table("Curve41417", "µs", {"exchange": timed(calls, seconds, _BURST)})
    peers.record_with_versions("curve41417", curve41417=table)


if __name__ == "__main__":
    main()
