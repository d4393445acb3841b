"""Rewrites the marked blocks of the performance page from the records.

A block runs from a line `<!-- figures: NAME -->` to a line `<!-- end -->`. NAME is a benchmark,
whose tables it gets, or else `behind` or `setup`.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from statistics import mode

from bench.figures.comparison import TIE, compare, comparisons, ratios, slower_paths, times
from bench.figures.record import Record
from bench.figures.results import Absent
from bench.figures.tables import OURS, Cell, Table, rounded
from limbsmith.crypto._timing import Timing

_BLOCK = re.compile(r"^(<!-- figures: (\w+) -->\n).*?^(<!-- end -->)$", re.MULTILINE | re.DOTALL)


class PageError(Exception):
    """The page and the records do not belong together."""


def _markdown(rows: Sequence[Sequence[str]]) -> str:
    rule = "|---|" + "---:|" * (len(rows[0]) - 1)
    head, *body = (f"| {' | '.join(row)} |" for row in rows)
    return "\n".join((head, rule, *body))


def _heading(name: str) -> str:
    """Ours are told by their targets."""
    if name == OURS:
        return f"**{OURS}**"
    return re.sub(rf"^{OURS} ([a-z][\w-]*\d[\w-]*( --[^,]*)?)", r"`\1`", name)


def _figure(table: Table, cell: Cell | None) -> str:
    if cell is None or isinstance(cell, Absent):
        return cell.status if cell else ""
    return rounded(table.scaled(cell.median) if isinstance(cell, Timing) else cell)


def _grid(table: Table, names: Sequence[str]) -> list[list[str]]:
    """A line for each contestant. Without one path to stand for us, each has its own ratio."""
    grid, rows = [["", *table.rows]], table.rows.values()
    each_its_own = table.is_of_times and OURS not in names
    for name in names:
        grid.append([_heading(name)])
        for row in rows:
            own = each_its_own and name.startswith(OURS) and compare(row, name)
            ratio = f" ({times(own.by_medians)})" if own else ""
            grid[-1].append(_figure(table, row.get(name)) + ratio)
    for name, cells in ratios(table).items():
        grid.append([f"**{x}**" if x and name == "Ratio" else x for x in (name, *cells)])
    return grid


def _table(table: Table, source: str) -> str:
    absent = {}
    for name in table.contestants:
        cells = [row[name] for row in table.rows.values() if name in row]
        if isinstance(first := cells[0], Absent) and set(cells) == {first}:
            absent[name] = first.status
    grid = _grid(table, [name for name in table.contestants if name not in absent])
    if len(grid[0]) > len(grid):
        grid = [list(line) for line in zip(*grid, strict=True)]
    notes = "".join(f" {_heading(name)}: {status}." for name, status in absent.items())
    return f"{table.title}, in {table.unit} ({source}).{notes}\n\n{_markdown(grid)}"


def _behind(records: Mapping[str, Record]) -> Iterator[str]:
    for table in (table for run in records.values() for table in run.tables.values()):
        lost = [
            f"{label} ({times(each.by_medians)} {each.peer})"
            for label, each in comparisons(table).items()
            if each.by_medians < TIE
        ]
        if lost:
            yield f"- {table.title}: {'; '.join(lost)}."
        if slower := list(slower_paths(table)):
            yield f"- {table.title}, against our own lower paths: {'; '.join(slower)}."


def _setup(records: Mapping[str, Record]) -> Iterator[str]:
    """Each machine has its own versions of the peers."""
    machines: dict[str, list[str]] = {}
    for name, run in records.items():
        machines.setdefault(run.machine, []).append(name)
    for machine, names in machines.items():
        listed, alone = ", ".join(f"`{name}`" for name in names), len(machines) == 1
        yield f"- {'Machine' if alone else listed}: {machine}."
        if peers := {" ".join(peer) for name in names for peer in records[name].peers.items()}:
            in_order = sorted(peers, key=lambda peer: (peer.lower(), peer))
            yield f"{'-' if alone else ' '} Peers: {'; '.join(in_order)}."


def rewritten(page: str, records: Mapping[str, Record]) -> str:
    marked = [name for _, name, _ in _BLOCK.findall(page)]
    if len(marked) != page.count("<!-- figures:"):
        raise PageError("a block of figures lacks its line <!-- end -->")
    if unshown := [name for name in records if name not in marked]:
        raise PageError(f"the page has no block <!-- figures: {unshown[0]} -->")
    shown = {name: records[name] for name in marked if name in records}
    usual = mode(run.machine for run in shown.values()) if shown else ""
    blocks = {}
    for name, run in shown.items():
        source = f"`{run.command}`" + f", on {run.machine}" * (run.machine != usual)
        blocks[name] = "\n\n".join(_table(table, source) for table in run.tables.values())
    blocks["behind"] = "\n".join(_behind(shown)) or "- Nowhere."
    blocks["setup"] = "\n".join(_setup(shown))

    def block(found: re.Match[str]) -> str:
        text = blocks.get(found[2], f"Not recorded: run `python -m bench.{found[2]}`.")
        return f"{found[1]}\n{text}\n\n{found[3]}"

    return _BLOCK.sub(block, page)
