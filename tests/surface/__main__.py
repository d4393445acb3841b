"""Records what is new on the public surface, and drops nothing: python -m surface [PART]..."""

import argparse
import sys
import tempfile
from pathlib import Path

from surface.parts import PARTS, RECORDED
from surface.records import record

parser = argparse.ArgumentParser(prog="surface", description=__doc__)
parser.add_argument("parts", metavar="PART", nargs="*", help=f"{', '.join(PARTS)}; by default, all")
parts = parser.parse_args().parts or list(PARTS)
if unknown := set(parts) - set(PARTS):
    parser.error(f"no part is called {min(unknown)}")

refused = False
for part in parts:
    with tempfile.TemporaryDirectory() as folder:
        differences = record(RECORDED / f"{part}.txt", PARTS[part](Path(folder)))
    if differences.broken:
        print(f"{part}: not recorded, because of these:", *differences.broken, sep="\n  ")
        refused = True
    else:
        print(f"{part}: {len(differences.new)} new", *differences.new, sep="\n  ")
sys.exit(refused)
