"""The two inverses of sntrup761's key generation, beside PQClean's AVX2 code, by turns in one run.

python -m bench.ring_inverse [TARGET ...]
"""

import ctypes
import random
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from flint import nmod_poly

from bench.ours import ROOT
from bench.results import show
from limbsmith.arith.rings.workshop import Workshop
from limbsmith.crypto._timing import race
from limbsmith.emit.rings.procedures import book_code
from limbsmith.fields.rings import PolynomialRing, polynomial_ring
from limbsmith.plan.ring_inverse import build_inverse
from limbsmith.prove.arrays.proofs import prove_book
from limbsmith.targets.features import kernel_target
from limbsmith.targets.units import unit_of
from limbsmith.toolchain.compiler import find_compiler
from limbsmith.toolchain.host import cpu_name, runs_here

DEGREE, PEER = 761, "PQClean"
# For each q, the peer's function.
CORES = {4591: "inv", 3: "inv3"}
_ARCHIVE = "build/peers/pqclean/release/build/*/out/libsntrup761_avx2.a"
_SECONDS = 4

_Call = Callable[[], object]


def ours(ring: PolynomialRing, name: str, a: Sequence[int], folder: Path) -> _Call:
    """Proved, and checked against FLINT on the element that it is timed on."""
    target, path = kernel_target(name), folder / f"{name}_{ring.q}.c"
    shop = Workshop(unit_of(target))
    book = shop.book([build_inverse(shop, ring, "inverse")])
    code = book_code(book, prove_book(book, shop.claims), target, ["inverse"]).replace("@", "ring")
    headers = ("stddef.h", "stdint.h", *target.syntax.includes)
    path.write_text("".join(f"#include <{header}>\n" for header in headers) + code)
    library = ctypes.CDLL(str(find_compiler().shared_library(path.with_suffix(".so"), path)))
    element = ctypes.c_int16 * book.procedures["inverse"].outputs[0].length
    r = element()
    call = partial(library.ring_inverse, r, element(), element(*a))
    call()
    x, y, f = (nmod_poly(list(each), ring.q) for each in (r, a, ring.modulus))
    if not (x * y % f).is_one():
        raise SystemExit(f"{name} gives a wrong inverse in {ring}")
    return call


def peers(a: Sequence[int], folder: Path) -> dict[tuple[str, int], _Call]:
    archive = next(ROOT.glob(_ARCHIVE), None)
    if not archive or not runs_here(kernel_target("avx2")):
        return {}
    names = {q: f"PQCLEAN_SNTRUP761_AVX2_crypto_core_{x}sntrup761" for q, x in CORES.items()}
    wanted = (f"-Wl,-u,{name}" for name in names.values())
    library = ctypes.CDLL(str(find_compiler().shared_library(folder / "peer.so", *wanted, archive)))
    out, small = ctypes.create_string_buffer(2 * DEGREE + 1), bytes(c % 256 for c in a)
    return {(PEER, q): partial(getattr(library, name), out, small) for q, name in names.items()}


def main(targets: Sequence[str]) -> None:
    a = random.Random(1).choices((-1, 0, 1), k=DEGREE)
    with tempfile.TemporaryDirectory() as folder:
        calls = peers(a, Path(folder))
        for name in filter(lambda name: runs_here(kernel_target(name)), targets):
            for q in CORES:
                ring = polynomial_ring(q, {DEGREE: 1, 1: -1, 0: -1})
                calls[name, q] = ours(ring, name, a, Path(folder))
        timings = race(calls, _SECONDS)
    totals = {name: sum(timings[name, q].median for q in CORES) for name, _ in calls}
    rows: list[Sequence[object]] = [("", *(f"GF({q})" for q in CORES), f"both, against {PEER}")]
    for name, total in totals.items():
        each = (timings[name, q] for q in CORES)
        ratio = f"{totals[PEER] / total:.2f}x" if PEER in totals else "not installed"
        rows.append((name, *(f"{1e6 * x.minimum:.0f} / {1e6 * x.median:.0f}" for x in each), ratio))
    show(f"Inverses modulo x^{DEGREE} - x - 1: microseconds, minimum / median", rows, "<>>>")
    print(f"\nOn one core of {cpu_name()}.")


if __name__ == "__main__":
    main(sys.argv[1:] or ["avx512", "avx2"])
