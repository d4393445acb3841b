"""Modelled cycles for one Curve41417 exchange, on the Cortex-A8."""

from collections import Counter

from bench.figures.results import show
from bench.ours import ROOT
from limbsmith.ir.program import Program
from limbsmith.ir.routine import run_counts
from limbsmith.plan.module import Module
from limbsmith.prove.claim import Proof
from limbsmith.schedule.armv7.listing import cycles_per_call
from limbsmith.workflows.kernels import plan_kernel, read_kernels

_WINDOWS, _WIDTH, _MULTIPLES = 83, 5, 17
# What one exchange calls to decode and encode.
_ENCODINGS = {"from_bytes": 8, "to_bytes": 7, "sub": 4, "sqr": 2, "mul": 7, "inv_sqrt": 1, "inv": 1}
# Estimates for the hand-written C, in cycles: of a call, of a byte that a look-up scans, and of a
# byte that is copied or wiped. 16 bytes take a load of two cycles, two operations and a share of
# the mask, with nothing issued in parallel.
_PER_CALL, _PER_SCANNED, _PER_COPIED = 10, 5 / 16, 1 / 4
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


def modelled(module: Module) -> dict[str, float]:
    """The cycles of each part of an exchange, as lib/src/curve41417/windows_path.h makes it. A
    call runs from its first load to its last store, and never overlaps the next."""
    target, vectors = module.scheme.target, len(module.loops[0].parts["point"])
    table = {"windows_double_extended": 8, "windows_add_extended": 7, "windows_as_entry": 18}
    table |= {"windows_enter": 2, "from_bytes": 2 * vectors}
    table |= {"windows_leave": 1, "to_bytes": vectors}
    rounds = _WINDOWS - 1
    parts = {
        "doublings": {"windows_double_extended": rounds * _WIDTH},
        "additions": {"windows_add_extended": rounds},
        "table": table,
        "encodings": _ENCODINGS,
    }
    counts = {name: _programs(module, calls) for name, calls in parts.items()}
    entry = vectors * module.scheme.layout.count * target.lanes * target.word_bits // 8
    calls, copied = sum(each.total() for each in counts.values()), 4 * _MULTIPLES * entry + _WIPED
    return {
        **{
            name: sum(runs * cycles_per_call(program) for program, runs in each.items())
            for name, each in counts.items()
        },
        "look-ups": _WINDOWS * _MULTIPLES * entry * _PER_SCANNED,
        "other C": _PER_CALL * calls + _PER_COPIED * copied,
    }


def main() -> None:
    wanted = ("fe41417", "armv7-neon")
    (kernel,) = (each for each in read_kernels(ROOT / "lib") if (each.name, each.target) == wanted)
    parts = modelled(plan_kernel(kernel).module)
    parts["total"] = sum(parts.values())
    rows = [(name, f"{cycles:,.0f}") for name, cycles in parts.items()]
    show("MODELLED cycles on the Cortex-A8", [("part", "cycles"), *rows], "<>")


if __name__ == "__main__":
    main()
