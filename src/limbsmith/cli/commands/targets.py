"""`limbsmith targets`."""

import json

from limbsmith.cli.tables import table
from limbsmith.targets import TARGETS
from limbsmith.toolchain.host import native_target, runs_here


def targets(*, use_json: bool) -> None:
    entries = [
        {
            "name": target.name,
            "lanes": target.lanes,
            "runs_here": runs_here(target),
            "native": target is native_target(),
            "summary": target.summary,
        }
        for target in TARGETS.values()
    ]
    if use_json:
        print(json.dumps(entries))
        return
    rows: list[list[object]] = [["target", "lanes", "runs here", "needs; multiplier"]]
    for entry in entries:
        runs = "yes (native)" if entry["native"] else "yes" if entry["runs_here"] else "no"
        rows.append([entry["name"], entry["lanes"], runs, entry["summary"]])
    print("\n".join(table(rows, "<><<")))
