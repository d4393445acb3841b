"""Prints a benchmark's tables, and records them for `bench.publish` in build/figures/NAME.json.

seconds = seconds_to_run(__doc__, default=20)
rows = {"X25519, one": timed({"limbsmith": ours, "PyNaCl": NOT_INSTALLED}, seconds)}
record("python", {"curves": Table("From Python", "µs", rows)}, {"PyNaCl": "1.5.0"})
"""

import argparse
import json
import math
import os
import re
import subprocess
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from bench.results import Absent, Result, show
from limbsmith.crypto._timing import Timing, race
from limbsmith.toolchain.compiler import find_compiler
from limbsmith.toolchain.host import cpu_name

RECORDED = Path(__file__).parent.parent / "build" / "figures"
OURS = "limbsmith"
# The benchmarks of the C library, in the order of their chart.
PRIMITIVES = (
    "x25519",
    "x448",
    "ed25519",
    "curve41417",
    "nist",
    "binary_curves",
    "poly1305",
    "sntrup",
)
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
        """Ours first."""
        names = dict.fromkeys(name for row in self.rows.values() for name in row)
        return sorted(names, key=lambda name: (name != OURS, not name.startswith(OURS)))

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


@dataclass(frozen=True)
class Record:
    """One run of a benchmark. `peers` gives their versions."""

    command: str
    cpu: str
    compiler: str
    peers: Mapping[str, str]
    tables: Mapping[str, Table]


def rounded(number: float) -> str:
    """Three digits, or all of those before the point."""
    if isinstance(number, int) or not number:
        return f"{number:,.0f}"
    return f"{number:,.{max(0, 2 - math.floor(math.log10(abs(float(f'{number:.3g}')))))}f}"


def seconds_to_run(description: str | None, default: float) -> float:
    """Reads the command line of a benchmark whose only option is --seconds."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--seconds",
        type=float,
        default=os.environ.get("BENCH_SECONDS", default),
        help=f"of timing, in all (default: $BENCH_SECONDS, or else {default})",
    )
    return float(parser.parse_args().seconds)


def timed(
    calls: Mapping[str, Callable[[], object] | Absent], seconds: float, items: float = 1
) -> dict[str, Result]:
    """Races those that are present. Gives the time for one of the items that each call handles."""
    timings = race({n: call for n, call in calls.items() if not isinstance(call, Absent)}, seconds)
    each = {n: Timing(t.minimum / items, t.median / items) for n, t in timings.items()}
    return {name: call if isinstance(call, Absent) else each[name] for name, call in calls.items()}


def show_table(table: Table) -> None:
    rows: list[list[object]] = [["", *table.rows]]
    for name in table.contestants:
        cells = (table.text(row[name]) if name in row else "-" for row in table.rows.values())
        rows.append([name, *cells])
    has_times = any(isinstance(x, Timing) for row in table.rows.values() for x in row.values())
    title = f"{table.title}: {table.unit}{', minimum / median' if has_times else ''}"
    show(title, rows, "<" + ">" * len(table.rows))


def _compiler() -> str:
    command = find_compiler().command
    said = subprocess.check_output([*command, "-v"], stderr=subprocess.STDOUT, text=True)
    found = re.search(r"(\w+) version ([\d.]+)", said)
    return " ".join(found.groups() if found else command)


def record(name: str, tables: Mapping[str, Table], peers: Mapping[str, str]) -> None:
    """For the benchmark bench/NAME.py."""
    run = Record(f"python -m bench.{name}", cpu_name(), _compiler(), peers, tables)
    for table in tables.values():
        show_table(table)
    print(f"\nOn {run.cpu}, with {run.compiler}.")
    print(*(f"{peer} {version}" for peer, version in peers.items()), sep="; ")
    RECORDED.mkdir(parents=True, exist_ok=True)
    write(run, RECORDED / f"{name}.json")


def _plain(cell: Cell) -> object:
    if isinstance(cell, Timing):
        return {key: float(f"{seconds:.5g}") for key, seconds in asdict(cell).items()}
    return asdict(cell) if isinstance(cell, Absent) else cell


def write(run: Record, file: Path) -> None:
    tables = {
        key: vars(table)
        | {"rows": {r: {n: _plain(x) for n, x in row.items()} for r, row in table.rows.items()}}
        for key, table in run.tables.items()
    }
    text = json.dumps(vars(run) | {"tables": tables}, indent=1, ensure_ascii=False)
    file.write_text(text + "\n", encoding="utf-8")


def _revived(fields: dict[str, Any]) -> object:
    for kind in (Timing, Absent, Table, Record):
        if fields.keys() == kind.__annotations__.keys():
            return kind(**fields)
    return fields


def read(file: Path) -> Record:
    try:
        run = json.loads(file.read_text(encoding="utf-8"), object_hook=_revived)
    except ValueError as error:
        raise ValueError(f"{file} is damaged: {error}") from None
    if not isinstance(run, Record):
        raise ValueError(f"{file} is not the record of a benchmark")
    return run
