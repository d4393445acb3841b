"""Holds a figure of ours against the fastest peer in its row."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from bench.record import OURS, Cell, Table, rounded
from limbsmith.crypto._timing import Timing


@dataclass(frozen=True)
class Comparison:
    """The peer's time over ours."""

    peer: str
    by_medians: float
    by_minimums: float


def times(ratio: float) -> str:
    return f"{ratio:.2f}\u00d7" if ratio < 1 else f"{rounded(ratio)}\u00d7"


def compare(row: Mapping[str, Cell], ours: str = OURS) -> Comparison | None:
    """The medians say which peer is fastest."""
    timings = {name: cell for name, cell in row.items() if isinstance(cell, Timing)}
    rivals = [name for name in timings if not name.startswith((OURS, "("))]
    if not rivals or ours not in timings:
        return None
    peer = min(rivals, key=lambda name: timings[name].median)
    mine, theirs = timings[ours], timings[peer]
    return Comparison(peer, theirs.median / mine.median, theirs.minimum / mine.minimum)


def comparisons(table: Table) -> Iterator[tuple[str, Comparison]]:
    return ((label, each) for label, row in table.rows.items() if (each := compare(row)))
