"""The commands that run the C library: speed and selftest."""

import json
from collections.abc import Iterator
from typing import Literal

from limbsmith.cli.tables import table
from limbsmith.crypto._paths import UNCAPPED, PathError, on_path
from limbsmith.crypto._probes import BATCH
from limbsmith.errors import LimbsmithError
from limbsmith.toolchain.host import cpu_name, local_targets


def _on_every_path(job: Literal["check", "time"]) -> Iterator[tuple[str, dict[str, float] | None]]:
    try:
        yield from ((name, on_path(job, name)) for name in (*local_targets(), UNCAPPED))
    except PathError as error:
        raise LimbsmithError(str(error)) from None


def speed(*, use_json: bool) -> None:
    rates = {
        name: {function: round(1 / seconds) for function, seconds in timings.items()}
        for name, timings in _on_every_path("time")
        if timings
    }
    if use_json:
        print(json.dumps({"cpu": cpu_name(), "batch": BATCH, "per_second": rates}))
        return
    print(f"{cpu_name()}: items per second on one core (median; batches of {BATCH})")
    rows = [["", *rates]]
    for function in next(iter(rates.values())):
        rows.append([function, *(f"{rate[function]:,}" for rate in rates.values())])
    print("\n".join(table(rows, "<" + ">" * len(rates))))


def selftest() -> None:
    failures = []
    for name, results in _on_every_path("check"):
        wrong = [function for function, passed in (results or {}).items() if not passed]
        if not results:
            verdict = "not run: this CPU lacks it"
        elif wrong:
            verdict = f"FAILED: {', '.join(wrong)}"
        else:
            verdict = f"ok: {len(results)} functions give the known answers"
        print(f"{name:<12} {verdict}")
        failures += [name] * bool(wrong)
    if failures:
        raise LimbsmithError(f"wrong answers on {', '.join(failures)}: do not use this build")
