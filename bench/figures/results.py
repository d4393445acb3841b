"""Prints figures, and the reasons for missing ones."""

from collections.abc import Sequence
from dataclasses import dataclass

from limbsmith.cli.tables import table
from limbsmith.crypto._timing import Timing


@dataclass(frozen=True)
class Absent:
    """Why there is no figure: `status` goes in the cell, and `reason` under the table."""

    status: str
    reason: str = ""


NOT_INSTALLED = Absent("not installed")
CANNOT_RUN = Absent("cannot run here")

Result = Timing | Absent


def spread(result: Result, unit: float = 1e-9) -> str | Absent:
    """The minimum and the median, in units of so many seconds."""
    if isinstance(result, Absent):
        return result
    return f"{result.minimum / unit:.1f} / {result.median / unit:.1f}"


def show(title: str, rows: Sequence[Sequence[object]], alignment: str) -> None:
    """A table, with each reason for an Absent cell as a numbered note."""
    notes: dict[str, int] = {}

    def text(cell: object) -> object:
        if not isinstance(cell, Absent):
            return cell
        if not cell.reason:
            return cell.status
        return f"{cell.status} [{notes.setdefault(cell.reason, len(notes) + 1)}]"

    lines = table([[text(cell) for cell in row] for row in rows], alignment)
    footnotes = (f"[{number}] {reason}" for reason, number in notes.items())
    print("", title, *lines, *footnotes, sep="\n", flush=True)
