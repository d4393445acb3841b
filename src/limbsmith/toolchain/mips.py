"""Cross-compiles freestanding C and assembly for MIPS32, and loads the result in the simulator.

    elf = build_elf(folder / "field.elf", folder / "field.c")
    machine = load(elf, Core(width=16).without("sha"))
    r, a = machine.allocate(48), machine.allocate(24)
    machine.write(a, value.to_bytes(24, "little"))
    run = machine.call("square", r, a)
    run.cycles, run.functions["square"].cycles, machine.read(r, 48)

`simulator/machine.py` has the rest: words, symbols as buffers, traces, and running from `__start`.
"""

import shutil
from pathlib import Path

from limbsmith.errors import CannotCheckError
from limbsmith.simulator.core import Core
from limbsmith.simulator.elf import read_elf
from limbsmith.simulator.machine import Machine
from limbsmith.toolchain.compiler import Compiler, find_compiler

GCC = "mipsel-linux-gnu-gcc"
_FREESTANDING = (
    *("-march=mips32", "-mtune=4kc", "-msoft-float", "-mno-abicalls", "-fno-pic", "-G0"),
    *("-ffreestanding", "-fno-stack-protector", "-nostdlib", "-static"),
)


def mips_compiler(flags: str = "-O2") -> Compiler:
    """The stock cross compiler, for a 4Km with no C library. Add `-EB` for big-endian code."""
    if not shutil.which(GCC):
        raise CannotCheckError(f"{GCC} is not installed (Debian: gcc-mipsel-linux-gnu)")
    found = find_compiler(GCC, flags)
    return Compiler(found.command, (*_FREESTANDING, *found.flags))


def build_elf(output: Path, *arguments: str | Path, flags: str = "-O2") -> Path:
    """Compiles and links the sources among the arguments; the others go to the compiler too.

    Neither libc nor libgcc is linked. The entry point is `__start`; a program without one can
    still have its functions called.
    """
    return mips_compiler(flags).run(output, *arguments)


def load(path: Path, core: Core | None = None) -> Machine:
    """By default the core has the whole extension, and a 32x16 multiplier of fixed latency."""
    return Machine(read_elf(path), core or Core())
