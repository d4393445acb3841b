"""Prints the work behind a bound: by kind, by the ports that it keeps busy, and by function."""

from bench.bound.counts import by_function, work_in
from bench.bound.ports import limits
from bench.bound.work import SLOT
from bench.figures.results import show
from bench.figures.tables import rounded

# A function with less of the bound than this is not listed.
_LEAST_SHARE = 0.005


def show_profile(label: str, visits: dict[int, int], model: str, items: float) -> None:
    """Every figure is for one of the items."""
    counts = work_in(visits)
    busiest = limits(counts, model)
    rows: list[list[object]] = [["unit", "cycles", "ports", "counts (* on the busiest ports)"]]
    for limit in busiest:
        listed = ", ".join(
            f"{rounded(count / items)} {kind}{'*' * (kind in limit.kinds)}"
            for (unit, kind), count in counts.most_common()
            if unit == limit.unit
        )
        rows.append([limit.unit, rounded(limit.cycles / items), limit.ports, listed])
    show(f"{label}: the work in one item, and its MODELLED cycles on {model}", rows, "<>><")

    parts = {name: work_in(part) for name, part in by_function(visits).items()}
    bounds = {name: limits(part, model)[0] for name, part in parts.items()}
    rows = [["function", "slots", "cycles", "busiest"]]
    for name, bound in sorted(bounds.items(), key=lambda entry: -entry[1].cycles):
        if bound.cycles >= _LEAST_SHARE * busiest[0].cycles:
            figures = (rounded(x / items) for x in (parts[name][SLOT], bound.cycles))
            rows.append([name, *figures, f"{bound.unit} {', '.join(bound.kinds)}"])
    total = sum(bound.cycles for bound in bounds.values())
    rows.append(["all, if no two overlap", "", rounded(total / items), ""])
    show("The same for each function by itself", rows, "<>><")
