"""The keys of every --json output, each with the types of its values."""

import json
import re
from collections import defaultdict
from unittest import mock

from limbsmith.workflows.ise.study import PUBLISHED, Row
from support.commands import example_program, printed

# Between them they have every optional key, and something in every list.
SAMPLES = {
    "explain (prime)": [
        "explain 2^61-1 -t portable32 --karatsuba --carries sequential",
        "explain 2^89-1 -t portable32 --karatsuba --limbs 3 --product comba --carries sequential",
    ],
    "explain (binary)": ["explain 'GF(2^8)' -t portable32"],
    "explain (ring)": ["explain 'GF(17)[x]/(x^5-x-1)' -t portable32"],
    "hash": ["hash poly1305 --groups 1 --limbs 3 --product comba --carries sequential"],
    "targets": ["targets"],
    "fields": ["fields"],
    "speed": ["speed"],
    "ise table": ["ise table"],
    "ise run": ["ise run program.elf", "ise run program.elf --call idle"],
}
# The keys of these objects are data: the names of functions, pipelines, targets and methods.
_BY_NAME = re.compile(
    r"\.(modelled_costs|cycles|modelled_cycles(_per_byte)?|per_second(\.\*)?|functions"
    r"|without|baselines)$"
)
_TYPES = {dict: "object", list: "list", str: "string", bool: "boolean", type(None): "null"}
_TYPES |= {int: "number", float: "number"}


def items(folder):
    """The measurements of `speed` and `ise table` are stood in for: only their printing counts."""
    example_program(folder)
    row = Row(2, 1, 3, {"sha": 1}, {"comb": 1})
    study = {field: dict.fromkeys(rows, row) for field, rows in PUBLISHED.items()}
    with (
        mock.patch("limbsmith.cli.commands.library.on_path", return_value={"x25519": 1.0}),
        mock.patch("limbsmith.cli.commands.ise_table.study", return_value=study),
    ):
        return {
            f"{label} {path}": kinds
            for label, commands in SAMPLES.items()
            for path, kinds in shape(
                json.loads(printed(f"limbsmith {command} --json", folder)) for command in commands
            ).items()
        }


def shape(documents):
    """By path, as jq writes one."""
    kinds = defaultdict(set)

    def visit(path, value):
        kinds[path if path.startswith(".") else f".{path}"].add(_TYPES[type(value)])
        if isinstance(value, list):
            for each in value:
                visit(f"{path}[]", each)
        elif isinstance(value, dict):
            for key, each in value.items():
                visit(f"{path}.{'*' if _BY_NAME.search(path) else key}", each)

    for document in documents:
        visit("", document)
    return {path: " or ".join(sorted(each)) for path, each in kinds.items()}
