"""X25519: every path of the library beside its peers."""

from bench import peers
from bench.contest import MANY, ONE
from bench.ours import avx2_without_adx, paths
from bench.record import OURS, seconds_to_run
from bench.rfc7748 import X25519, measure


def main() -> None:
    seconds, ours = seconds_to_run(__doc__, default=24), dict(paths())
    if f"{OURS} avx2" in ours:
        ours[f"{OURS} avx2, without ADX"] = avx2_without_adx()
    peers.record_with_versions("x25519", x25519=measure(X25519, ours, (ONE, MANY), seconds))


if __name__ == "__main__":
    main()
