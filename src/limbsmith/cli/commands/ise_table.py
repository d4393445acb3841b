"""`limbsmith ise table`."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from limbsmith.arith.binary.scheme import COMB, SHIFT_AND_XOR
from limbsmith.cli.commands.ise import core_of
from limbsmith.cli.tables import table as aligned
from limbsmith.targets.mips32 import EXTENSIONS
from limbsmith.workflows.ise.study import CLOCK_HZ, Row, study

_FIELDS = {"gfp": "GF(p), P-192", "gf2m": "GF(2^191), c2tnb191v1"}
_ROWS = {
    "add": "modular addition",
    "mul": "multiplication, no reduction",
    "sqr": "squaring, no reduction",
    "reduce": "fast reduction",
    "montgomery_mul": "Montgomery multiplication",
    "montgomery_sqr": "Montgomery squaring",
    "scalarmult_generic": "scalar multiplication, generic",
    "scalarmult": "scalar multiplication, optimised",
}
_BASELINES = {SHIFT_AND_XOR: "  by shift-and-XOR", COMB: "  by the comb (not constant-time)"}
_NOTES = (
    "Every result was checked against exact arithmetic. Cycles include the return; every access "
    "hits the cache.",
    "Our field code is unrolled in both columns, and the published code only in its fast "
    "reduction: so the extension is worth the speed-up over our base, not the lead over theirs.",
)


def table(
    multiplier: str,
    without: Sequence[str],
    keep: Path | None = None,
    *,
    use_json: bool = False,
    drop_each: bool = False,
) -> None:
    core = core_of(multiplier, without, early=False)
    names = [name for name in EXTENSIONS if name in core.extension]
    fields = study(core, names if drop_each else (), keep)
    if use_json:
        entries = {f: {name: _entry(x) for name, x in rows.items()} for f, rows in fields.items()}
        print(json.dumps(entries))
        return
    print(f"Cycles on a 4Km with a {multiplier} multiplier, extended by {_listed(names)}.")
    for field, rows in fields.items():
        print("", *_lines(_FIELDS[field], rows), sep="\n")
    print("", *_NOTES, sep="\n")


def _listed(names: list[str]) -> str:
    return ", ".join(names).upper() or "nothing"


def _entry(row: Row) -> dict[str, object]:
    return {
        "base": row.base,
        "extended": row.extended,
        "published": row.published,
        "speedup": round(row.speedup, 3),
        "base_ms": round(_milliseconds(row.base), 6),
        "extended_ms": round(_milliseconds(row.extended), 6),
        **({"without": row.without} if row.without else {}),
        **({"baselines": row.baselines} if row.baselines else {}),
    }


def _milliseconds(cycles: int) -> float:
    return 1000 * cycles / CLOCK_HZ


def _lines(title: str, rows: Mapping[str, Row]) -> list[str]:
    dropped = [f"no {name.upper()}" for name in rows["add"].without]
    cells = [[title, "base", "extended", "published", "speed-up", *dropped]]
    blanks, times = [""] * len(dropped), []
    for name, row in rows.items():
        figures = (row.base, row.extended, row.published, *row.without.values())
        counts = [f"{n:,}" for n in figures]
        cells.append([_ROWS[name], *counts[:3], f"{row.speedup:.2f}x", *counts[3:]])
        for method, n in row.baselines.items():
            cells.append(
                [_BASELINES[method], f"{n:,}", "", "", f"{n / row.extended:.2f}x", *blanks]
            )
        if name.startswith("scalarmult"):
            spans = [f"{_milliseconds(n):.1f} ms" for n in figures]
            label = f"{_ROWS[name].partition(', ')[2]}, at {CLOCK_HZ // 10**6} MHz"
            times.append([label, *spans[:3], "", *spans[3:]])
    return aligned([*cells, *times], "<" + ">" * (len(cells[0]) - 1))
