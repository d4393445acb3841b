"""Plain tables for the terminal."""

from collections.abc import Sequence


def table(rows: Sequence[Sequence[object]], alignment: str, indent: str = "") -> list[str]:
    """`alignment` has `<` or `>` for each column."""
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    return [
        indent
        + "  ".join(
            f"{cell!s:{side}{width}}"
            for cell, side, width in zip(row, alignment, widths, strict=True)
        ).rstrip()
        for row in rows
    ]
