"""How the cost of a multiplication grows from 128 to 1,024 bits, beside GMP."""

from bench import peers
from bench.figures.tables import OURS, Table
from bench.multipliers import contestants
from bench.multipliers.generated import Recipe, build
from bench.multipliers.primes import pseudo_mersenne, shapeless
from bench.multipliers.timing import measure
from bench.racing.options import seconds_to_run
from limbsmith.targets import TARGETS
from limbsmith.toolchain.host import runs_here

_SIZES = (128, 192, 256, 384, 512, 768, 1024)
# Each kind of prime, under the reduction that suits it in GMP.
_SHAPES = {"fold": pseudo_mersenne, "montgomery": shapeless}
_TITLES = {"fold": "Multiplication modulo 2^k - c", "montgomery": "Modulo a prime of no shape"}


def _best(*, vector: bool) -> str | None:
    """The target of the highest level that runs here."""
    found = [each for each in TARGETS.values() if runs_here(each) and (each.lanes > 1) == vector]
    return max(found, key=lambda target: target.level).name if found else None


def main() -> None:
    seconds = seconds_to_run(__doc__, default=15)
    names = [name for name in (_best(vector=False), _best(vector=True)) if name]
    primes = {(method, bits): shape(bits) for method, shape in _SHAPES.items() for bits in _SIZES}
    built = build(Recipe(prime, name) for prime in primes.values() for name in names)
    entries = {(r.prime, f"{OURS} {r.target}"): contestants.ours(r, x) for r, x in built.items()}
    for (method, _), prime in primes.items():
        entries[prime, "GMP"] = contestants.gmp(prime, method)
        entries[prime, "(GMP's bare product)"] = contestants.gmp(prime, "product")
    times, tables = measure(entries, ("throughput",), seconds), {}
    for method, title in _TITLES.items():
        rows = {
            f"{bits} bits": {
                who: times.of[(prime, who), "throughput"]
                for prime, who in entries
                if prime == primes[method, bits]
            }
            for bits in _SIZES
        }
        tables[method] = Table(title, "ns an element", rows)
    peers.record_with_versions("growth", **tables)


if __name__ == "__main__":
    main()
