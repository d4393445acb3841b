"""A benchmark's table: rows of operations, with a cell for each contestant."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from bench.figures.results import Absent, Result
from limbsmith.crypto._timing import Timing

OURS = "limbsmith"
# How the name of the modelled contestant starts.
BOUND = "(port bound"
_SECONDS = {"ns": 1e-9, "µs": 1e-6, "ms": 1e-3, "s": 1.0}

# A Timing is in seconds. A number is in its table's unit.
Cell = Result | float


@dataclass(frozen=True)
class Table:
    """A row for each operation, with a cell for each contestant that has it.

    Our contestants' names start with OURS, and one in brackets is there only for scale. If there
    are Timings, the unit starts with ns, µs, ms or s, as in "ns a byte".
    """

    title: str
    unit: str
    rows: Mapping[str, Mapping[str, Cell]]

    @property
    def contestants(self) -> list[str]:
        """Ours first, and the bound last."""
        names = dict.fromkeys(name for row in self.rows.values() for name in row)
        return sorted(names, key=lambda n: (n != OURS, not n.startswith(OURS), n.startswith(BOUND)))

    @property
    def is_of_times(self) -> bool:
        return self.unit.split()[0] in _SECONDS

    def scaled(self, seconds: float) -> float:
        return seconds / _SECONDS[self.unit.split()[0]]

    def text(self, cell: Cell) -> str | Absent:
        """Of a Timing, the minimum and the median."""
        if isinstance(cell, Timing):
            return f"{rounded(self.scaled(cell.minimum))} / {rounded(self.scaled(cell.median))}"
        return cell if isinstance(cell, Absent) else rounded(cell)


def rounded(number: float) -> str:
    """Three digits, or all of those before the point."""
    if isinstance(number, int) or not number:
        return f"{number:,.0f}"
    return f"{number:,.{max(0, 2 - math.floor(math.log10(abs(float(f'{number:.3g}')))))}f}"
