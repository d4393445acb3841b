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
from limbsmith.schedule.armv7.listing import BACK_END, cycles_per_call
from limbsmith.schedule.cost import cost_of
from limbsmith.workflows.kernels import Kernel, plan_kernel, read_kernels

_STEPS = 255
# What lib/src/x25519/single_path.h calls for one item, beside the ladder and the inversion.
_AROUND_THE_LADDER = ("from_bytes", "mul", "to_bytes")
_KERNELS, _LOOPS = ("fe25519", "roomy25519"), ("ladder", "single")
# Measured by Bernstein and Schwabe (2012).
_PUBLISHED_A8 = 460_200


def _loop_rows(module: Module) -> Iterator[list[object]]:
    target = module.scheme.target
    for loop in (each for each in module.loops if each.name in _LOOPS):
        step = loop.steps[0]
        proofs = (
            [step]
            if isinstance(step, Proof)
            else [step.stages[call.program] for call in unrolled(step.routine.body)]
        )
        cost = reduce(add, (cost_of(proof.program, target) for proof in proofs))
        jobs = target.lanes if loop.name == "ladder" else 1
        for name, cycles in cost.cycles.items():
            figures = (cycles.latency, cycles.throughput, cycles.latency * _STEPS / jobs)
            counts = (cost.operations, cost.multiplications)
            yield [target.name, loop.name, name, *counts, *(f"{x:,.0f}" for x in figures)]


def single_x25519(module: Module, core: Core) -> int:
    """Every generated function that one exchange calls, on an in-order NEON core."""
    loop = next(each for each in module.loops if each.name == "single")
    programs = {name: proof.program for name, proof in module.programs.items()}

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
        + sum(cycles(module.programs[name]) for name in _AROUND_THE_LADDER)
    )


def main() -> None:
    with ProcessPoolExecutor() as pool:
        kernels = [kernel for kernel in read_kernels(ROOT / "lib") if kernel.name in _KERNELS]
        for lines in pool.map(_report, kernels):
            print("\n".join(lines))
    print(f"MODELLED cycles, not measurements. `per item` is {_STEPS} steps, for one job.")


def _report(kernel: Kernel) -> list[str]:
    module = plan_kernel(kernel).module
    heading: list[object] = ["target", "loop", "pipeline", "operations", "multiplications"]
    rows = [[*heading, "step", "port bound", "per item"], *_loop_rows(module)]
    lines = list(table(rows, "<<<>>>>>"))
    if module.scheme.target.back_end == BACK_END:
        a8, a7 = (single_x25519(module, core) for core in (CORTEX_A8, CORTEX_A7))
        lines.append(f"One X25519: {a7:,} on the A7; {a8:,} on the A8, published {_PUBLISHED_A8:,}")
    return [*lines, ""]


if __name__ == "__main__":
    main()
