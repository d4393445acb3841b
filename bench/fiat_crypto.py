"""`fe_mul` on every target beside fiat-crypto, for 2^255 - 19 and P-256."""

from bench import peers
from bench.generated import Recipe, build, folder_of
from bench.multipliers import contestants
from bench.multipliers.timing import Loop, measure
from bench.primes import P256, P25519, Prime
from bench.record import OURS, Table, seconds_to_run
from bench.results import CANNOT_RUN
from limbsmith.errors import InputError
from limbsmith.plan.choices import Choices
from limbsmith.toolchain.host import local_targets
from limbsmith.workflows.explain import explain

_PRIMES = (P25519, P256)
_VECTOR_TARGET = "avx512ifma"
_TARGETS = local_targets()
_PEER = "fiat-crypto"
_LOOPS: tuple[Loop, ...] = ("throughput", "latency")


def _modelled(prime: Prime) -> str:
    """What `explain` says of the vector target, for a CPU that cannot run it."""
    saved = folder_of(Recipe(prime, _VECTOR_TARGET)) / "modelled.txt"
    if not saved.exists():
        try:
            cycles = explain(prime.text, _VECTOR_TARGET, Choices()).costs["mul"].cycles
        except InputError as error:
            return f"refused: {error}"
        lanes = _TARGETS[_VECTOR_TARGET].lanes
        saved.write_text(
            "; ".join(
                f"{name} {each.throughput / lanes:.1f} (latency {each.latency / lanes:.1f})"
                for name, each in cycles.items()
            )
        )
    return saved.read_text()


def main() -> None:
    seconds = seconds_to_run(__doc__, default=10)
    built = build(Recipe(prime, name) for prime in _PRIMES for name in reversed(_TARGETS))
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
    for prime in _PRIMES:
        if entries.get((prime, f"{OURS} {_VECTOR_TARGET}")) == CANNOT_RUN:
            print(f"{prime.label} on {_VECTOR_TARGET}, MODELLED cycles: {_modelled(prime)}")


if __name__ == "__main__":
    main()
