"""llvm-mca's cycles a byte for the inner loop of Poly1305, on POWER and Z.

Beside the library's plan stand the published form with each of its carry chains, radix 2^26, and
our plain C. Each is generated, proved and compiled, and its longest loop is repeated.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.figures.results import Absent, show
from bench.models.streams import Core, repeated_cycles
from bench.ours import ROOT
from limbsmith.errors import LimbsmithError
from limbsmith.plan.choices import Choices
from limbsmith.toolchain.compiler import find_compiler
from limbsmith.toolchain.emulation import ARCHITECTURES, installed
from limbsmith.workflows.hashes import HashKernel, read_hashes

_PUBLISHED = Choices(radix=44, product="scheduled", reduction="fold-factors")
_FORMS = {
    "radix 2^44, 4 to a carry, four phases": replace(_PUBLISHED, carries="sequential"),
    "radix 2^44, 4 to a carry, three phases": replace(_PUBLISHED, carries="2-way"),
    "radix 2^26, 4 to a carry": Choices(radix=26),
}
_LABEL = re.compile(r"(\.L\d+):")


@dataclass(frozen=True)
class _Machine:
    """`published` is Maamoun TK's measurement (2022), on the last of the cores."""

    triplet: str
    flags: str
    cores: tuple[Core, ...]
    published: float


_MACHINES = {
    "power9": _Machine(ARCHITECTURES["ppc64le"].triplet, "-mcpu=power9", (Core("pwr9"),), 0.972),
    "z14": _Machine(
        ARCHITECTURES["s390x"].triplet, "-march=z14", (Core("z14"), Core("z15")), 0.840
    ),
}


def _longest_loop(assembly: str) -> list[str]:
    """From a label to a branch back to it, with no other label between."""
    loops, label, body = [], "no label", list[str]()
    for line in (each.strip() for each in assembly.splitlines()):
        if found := _LABEL.match(line):
            label, body = found[1], []
        elif line and line[0] not in ".#":
            body.append(line.replace(label, "anywhere") if line.endswith(label) else line)
            loops += [body[:]] if line.endswith(label) else []
    return max(loops, key=len)


def _per_byte(kernel: HashKernel, machine: _Machine, folder: Path) -> list[float]:
    plan = kernel.plan()
    for name, text in kernel.files("limbsmith", "python -m bench.poly1305_model", plan).items():
        (folder / name).write_text(text)
    flags = "" if kernel.target in _MACHINES else machine.flags
    compiler = find_compiler(installed(f"{machine.triplet}-gcc"), f"-O2 -S {flags}")
    loop = _longest_loop(compiler.run(folder / "loop.s", folder / name).read_text())
    size = plan.proof.passes[0].groups * plan.winner.scheme.target.lanes * 16
    return [repeated_cycles(loop, machine.triplet, core) / size for core in machine.cores]


def _contestants(target: str) -> Iterator[tuple[str, HashKernel]]:
    long = {x.target: x for x in read_hashes(ROOT / "lib") if x.name != "poly1305_short"}
    yield "the library's plan", long[target]
    for label, pins in _FORMS.items():
        yield label, replace(long[target], groups=4, pins=pins)
    yield "our plain C", long["portable64"]


def main() -> None:
    for target, machine in _MACHINES.items():
        rows: list[list[object]] = [["", *(core.name for core in machine.cores)]]
        for label, kernel in _contestants(target):
            try:
                with TemporaryDirectory() as folder:
                    cycles = _per_byte(kernel, machine, Path(folder))
            except LimbsmithError as error:
                rows.append([label, *[Absent("no figure", str(error))] * len(machine.cores)])
                continue
            rows.append([label, *(f"{x:.3f}" for x in cycles)])
        title = f"MODELLED cycles a byte, not measurements: {target}, by gcc -O2"
        show(title, rows, "<" + ">" * len(machine.cores))
        print(f"Published, for Nettle on the {machine.cores[-1].name}: {machine.published:.3f}")


if __name__ == "__main__":
    main()
