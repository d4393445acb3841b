"""Every command with its options and examples. Nothing here imports the generator."""

from collections.abc import Callable

import click

from limbsmith.cli import completion
from limbsmith.cli.grammar import names, options
from limbsmith.cli.grammar.kinds import Command, Group, Name, Option
from limbsmith.cli.grammar.options import (
    CHOICES,
    COMPILER,
    FIELD,
    FILE,
    FOLDER,
    FORMULA,
    JSON,
    PLAN,
)

_FIELD = """

FIELD is a prime such as 2^255-19, a binary field such as 'GF(2^233)', a ring such as
'GF(4591)[x]/(x^761-x-1)', or a name from `limbsmith fields`."""
_PLAN_OR_NATIVE = options.target("[default: the plan's, or native]")

_GEN = Command(
    "gen",
    "gen.gen",
    "Plan, prove and print a field as DIR/NAME.h and DIR/NAME.c." + _FIELD,
    (
        FIELD,
        options.target("May be repeated.  [default: the plan's, or portable64]", multiple=True),
        Option(
            "--output -o",
            "Where to write; it is created.",
            metavar="DIR",
            type=FOLDER,
            default=".",
            show_default=True,
        ),
        options.c_name("fe"),
        PLAN,
        FORMULA,
        *CHOICES,
    ),
    "limbsmith gen '2^255-19' -t native -o out --name fe",
    plans=True,
)
_EXPLAIN = Command(
    "explain",
    "explain.explain",
    "Show a field's layout, bounds, carry chain and costs, and the runners-up." + _FIELD,
    (
        FIELD,
        _PLAN_OR_NATIVE,
        JSON,
        Option(
            "--karatsuba",
            "Also count each level and variant of Karatsuba's method.",
            is_flag=True,
            default=False,
        ),
        PLAN,
        FORMULA,
        *CHOICES,
    ),
    "limbsmith explain curve25519 -t avx2 --limbs 10",
    plans=True,
)
_TUNE = Command(
    "tune",
    "tune.tune",
    "Time the leading candidates on this CPU, and save the fastest for `gen --plan`." + _FIELD,
    (
        FIELD,
        options.target("This CPU must run it.", "native"),
        Option("--output -o", "The file to write.", metavar="PLAN", type=FILE, required=True),
        *COMPILER,
        *CHOICES,
    ),
    "limbsmith tune '2^255-19' -o plan.json",
    plans=True,
)
_CHECK = Command(
    "check",
    "check.check",
    "Compile a field, and check the machine code for right answers and constant time." + _FIELD,
    (FIELD, _PLAN_OR_NATIVE, *COMPILER, PLAN, *CHOICES),
    "limbsmith check '2^255-19' --cflags '-O3 -fno-strict-aliasing'",
    plans=True,
)
_HASH = Command(
    "hash",
    "hashing.hash_",
    "Plan and prove a polynomial hash such as Poly1305's, and with -o print it as C.\n\n"
    "FIELD is a prime such as 2^130-5, or a prime's name from `limbsmith fields`.",
    (
        FIELD,
        options.target(default="portable64"),
        Option(
            "--length",
            "Of the messages to plan for.",
            metavar="BYTES",
            default=16384,
            show_default=True,
        ),
        Option("--groups", "Pin the blocks to a carry, in each lane.", metavar="K", type=int),
        Option("--output -o", "Write the code there; it is created.", metavar="DIR", type=FOLDER),
        options.c_name("hash"),
        JSON,
        *(choice for choice in CHOICES if choice is not options.SIGNED),
    ),
    "limbsmith hash poly1305 -t power9 --radix 44 --groups 4 --carries sequential",
    plans=True,
)
_TARGETS = Command(
    "targets",
    "targets.targets",
    "List every target, and which of them run here.",
    (JSON,),
    "limbsmith targets --json",
)
_FIELDS = Command(
    "fields",
    "fields.fields",
    "List the fields and rings that have names.",
    (JSON,),
    "limbsmith fields --json",
)
_SPEED = Command(
    "speed",
    "library.speed",
    "Time the library on every path that this CPU runs.",
    (JSON,),
    "limbsmith speed --json",
)
_SELFTEST = Command(
    "selftest",
    "library.selftest",
    "Check known answers on every path that this CPU runs.",
    (),
    "limbsmith selftest",
)

_ELF = """

ELF is a statically linked MIPS32 program, and each ARGUMENT is passed to it. With --call they are
numbers or symbols, and are passed to the function."""
_PROGRAM = (
    click.Argument(["elf"], metavar="ELF", type=FILE),
    click.Argument(["arguments"], metavar="[ARGUMENT]...", nargs=-1),
    Option("--call", "Run this function, not the whole program.", metavar="FUNCTION"),
)
_CORE = (
    Option(
        "--multiplier",
        lambda: f"{', '.join(names.multipliers())}.",
        metavar="SIZE",
        type=Name(names.multipliers),
        default="32x16",
        show_default=True,
    ),
    Option(
        "--without",
        lambda: f"Leave out of the extension: {', '.join(names.instructions())}. May be repeated.",
        metavar="INSTRUCTION",
        type=Name(names.instructions),
        multiple=True,
    ),
)
_TIMING = (
    Option(
        "early --early-finish",
        "Skip passes for a short rt, as the real 4Km does.",
        is_flag=True,
        default=False,
    ),
    Option(
        "limit --max-cycles",
        "Give up after so many cycles.",
        metavar="N",
        type=click.IntRange(min=1),
        default=100_000_000,
        show_default=True,
    ),
)
_ISE_TABLE = Command(
    "table",
    "ise_table.table",
    "Generate, compile, simulate and check the study of the extension.",
    (
        JSON,
        Option("--keep", "Save the ELF files, and their sources.", metavar="DIR", type=FOLDER),
        *_CORE,
        Option(
            "--drop-each",
            "Add a column without each instruction in turn.",
            is_flag=True,
            default=False,
        ),
    ),
    "limbsmith ise table --drop-each --keep study",
    plans=True,
)
_ISE_RUN = Command(
    "run",
    "ise.run",
    "Run a program, and report its cycles by function and its stalls by cause." + _ELF,
    (
        *_PROGRAM,
        *_CORE,
        *_TIMING,
        Option(
            "--trace",
            "Print each instruction; with --json, to stderr.",
            is_flag=True,
            default=False,
        ),
        JSON,
    ),
    "limbsmith ise run program.elf --multiplier 32x12",
)
_ISE_CHECK = Command(
    "check",
    "ise.check",
    "Check that a program's branches, addresses and cycles are the same for several secrets."
    + _ELF,
    (
        *_PROGRAM,
        Option("--secret", "The variable that is secret.", metavar="VARIABLE", required=True),
        *_CORE,
        *_TIMING,
    ),
    "limbsmith ise check program.elf --secret key --early-finish",
)
_ISE = Group(
    "ise",
    "Simulate a MIPS32 4Km with the multiply extension.",
    (_ISE_TABLE, _ISE_RUN, _ISE_CHECK),
    "limbsmith ise table",
    "limbsmith ise run program.elf",
)


def _instead(
    action: Callable[[str], None],
) -> Callable[[click.Context, click.Parameter, str | None], None]:
    """For an option that stands in place of a command."""

    def callback(context: click.Context, _: click.Parameter, value: str | None) -> None:
        if value and not context.resilient_parsing:
            action(value)
            context.exit()

    return callback


def _print_version(_: object) -> None:
    from importlib import metadata

    print(f"limbsmith {metadata.version('limbsmith')}")


def _for_a_shell(name: str, text: str, action: Callable[[str], None]) -> Option:
    return Option(
        name,
        f"{text} {', '.join(completion.shells())}.  [default: $SHELL]",
        metavar="[SHELL]",
        type=Name(completion.shells),
        is_flag=False,
        flag_value=completion.LOGIN_SHELL,
        expose_value=False,
        callback=_instead(action),
    )


LIMBSMITH = Group(
    "limbsmith",
    "Proved, constant-time finite-field arithmetic, generated for your CPU.",
    (_GEN, _EXPLAIN, _TUNE, _CHECK, _HASH, _TARGETS, _FIELDS, _SPEED, _SELFTEST, _ISE),
    "limbsmith gen '2^127-1' -o out",
    "limbsmith gen --help",
    params=(
        Option(
            "--version",
            "Print the version.",
            is_flag=True,
            default=False,
            expose_value=False,
            callback=_instead(_print_version),
        ),
        _for_a_shell("--install-completion", "Set up completion for", completion.install),
        _for_a_shell("--show-completion", "Print the completion script for", completion.show),
    ),
)
