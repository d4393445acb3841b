"""X448: every path of the library beside its peers."""

from bench import peers
from bench.ours import paths
from bench.racing.contest import ONE, Contest
from bench.racing.rfc7748 import X448, measure


def main() -> None:
    contest = Contest.from_command_line(__doc__, seconds=20, rows=2)
    peers.record_with_versions("x448", x448=measure(X448, paths(), (ONE,), contest))


if __name__ == "__main__":
    main()
