"""Draws the counts of Karatsuba's method for the terminal, or lays them out as JSON."""

from collections.abc import Iterator
from dataclasses import asdict

from limbsmith.cli.tables import table
from limbsmith.workflows.karatsuba import Counted, Entry, KaratsubaTable

_LEGEND = """\
  Cost is 1 for a multiplication, 0.25 for an addition of factors and 0.5 for one of columns.
  An absorbed addition is counted, but is no operation: a column starts from the other's sum.
  Other operations are scalings, biases and carries. Only the modelled cycles include them."""


def karatsuba_as_text(counts: KaratsubaTable) -> Iterator[str]:
    scheme = counts.scheme
    built = [(x, x.outcome) for x in counts.entries if isinstance(x.outcome, Counted)]
    pipelines = list(built[0][1].cost.cycles) if built else []
    narrow, wide = scheme.target.word_bits, scheme.target.wide_bits
    rows: list[list[object]] = [
        ["", "", "", "factor adds", "column adds", "", "", "", *[""] * len(pipelines)],
        ["levels", "variant", "products", f"{narrow}-bit", f"{wide}-bit", "absorbed", "cost"],
    ]
    rows[-1] += ["other", *pipelines]
    for entry, counted in built:
        if entry.levels or entry.variant == "plain":
            x = counted.tally
            rows.append([entry.levels, entry.variant if entry.levels else "", x.multiplications])
            rows[-1] += [x.factor_additions, x.column_additions, x.absorbed, f"{x.cost:.2f}"]
            rows[-1] += [x.others, *(f"{c.latency:.0f}" for c in counted.cost.cycles.values())]
    yield f"Karatsuba's method, counted in one product of {scheme.layout}, {scheme.reduction}"
    yield from table(rows, "><" + ">" * (len(rows[0]) - 2), "  ")
    for entry in counts.entries:
        if isinstance(entry.outcome, str):
            yield f"  Level {entry.levels}, {entry.variant}, does not fit: {entry.outcome}."
    yield _LEGEND


def karatsuba_as_json(counts: KaratsubaTable) -> dict[str, object]:
    return {"reduction": counts.scheme.reduction, "rows": list(map(_row, counts.entries))}


def _row(entry: Entry) -> dict[str, object]:
    row: dict[str, object] = {"levels": entry.levels, "variant": entry.variant}
    if isinstance(entry.outcome, str):
        return row | {"refused": entry.outcome}
    counts = entry.outcome.tally
    return row | asdict(counts) | {"cost": counts.cost, "modelled": asdict(entry.outcome.cost)}
