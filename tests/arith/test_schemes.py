"""Every layout, product, fold and chain, in the interpreter against Python integers."""

import random
from itertools import product

import pytest

from limbsmith.arith.builder import UnfitError
from limbsmith.arith.exponents import inversion, square_root
from limbsmith.arith.folds import FOLDS
from limbsmith.arith.layout import Layout, layouts_of
from limbsmith.arith.methods import ORDERS
from limbsmith.fields.prime import PrimeField
from limbsmith.formulas.operations import operations
from limbsmith.ir.interpreter import run_routine
from limbsmith.ir.ops import MULTIPLIES
from limbsmith.ir.routine import unrolled
from limbsmith.prove.programs import prove
from limbsmith.workflows.check.comparison import extreme_limbs
from support.schemes import P25519, RADIX_51, RADIX_52, in_range, lowered, outputs_of, scheme, worth

CHAINS = ("sequential", "2-way", "3-way-from-top", "sequential-from-top", "parallel")


def test_the_published_fractional_layouts():
    assert Layout(PrimeField(P25519), 10, 255).positions == (
        0,
        26,
        51,
        77,
        102,
        128,
        153,
        179,
        204,
        230,
    )
    assert Layout(PrimeField(2**414 - 17), 16, 414).positions == (
        (0, 26, 52, 78, 104, 130, 156, 182, 207, 233, 259, 285, 311, 337, 363, 389)
    )


def test_limbs_may_overshoot_the_prime():
    widths = {layout.widths for layout in layouts_of(PrimeField(P25519), 5)}
    assert widths == {(51, 51, 51, 51, 51), (52, 52, 52, 52, 47)}
    assert (44, 44, 42) in {layout.widths for layout in layouts_of(PrimeField(2**130 - 5), 3)}


@pytest.mark.parametrize(("carries", "steps", "rounds"), [("sequential", 11, 11), ("2-way", 12, 6)])
def test_the_published_counts_in_radix_25_5(carries, steps, rounds):
    kernel = lowered("mul", scheme("portable32", 10, "fold-factors", carries, sign=True))
    (chain,) = kernel.carry_rounds
    assert (sum(map(len, chain)), len(chain)) == (steps, rounds)
    assert sum(op.kind in MULTIPLIES and "columns" in op.phase for op in kernel.program.ops) == 100


@pytest.mark.parametrize("p", [2**127 - 1, 2**154 - 1023, P25519], ids=["127", "154", "255"])
@pytest.mark.parametrize("target", ["portable32", "portable64", "avx2", "avx512ifma"])
def test_whatever_fits_is_right_and_proves(target, p):
    rng, field, fitted = random.Random(p), PrimeField(p), set()
    count = -(-field.bits // (26 if target in ("portable32", "avx2") else 51))
    for layout, fold, chain in product(layouts_of(field, count), FOLDS, CHAINS):
        method = rng.choice(ORDERS)
        of = scheme(
            target, count, fold, chain, p=p, span=layout.span, sign=layout.signed, product=method
        )
        name = rng.choice(("mul", "sqr"))
        try:
            kernel = lowered(name, of)
        except UnfitError:
            continue
        fitted.add((fold, layout.signed))
        prove(kernel.program, kernel.claim)
        for _ in range(4):
            a, b = (extreme_limbs(rng, of.stored) for _ in "ab")
            r = outputs_of(kernel.program, kernel.claim, {"a": a, "b": b})["r"]
            exact = worth(a, of.stored) * worth(b if name == "mul" else a, of.stored)
            assert (worth(r, of.stored) - exact) % p == 0, of
            assert in_range(r, of.stored), of
    assert {("fold-carried", False), ("fold-chained", False)} <= fitted
    assert (("fold-carried", True) in fitted) == (target != "avx512ifma")


def test_a_bias_is_a_multiple_of_p_above_its_minimums():
    rng = random.Random(1)
    for layout in layouts_of(PrimeField(2**154 - 1023), 4):
        for _ in range(20):
            minimums = [rng.getrandbits(rng.randrange(60)) - 1 for _ in range(4)]
            bias = layout.bias(minimums, 4)
            assert worth(bias, layout.carried) % (2**154 - 1023) == 0
            assert all(x >= least and x % 4 == 0 for x, least in zip(bias, minimums, strict=True))


def test_inversion_takes_254_squarings_and_few_products():
    calls = [call.program for call in unrolled(inversion(PrimeField(P25519)).body)]
    assert calls.count("sqr") == 254
    assert calls.count("mul") <= 12


@pytest.mark.parametrize("of", [RADIX_51, RADIX_52], ids=["51", "52"])
def test_routines_in_the_interpreter(of):
    field = of.layout.field
    programs = {name: lowered(name, of).program for name in operations(field)}
    a = of.layout.digits(P25519 - 4)
    inverse = run_routine(inversion(field), programs, {"a": a})["r"]
    assert worth(inverse, of.stored) % P25519 == pow(-4, -1, P25519)
    results = run_routine(square_root(field), programs, {"a": a})
    root = worth(results["r"], of.stored) % P25519
    assert (root * root % P25519, root % 2, results["found"]) == (P25519 - 4, 0, [1])
