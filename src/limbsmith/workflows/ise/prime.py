"""The study's figures for P-192."""

from pathlib import Path

from limbsmith.arith.scheme import Scheme
from limbsmith.fields.curves.weierstrass import WEIERSTRASS_CURVES
from limbsmith.fields.prime import PrimeField
from limbsmith.formulas.curves.weierstrass import ends, ladder
from limbsmith.formulas.unreduced import reduction, whole_product
from limbsmith.plan.choices import Choices
from limbsmith.plan.module import Contents, Module
from limbsmith.plan.planner import plan
from limbsmith.prove.claim import ceiling
from limbsmith.prove.programs import prove
from limbsmith.simulator.core import Core
from limbsmith.targets.target import Target
from limbsmith.workflows.ise.bench import FUNCTIONS, Bench, Curve, Point, samples

_CURVE = WEIERSTRASS_CURVES["P-192"]
_P, _SIZE = _CURVE.modulus, _CURVE.byte_length
_END = 1 << 8 * _SIZE


def optimised(target: Target, core: Core, elf: Path) -> dict[str, int]:
    """With word additions."""
    module = _module(target, "solinas")
    scheme = module.scheme
    assert isinstance(scheme, Scheme)
    parts = (
        whole_product("mul_wide", scheme, "ab"),
        whole_product("sqr_wide", scheme, "aa"),
        reduction("reduce", scheme),
    )
    proofs = [prove(part.program, part.claim) for part in parts]
    bench = Bench(elf, _STUDIED.sources(module, proofs), core)
    given, wide = samples(_END, _P - 1, _P), samples(_END**2, _P**2, _P * (_END - 1), _END**2 - _P)
    return {
        "add": bench.operation("fe_add", [_SIZE] * 3, given, lambda r, a, b: (a + b - r) % _P == 0),
        "mul": bench.operation(
            "fe_mul_wide", (2 * _SIZE, _SIZE, _SIZE), given, lambda r, a, b: r == a * b
        ),
        "sqr": bench.operation("fe_sqr_wide", (2 * _SIZE, _SIZE), given, lambda r, a: r == a * a),
        "reduce": bench.operation(
            "fe_reduce", (_SIZE, 2 * _SIZE), wide, lambda r, a: (a - r) % _P == 0
        ),
        "scalarmult": _STUDIED.cycles(bench, _SIZE),
    }


def generic(target: Target, core: Core, elf: Path) -> dict[str, int]:
    """With Montgomery's reduction, by product scanning."""
    module = _module(target, "montgomery-product")
    bench, most = Bench(elf, _STUDIED.sources(module), core), ceiling(module.scheme.stored)
    given = samples(most + 1)

    def is_product(r: int, *factors: int) -> bool:
        return r <= most and (factors[0] * factors[-1] - r * _END) % _P == 0

    return {
        "montgomery_mul": bench.operation("fe_mul", [_SIZE] * 3, given, is_product),
        "montgomery_sqr": bench.operation("fe_sqr", [_SIZE] * 2, given, is_product),
        "scalarmult_generic": _STUDIED.cycles(bench, _SIZE),
    }


def _module(target: Target, method: str) -> Module:
    loops = (ends(_CURVE), ladder())
    contents = Contents(FUNCTIONS, loops, tuple(loop.name for loop in loops))
    return plan(PrimeField(_P), target, Choices(reduction=method), contents).module


def _sum(first: Point, second: Point) -> Point:
    (x1, y1), (x2, y2) = first, second
    rise, run = (3 * x1 * x1 - 3, 2 * y1) if first == second else (y2 - y1, x2 - x1)
    slope = rise * pow(run, -1, _P)
    x = (slope * slope - x1 - x2) % _P
    return x, (slope * (x1 - x) - y1) % _P


_STUDIED = Curve("prime_curve.h", _CURVE.base, _CURVE.order, _sum)
