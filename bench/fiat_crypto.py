"""`fe_mul` on every target beside fiat-crypto, for 2^255 - 19 and P-256."""

from bench import peers
from bench.figures.tables import OURS, Table
from bench.multipliers import contestants
from bench.multipliers.generated import Recipe, build
from bench.multipliers.primes import P256, P25519
from bench.multipliers.timing import Loop, measure
from bench.racing.options import seconds_to_run
from limbsmith.toolchain.host import local_targets

_PRIMES = (P25519, P256)
_PEER = "fiat-crypto"
_LOOPS: tuple[Loop, ...] = ("throughput", "latency")


def main() -> None:
    seconds = seconds_to_run(__doc__, default=10)
    built = build(Recipe(prime, name) for prime in _PRIMES for name in reversed(local_targets()))
    entries = {(r.prime, f"{OURS} {r.target}"): contestants.ours(r, x) for r, x in built.items()}
    entries |= {(prime, _PEER): contestants.fiat(prime) for prime in _PRIMES}
    times = measure(entries, _LOOPS, seconds)
    rows = {
        f"{prime.label}, {loop}": {
            who: times.of[(p, who), loop] for p, who in entries if p == prime
        }
        for prime in _PRIMES
        for loop in _LOOPS
    }
    table = Table("Multiplication", "ns an element", rows)
    peers.record_with_versions("fiat_crypto", multiplication=table)


if __name__ == "__main__":
    main()
