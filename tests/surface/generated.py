"""The headers that the generator writes, for a small case of each kind."""

import re

from support.commands import printed
from surface import c

_FORMULAS = """
from limbsmith.formula import Condition, cswap

def one_result(a, b):
    return a * b

def two_results(a, b, swap: Condition):
    return cswap(a, b, swap)
"""
# Pinned, to spare the search.
_PINS = "--product comba --reduction fold-columns --carries sequential"
_KINDS = {
    "prime": f"gen 2^61-1 --limbs 2 {_PINS}",
    "binary": "gen 'GF(2^9)' --product comba --reduction fold-shifts",
    "ring": "gen 'GF(257)[x]/(x^4-3)' --product schoolbook",
    "formula": f"gen 2^61-1 --limbs 2 {_PINS} --formula ../formulas.py",
    "hash": f"hash poly1305 -o . --limbs 3 --groups 1 {_PINS}",
}
# These depend on the plan.
_PLANNED = re.compile(r"\w+(_t|_KEPT_BYTES|_ALL_BYTES)")


def items(folder):
    (folder / "formulas.py").write_text(_FORMULAS)
    found = {}
    for kind, command in _KINDS.items():
        (folder / kind).mkdir()
        printed(f"limbsmith {command}", folder / kind)
        found |= {f"{kind} file {path.name}": "" for path in (folder / kind).iterdir()}
        (header,) = (folder / kind).glob("*.h")
        declared = c.items(header, f"{header.stem}_", folder, lambda x: not _PLANNED.fullmatch(x))
        found |= {f"{kind} {x}": text for x, text in declared.items() if not x.endswith("_H")}
    return found
