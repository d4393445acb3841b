import random

import pytest

from limbsmith.arith.builder import UnfitError
from limbsmith.arith.rings.ntt import Shape
from limbsmith.arith.rings.remainders import ntt_product
from limbsmith.arith.rings.workshop import Workshop
from limbsmith.fields.rings import polynomial_ring
from limbsmith.ir.arrays.interpreter import run_procedure
from limbsmith.prove.arrays.proofs import prove_book
from limbsmith.targets.features import kernel_target
from limbsmith.targets.units import unit_of
from support.rings import SNTRUP761, operands, product

longer = pytest.mark.longer


@pytest.mark.parametrize(
    ("target", "q", "terms", "shape"),
    [
        ("portable32", 4591, {11: 1, 1: -1, 0: -1}, Shape(3, 3)),
        ("portable32", 3, {20: 1, 19: 1, 7: -1, 0: 1}, Shape(5, 3)),
        ("portable32", 257, {27: 1, 0: -3}, Shape(7, 3)),
        ("portable32", 32749, {33: 1}, Shape(9, 3)),
        ("portable32", 17, {64: 1, 0: 1}, Shape(1, 7)),
        ("aarch64-neon", 3329, {90: 1, 40: 5, 3: -1, 0: 2}, Shape(3, 6)),
        ("avx2", 4591, {5: 1, 1: -1, 0: -1}, Shape(3, 7)),
        ("avx2", 12289, {64: 1, 0: 1}, Shape(1, 7)),
        ("avx512", 3, {127: 1, 120: 1, 0: -1}, Shape(1, 8)),
        pytest.param("avx512", 3, {250: 1, 1: -1, 0: -1}, Shape(1, 9), marks=longer),
        pytest.param("avx2", 7, {300: 1, 1: -1, 0: -1}, Shape(5, 7), marks=longer),
    ],
)
def test_a_product_by_transforms_is_proved_and_right(target, q, terms, shape):
    ring, shop = polynomial_ring(q, terms), Workshop(unit_of(kernel_target(target)))
    name = ntt_product(shop, ring, shape, "mul", q // 2)
    book = shop.book([name])
    assert name in prove_book(book, shop.claims)
    for a in operands(random.Random(q), ring.degree, q // 2):
        r = run_procedure(book, name, {"a": a, "b": a[::-1]})["r"]
        assert r == product(ring, a, a[::-1]) + [0] * (len(r) - ring.degree)


@pytest.mark.parametrize(("bound", "primes"), [(2, (7681, 10753)), (2295, (7681, 10753, 12289))])
def test_a_small_factor_needs_fewer_primes(bound, primes):
    shop = Workshop(unit_of(kernel_target("avx512")))
    name = ntt_product(shop, SNTRUP761, Shape(3, 9), "mul", bound)
    assert shop.claims[name].value.method.moduli == primes


def test_two_small_factors_need_fewer_primes_still():
    ring, shop = (
        polynomial_ring(4591, {90: 1, 1: -1, 0: -1}),
        Workshop(unit_of(kernel_target("portable32"))),
    )
    name = ntt_product(shop, ring, Shape(3, 6), "mul", 1, first=1)
    book = shop.book([name])
    assert len(prove_book(book, shop.claims)[name].claim.value.method.moduli) == 2
    for a in operands(random.Random(1), ring.degree, 1):
        assert run_procedure(book, name, {"a": a, "b": a[::-1]})["r"][:90] == product(
            ring, a, a[::-1]
        )


def test_transforms_refuse_what_their_primes_cannot_tell():
    shop = Workshop(unit_of(kernel_target("avx2")))
    with pytest.raises(UnfitError, match="too few primes"):
        ntt_product(shop, SNTRUP761, Shape(1, 13), "mul", 2295)
