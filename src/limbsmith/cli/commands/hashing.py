"""The command for polynomial hashes."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from limbsmith.cli.commands.pins import Pins
from limbsmith.cli.tables import table
from limbsmith.plan.choices import Choices
from limbsmith.plan.horner import HashCandidate
from limbsmith.workflows.hashes import HashRequest, generate_hash

_RUNNERS_UP = 5


def hash_(
    field: Sequence[str],
    target: str,
    length: int,
    groups: int | None,
    output: Path | None,
    name: str,
    *,
    use_json: bool,
    **pins: Unpack[Pins],
) -> None:
    request = HashRequest(" ".join(field), target, length, groups, Choices(**pins))
    plan = generate_hash(request, output, name)
    winner, ranking = plan.winner, [plan.winner, *plan.runners_up[:_RUNNERS_UP]]
    if use_json:
        print(json.dumps({**_as_json(winner), "runners_up": [*map(_as_json, ranking[1:])]}))
        return
    scheme = winner.scheme
    print(f"{scheme.layout.field.brief} on {scheme.target.name}: {scheme}; proved")
    print(f"Limbs of {', '.join(map(str, scheme.layout.widths))} bits.", end=" ")
    print(f"Blocks to a carry: {winner.groups}, in each lane.")
    if winner.rounds:
        phases = ("(" + ", ".join(map(str, limbs)) + ")" for limbs in winner.rounds)
        print(f"Each phase of the chain carries from limbs: {' '.join(phases)}.")
    print(f"\nModelled cycles: for a byte of the inner loop, and for about {length:,} bytes.")
    rows = [["scheme", "k", *winner.message]]
    for each in ranking:
        cycles = (f"{each.per_byte[core]:.3f}, {x:,.0f}" for core, x in each.message.items())
        rows.append([str(each.scheme), str(each.groups), *cycles])
    print("\n".join(table(rows, "<>" + ">" * len(winner.message))))
    if output:
        print(f"wrote {output / name}.h and {output / name}.c")


def _as_json(candidate: HashCandidate) -> dict[str, object]:
    scheme = candidate.scheme
    return {
        "modulus": str(scheme.layout.field.modulus),
        "target": scheme.target.name,
        "limb_bits": scheme.layout.widths,
        "product": scheme.product,
        "reduction": scheme.reduction,
        "carries": str(scheme.carries),
        "carry_phases": candidate.rounds,
        "groups": candidate.groups,
        "modelled_cycles_per_byte": candidate.per_byte,
        "modelled_cycles": candidate.message,
    }
