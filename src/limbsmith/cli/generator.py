"""The commands of the generator: gen, explain, check and targets."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from limbsmith.arith.binary import scheme as binary
from limbsmith.arith.methods import PRODUCTS, REDUCTIONS
from limbsmith.cli.explanation import as_json, as_text
from limbsmith.cli.karatsuba import karatsuba_as_json, karatsuba_as_text
from limbsmith.cli.rings import gen_ring, ring_as_json, ring_as_text, ring_in
from limbsmith.cli.tables import table
from limbsmith.errors import InputError, LimbsmithError
from limbsmith.plan.choices import Choices
from limbsmith.targets import TARGETS
from limbsmith.targets.portable import PORTABLE64
from limbsmith.toolchain.host import native_target, runs_here
from limbsmith.workflows.check import check as checks_of
from limbsmith.workflows.check import check_ring
from limbsmith.workflows.explain import explain as explanation_of
from limbsmith.workflows.fields import target_for
from limbsmith.workflows.generate import generate
from limbsmith.workflows.karatsuba import karatsuba_table
from limbsmith.workflows.rings.explain import explain_ring
from limbsmith.workflows.rings.generate import RingRequest

# Several words are one field, so that 2^255 - 19 needs no quotes.
Field = Annotated[
    list[str],
    Argument(
        metavar="FIELD",
        help="A prime such as 2^255-19, a binary field such as GF(2^233), a ring such as "
        "GF(4591)[x]/(x^761-x-1), or a name.",
    ),
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Limbs = Annotated[int | None, Option(metavar="N", help="Pin the number of limbs.")]
Radix = Annotated[
    float | None, Option(metavar="BITS", help="Pin the bits in a limb, such as 25.5.")
]
Signed = Annotated[bool | None, Option("--signed/--unsigned", help="Pin the sign of the limbs.")]
Product = Annotated[
    str | None,
    Option(
        metavar="METHOD",
        help=f"Pin: {', '.join(PRODUCTS)}; a depth may follow, as in karatsuba-2. "
        f"Baselines for a binary field: {', '.join(binary.BASELINES)}. "
        "For a ring: ntt, published, or levels such as toom-3,karatsuba-refined-2,schoolbook.",
    ),
]
Reduction = Annotated[
    str | None,
    Option(
        metavar="METHOD",
        help=f"Pin: {', '.join(REDUCTIONS)}. For a binary field: {', '.join(binary.REDUCTIONS)}.",
    ),
]
Carries = Annotated[
    str | None,
    Option(metavar="CHAIN", help="Pin: sequential, N-way or parallel; -from-top may follow."),
]
PlanFile = Annotated[
    Path | None,
    Option("--plan", metavar="FILE", readable=False, help="Use a plan that `tune` saved."),
]
FormulaFile = Annotated[
    Path | None,
    Option(
        "--formula",
        metavar="FILE",
        readable=False,
        help="Run this Python file, and fuse each of its public functions into one C function.",
    ),
]
OneTarget = Annotated[
    str | None, Option("--target", "-t", metavar="TARGET", help="[default: the plan's, or native]")
]
Cc = Annotated[str | None, Option(metavar="COMMAND", help="[default: $CC, or cc]")]
Cflags = Annotated[str, Option(metavar="FLAGS", help="In place of the default.")]


def gen(
    field: Field,
    *,
    target: Annotated[
        list[str] | None,
        Option(
            "--target",
            "-t",
            metavar="TARGET",
            help="May be repeated. [default: the plan's, or portable64]",
        ),
    ] = None,
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="Created.")] = Path(),
    name: Annotated[str, Option(metavar="PREFIX", help="Of the files and the C names.")] = "fe",
    plan_file: PlanFile = None,
    formula_file: FormulaFile = None,
    limbs: Limbs = None,
    radix: Radix = None,
    signed: Signed = None,
    product: Product = None,
    reduction: Reduction = None,
    carries: Carries = None,
) -> None:
    """Plan, prove and print a field as DIR/NAME.h and DIR/NAME.c.

    Example: limbsmith gen 2^255-19 -t native -o out --name fe
    """
    names = target or ([] if plan_file else [PORTABLE64.name])
    if ring := ring_in(
        field,
        limbs=limbs,
        radix=radix,
        signed=signed,
        reduction=reduction,
        carries=carries,
        formula=formula_file,
    ):
        request = RingRequest(ring, names, product, plan_file)
        print("\n".join(gen_ring(request, output, name, unasked=not (target or plan_file))))
        return
    choices = Choices(limbs, radix, signed, product, reduction, carries)
    done = generate(" ".join(field), names, output, name, choices, plan_file, formula_file)
    for plan in done.plans:
        scheme = plan.module.scheme
        print(f"{scheme.layout.field.brief} on {scheme.target.name}: {scheme}; proved")
        if isinstance(scheme, binary.BinaryScheme) and scheme.leaks:
            print(binary.LEAK)
    if fused := done.plans[0].module.formulas:
        print(f"formulas: {', '.join(f'{name}_{proof.name}' for proof in fused)}")
    print(f"wrote {' and '.join(map(str, done.paths))}")
    native = target_for(done.plans[0].module.scheme.layout.field, "native")
    if not (target or plan_file) and native.level > PORTABLE64.level:
        print(f"This CPU also runs {native.name}, which is faster: add -t native.")


def explain(
    field: Field,
    *,
    target: OneTarget = None,
    use_json: AsJson = False,
    karatsuba: Annotated[
        bool, Option("--karatsuba", help="Also count each level and variant of Karatsuba's method.")
    ] = False,
    plan_file: PlanFile = None,
    formula_file: FormulaFile = None,
    limbs: Limbs = None,
    radix: Radix = None,
    signed: Signed = None,
    product: Product = None,
    reduction: Reduction = None,
    carries: Carries = None,
) -> None:
    """Show the layout, bounds, carry chain and costs, and the runners-up.

    Example: limbsmith explain curve25519 -t avx2 --limbs 10
    """
    target = _or_native(target, plan_file)
    if ring := ring_in(
        field,
        limbs=limbs,
        radix=radix,
        signed=signed,
        reduction=reduction,
        carries=carries,
        formula=formula_file,
        karatsuba=karatsuba or None,
    ):
        found = explain_ring(RingRequest(ring, [target] if target else [], product, plan_file))
        print(json.dumps(ring_as_json(found)) if use_json else "\n".join(ring_as_text(found)))
        return
    choices = Choices(limbs, radix, signed, product, reduction, carries)
    explanation = explanation_of(" ".join(field), target, choices, plan_file, formula_file)
    fields, lines = as_json(explanation), list(as_text(explanation))
    if karatsuba:
        if isinstance(explanation.scheme, binary.BinaryScheme):
            raise InputError("--karatsuba counts the columns of a prime field's limbs")
        counts = karatsuba_table(explanation.scheme)
        fields["karatsuba"] = karatsuba_as_json(counts)
        lines += ["", *karatsuba_as_text(counts)]
    print(json.dumps(fields) if use_json else "\n".join(lines))


def check(
    field: Field,
    *,
    target: OneTarget = None,
    cc: Cc = None,
    cflags: Cflags = "-O2",
    plan_file: PlanFile = None,
    limbs: Limbs = None,
    radix: Radix = None,
    signed: Signed = None,
    product: Product = None,
    reduction: Reduction = None,
    carries: Carries = None,
) -> None:
    """Compile a field, and check the machine code for right answers and constant time.

    Example: limbsmith check 2^255-19 --cc clang --cflags "-O3 -march=native"
    """
    target, failures = _or_native(target, plan_file), []
    if ring := ring_in(
        field, limbs=limbs, radix=radix, signed=signed, reduction=reduction, carries=carries
    ):
        rows = check_ring(
            RingRequest(ring, [target] if target else [], product, plan_file), cc, cflags
        )
    else:
        choices = Choices(limbs, radix, signed, product, reduction, carries)
        rows = checks_of(" ".join(field), target, cc, cflags, choices, plan_file)
    for row in rows:
        print(f"{row.subject:<13}{row.verdict:<13}{row.detail}", flush=True)
        failures += [row.subject] * (row.verdict == "FAILED")
    if failures:
        raise LimbsmithError(f"{' and '.join(failures)} failed: do not use this build")


def _or_native(target: str | None, plan_file: Path | None) -> str | None:
    """None leaves the target to the plan."""
    return "native" if target is None and plan_file is None else target


def targets(*, use_json: AsJson = False) -> None:
    """List every target, and which of them run here.

    Example: limbsmith targets --json
    """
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
