"""What each primitive takes of a Cortex-M4's flash and stack, in a freestanding build."""

import argparse
import re
import subprocess
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from amalgamate.__main__ import header_text, source_text
from amalgamate.files import Library
from amalgamate.selection import primitives_of, select
from bench.figures.record import record
from bench.figures.tables import Cell, Table
from bench.ours import ROOT
from limbsmith.errors import CannotCheckError
from limbsmith.toolchain.checkers.emulated_tracing import EmulatedTracer, build_emulated_harness
from limbsmith.toolchain.compiler import find_compiler
from limbsmith.toolchain.emulation import ARCHITECTURES, cross_compiler, installed

ARM = ARCHITECTURES["arm"]
CLANG = "clang-19 --target=thumbv7em-none-eabihf"
CORTEX_M4 = "-mcpu=cortex-m4 -mthumb -mfpu=fpv4-sp-d16 -fno-pic"
FREESTANDING = "-ffreestanding -ffunction-sections -fdata-sections"
# Enough for every batch to take its longest way.
_ITEMS = 9
# The cases run in a program for a Cortex-A8, which has every instruction of the M4 but division.
_LINKED = (
    "-Wl,--no-warn-mismatch,-z,noexecstack,--wrap=limbsmith_declassify"
    ",--wrap=limbsmith_can_run,--wrap=limbsmith_may_run"
)
_LEGEND = """
Flash is code and constants, after --gc-sections, without memcpy and memset. Stack is the deepest
that the constant-time cases reach under qemu, with the wiping. Compiled by: {command}"""


def tracer_for(library: Path, folder: Path, items: int) -> EmulatedTracer:
    """Runs the constant-time cases on an object or an archive for the Cortex-M4."""
    cases = sorted((ROOT / "tests/lib/cases").glob("*.c"))
    (folder / "cases.c").write_text("".join(f'#include "{path}"\n' for path in cases))
    includes = [ROOT / "lib" / each for each in ("include", "src", "generated")]
    harness = build_emulated_harness(
        cross_compiler(ARM), folder / "cases", folder / "cases.c", includes, library, _LINKED
    )
    return EmulatedTracer(harness, ARM, items, cpu="max")


def flash_bytes(library: Path, functions: Iterable[str], folder: Path) -> int:
    wanted = (f"--require-defined=limbsmith_{name}" for name in functions)
    options = ("--gc-sections", "--unresolved-symbols=ignore-all", "-znoexecstack", "-e0")
    linked = folder / "linked"
    subprocess.run([f"{ARM.triplet}-ld", *options, *wanted, library, "-o", linked], check=True)
    sizes = subprocess.check_output([f"{ARM.triplet}-size", linked], text=True)
    return sum(map(int, sizes.splitlines()[1].split()[:2]))


def _measure(command: str, flags: str, folder: Path) -> dict[str, dict[str, Cell]]:
    installed(ARM.qemu)
    library = Library(ROOT / "lib")
    everything = select(library, ())
    (folder / "limbsmith.h").write_text(header_text(everything))
    (folder / "limbsmith.c").write_text(source_text(library, everything))
    built = find_compiler(command, flags).run(folder / "limbsmith.o", "-c", folder / "limbsmith.c")
    tracer = tracer_for(built, folder, _ITEMS)
    functions = re.findall(r"LIMBSMITH_API \w+ limbsmith_(\w+)\(", library.header.text)
    rows: dict[str, dict[str, Cell]] = {}
    for primitive in primitives_of(library):
        whole = [name for name in functions if name.partition("_")[0] == primitive]
        single = [name for name in whole if "batch" not in name]
        rows[primitive] = row = {}
        for names, suffix in ((single, ""), (whole, " with batches")):
            row[f"flash{suffix}"] = flash_bytes(built, names, folder)
            row[f"stack{suffix}"] = max(map(tracer.stack_depth, names))
    return rows


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench.footprint", description=__doc__)
    parser.add_argument("--cc", default=CLANG, help=f"such as {ARM.gcc}")
    parser.add_argument("--cflags", default="-Os", help="write --cflags=-O2")
    options = parser.parse_args()
    flags = f"{options.cflags} {CORTEX_M4} {FREESTANDING}"
    try:
        with TemporaryDirectory() as folder:
            rows = _measure(options.cc, flags, Path(folder))
    except CannotCheckError as error:
        print(f"Cortex-M4: not measured ({error})")
        return
    title = f"Freestanding on a Cortex-M4, by `{options.cc.split()[0]} {options.cflags}`"
    record(
        "footprint", {"cortex_m4": Table(title, "bytes", rows)}, {}, "qemu, on any CPU", options.cc
    )
    print(_LEGEND.format(command=f"{options.cc} {flags}"))


if __name__ == "__main__":
    main()
