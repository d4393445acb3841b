"""X448: every path of the library beside its peers."""

from bench import peers
from bench.contest import ONE
from bench.ours import paths
from bench.record import seconds_to_run
from bench.rfc7748 import X448, measure


def main() -> None:
    seconds = seconds_to_run(__doc__, default=20)
    peers.record_with_versions("x448", x448=measure(X448, paths(), (ONE,), seconds))


if __name__ == "__main__":
    main()
