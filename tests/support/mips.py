"""MIPS32 programs for the simulator's tests. The GNU assembler encodes the base instructions."""

import random

from limbsmith.simulator.elf import read_elf
from limbsmith.toolchain.mips import GCC, build_elf
from support.tools import tool

EXTREMES = (0, 1, 2, 0xFFF, 0x1000, 0x7FFF, 0x8000, 0xFFFF, 0x10000, 0xFFFFFF, 0x1000000)
EXTREMES += (0x55555555, 0xAAAAAAAA, 0x7FFFFFFF, 0x80000000, 0xFFFF0000, 0xFFFFFFFE, 0xFFFFFFFF)

# The added instructions take registers by number: `m2addu 4, 5`.
_PRELUDE = ".set noreorder; .set noat; .macro sha; .word 0x70000012; .endm\n" + "".join(
    f".macro {name} s, t; .word 0x70000000 | \\s << 21 | \\t << 16 | {code}; .endm\n"
    for name, code in {"m2addu": 0x10, "addau": 0x11, "mulgf2": 0x13, "maddgf2": 0x14}.items()
)


def word(rng: random.Random):
    """Extreme, short or uniform."""
    return rng.choice((rng.choice(EXTREMES), rng.getrandbits(rng.choice((7, 20, 32, 32, 32)))))


def compiled(folder, text, suffix=".c", flags="-O2"):
    tool(GCC)
    source = folder / f"program{suffix}"
    source.write_text(text)
    return build_elf(folder / "program.elf", source, flags=flags)


def assembled(folder, text, flags=""):
    """`;` parts statements, and nothing fills a delay slot."""
    return compiled(folder, f"{_PRELUDE}{text}\n", ".s", f"-march=mips32r2 {flags}")


def functions(folder, bodies, flags=""):
    """An Executable with a function for each body, which ends by a return of two cycles."""
    text = "".join(
        f".text; .globl {name}; {name}: {body}\njr $ra; nop\n" for name, body in bodies.items()
    )
    return read_elf(assembled(folder, text, flags))
