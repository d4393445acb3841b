"""`limbsmith check`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from limbsmith.cli.commands.pins import Pins, or_native, ring_request
from limbsmith.errors import LimbsmithError
from limbsmith.plan.choices import Choices
from limbsmith.workflows.check import check as checks_of
from limbsmith.workflows.check import check_ring


def check(
    field: Sequence[str],
    target: str | None,
    cc: str | None,
    cflags: str,
    plan_file: Path | None,
    **pins: Unpack[Pins],
) -> None:
    target, failures = or_native(target, plan_file), []
    if request := ring_request(field, [target], plan_file, pins):
        rows = check_ring(request, cc, cflags)
    else:
        rows = checks_of(" ".join(field), target, cc, cflags, Choices(**pins), plan_file)
    for row in rows:
        print(f"{row.subject:<13}{row.verdict:<13}{row.detail}", flush=True)
        failures += [row.subject] * (row.verdict == "FAILED")
    if failures:
        raise LimbsmithError(f"{' and '.join(failures)} failed: do not use this build")
