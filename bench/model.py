"""What the pipeline models say of the library's ladder step, for CPUs that are not at hand."""

from functools import reduce
from operator import add

from bench.ours import ROOT
from limbsmith.cli.tables import table
from limbsmith.ir.routine import unrolled
from limbsmith.prove.claim import Proof
from limbsmith.schedule.cost import cost_of
from limbsmith.workflows.regenerate import plan_kernel, read_kernels

_STEPS = 255


def main() -> None:
    rows: list[list[object]] = [
        ["target", "pipeline", "operations", "multiplications", "step", "port bound", "per item"]
    ]
    for kernel in read_kernels(ROOT / "lib"):
        module = plan_kernel(kernel).module
        target, step = module.scheme.target, module.loops[0].step
        proofs = (
            [step]
            if isinstance(step, Proof)
            else [step.stages[call.program] for call in unrolled(step.routine.body)]
        )
        cost = reduce(add, (cost_of(proof.program, target) for proof in proofs))
        for name, cycles in cost.cycles.items():
            figures = (cycles.latency, cycles.throughput, cycles.latency * _STEPS / target.lanes)
            counts = (cost.operations, cost.multiplications)
            rows.append([target.name, name, *counts, *(f"{figure:,.0f}" for figure in figures)])
    print(f"MODELLED cycles, not measurements: one ladder step, and {_STEPS} of them for each item")
    print("\n".join(table(rows, "<<>>>>>")))


if __name__ == "__main__":
    main()
