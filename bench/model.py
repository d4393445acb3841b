"""What the pipeline models say of the library's ladder step, for CPUs that are not at hand."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import reduce
from operator import add

from bench.ours import ROOT
from limbsmith.cli.tables import table
from limbsmith.ir.routine import unrolled
from limbsmith.plan.module import Module
from limbsmith.prove.claim import Proof, StagedProof
from limbsmith.schedule.armv7.cores import CORTEX_A7, CORTEX_A8, Core
from limbsmith.schedule.armv7.listing import cycles_per_call
from limbsmith.schedule.cost import cost_of
from limbsmith.workflows.kernels import Kernel, plan_kernel, read_kernels

_STEPS = 255
# What lib/src/x25519/path.h calls for one item, beside the ladder and the inversion.
_AROUND_THE_LADDER = {
    "set_u32": 2,
    "from_bytes": 1,
    "is_zero": 1,
    "select": 2,
    "mul": 4,
    "to_bytes": 1,
}
# Measured by Bernstein and Schwabe (2012).
_PUBLISHED_A8 = 460_200


def _loop_rows(module: Module) -> Iterator[list[object]]:
    target = module.scheme.target
    for loop in module.loops:
        step = loop.steps[0]
        proofs = (
            [step]
            if isinstance(step, Proof)
            else [step.stages[call.program] for call in unrolled(step.routine.body)]
        )
        cost = reduce(add, (cost_of(proof.program, target) for proof in proofs))
        jobs = target.lanes if loop is module.loops[0] else 1
        for name, cycles in cost.cycles.items():
            figures = (cycles.latency, cycles.throughput, cycles.latency * _STEPS / jobs)
            counts = (cost.operations, cost.multiplications)
            yield [target.name, loop.name, name, *counts, *(f"{x:,.0f}" for x in figures)]


def single_x25519(module: Module, core: Core) -> int:
    """Every generated function that one exchange calls, on an in-order NEON core."""
    loop, programs = module.loops[-1], {name: p.program for name, p in module.programs.items()}

    def cycles(proof: Proof | StagedProof) -> int:
        if isinstance(proof, Proof):
            return cycles_per_call(proof.program, core=core)
        return cycles_per_call(proof.routine, {n: s.program for n, s in proof.stages.items()}, core)

    inverse = module.divsteps or module.routines["inv"]
    stages = module.divsteps.stages if module.divsteps else {}
    return (
        cycles(loop.enter)
        + _STEPS * cycles(loop.steps[0])
        + cycles(loop.leave)
        + cycles_per_call(inverse.routine, {**programs, **stages}, core)
        + sum(runs * cycles(module.programs[name]) for name, runs in _AROUND_THE_LADDER.items())
    )


def main() -> None:
    with ProcessPoolExecutor() as pool:
        for lines in pool.map(_report, read_kernels(ROOT / "lib")):
            print("\n".join(lines))
    print(f"MODELLED cycles, not measurements. `per item` is {_STEPS} steps, for one job.")


def _report(kernel: Kernel) -> list[str]:
    module = plan_kernel(kernel).module
    heading: list[object] = ["target", "loop", "pipeline", "operations", "multiplications"]
    rows = [[*heading, "step", "port bound", "per item"], *_loop_rows(module)]
    lines = list(table(rows, "<<<>>>>>"))
    if module.programs["mul"].program.assembly and module.scheme.target.syntax.pick:
        a8, a7 = (single_x25519(module, core) for core in (CORTEX_A8, CORTEX_A7))
        verdict = "met" if a8 <= _PUBLISHED_A8 else "NOT MET"
        lines.append(
            f"One X25519: {a8:,} on the A8 (floor {_PUBLISHED_A8:,}: {verdict}); {a7:,} on the A7"
        )
    return [*lines, ""]


if __name__ == "__main__":
    main()
