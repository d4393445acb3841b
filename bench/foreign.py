"""llvm-mca's cycles for the targets of other architectures, beside our portable C on the same CPU.

Each kernel of lib/kernels.toml that has a ladder is cross-compiled and run under qemu. llvm-mca is
given the instructions that one call executes, so calls and inline assembly need no special care.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.figures.results import Absent, show
from bench.models.streams import Core, executed, llvm_tool, modelled_cycles
from bench.ours import ROOT
from limbsmith.emit.files import kernel_files
from limbsmith.errors import LimbsmithError
from limbsmith.targets import TARGETS
from limbsmith.targets.portable import PORTABLE32, PORTABLE64
from limbsmith.targets.target import Target
from limbsmith.toolchain.emulation import ARCHITECTURES, Architecture, cross_compiler, installed
from limbsmith.workflows.kernels import Kernel, plan_kernel, read_kernels

_LIB = ROOT / "lib"
_PREFIX = "limbsmith"
_DRIVER = """\
#include "{stem}.h"

static {name}_t r, a, b;
static {name}_{loop}_t state;

int main(void)
{{
    {name}_mul(&r, &a, &b);
    {name}_mul(&r, &a, &b);
    {name}_{loop}_step(&state, 0);
    {name}_{loop}_step(&state, 0);
    return 0;
}}
"""
_LEFT_OUT = """
Cycles are for each element (a call's, divided by its lanes), over many calls back to back.
"gain" is the portable code's cycles over the target's. llvm-mca leaves out:
- dependences through memory: a load never waits for a store, so calls overlap more than in a real
  ladder, and spills and steps made of calls look cheaper than they are;
- caches, instruction fetch and decoding, and taken branches, which are dropped from the stream;
- whatever LLVM's tables get wrong. Its cortex-a72 starts a 64-bit product every cycle, where Arm's
  guide gives one in 3 or 4; its cortex-a53 takes 3 cycles for each link of a carry chain; its
  cortex-a9 cannot time push, pop, ldm and stm, which are given to it a register at a time."""


@dataclass(frozen=True)
class _Family:
    """`flags` are given to the portable code too, so that it may use all that the CPU has."""

    portable: Target
    flags: str
    cores: tuple[Core, ...]


_FAMILIES = {
    "arm": _Family(PORTABLE32, "-marm", (Core("cortex-a9", "+neon"),)),
    "aarch64": _Family(
        PORTABLE64, "", tuple(map(Core, ("cortex-a53", "cortex-a72", "neoverse-n1", "neoverse-v2")))
    ),
    "ppc64le": _Family(PORTABLE64, "-mcpu=power9", (Core("pwr9"),)),
    "s390x": _Family(PORTABLE64, "-march=z14", (Core("z14"), Core("z15"))),
}


@dataclass(frozen=True)
class _Figures:
    """For each element: the instructions, and the cycles on each core."""

    instructions: float
    cycles: Sequence[float]


def _source(kernel: Kernel, target: Target, folder: Path) -> Path:
    """The library's file; or for a target that it does not ship, the file that it would."""
    stem = f"{kernel.name}_{target.identifier}"
    shipped, made = _LIB / "generated" / f"{stem}.c", folder / f"{stem}.c"
    if shipped.exists():
        return shipped
    if not made.exists():
        module = plan_kernel(replace(kernel, target=target.name, plan_file=None)).module
        for name, text in kernel_files(_PREFIX, stem, module, "python -m bench.foreign").items():
            (folder / name).write_text(text)
    return made


def _figures(
    source: Path, target: Target, architecture: Architecture, compiler: str, folder: Path, loop: str
) -> list[_Figures] | Absent:
    """For a multiplication, and for a step of the loop. All the lanes of `single` are one job."""
    family, name = _FAMILIES[architecture.name], f"{_PREFIX}_{source.stem}"
    driver = folder / "driver.c"
    driver.write_text(_DRIVER.format(stem=source.stem, name=name, loop=loop))
    try:
        command = installed(architecture.gcc) if compiler == "gcc" else llvm_tool(compiler)
        cross = cross_compiler(architecture, target, command, f"-O2 {family.flags}")
        includes = (f"-I{source.parent}", f"-I{_LIB / 'generated'}")
        program = cross.run(folder / "driver", "-static", *includes, driver, source)
        functions = [f"{name}_mul", f"{name}_{loop}_step"]
        jobs = (target.lanes, 1 if loop == "single" else target.lanes)
        streams = executed(program, architecture, family.cores[-1], functions)
        return [
            _Figures(
                len(stream) / count,
                [modelled_cycles(stream, architecture, c) / count for c in family.cores],
            )
            for stream, count in zip(streams, jobs, strict=True)
        ]
    except LimbsmithError as error:
        return Absent("no figure", str(error).strip())


def _rows(
    kernel: Kernel, targets: Sequence[Target], compiler: str, folder: Path
) -> Iterator[list[object]]:
    for name in dict.fromkeys(target.architecture for target in targets):
        family, architecture = _FAMILIES[name], ARCHITECTURES[name]
        source = _source(kernel, family.portable, folder)
        portable = _figures(source, family.portable, architecture, compiler, folder, "ladder")
        for target in (each for each in targets if each.architecture == name):
            source = _source(kernel, target, folder)
            for loop in ("ladder", "single") if target.syntax.pick else ("ladder",):
                figures = _figures(source, target, architecture, compiler, folder, loop)
                label = target.name + ", one job" * (loop == "single")
                yield from _compared(label, figures, portable, family.cores)


def _compared(
    label: str,
    ours: list[_Figures] | Absent,
    portable: list[_Figures] | Absent,
    cores: Sequence[Core],
) -> Iterator[list[object]]:
    if isinstance(ours, Absent) or isinstance(portable, Absent):
        yield [label, ours if isinstance(ours, Absent) else portable, *["-"] * 6]
        return
    pairs = list(zip(ours, portable, strict=True))
    counts = (cell for x, y in pairs for cell in _cells(x.instructions, y.instructions))
    yield [label, "(instructions)", *counts]
    for i, core in enumerate(cores):
        yield [
            "",
            core.name,
            *(cell for x, y in pairs for cell in _cells(x.cycles[i], y.cycles[i])),
        ]


def _cells(ours: float, portable: float) -> tuple[str, str, str]:
    return f"{ours:,.0f}", f"{portable:,.0f}", f"{portable / ours:.2f}"


def main() -> None:
    foreign = [name for name, target in TARGETS.items() if target.architecture in _FAMILIES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-t", "--target", action="append", choices=foreign)
    parser.add_argument("--cc", action="append", choices=("gcc", "clang"))
    options = parser.parse_args()
    targets = [TARGETS[name] for name in options.target or foreign]
    kernels = {k.name: k for k in read_kernels(_LIB) if k.name == "fe25519"}
    heading: list[object] = ["target", "CPU"]
    heading += [cell for function in ("mul", "step") for cell in (function, "portable", "gain")]
    with TemporaryDirectory() as folder:
        for kernel in kernels.values():
            for compiler in options.cc or ("gcc", "clang"):
                title = f"MODELLED cycles, not measurements: {kernel.name}, by {compiler} -O2"
                rows = _rows(kernel, targets, compiler, Path(folder))
                show(title, [heading, *rows], "<<>>>>>>")
    print(_LEFT_OUT)


if __name__ == "__main__":
    main()
