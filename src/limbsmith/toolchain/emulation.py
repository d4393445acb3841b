"""Other architectures: how to compile for each, and how to run the result under qemu-user.

    architecture = foreign_architecture(scheme.target)
    program = build_server(cross_compiler(architecture, scheme.target), folder / "fe", fe_c)
    compare(LoadedField(program, "fe", scheme), rounds=20)

`build_server` and `Emulated`, which calls any function of such a program, are in `server.py`.
`loaded.build_loadable(scheme.target, folder / "fe", fe_c)` does the first two, for any target.
"""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from limbsmith.errors import CannotCheckError
from limbsmith.targets.target import Target
from limbsmith.toolchain.compiler import Compiler, find_compiler
from limbsmith.toolchain.host import is_of_this_machine


@dataclass(frozen=True)
class Architecture:
    """A Linux architecture, with the names that Debian gives its tools.

    Attributes:
        name: as in `Target.architecture`, and in the name of its emulator.
        cpu: a qemu CPU that runs every target of the architecture.
        fallback_cpu: one that runs only the portable targets, if there is any such.
        divisions: a pattern for the mnemonics that divide or take a square root.
    """

    name: str
    triplet: str
    pointer_bytes: int
    byte_order: Literal["little", "big"]
    cpu: str
    fallback_cpu: str | None
    divisions: str

    @property
    def objdump(self) -> str:
        return f"{self.triplet}-objdump"

    @property
    def gcc(self) -> str:
        return f"{self.triplet}-gcc"

    @property
    def qemu(self) -> str:
        return f"qemu-{self.name}"


_ALL = (
    Architecture(
        name="arm",
        triplet="arm-linux-gnueabihf",
        pointer_bytes=4,
        byte_order="little",
        cpu="cortex-a8",
        fallback_cpu="cortex-a8,neon=off",
        divisions=r"([su]div|vdiv|vsqrt)\S*",
    ),
    Architecture(
        name="aarch64",
        triplet="aarch64-linux-gnu",
        pointer_bytes=8,
        byte_order="little",
        cpu="neoverse-n1",
        fallback_cpu=None,
        divisions=r"[suf]divr?|fsqrt",
    ),
    Architecture(
        name="ppc64le",
        triplet="powerpc64le-linux-gnu",
        pointer_bytes=8,
        byte_order="little",
        cpu="power9",
        fallback_cpu="power8",
        divisions=r"(v|f|d|x[sv])?(div|mod|sqrt)\S*",
    ),
    # qemu will not start as a z14, and still runs vector code if only vxeh is off.
    Architecture(
        name="s390x",
        triplet="s390x-linux-gnu",
        pointer_bytes=8,
        byte_order="big",
        cpu="max",
        fallback_cpu="qemu,vx=off,vxeh=off,vxeh2=off",
        divisions=r"d(l|lg|sg|sgf|[edx][bt]?)?r?|sq[edx]b?r?|[vw]f(d|sq)[sdx]?b?",
    ),
)
# Those that the library has kernels for.
ARCHITECTURES = {each.name: each for each in _ALL}
MIPSEL = Architecture(
    name="mipsel",
    triplet="mipsel-linux-gnu",
    pointer_bytes=4,
    byte_order="little",
    cpu="24Kf",
    fallback_cpu=None,
    divisions=r"divu?|(div|r?sqrt|recip)\.\S+",
)


def foreign_architecture(target: Target) -> Architecture | None:
    """The target's architecture, if it is not this machine's and qemu can stand in for it."""
    if is_of_this_machine(target):
        return None
    return {**ARCHITECTURES, MIPSEL.name: MIPSEL}.get(target.architecture)


def cross_compiler(
    architecture: Architecture,
    target: Target | None = None,
    command: str | None = None,
    flags: str = "-O2",
) -> Compiler:
    """The architecture's gcc or the given command, with any flags that the target needs.

    A clang is told the architecture, unless the command or the flags do so.
    """
    found = find_compiler(command or architecture.gcc, flags)
    told = any(word.startswith(("--target", "-target")) for word in (*found.command, *found.flags))
    is_clang = any(Path(word).name.startswith("clang") for word in found.command)
    aim = (f"--target={architecture.triplet}",) if is_clang and not told else ()
    return Compiler(
        (*found.command, *aim), (*(target.compiler_flags if target else ()), *found.flags)
    )


def installed(program: str) -> str:
    if not shutil.which(program):
        raise CannotCheckError(f"{program} is not installed")
    return program
