"""`limbsmith check`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from limbsmith.cli.commands.pins import Pins, or_native, ring_in
from limbsmith.errors import LimbsmithError
from limbsmith.plan.choices import Choices
from limbsmith.workflows.check import check as checks_of
from limbsmith.workflows.check import check_ring
from limbsmith.workflows.rings.generate import RingRequest


def check(
    field: Sequence[str],
    target: str | None,
    cc: str | None,
    cflags: str,
    plan_file: Path | None,
    **pins: Unpack[Pins],
) -> None:
    target, failures = or_native(target, plan_file), []
    if ring := ring_in(field, pins):
        names = [] if target is None else [target]
        request = RingRequest(ring, names, pins["product"], plan_file)
        rows = check_ring(request, cc, cflags)
    else:
        rows = checks_of(" ".join(field), target, cc, cflags, Choices(**pins), plan_file)
    for row in rows:
        print(f"{row.subject:<13}{row.verdict:<13}{row.detail}", flush=True)
        failures += [row.subject] * (row.verdict == "FAILED")
    if failures:
        raise LimbsmithError(f"{' and '.join(failures)} failed: do not use this build")
