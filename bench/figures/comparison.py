"""Holds a figure of ours against others in its row: the fastest peer, the bound, our own paths."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from bench.figures.results import Absent
from bench.figures.tables import BOUND, OURS, Cell, Table, rounded
from limbsmith.crypto._timing import Timing
from limbsmith.targets import TARGETS

# A ratio between this and its inverse is a tie.
TIE = 0.97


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


def ratios(table: Table) -> dict[str, list[str]]:
    """The lines that go under the contestants', each with a cell for every row."""
    found = list(map(comparisons(table).get, table.rows))
    lines = {
        "Ratio": [times(x.by_medians) if x else "" for x in found],
        "By minimums": [times(x.by_minimums) if x and x.by_minimums else "" for x in found],
        "Bound reached": list(map(_bound_reached, table.rows.values())),
    }
    return {name: cells for name, cells in lines.items() if any(cells)}


def _bound_reached(row: Mapping[str, Cell]) -> str:
    """By minimums, since a neighbour on the core takes ports that the model counts on."""
    ours, bound = row.get(OURS), next((row[n] for n in row if n.startswith(BOUND)), None)
    if isinstance(ours, Timing) and isinstance(bound, Timing):
        return f"{bound.minimum / ours.minimum:.0%}"
    return ""


def slower_paths(table: Table) -> Iterator[str]:
    """Each path of the library that loses to a lower one, by minimums and by medians alike."""
    highest_first = sorted(TARGETS, key=lambda name: -TARGETS[name].level)
    names = {OURS: "the default", **{f"{OURS} {name}": name for name in highest_first}}
    for label, row in table.rows.items():
        paths = [
            (names[n], x) for n in names if OURS in row and isinstance(x := row.get(n), Timing)
        ]
        for at, (name, own) in enumerate(paths[:-1]):
            other, best = min(paths[at + 1 :], key=lambda path: path[1].median)
            if max(best.minimum / own.minimum, ratio := best.median / own.median) < TIE:
                yield f"{label}, {name} ({times(ratio)} {other})"
