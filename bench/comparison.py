"""Holds a figure of ours against the fastest peer in its row."""

from collections.abc import Mapping
from dataclasses import dataclass

from bench.record import OURS, Cell, Table, rounded
from bench.results import Absent
from limbsmith.crypto._timing import Timing


@dataclass(frozen=True)
class Comparison:
    """The peer's time over ours. A plain number is a time that has no minimum."""

    peer: str
    by_medians: float
    by_minimums: float | None


def times(ratio: float) -> str:
    return f"{ratio:.2f}\u00d7" if ratio < 1 else f"{rounded(ratio)}\u00d7"


def compare(row: Mapping[str, Cell], ours: str = OURS) -> Comparison | None:
    """The medians say which peer is fastest."""
    timings = {
        name: cell if isinstance(cell, Timing) else Timing(cell, cell)
        for name, cell in row.items()
        if not isinstance(cell, Absent)
    }
    rivals = [name for name in timings if not name.startswith((OURS, "("))]
    if not rivals or ours not in timings:
        return None
    peer = min(rivals, key=lambda name: timings[name].median)
    mine, theirs = timings[ours], timings[peer]
    best = theirs.minimum / mine.minimum if isinstance(row[ours], Timing) else None
    return Comparison(peer, theirs.median / mine.median, best)


def comparisons(table: Table) -> dict[str, Comparison]:
    rows = table.rows if table.is_of_times else {}
    return {label: each for label, row in rows.items() if (each := compare(row))}
