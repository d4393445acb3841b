"""Every product with every reduction, for each shape of prime, against Python integers."""

import random
from itertools import product

import pytest

from limbsmith.arith.builder import UnfitError
from limbsmith.arith.carries import Chain
from limbsmith.arith.methods import (
    KARATSUBAS,
    MONTGOMERY,
    ORDERS,
    REDUCTIONS,
    layouts_for,
    product_named,
    reductions_for,
    why_not,
)
from limbsmith.arith.scheme import Scheme
from limbsmith.errors import InputError
from limbsmith.fields.prime import PrimeField
from limbsmith.ir.ops import MULTIPLIES
from limbsmith.prove.programs import prove
from limbsmith.targets import TARGETS
from support.breaking import breaks, hostile_inputs
from support.primes import PRIMES
from support.schemes import P25519, lowered, scheme

DEEP = [f"{name}-{depth}" for name in KARATSUBAS for depth in (2, 3)]
SHAPES = ("2^31-1", "babybear", "2^127-1", "secp256k1", "P-192", "P-224", "bn254", "shapeless-128")


def kernels(target, p, reduction, method):
    """A product and a square in the fewest limbs that fit, or None."""
    field, target = PrimeField(p), TARGETS[target]
    least = -(-field.bits // target.factor_bits)
    for count in range(least, 2 * least + 2):
        for layout in layouts_for(field, target, reduction, count):
            try:
                of = Scheme(target, layout, method, reduction, Chain())
                return [lowered(name, of) for name in ("mul", "sqr")]
            except UnfitError:
                continue
    return None


def check(kernel, rng):
    prove(kernel.program, kernel.claim)
    for _ in range(6):
        assert not breaks(kernel.program, kernel.claim, hostile_inputs(rng, kernel.claim))


def multiplications(kernel):
    return sum(op.kind in (*MULTIPLIES, "mul", "mullo") for op in kernel.program.ops)


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize("target", TARGETS)
def test_every_reduction_that_serves_a_prime_is_right_and_proves(target, name, campaign):
    rng, p, fitted = random.Random(name), PRIMES[name], set()
    if TARGETS[target].accumulator_bits and p >> 192 and campaign != "full":
        pytest.skip("left to the full campaign")
    usable = [r for r in REDUCTIONS if not why_not(r, PrimeField(p), TARGETS[target])]
    methods = [*ORDERS, *KARATSUBAS, *DEEP]
    for reduction in usable:
        for method in methods if campaign == "full" else [rng.choice(ORDERS), rng.choice(methods)]:
            for kernel in kernels(target, p, reduction, method) or ():
                check(kernel, rng)
                fitted.add(reduction)
    # These two need headroom that not every prime leaves.
    assert fitted >= set(usable) - {"fold-factors", "fold-columns"} >= set(MONTGOMERY)


@pytest.mark.parametrize("target", TARGETS)
def test_every_product_is_right_and_gives_code_of_its_own(target):
    rng, programs = random.Random(target), set()
    words = TARGETS[target].carry_flags
    methods = [*ORDERS[not words :], *KARATSUBAS, "karatsuba-refined-2"]
    p = 2**255 - 19 if TARGETS[target].accumulator_bits else 2**414 - 17
    for method in methods:
        pair = kernels(target, p, "fold-bits" if words else "fold-columns", method)
        for kernel in pair:
            check(kernel, rng)
        # Two limbs by two are three multiply-sums, square or not.
        may_tie = TARGETS[target].multiplies_in_pairs and method.endswith("-2")
        assert multiplications(pair[1]) < multiplications(pair[0]) + may_tie
        assert len(pair[1].program.ops) < len(pair[0].program.ops)
        programs.add(pair[0].program)
    assert len(programs) == len(methods)


@pytest.mark.parametrize("variant", KARATSUBAS)
@pytest.mark.parametrize(("depth", "published"), [(1, 192), (2, 144), (3, 108)])
def test_the_published_counts_of_products_for_curve41417(variant, depth, published):
    method = f"{variant}-{depth}"
    of = scheme("portable32", 16, "fold-columns", p=2**414 - 17, sign=True, product=method)
    kernel = lowered("mul", of)
    ops = {op.out: op for op in kernel.program.ops}
    products = [op for op in ops.values() if op.kind in MULTIPLIES]
    assert sum(ops[op.args[1]].kind != "const" for op in products) == published
    check(kernel, random.Random(depth))


@pytest.mark.parametrize(("reduction", "order"), list(product(MONTGOMERY, ("schoolbook", "comba"))))
@pytest.mark.parametrize(("target", "in_a_row"), [("x86-64", 1), ("x86-adx", 2)])
def test_a_friendly_low_word_saves_multiplications(reduction, order, target, in_a_row):
    """With `mulx`, the word 2^32 of P-256 is multiplied by too, in place of two shifts."""
    counts = {
        name: multiplications(kernels(target, PRIMES[name], reduction, order)[0])
        for name in ("shapeless-256", "P-256")
    }
    # A last row that subtracts needs only the high half of its first product.
    dense = 2 * 4 * 4 + 4 - (reduction == "montgomery-operand")
    assert counts == {"shapeless-256": dense, "P-256": 4 * 4 + 4 * in_a_row}


def test_solinas_reduction_only_adds_words():
    assert multiplications(kernels("x86-64", PRIMES["P-192"], "solinas", "comba")[0]) == 3 * 3
    assert multiplications(kernels("portable64", PRIMES["curve448"], "solinas", "comba")[0]) == 64


@pytest.mark.parametrize(
    ("name", "limbs", "words"),
    [
        ("2^127-1", {"fold"}, {"fold"}),
        ("2^256-189", {"fold"}, {"fold"}),
        ("P-256", {"solinas", "montgomery"}, {"solinas", "montgomery"}),
        ("curve448", {"solinas", "montgomery"}, {"solinas", "montgomery"}),
        ("bn254", {"montgomery"}, {"montgomery"}),
        ("babybear", {"montgomery"}, {"montgomery"}),
    ],
)
def test_the_shape_decides_which_reductions_are_tried(name, limbs, words):
    for target, expected in (("avx2", limbs), ("x86-64", words)):
        tried = reductions_for(PrimeField(PRIMES[name]), TARGETS[target])
        assert {reduction.partition("-")[0] for reduction in tried} == expected


def test_reduced_karatsuba_is_refused_with_montgomerys_reduction():
    for target, count, span in (("x86-64", 4, 256), ("portable64", 5, 260)):
        of = scheme(target, count, MONTGOMERY[0], p=P25519, span=span, product="karatsuba-reduced")
        with pytest.raises(UnfitError, match="cannot shorten"):
            lowered("mul", of)


def test_products_are_named_in_one_way():
    assert str(product_named(" Karatsuba-1")) == "karatsuba"
    assert [str(product_named(name)) for name in DEEP] == DEEP
    for name in ("karatsuba-0", "karatsuba-7", "comba-2", ""):
        with pytest.raises(InputError, match="unknown product"):
            product_named(name)
