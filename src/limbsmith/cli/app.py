"""The `limbsmith` command, and its exit statuses: 0 done, 2 bad input, 1 anything else."""

import io
import sys
from importlib import metadata
from typing import Annotated

import typer

from limbsmith.cli import fields, generator, hashing, library, tuning
from limbsmith.errors import InputError, LimbsmithError
from limbsmith.formulas.signatures import MAX_OPERATIONS
from limbsmith.plan.garbage import collect_seldom

app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (
    generator.gen,
    generator.explain,
    tuning.tune,
    generator.check,
    generator.targets,
    fields.fields,
    library.speed,
    library.selftest,
):
    app.command()(_command)
app.command("hash")(hashing.hash_)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"limbsmith {metadata.version('limbsmith')}")
        raise typer.Exit


@app.callback()
def _options(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Proved, constant-time finite-field arithmetic, generated for your CPU."""


def main() -> None:
    collect_seldom()
    # A formula's longest sum nests as deep as it has operations, at a few frames for each.
    sys.setrecursionlimit(8 * MAX_OPERATIONS)
    # A path may hold characters that the terminal's encoding lacks.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="limbsmith")
    except LimbsmithError as error:
        print(f"limbsmith: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
