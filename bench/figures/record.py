"""Prints a benchmark's tables, and records them for `bench.publish` in build/figures/NAME.json."""

import json
import re
import subprocess
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from bench.figures.comparison import ratios, slower_paths
from bench.figures.results import Absent, show
from bench.figures.tables import Cell, Table
from limbsmith.crypto._timing import Timing
from limbsmith.toolchain.compiler import find_compiler
from limbsmith.toolchain.host import cpu_name

RECORDED = Path(__file__).parents[2] / "build" / "figures"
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


@dataclass(frozen=True)
class Record:
    """One run of a benchmark. `peers` gives their versions."""

    command: str
    cpu: str
    compiler: str
    peers: Mapping[str, str]
    tables: Mapping[str, Table]

    @property
    def machine(self) -> str:
        return f"{self.cpu}, with {self.compiler}"


def show_table(table: Table, *, compared: bool = True) -> None:
    rows: list[list[object]] = [["", *table.rows]]
    for name in table.contestants:
        cells = (table.text(row[name]) if name in row else "-" for row in table.rows.values())
        rows.append([name, *cells])
    rows += [[name, *cells] for name, cells in ratios(table).items() if compared]
    has_times = any(isinstance(x, Timing) for row in table.rows.values() for x in row.values())
    title = f"{table.title}: {table.unit}{', minimum / median' if has_times else ''}"
    show(title, rows, "<" + ">" * len(table.rows))
    for finding in slower_paths(table):
        print(f"SLOWER THAN A PATH BELOW IT: {finding}")


def _compiler(command_line: str) -> str:
    command = find_compiler(command_line).command
    said = subprocess.check_output([*command, "-v"], stderr=subprocess.STDOUT, text=True)
    found = re.search(r"(\w+) version ([\d.]+)", said)
    return " ".join(found.groups() if found else command)


def record(
    name: str, tables: Mapping[str, Table], peers: Mapping[str, str], cpu: str = "", cc: str = ""
) -> None:
    """For the benchmark bench/NAME.py. By default it ran on this CPU, and was built by $CC."""
    run = Record(f"python -m bench.{name}", cpu or cpu_name(), _compiler(cc), peers, tables)
    for table in tables.values():
        show_table(table)
    print(f"\nOn {run.machine}.")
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
