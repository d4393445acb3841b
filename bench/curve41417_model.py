"""Modelled cycles for one Curve41417 exchange, on CPUs that are not at hand."""

from collections import Counter

from bench.ours import ROOT
from bench.results import show
from limbsmith.ir.program import Program
from limbsmith.ir.routine import run_counts
from limbsmith.plan.module import Module
from limbsmith.prove.claim import Proof
from limbsmith.schedule.armv7.listing import cycles_per_call
from limbsmith.schedule.cost import cost_of
from limbsmith.workflows.kernels import plan_kernel, read_kernels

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


def main() -> None:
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


if __name__ == "__main__":
    main()
