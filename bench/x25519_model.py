"""Modelled cycles of one X25519 with AVX-512 IFMA, for when no CPU at hand has it.

The ladder's step is timed twice: by our pipeline models, and by llvm-mca on what each compiler
makes of it. All the rest, which is mostly the scalar inversion, is timed by our models.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.ours import ROOT
from bench.results import Absent, show
from bench.streams import Core, llvm_tool, repeated_cycles
from limbsmith.errors import LimbsmithError
from limbsmith.ir.program import Program
from limbsmith.ir.routine import run_counts
from limbsmith.plan.module import Module
from limbsmith.prove.claim import Proof
from limbsmith.schedule.cost import cost_of
from limbsmith.toolchain.compiler import find_compiler
from limbsmith.workflows.kernels import plan_kernel, read_kernels

_STEPS = 255
_STEM = "single25519_avx512ifma"
# Each of our pipelines, and the nearest that llvm-mca has.
_CORES = {"icelake": "icelake-server", "zen5": "znver4"}
_NOTE = """
llvm-mca makes every load wait for all earlier stores, so that one step follows another. Its znver4
starts a 512-bit multiply-add only every second cycle, where a Zen 5 starts two in each."""


@dataclass(frozen=True)
class _InOrderMemory(Core):
    @property
    def options(self) -> tuple[str, ...]:
        return (*super().options, "-noalias=false")


def _module(name: str, target: str) -> Module:
    (kernel,) = (k for k in read_kernels(ROOT / "lib") if (k.name, k.target) == (name, target))
    return plan_kernel(kernel).module


def _cycles(programs: Sequence[Program], module: Module, pipeline: str) -> float:
    costs = {program: cost_of(program, module.scheme.target) for program in set(programs)}
    return sum(costs[program].cycles[pipeline].latency for program in programs)


def _around(vector: Module, scalar: Module, pipeline: str) -> float:
    """What lib/src/x25519/single_path.h calls before and after the steps."""
    (loop,), inverse = vector.loops, scalar.divsteps or scalar.routines["inv"]
    codecs = [vector.programs[name] for name in ("from_bytes", "to_bytes", "to_bytes")]
    callees = {name: proof.program for name, proof in scalar.programs.items()}
    callees |= scalar.divsteps.stages if scalar.divsteps else {}
    names = ["from_bytes", "from_bytes", "mul", "to_bytes"]
    names += [name for name, runs in run_counts(inverse.routine.body).items() for _ in range(runs)]
    assert isinstance(loop.enter, Proof)
    assert isinstance(loop.leave, Proof)
    in_lanes = _cycles([p.program for p in (loop.enter, loop.leave, *codecs)], vector, pipeline)
    return in_lanes + _cycles([callees[name] for name in names], scalar, pipeline)


def _compiled_step(compiler: str) -> list[str]:
    with TemporaryDirectory() as folder:
        source = ROOT / "lib/generated" / f"{_STEM}.c"
        command = compiler if compiler == "gcc" else llvm_tool(compiler)
        text = find_compiler(command).run(Path(folder, "step.s"), "-S", source).read_text()
    body = text.partition(f"limbsmith_{_STEM}_single_step:")[2].partition("\tret")[0]
    return [
        line for line in re.findall(r"^\t([a-z].*)", body, re.MULTILINE) if line != "vzeroupper"
    ]


def _steps(vector: Module, pipeline: str) -> Iterator[tuple[str, float | Absent]]:
    (step,) = vector.loops[0].steps
    assert isinstance(step, Proof)
    yield f"our {pipeline}", _cycles([step.program], vector, pipeline)
    for compiler in ("gcc", "clang"):
        label = f"llvm-mca's {_CORES[pipeline]}, {compiler} -O2"
        try:
            core = _InOrderMemory(_CORES[pipeline])
            yield label, repeated_cycles(_compiled_step(compiler), "x86_64", core)
        except LimbsmithError as error:
            yield label, Absent("no figure", str(error).strip())


def main() -> None:
    vector, scalar = _module("single25519", "avx512ifma"), _module("fe25519", "x86-adx")
    rows: list[list[object]] = [["model of the step", "step", "the rest", "one X25519"]]
    for pipeline in _CORES:
        rest = _around(vector, scalar, pipeline)
        for label, step in _steps(vector, pipeline):
            if isinstance(step, Absent):
                rows.append([label, step, "-", "-"])
            else:
                rows.append([label, *(f"{x:,.0f}" for x in (step, rest, _STEPS * step + rest))])
    show("MODELLED cycles, not measurements", rows, "<>>>")
    print(_NOTE)


if __name__ == "__main__":
    main()
