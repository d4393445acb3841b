"""X25519: every path of the library beside its peers."""

from bench import peers
from bench.figures.tables import OURS
from bench.ours import avx2_without_adx, paths
from bench.racing.contest import MANY, ONE, Contest
from bench.racing.rfc7748 import X25519, measure


def main() -> None:
    contest, ours = Contest.from_command_line(__doc__, seconds=24, rows=4), dict(paths())
    if f"{OURS} avx2" in ours:
        ours[f"{OURS} avx2, without ADX"] = avx2_without_adx()
    peers.record_with_versions("x25519", x25519=measure(X25519, ours, (ONE, MANY), contest))


if __name__ == "__main__":
    main()
