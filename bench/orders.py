"""Five fields by four product orders, beside the table of Sanal and Hisil (2017)."""

from bench.figures.results import Absent, show, spread
from bench.multipliers import contestants
from bench.multipliers.generated import Recipe, build
from bench.multipliers.primes import M127, Prime, pseudo_mersenne
from bench.multipliers.timing import Loop, Times, measure
from bench.racing.clock import in_cycles
from bench.racing.options import seconds_to_run
from limbsmith.crypto._timing import Timing
from limbsmith.toolchain.host import cpu_name

TARGET_NAMES = ("x86-64", "x86-adx")
PRODUCTS = ("karatsuba", "schoolbook", "recursive", "scheduled")
# Net cycles on a Core i7-6500U, in the order of PRODUCTS. They call the last one "rescheduled".
PUBLISHED: dict[Prime, tuple[int | None, ...]] = {
    M127: (12, 6, None, None),
    pseudo_mersenne(127): (17, 13, None, None),
    pseudo_mersenne(128): (12, 10, None, None),
    pseudo_mersenne(255): (None, 46, 40, None),
    pseudo_mersenne(256): (None, 38, 34, 37),
}
_ROWS: dict[Loop, str] = {"shuffled": "net", "throughput": "throughput", "latency": "latency"}
_LEGEND = """
published: by Sanal and Hisil (2017), for their own code, net, on a Core i7-6500U.
net: their loop, c = a b and six word moves (our choice of moves), less the same loop around a
  dummy function, which took {dummy} cycles. The subtraction hides part of the work.
throughput: independent calls. latency: each call waits for the last. Nothing is subtracted.
Core cycles are calibrated against a chain of dependent 3-cycle multiplications, timed in the same
  run: a cycle took {cycle} ps, on one core of {cpu}."""


def _cycles(timing: Timing, cycle: Timing) -> str | Absent:
    return spread(in_cycles(timing, cycle), unit=1)


def _cell(times: Times[Recipe], recipe: Recipe, loop: Loop) -> str | Absent:
    result = times.of[recipe, loop]
    if isinstance(result, Absent):
        return result
    if loop == "shuffled":
        dummy = times.dummy[loop]
        result = Timing(result.minimum - dummy.minimum, result.median - dummy.median)
    return _cycles(result, times.cycle)


def _table(target: str, times: Times[Recipe]) -> None:
    rows: list[list[object]] = [["field", "", *PRODUCTS]]
    for prime, figures in PUBLISHED.items():
        rows.append([prime.label, "published", *(figure or "-" for figure in figures)])
        for loop, label in _ROWS.items():
            cells = (_cell(times, Recipe(prime, target, product), loop) for product in PRODUCTS)
            rows.append(["", label, *cells])
    title = f"fe_mul on {target}: core cycles, minimum / median"
    show(title, rows, "<<" + ">" * len(PRODUCTS))


def main() -> None:
    seconds = seconds_to_run(__doc__, default=20)
    built = build(
        Recipe(prime, target, product)
        for target in TARGET_NAMES
        for prime in PUBLISHED
        for product in PRODUCTS
    )
    entries = {recipe: contestants.ours(recipe, each) for recipe, each in built.items()}
    any_runs = not all(isinstance(entry, Absent) for entry in entries.values())
    times = measure(entries, tuple(_ROWS), seconds if any_runs else 0)
    for target in TARGET_NAMES:
        _table(target, times)
    if any_runs:
        dummy = _cycles(times.dummy["shuffled"], times.cycle)
        print(_LEGEND.format(dummy=dummy, cycle=spread(times.cycle, 1e-12), cpu=cpu_name()))


if __name__ == "__main__":
    main()
