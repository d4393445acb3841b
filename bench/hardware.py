"""The size of the unified multiply unit against integer ones, and its switching in each mode.

Grossschaedl and Savas (2004) call theirs slightly larger, with 30% less power for polynomials.
Switching activity stands in for power here: a model, without wires, clock tree or leakage.
"""

import random
import shutil
import struct
from functools import cache

from bench.figures.results import NOT_INSTALLED, show
from bench.models.netlist import Activity, Netlist, activity, synthesise
from limbsmith.simulator.core import WIDTHS, Core
from limbsmith.simulator.elf import Executable, Segment
from limbsmith.simulator.instructions import encode
from limbsmith.simulator.machine import Machine
from limbsmith.simulator.ports import Cycle, Ports

RUNS, PRODUCTS = 256, 6
_UNITS = {
    "base: 64 bits": {"EXTENDED": 0, "POLYNOMIAL": 0},
    "integer: 72 bits, M2ADDU, ADDAU, SHA": {"POLYNOMIAL": 0},
    "unified": {},
}
_CODE = 0x400000


@cache
def _netlist(width: int, unit: str) -> Netlist:
    return synthesise(WIDTH=width, **_UNITS[unit])


def columns(core: Core, instruction: str, runs: int = RUNS) -> list[list[Cycle]]:
    """Columns of Comba's product on random words, back to back, after one product to warm up."""
    count = PRODUCTS + 1
    words = [encode("lw", rt=8 + index, rs=4, imm=4 * index) for index in range(2 * count)]
    words += [encode(instruction, rs=8 + index, rt=8 + count + index) for index in range(count)]
    words += [encode("jr", rs=31), encode("sll")]
    code = struct.pack(f"<{len(words)}I", *words)
    segment = Segment(_CODE, len(code), code, writable=False, executable=True)
    machine, rng = Machine(Executable("little", _CODE, (segment,)), core), random.Random(0)
    operands = machine.allocate(8 * count)
    played: list[list[Cycle]] = [[] for _ in range(runs)]
    for cycles in played:
        machine.write(operands, rng.randbytes(8 * count))
        machine.call(_CODE, operands, trace=Ports(cycles.append, skip_idle=True).step)
    return played


def _switching(width: int, unit: str, instruction: str) -> Activity:
    core = Core(width)
    return activity(_netlist(width, unit), columns(core, instruction), warm_up=core.passes)


def _show_sizes() -> None:
    rows: list[list[object]] = [
        ["multiplier", "unit", "cells", "flip-flops", "depth", "over base", "over integer"]
    ]
    for width in WIDTHS:
        base, integer, _ = (_netlist(width, unit).cells for unit in _UNITS)
        for unit in _UNITS:
            netlist = _netlist(width, unit)
            sizes = (f"{netlist.cells:,}", len(netlist.flip_flops), netlist.depth)
            growth = (f"{netlist.cells / other - 1:+.1%}" for other in (base, integer))
            rows.append([f"32x{width}", unit, *sizes, *growth])
    show("Generic cells after yosys `synth`", rows, "<<>>>>>")


def _show_switching() -> None:
    rows: list[list[object]] = [
        ["multiplier", "changes", "integer unit", "MADDU", "MADDGF2", "polynomial mode saves"]
    ]
    _, integer, unified = _UNITS
    for width in WIDTHS:
        jobs = ((integer, "maddu"), (unified, "maddu"), (unified, "maddgf2"))
        results = [_switching(width, *job) for job in jobs]
        for name in ("settled", "with_glitches"):
            counts = [getattr(result, name) / (RUNS * PRODUCTS) for result in results]
            figures = (f"{count:,.0f}" for count in counts)
            saving = f"{1 - counts[2] / counts[1]:.0%}"
            rows.append([f"32x{width}", name.replace("_", " "), *figures, saving])
    title = "MODELLED: changes of nets for each product (published: 30% less power for polynomials)"
    show(title, rows, "<<>>>>")


def main() -> None:
    if not shutil.which("yosys"):
        show("The multiply unit", [["yosys", NOT_INSTALLED]], "<<")
        return
    _show_sizes()
    _show_switching()


if __name__ == "__main__":
    main()
