"""Prints a Book's tables. Most repeat a few constants across the lanes, and say so."""

import textwrap
from collections.abc import Iterator, Sequence

from limbsmith.emit.functions import indented
from limbsmith.ir.arrays.procedures import Table
from limbsmith.targets.units.unit import ELEMENTS

_COUNTS = (64, 32, 16, 8, 4)
_PERIODS = range(1, 5)
_TIMES = "#define TIMES4(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__\n" + "".join(
    f"#define TIMES{n}(...) TIMES{n // 2}(__VA_ARGS__), TIMES{n // 2}(__VA_ARGS__)\n"
    for n in reversed(_COUNTS[:-1])
)


def tables_text(tables: Sequence[Table]) -> str:
    text = "".join(map(_table, tables))
    if "TIMES" not in text:
        return text
    return f"{_TIMES}\n{text}" + "".join(f"#undef TIMES{n}\n" for n in _COUNTS) + "\n"


def _table(table: Table) -> str:
    rows = textwrap.wrap(", ".join(_runs(table.values)), 112, break_on_hyphens=False)
    head = f"_Alignas(64) static const {ELEMENTS[table.word]} @_{table.name}[{len(table.values)}]"
    return f"{head} = {{\n{indented(row.replace(' ', '') for row in rows)}}};\n\n"


def _runs(values: tuple[int, ...]) -> Iterator[str]:
    at = 0
    while at < len(values):
        repeats = (
            (period, count)
            for period in _PERIODS
            if values[at + period : at + period + 1] == values[at : at + 1]
            for count in _COUNTS
            if values[at : at + period] * count == values[at : at + period * count]
        )
        period, count = max(repeats, key=lambda each: each[0] * each[1], default=(1, 1))
        items = ",".join(map(str, values[at : at + period]))
        yield items if count == 1 else f"TIMES{count}({items})"
        at += period * count
