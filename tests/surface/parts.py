"""Each part of the surface, as a function of an empty folder."""

from pathlib import Path

from support.tools import ROOT
from surface import c, cmake, commands, environment, generated, outputs, python

RECORDED = Path(__file__).parent / "recorded"
PARTS = {
    "c": lambda folder: c.items(ROOT / "lib/include/limbsmith.h", "limbsmith_", folder),
    "cmake": lambda folder: cmake.items(ROOT, folder),
    "generated": generated.items,
    "python": lambda _: python.items(python.public_modules()),
    "commands": lambda _: commands.items(),
    "json": outputs.items,
    "environment": lambda _: environment.items(ROOT / top for top in environment.SHIPPED),
}
