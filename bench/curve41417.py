"""Curve41417: every path of the library beside X448, the nearest curve that its peers have."""

import ctypes
from functools import partial

from bench import peers
from bench.figures.tables import Table
from bench.ours import paths
from bench.racing.contest import Buffer, Call, Contest, checked, single_calls
from bench.racing.rfc7748 import X448, Keys
from limbsmith.crypto._probes.curve41417 import PUBLIC_KEY, SECRET_KEY
from limbsmith.fields.curves.edwards import EDWARDS_CURVES

_BURST = 8


def _expected() -> bytes:
    """The secret key times its own public key."""
    curve = EDWARDS_CURVES["curve41417"]
    scalar = int.from_bytes(SECRET_KEY, "little") & (2**414 - 8) | 2**413
    x, y = curve.multiply(scalar * scalar % curve.order, curve.base)
    return (y | x % 2 << 415).to_bytes(52, "little")


def _exchanges(library: ctypes.CDLL, shared: Buffer) -> Call:
    sizes = map(ctypes.c_size_t, (_BURST, len(SECRET_KEY)))
    loop, keys = single_calls().shim_each_exchange, (SECRET_KEY * _BURST, PUBLIC_KEY * _BURST)
    return partial(loop, library.limbsmith_curve41417, *sizes, shared, *keys)


def main() -> None:
    contest = Contest.from_command_line(__doc__, seconds=20, rows=1)
    calls = checked(paths(), _exchanges, _expected() * _BURST)
    calls |= {f"{name}'s X448": call for name, call in Keys(X448, _BURST).peer_exchanges().items()}
    table = Table("Curve41417", "µs", {"exchange": contest.row("exchange", calls, _BURST)})
    peers.record_with_versions("curve41417", curve41417=table)


if __name__ == "__main__":
    main()
