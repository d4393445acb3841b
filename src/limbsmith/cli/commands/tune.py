"""The command that times candidates: tune."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeVar, Unpack

from click import progressbar

from limbsmith.cli.commands.pins import Pins, ring_request
from limbsmith.cli.tables import table
from limbsmith.plan.choices import Choices
from limbsmith.workflows.tune import Measured, Tuned
from limbsmith.workflows.tune import tune as tuning_of

_LABEL_WIDTH = 18

_Item = TypeVar("_Item")


def tune(
    field: Sequence[str],
    target: str,
    output: Path,
    cc: str | None,
    cflags: str,
    **pins: Unpack[Pins],
) -> None:
    if request := ring_request(field, [target], None, pins):
        from limbsmith.workflows.rings.tune import tune_ring

        report = _report(tune_ring(request, output, cc, cflags, _progress))
    else:
        choices = Choices(**pins)
        report = _report(tuning_of(" ".join(field), target, output, cc, cflags, choices, _progress))
    print("\n".join(report))
    print(f"wrote {output}")


def _progress(stage: str, items: Sequence[_Item]) -> Iterator[_Item]:
    """A bar on a terminal, and elsewhere one line with the name of the stage."""
    if items:
        label = stage.ljust(_LABEL_WIDTH) if sys.stderr.isatty() else stage
        with progressbar(items, label=label, file=sys.stderr) as bar:
            yield from bar


def _report(tuned: Tuned[_Item]) -> Iterator[str]:
    winner = tuned.ranking[0]
    yield f"{tuned.subject}: {tuned.conditions}"
    yield "Cost beside the winner's; then ns a call for all lanes, as latency / throughput"
    rows = [["", "measured", "median", "modelled", "mul", "sqr", "plan"]]
    for rank, each in enumerate(tuned.ranking, 1):
        ratios = (
            each.total.minimum / winner.total.minimum,
            each.total.median / winner.total.median,
            each.modelled / winner.modelled,
        )
        times = (_times(each, "mul"), _times(each, "sqr"))
        rows.append([str(rank), *(f"{r - 1:+.1%}" for r in ratios), *times, str(each.scheme)])
    yield from table(rows, ">>>>>><")
    for refusal in tuned.refused:
        yield f"Not proved, so left out: {refusal.scheme}: {refusal.reason}"


def _times(measured: Measured[_Item], function: str) -> str:
    timings = measured.timings.items()
    return " / ".join(f"{time.minimum:.1f}" for job, time in timings if job.function == function)
