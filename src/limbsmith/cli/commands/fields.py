"""The command that lists the named fields."""

import json

from limbsmith.cli.tables import table
from limbsmith.fields.binary import BinaryField
from limbsmith.fields.catalogue import CATALOGUE
from limbsmith.fields.quotient_catalogue import NAMED_QUOTIENTS, Quotient
from limbsmith.fields.spelling import describe_number, exact_spelling


def fields(*, use_json: bool) -> None:
    primes = [
        ([f"{name}{suffix}" for name in entry.names], prime)
        for entry in CATALOGUE
        for suffix, prime in (("", entry.modulus), ("-scalar", entry.order))
        if prime
    ]
    if use_json:
        named = [*primes, *((names, each) for each, names in NAMED_QUOTIENTS.items())]
        entries = [
            {"name": name, "aliases": aliases, **_facts(field)} for (name, *aliases), field in named
        ]
        print(json.dumps(entries))
        return
    rows: list[list[object]] = [["name", "bits", "prime", "also"]]
    for (name, *aliases), prime in primes:
        shown = describe_number(prime).removesuffix(f" ({prime.bit_length()} bits)")
        also = "" if name.endswith("-scalar") else ", ".join(aliases)
        rows.append([name, prime.bit_length(), shown, also])
    print("\n".join(table(rows, "<><<")), end="\n\n")
    rows = [["name", "binary field or ring", "also"]]
    rows += ([name, each, ", ".join(also)] for each, (name, *also) in NAMED_QUOTIENTS.items())
    print("\n".join(table(rows, "<<<")))


def _facts(field: int | Quotient) -> dict[str, object]:
    if isinstance(field, int):
        kind, modulus, bits, spelling = "prime", field, field.bit_length(), exact_spelling(field)
    elif isinstance(field, BinaryField):
        kind, modulus, bits, spelling = "binary", field.modulus, field.bits, str(field)
    else:
        kind, modulus, bits, spelling = "ring", field.q, field.q.bit_length(), str(field)
    return {"kind": kind, "bits": bits, "modulus": str(modulus), "spelling": spelling}
