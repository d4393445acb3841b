"""Chooses what each chart shows of the records."""

from collections.abc import Iterable, Mapping

from bench.figures.comparison import comparisons, times
from bench.figures.plot import Bar, Panel, bar_chart, line_chart
from bench.figures.record import PRIMITIVES, Record
from bench.figures.tables import OURS, Table
from limbsmith.crypto._timing import Timing

_UNITS = {"B": 1, "KiB": 1 << 10, "MiB": 1 << 20, "bits": 1}
# The other lengths are in a chart of their own.
_FEW_LENGTHS = ("64 B", "1 KiB", "16 KiB")


def _size(label: str) -> int | None:
    number, _, unit = label.partition(" ")
    return int(number) * _UNITS[unit] if number.isdigit() and unit in _UNITS else None


def _bars(title: str, tables: Iterable[Table], *, titled: bool) -> str:
    bars = [
        Bar(
            f"{table.title} {label}" if titled else label,
            each.by_medians,
            f"{times(each.by_medians)} {each.peer}",
        )
        for table in tables
        for label, each in comparisons(table).items()
        if not _size(label) or label in _FEW_LENGTHS
    ]
    return bar_chart(f"{title}: speed over that of the fastest peer, by medians", bars)


def _panel(table: Table) -> Panel:
    """Where there is a path with no cap, `avx2` stands for the capped ones."""
    shown = [
        name
        for name in table.contestants
        if OURS not in table.contestants or not name.startswith(f"{OURS} ") or name.endswith("avx2")
    ]
    curves = {
        name: {
            label: table.scaled(cell.median)
            for label, row in table.rows.items()
            if isinstance(cell := row.get(name), Timing)
        }
        for name in shown
    }
    return Panel(
        f"{table.title}: median {table.unit}; lower is faster",
        {label: size for label in table.rows if (size := _size(label))},
        {name: curve for name, curve in curves.items() if curve},
    )


def charts(records: Mapping[str, Record]) -> dict[str, str]:
    """The text of each file for which there are records."""
    drawn = {}
    if runs := [records[name] for name in PRIMITIVES if name in records]:
        machines = len({run.machine for run in runs})
        title = "From C" + f", on {machines} different machines" * (machines > 1)
        tables = (table for run in runs for table in run.tables.values())
        drawn["primitives.svg"] = _bars(title, tables, titled=True)
    if "python" in records:
        drawn["python.svg"] = _bars("From Python", records["python"].tables.values(), titled=False)
    for name in records.keys() & {"poly1305", "growth"}:
        panels = [_panel(table) for table in records[name].tables.values()]
        drawn[f"{name}.svg"] = line_chart(panels, solid=OURS)
    return drawn
