"""The two inverses of sntrup761's key generation, beside PQClean's AVX2 code, by turns in one run.

python -m bench.ring_inverse [TARGET ...]
"""

import ctypes
import random
import sys
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product

from flint import nmod_poly

from bench import peers
from bench.figures.record import show_table
from bench.figures.results import CANNOT_RUN, Absent
from bench.figures.tables import OURS, Table
from bench.multipliers.rings import ntru_prime, procedure_of
from bench.racing.clock import timed
from limbsmith.fields.rings import PolynomialRing
from limbsmith.plan.ring_inverse import build_inverse
from limbsmith.targets.features import kernel_target
from limbsmith.toolchain.host import cpu_name, runs_here

DEGREE, PEER = 761, "PQClean"
# For each q, the peer's function.
CORES = {4591: "inv", 3: "inv3"}
_SECONDS = 4

_Call = Callable[[], object]


def _ours(ring: PolynomialRing, target: str, a: Sequence[int]) -> _Call:
    """Proved, and checked against FLINT on the element that it is timed on."""
    built = procedure_of(lambda shop: build_inverse(shop, ring, "inverse"), kernel_target(target))
    element = ctypes.c_int16 * built.length
    r = element()
    call = partial(ctypes.CFUNCTYPE(None)(built.address), r, element(), element(*a))
    call()
    x, y, f = (nmod_poly(list(each), ring.q) for each in (r, a, ring.modulus))
    if not (x * y % f).is_one():
        raise SystemExit(f"{target} gives a wrong inverse in {ring}")
    return call


def _theirs(q: int, a: Sequence[int]) -> _Call | Absent:
    if not runs_here(kernel_target("avx2")):
        return CANNOT_RUN
    name = f"PQCLEAN_SNTRUP761_AVX2_crypto_core_{CORES[q]}sntrup761"
    shim = peers.load_shim(PEER, "kernel", f"-DKERNEL={name}")
    if isinstance(shim, Absent):
        return shim
    out, small = ctypes.create_string_buffer(2 * DEGREE + 1), bytes(c % 256 for c in a)
    return partial(shim[name], out, small)


def main(targets: Sequence[str]) -> None:
    a = random.Random(1).choices((-1, 0, 1), k=DEGREE)
    calls = {(PEER, q): _theirs(q, a) for q in CORES}
    for target, q in product(targets, CORES):
        runs = runs_here(kernel_target(target))
        calls[f"{OURS} {target}", q] = (
            _ours(ntru_prime(DEGREE, q), target, a) if runs else CANNOT_RUN
        )
    results = timed(calls, _SECONDS)
    rows = {f"GF({q})": {name: results[name, q] for name, _ in calls} for q in CORES}
    show_table(Table(f"Inverses modulo x^{DEGREE} - x - 1", "µs", rows))
    print(f"\nOn one core of {cpu_name()}.")


if __name__ == "__main__":
    main(sys.argv[1:] or ["avx512", "avx2"])
