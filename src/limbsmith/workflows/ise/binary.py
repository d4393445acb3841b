"""The study's figures for GF(2^191) and the curve c2tnb191v1."""

from pathlib import Path

from limbsmith.arith.binary.scheme import MONTGOMERY, BinaryScheme
from limbsmith.fields.curves.binary import BINARY_CURVES
from limbsmith.fields.exact import exact
from limbsmith.formulas.binary_parts import lower_part
from limbsmith.formulas.curves.lopez_dahab import ladder
from limbsmith.ir.ops import carryless
from limbsmith.plan.binary import cost_in, plan_binary
from limbsmith.plan.choices import Choices
from limbsmith.plan.module import Contents
from limbsmith.plan.planner import Plan
from limbsmith.prove.binary.programs import prove_binary
from limbsmith.prove.claim import Proof, ceiling
from limbsmith.simulator.core import Core
from limbsmith.targets.target import Target
from limbsmith.workflows.ise.bench import FUNCTIONS, Bench, Curve, Point, samples

_CURVE = BINARY_CURVES["c2tnb191v1"]
_FIELD = _CURVE.field
_PARTS = ("mul_wide", "sqr_wide", "reduce")
_EXACT, _SIZE = exact(_FIELD), _FIELD.byte_length


def optimised(target: Target, core: Core, elf: Path, product: str | None = None) -> dict[str, int]:
    """With a fold, and with the best constant-time product unless one is named."""
    plan = _plan(target, Choices(product=product))
    sources = _STUDIED.sources(plan.module, [_best_part(name, plan) for name in _PARTS])
    bench, end = Bench(elf, sources, core), ceiling(plan.module.scheme.stored) + 1
    given, wide = samples(end), samples(1 << carryless(end - 1, end - 1).bit_length())
    return {
        "add": bench.operation("fe_add", [_SIZE] * 3, given, lambda r, a, b: r == a ^ b),
        "mul": bench.operation(
            "fe_mul_wide", (2 * _SIZE, _SIZE, _SIZE), given, lambda r, a, b: r == carryless(a, b)
        ),
        "sqr": bench.operation(
            "fe_sqr_wide", (2 * _SIZE, _SIZE), given, lambda r, a: r == carryless(a, a)
        ),
        "reduce": bench.operation(
            "fe_reduce", (_SIZE, 2 * _SIZE), wide, lambda r, a: r < end and not _EXACT.reduce(r ^ a)
        ),
        "scalarmult": _STUDIED.cycles(bench, _SIZE),
    }


def generic(target: Target, core: Core, elf: Path) -> dict[str, int]:
    """With Montgomery's reduction."""
    module = _plan(target, Choices(reduction=MONTGOMERY)).module
    bench, end = Bench(elf, _STUDIED.sources(module), core), ceiling(module.scheme.stored) + 1

    def is_product(r: int, *factors: int) -> bool:
        return r < end and not _EXACT.reduce(r << 8 * _SIZE ^ carryless(factors[0], factors[-1]))

    return {
        "montgomery_mul": bench.operation("fe_mul", [_SIZE] * 3, samples(end), is_product),
        "montgomery_sqr": bench.operation("fe_sqr", [_SIZE] * 2, samples(end), is_product),
        "scalarmult_generic": _STUDIED.cycles(bench, _SIZE),
    }


def _plan(target: Target, choices: Choices) -> Plan:
    loop = ladder(_CURVE)
    contents = Contents((*FUNCTIONS, "is_zero"), (loop,), (loop.name,))
    return plan_binary(_FIELD, target, choices, contents)


def _best_part(name: str, plan: Plan) -> Proof:
    """The planner judges a product together with its reduction. Alone, another may be better."""
    winner = plan.winner.scheme
    parts = (
        lower_part(name, scheme)
        for each in (plan.winner, *plan.runners_up * (name == "mul_wide"))
        if isinstance(scheme := each.scheme, BinaryScheme) and scheme.reduction == winner.reduction
    )
    return prove_binary(*min(parts, key=lambda part: cost_in(winner, part[0]).score))


def _sum(first: Point, second: Point) -> Point:
    (x1, y1), (x2, y2) = first, second
    rise, run = (_EXACT.mul(x1, x1) ^ y1, x1) if first == second else (y1 ^ y2, x1 ^ x2)
    slope = _EXACT.mul(rise, _EXACT.inverse(run))
    x = _EXACT.mul(slope, slope ^ 1) ^ x1 ^ x2 ^ _CURVE.a
    return x, _EXACT.mul(slope, x1 ^ x) ^ x ^ y1


_STUDIED = Curve("binary_curve.h", _CURVE.base, _CURVE.order, _sum)
