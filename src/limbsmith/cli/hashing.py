"""The command for polynomial hashes."""

import json
from pathlib import Path
from typing import Annotated

from typer import Option

from limbsmith.cli.generator import AsJson, Carries, Field, Limbs, Product, Radix, Reduction
from limbsmith.cli.tables import table
from limbsmith.plan.choices import Choices
from limbsmith.plan.horner import HashCandidate
from limbsmith.targets.portable import PORTABLE64
from limbsmith.workflows.hashes import HashRequest, generate_hash

_RUNNERS_UP = 5


def hash_(
    field: Field,
    *,
    target: Annotated[str, Option("--target", "-t", metavar="TARGET")] = PORTABLE64.name,
    length: Annotated[int, Option(metavar="BYTES", help="Of the messages to plan for.")] = 16384,
    groups: Annotated[
        int | None, Option(metavar="K", help="Pin the blocks to a carry, in each lane.")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="DIR", help="Write the code there.")
    ] = None,
    name: Annotated[str, Option(metavar="PREFIX", help="Of the files and the C names.")] = "hash",
    use_json: AsJson = False,
    limbs: Limbs = None,
    radix: Radix = None,
    product: Product = None,
    reduction: Reduction = None,
    carries: Carries = None,
) -> None:
    """Plan and prove a polynomial hash such as Poly1305's, and with -o print it as C.

    Example: limbsmith hash poly1305 -t power9 --radix 44 --groups 4 --carries sequential
    """
    choices = Choices(limbs, radix, None, product, reduction, carries)
    request = HashRequest(" ".join(field), target, length, groups, choices)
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
