"""One Curve41417 exchange: every path beside libdecaf's X448, and models for CPUs not at hand."""

import ctypes
import random
import sys
from collections import Counter
from collections.abc import Callable
from functools import partial

from bench import peers
from bench.ours import ROOT, build_library, load_paths
from bench.results import (
    CANNOT_RUN,
    NOT_INSTALLED,
    Result,
    against_floor,
    show,
    speedup,
    spread,
    verdict,
)

from limbsmith.crypto._probes.curve41417 import PUBLIC_KEY, SECRET_KEY
from limbsmith.crypto._timing import Timing, race
from limbsmith.fields.edwards import EDWARDS_CURVES
from limbsmith.ir.program import Program
from limbsmith.ir.routine import run_counts
from limbsmith.plan.module import Module
from limbsmith.prove.claim import Proof
from limbsmith.schedule.armv7.listing import cycles_per_call
from limbsmith.schedule.cost import cost_of
from limbsmith.toolchain.host import cpu_name, local_targets
from limbsmith.workflows.kernels import plan_kernel, read_kernels

_FLOOR, _A8_FLOOR, _PEER = 2.5, 1_650_000, "libdecaf X448"
_WINDOWS, _WIDTH, _MULTIPLES = 83, 5, 17
# What lib/src/curve41417/routes.h calls for one exchange, by whether the root is deferred.
_ROUTES = {
    False: {"from_bytes": 8, "to_bytes": 7, "sub": 4, "sqr": 2, "mul": 7, "inv_sqrt": 1, "inv": 1},
    True: {"from_bytes": 12, "to_bytes": 9, "sub": 5, "sqr": 7, "mul": 15, "inv": 1},
}
# Estimates for the hand-written C, in cycles: of a call, of a byte that a look-up scans, and of a
# byte that is copied or wiped. On the A8, 16 bytes take a load of two cycles, two operations and a
# share of the mask, with nothing issued in parallel. On x86, 32 bytes take two of three ports.
_A8_RATES, _X86_RATES = (10, 5 / 16, 1 / 4), (2, 1 / 32, 1 / 32)
_WIPED = 24 * 1024


def _expected() -> bytes:
    """The secret key times its own public key."""
    curve = EDWARDS_CURVES["curve41417"]
    scalar = int.from_bytes(SECRET_KEY, "little") & (2**414 - 8) | 2**413
    x, y = curve.multiply(scalar * scalar % curve.order, curve.base)
    return (y | x % 2 << 415).to_bytes(52, "little")


def measure(seconds: float) -> dict[str, Result]:
    calls: dict[str, Callable[[], object]] = {}
    shared, expected = ctypes.create_string_buffer(56), _expected()
    for name, library in load_paths(build_library()).items():
        calls[name] = partial(library.limbsmith_curve41417, shared, SECRET_KEY, PUBLIC_KEY)
        if calls[name]() or shared.raw[:52] != expected:
            sys.exit(f"{name} gives a wrong answer")
    if shim := peers.load_shim("libdecaf", "libdecaf"):
        keys = (random.Random(seed).randbytes(56) for seed in range(2))
        calls[_PEER] = partial(shim.shim_x448, shared, *keys)
        if not calls[_PEER]():
            sys.exit("libdecaf refuses its keys")
    absent = dict.fromkeys(reversed(local_targets()), CANNOT_RUN) | {_PEER: NOT_INSTALLED}
    return {**absent, **race(calls, seconds)}


def _programs(module: Module, calls: dict[str, int]) -> Counter[Program]:
    """How often each Program runs, for so many calls of each function."""
    (loop,) = module.loops
    steps = {proof.name: proof for proof in loop.proofs}
    known = {name: proof.program for name, proof in module.programs.items()}
    routines = {name: proof.routine for name, proof in module.routines.items()}
    if module.divsteps:
        known |= module.divsteps.stages
        routines["inv"] = module.divsteps.routine
    for name, step in steps.items():
        if isinstance(step, Proof):
            known[name] = step.program
        else:
            known |= {stage: proof.program for stage, proof in step.stages.items()}
            routines[name] = step.routine
    counts: Counter[Program] = Counter()
    for name, times in calls.items():
        for callee, runs in (
            run_counts(routines[name].body) if name in routines else {name: 1}
        ).items():
            counts[known[callee]] += times * runs
    return counts


def modelled(vector: Module, scalar: Module) -> dict[str, float]:
    """The cycles of each part of an exchange, as lib/src/curve41417/path.h makes it. A call runs
    from its first load to its last store, and never overlaps the next."""
    target, vectors = vector.scheme.target, len(vector.loops[0].parts["point"])
    defers, in_order = target.lanes >= 8, target.name == "armv7-neon"

    def cycles(module: Module, counts: Counter[Program]) -> float:
        def once(program: Program) -> float:
            if in_order:
                return cycles_per_call(program)
            return cost_of(program, module.scheme.target).cycles["icelake"].latency

        return sum(runs * once(program) for program, runs in counts.items())

    table = {"windows_double_extended": 8, "windows_add_extended": 7, "windows_as_entry": 18}
    table |= {"windows_enter": 2 + defers, "from_bytes": (2 + defers) * vectors}
    table |= {"windows_leave": 1 + defers, "to_bytes": (1 + defers) * vectors}
    rounds = _WINDOWS - 1
    parts = {
        "doublings": (vector, {"windows_double_extended": rounds * _WIDTH}),
        "additions": (vector, {"windows_add_extended": rounds}),
        "table": (vector, table),
        "encodings": (scalar, _ROUTES[defers]),
    }
    counts = {name: _programs(*part) for name, part in parts.items()}
    per_call, per_scanned, per_copied = _A8_RATES if in_order else _X86_RATES
    entry = vectors * vector.scheme.layout.count * target.lanes * target.word_bits // 8
    copied = 4 * _MULTIPLES * entry + _WIPED
    return {
        **{name: cycles(parts[name][0], each) for name, each in counts.items()},
        "look-ups": _WINDOWS * _MULTIPLES * entry * per_scanned,
        "other C": per_call * sum(each.total() for each in counts.values()) + per_copied * copied,
    }


def _report_models(results: dict[str, Result]) -> None:
    wanted = ("portable64", "avx2", "avx512ifma", "armv7-neon")
    kernels = (k for k in read_kernels(ROOT / "lib") if k.name == "fe41417" and k.target in wanted)
    modules = {kernel.target: plan_kernel(kernel).module for kernel in kernels}
    models = {
        name: modelled(modules[name], modules[name if name == "armv7-neon" else "portable64"])
        for name in wanted[1:]
    }
    totals = {name: sum(parts.values()) for name, parts in models.items()}
    rows = [["", *models["avx2"], "total"]]
    rows += [[n, *(f"{x:,.0f}" for x in (*m.values(), totals[n]))] for n, m in models.items()]
    show("MODELLED cycles on Ice Lake, and on the Cortex-A8", rows, "<>>>>>>>")
    met = totals["armv7-neon"] <= _A8_FLOOR
    print(f"\nThe Cortex-A8, MODELLED (at most {_A8_FLOOR:,}): {verdict(met=met)}")
    ours, theirs = results.get("avx2"), results[_PEER]
    if isinstance(ours, Timing) and isinstance(theirs, Timing):
        ratio = theirs.median / ours.median * totals["avx2"] / totals["avx512ifma"]
        print(
            f"avx512ifma, MODELLED from avx2 as measured, at the same clock: {ratio:.2f}x {_PEER}"
        )


def main() -> None:
    results = measure(seconds=5)
    plain = next(r for n, r in results.items() if "portable" in n and isinstance(r, Timing))
    rows = [["", "min / median us", f"x {_PEER}", "x our portable C"]]
    rows += [
        [name, spread(result, 1e-6), speedup(result, results[_PEER]), speedup(result, plain)]
        for name, result in results.items()
    ]
    show(f"One Curve41417 exchange, on one core of {cpu_name()}", rows, "<>>>")
    for name in ("avx512ifma", "avx2"):
        if name in results:
            figure = against_floor(results[name], results[_PEER], _FLOOR)
            print(f"{name} against {_PEER} (floor {_FLOOR}x): {figure}")
    _report_models(results)


if __name__ == "__main__":
    main()
