"""`limbsmith explain`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from limbsmith.arith.binary.scheme import BinaryScheme
from limbsmith.cli.commands.pins import Pins, or_native, ring_request
from limbsmith.cli.reports.explanation import as_json, as_text
from limbsmith.cli.reports.karatsuba import karatsuba_as_json, karatsuba_as_text
from limbsmith.errors import InputError
from limbsmith.plan.choices import Choices
from limbsmith.workflows.explain import explain as explanation_of
from limbsmith.workflows.karatsuba import karatsuba_table


def explain(
    field: Sequence[str],
    target: str | None,
    plan_file: Path | None,
    formula_file: Path | None,
    *,
    use_json: bool,
    karatsuba: bool,
    **pins: Unpack[Pins],
) -> None:
    target = or_native(target, plan_file)
    others = {"formula": formula_file, "karatsuba": karatsuba or None}
    if request := ring_request(field, [target], plan_file, pins, **others):
        from limbsmith.cli.reports.rings import ring_as_json, ring_as_text
        from limbsmith.workflows.rings.explain import explain_ring

        found = explain_ring(request)
        print(json.dumps(ring_as_json(found)) if use_json else "\n".join(ring_as_text(found)))
        return
    explanation = explanation_of(" ".join(field), target, Choices(**pins), plan_file, formula_file)
    fields, lines = as_json(explanation), list(as_text(explanation))
    if karatsuba:
        if isinstance(explanation.scheme, BinaryScheme):
            raise InputError("--karatsuba counts the columns of a prime field's limbs")
        counts = karatsuba_table(explanation.scheme)
        fields["karatsuba"] = karatsuba_as_json(counts)
        lines += ["", *karatsuba_as_text(counts)]
    print(json.dumps(fields) if use_json else "\n".join(lines))
