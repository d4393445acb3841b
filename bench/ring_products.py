"""Core cycles for a ring's products: the published plan, the planner's choices, and their growth.

python -m bench.ring_products [TARGET ...]
"""

import ctypes
import random
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from flint import nmod_poly

from bench.results import show, verdict
from limbsmith.arith.rings.methods import PUBLISHED
from limbsmith.arith.rings.workshop import Workshop
from limbsmith.emit.rings.procedures import book_code
from limbsmith.fields.rings import PolynomialRing, polynomial_ring
from limbsmith.ir.arrays.procedures import stack_bytes
from limbsmith.plan.ring_products import build_product, ranked_products
from limbsmith.prove.arrays.proofs import prove_book
from limbsmith.schedule.arrays import cycles
from limbsmith.targets.features import kernel_target
from limbsmith.targets.units import unit_of
from limbsmith.toolchain.compiler import find_compiler
from limbsmith.toolchain.host import architecture, cpu_flags, cpu_name, runs_here

# For each p of NTRU Prime, its q.
SIZES = {653: 4621, 761: 4591, 857: 5167, 953: 6343, 1013: 7177, 1277: 7879}
RINGS = {p: polynomial_ring(q, {p: 1, 1: -1, 0: -1}) for p, q in SIZES.items()}
EXTENSION = polynomial_ring(2**31 - 1, {6: 1, 0: -7})
PUBLISHED_CYCLES = 46_784
_RUNNERS_UP = 3
_BURST_CYCLES, _SECONDS = 50_000, 4


@dataclass(frozen=True)
class Entry:
    """The coefficients of the second factor are at most `bound`."""

    ring: PolynomialRing
    target: str
    method: str
    bound: int


class Compiled:
    """A proved product, loaded, and checked against FLINT on the operands that it is timed on."""

    def __init__(self, entry: Entry, path: Path) -> None:
        target, ring = kernel_target(entry.target), entry.ring
        shop = Workshop(unit_of(target))
        name = build_product(shop, ring, entry.method, "product", entry.bound)
        book = shop.book([name])
        code = book_code(book, prove_book(book, shop.claims), target, [name]).replace("@", "ring")
        headers = ("stddef.h", "stdint.h", *target.syntax.includes)
        path.write_text("".join(f"#include <{header}>\n" for header in headers) + code)
        library = find_compiler().shared_library(path.with_suffix(".so"), path)
        self.function = getattr(ctypes.CDLL(str(library)), f"ring_{name}")
        self.modelled, self.stack = cycles(book, name, target), stack_bytes(book.procedures, name)

        (output,), rng = book.procedures[name].outputs, random.Random(ring.q)
        kind = (ctypes.c_int16 if output.word == "i16" else ctypes.c_int32) * output.length
        self._memory = [ctypes.create_string_buffer(ctypes.sizeof(kind) + 64) for _ in "rab"]
        r, a, b = (kind.from_buffer(each, -ctypes.addressof(each) % 64) for each in self._memory)
        for array, bound in ((a, ring.q // 2), (b, entry.bound)):
            array[: ring.degree] = [rng.randint(-bound, bound) for _ in range(ring.degree)]
        self.function(r, a, b)
        ours, x, y, f = (nmod_poly(list(each), ring.q) for each in (r, a, b, ring.modulus))
        if ours != x * y % f:
            raise SystemExit(f"{entry.method} on {entry.target} gives a wrong product")
        self.arrays = (ctypes.c_void_p * 3)(*map(ctypes.addressof, (r, a, b)))


def measure(products: Sequence[Compiled], folder: Path) -> list[tuple[float, float]]:
    """The least and the median core cycles of each. They take turns, each for long enough that the
    clock settles to its load. A busy sibling thread shows in the median."""
    source = Path(__file__).with_name("ring_clock.c")
    burst = ctypes.CDLL(str(find_compiler().shared_library(folder / "clock.so", source))).ring_burst
    ticks = (ctypes.c_double * 2)()
    samples: list[list[float]] = [[] for _ in products]
    end = time.monotonic() + _SECONDS
    while time.monotonic() < end:
        for product, found in zip(products, samples, strict=True):
            turn = []
            for _ in range(200):
                calls = max(1, int(_BURST_CYCLES / product.modelled))
                burst(ticks, product.function, product.arrays, calls)
                turn.append((ticks[0], ticks[1]))
            calls_took, cycles_took = zip(*turn[100:], strict=True)
            found += [took / min(cycles_took) for took in calls_took]
    return [(min(found), median(found)) for found in samples]


def table(title: str, entries: Iterable[Entry], folder: Path) -> dict[Entry, float]:
    """Shows them, and gives their medians."""
    folder = Path(tempfile.mkdtemp(dir=folder))
    built = {
        each: Compiled(each, folder / f"{i}.c") for i, each in enumerate(dict.fromkeys(entries))
    }
    results = dict(zip(built, measure(list(built.values()), folder), strict=True))
    rows: list[Sequence[object]] = [("ring", "|b|", "method", "cycles", "modelled", "stack")]
    for entry, (least, middle) in results.items():
        figures = f"{least:,.0f} / {middle:,.0f}", f"{built[entry].modelled:,.0f}"
        rows.append((entry.ring, entry.bound, entry.method, *figures, f"{built[entry].stack:,}"))
    show(f"{title}: core cycles, minimum / median", rows, "<><>>>")
    return {entry: middle for entry, (_, middle) in results.items()}


def best(ring: PolynomialRing, target: str, bound: int, count: int = 1) -> list[Entry]:
    ranked = ranked_products(ring, kernel_target(target), bound)
    return [Entry(ring, target, method, bound) for method, _ in ranked[:count]]


def report(target: str, folder: Path) -> None:
    ring = RINGS[761]
    published = Entry(ring, target, PUBLISHED, ring.q // 2)
    entries = [*best(ring, target, ring.q // 2, 1 + _RUNNERS_UP), published]
    medians = table(f"{target}, the planner's order", entries, folder)
    if target == "avx2":
        met = verdict(met=medians[published] <= PUBLISHED_CYCLES)
        print(f"The published plan in at most {PUBLISHED_CYCLES:,} cycles: {met}")
    entries = [entry for each in RINGS.values() for entry in best(each, target, 1)]
    table(f"{target}, times a small polynomial", entries, folder)
    table(f"{target}, an extension field", best(EXTENSION, target, EXTENSION.q // 2, 2), folder)


def main(targets: Sequence[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for target in targets:
            if (
                architecture() == "x86_64"
                and "fma" in cpu_flags()
                and runs_here(kernel_target(target))
            ):
                report(target, Path(folder))
            else:
                print(f"{target}: cannot run here")
    print(f"\nOn one core of {cpu_name()}. The stack is that of the arrays, in bytes.")


if __name__ == "__main__":
    main(sys.argv[1:] or ["avx2"])
