"""Core cycles for a ring's products: the published plan, the planner's choices, and their growth.

python -m bench.ring_products [TARGET ...]
"""

import random
import struct
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from flint import nmod_poly

from bench.figures.results import show
from bench.multipliers.rings import Procedure, ntru_prime, procedure_of
from bench.multipliers.timing import Run, raced
from bench.racing.clock import in_cycles
from limbsmith.arith.rings.methods import PUBLISHED
from limbsmith.fields.rings import PolynomialRing, polynomial_ring
from limbsmith.ir.arrays.procedures import stack_bytes
from limbsmith.plan.ring_products import build_product, ranked_products
from limbsmith.schedule.arrays import cycles
from limbsmith.targets.features import kernel_target
from limbsmith.toolchain.host import architecture, cpu_flags, cpu_name, runs_here

# For each p of NTRU Prime, its q.
SIZES = {653: 4621, 761: 4591, 857: 5167, 953: 6343, 1013: 7177, 1277: 7879}
RINGS = {p: ntru_prime(p, q) for p, q in SIZES.items()}
EXTENSION = polynomial_ring(2**31 - 1, {6: 1, 0: -7})
PUBLISHED_CYCLES = 46_784
_RUNNERS_UP = 3
_SECONDS = 4


@dataclass(frozen=True)
class Entry:
    """The coefficients of the second factor are at most `bound`."""

    ring: PolynomialRing
    target: str
    method: str
    bound: int


def _checked(entry: Entry, built: Procedure) -> Run:
    """Against FLINT, on the operands that it is timed on."""
    ring, rng = entry.ring, random.Random(entry.ring.q)
    element, padding = struct.Struct(f"={built.length}{built.word}"), built.length - ring.degree
    a, b = (
        [rng.randint(-bound, bound) for _ in range(ring.degree)] + [0] * padding
        for bound in (ring.q // 2, entry.bound)
    )
    run = Run("throughput", built.address, element.pack(*a), element.pack(*b))
    run(1)
    r = element.unpack(run.element(2))
    ours, x, y, f = (nmod_poly(list(each), ring.q) for each in (r, a, b, ring.modulus))
    if ours != x * y % f:
        raise SystemExit(f"{entry.method} on {entry.target} gives a wrong product")
    return run


def _built(entry: Entry) -> Procedure:
    return procedure_of(
        lambda shop: build_product(shop, entry.ring, entry.method, "product", entry.bound),
        kernel_target(entry.target),
    )


def table(title: str, entries: Iterable[Entry]) -> None:
    built = {entry: _built(entry) for entry in dict.fromkeys(entries)}
    timings, cycle = raced({e: (_checked(e, each), 1) for e, each in built.items()}, _SECONDS)
    rows: list[Sequence[object]] = [("ring", "|b|", "method", "cycles", "modelled", "stack")]
    for entry, each in built.items():
        took = in_cycles(timings[entry], cycle)
        measured = f"{took.minimum:,.0f} / {took.median:,.0f}"
        modelled = cycles(each.book, each.name, kernel_target(entry.target))
        stack = stack_bytes(each.book.procedures, each.name)
        rows.append(
            (entry.ring, entry.bound, entry.method, measured, f"{modelled:,.0f}", f"{stack:,}")
        )
    show(f"{title}: core cycles, minimum / median", rows, "<><>>>")


def best(ring: PolynomialRing, target: str, bound: int, count: int = 1) -> list[Entry]:
    ranked = ranked_products(ring, kernel_target(target), bound)
    return [Entry(ring, target, method, bound) for method, _ in ranked[:count]]


def report(target: str) -> None:
    ring = RINGS[761]
    published = Entry(ring, target, PUBLISHED, ring.q // 2)
    entries = [*best(ring, target, ring.q // 2, 1 + _RUNNERS_UP), published]
    table(f"{target}, the planner's order", entries)
    print(
        f"The authors of `{PUBLISHED}` measured {PUBLISHED_CYCLES:,} cycles with AVX2, on Haswell."
    )
    entries = [entry for each in RINGS.values() for entry in best(each, target, 1)]
    table(f"{target}, times a small polynomial", entries)
    table(f"{target}, an extension field", best(EXTENSION, target, EXTENSION.q // 2, 2))


def main(targets: Sequence[str]) -> None:
    for target in targets:
        if architecture() == "x86_64" and "fma" in cpu_flags() and runs_here(kernel_target(target)):
            report(target)
        else:
            print(f"{target}: cannot run here")
    print(f"\nOn one core of {cpu_name()}. The stack is that of the arrays, in bytes.")


if __name__ == "__main__":
    main(sys.argv[1:] or ["avx2"])
