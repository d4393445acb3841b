"""The arguments and options that several commands share."""

from collections.abc import Sequence

from click import Argument

from limbsmith.cli.grammar import names
from limbsmith.cli.grammar.kinds import Name, Option, Place

FILE, FOLDER = Place("file"), Place("dir")

# Several words are one field, so that 2^255 - 19 needs no quotes.
FIELD = Argument(["field"], metavar="FIELD", nargs=-1, required=True, type=Name(names.fields))
JSON = Option("use_json --json", "Print JSON.", is_flag=True, default=False)
PLAN = Option("plan_file --plan", "Use a plan that `tune` saved.", metavar="FILE", type=FILE)
FORMULA = Option(
    "formula_file --formula",
    "Run this Python file, and fuse each of its public functions into one C function.",
    metavar="FILE",
    type=FILE,
)
COMPILER = (
    Option("--cc", "The C compiler.  [default: $CC, or cc]", metavar="COMMAND"),
    Option("--cflags", "Its flags.", metavar="FLAGS", default="-O2", show_default=True),
)


def target(text: str = "", default: str | None = None, *, multiple: bool = False) -> Option:
    return Option(
        "--target -t",
        f"A name from `limbsmith targets`, or native. {text}".strip(),
        metavar="TARGET",
        type=Name(names.targets),
        default=default,
        show_default=True,
        multiple=multiple,
    )


def c_name(default: str) -> Option:
    text = "Of the files, and the prefix of the C names."
    return Option("--name", text, metavar="NAME", default=default, show_default=True)


def _listed(values: Sequence[str]) -> str:
    return ", ".join(values)


LIMBS = Option("--limbs", "Pin the number of limbs.", metavar="N", type=int)
RADIX = Option("--radix", "Pin the bits in a limb, such as 25.5.", metavar="BITS", type=float)
SIGNED = Option("--signed/--unsigned", "Pin the sign of the limbs.", default=None)
PRODUCT = Option(
    "--product",
    lambda: (
        f"Pin: {_listed(names.prime_products())}; a depth may follow, as in karatsuba-2. "
        f"Baselines for a binary field: {_listed(names.binary_baselines())}. For a ring: "
        f"{_listed(names.ring_products())}, or levels such as "
        "toom-3,karatsuba-refined-2,schoolbook."
    ),
    metavar="METHOD",
    type=Name(names.products),
)
REDUCTION = Option(
    "--reduction",
    lambda: (
        f"Pin: {_listed(names.prime_reductions())}. "
        f"For a binary field: {_listed(names.binary_reductions())}."
    ),
    metavar="METHOD",
    type=Name(names.reductions),
)
CARRIES = Option(
    "--carries",
    "Pin: sequential, N-way or parallel; -from-top may follow.",
    metavar="CHAIN",
    type=Name(names.chains),
)
CHOICES = (LIMBS, RADIX, SIGNED, PRODUCT, REDUCTION, CARRIES)
