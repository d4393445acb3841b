"""Sums of several products: one carry for all, and a split where the accumulators are too small."""

import random
from dataclasses import replace

import pytest

from limbsmith.arith.builder import UnfitError
from limbsmith.fields.expressions import variable
from limbsmith.formulas.formula import Formula
from limbsmith.formulas.lowering import lower
from limbsmith.ir.ops import MULTIPLIES
from limbsmith.prove.programs import prove
from limbsmith.workflows.check.comparison import extreme_limbs
from support.schemes import (
    CLASSICS,
    IN_LIMBS,
    RADIX_25_5,
    RADIX_51,
    RADIX_52,
    SHAPED,
    in_range,
    outputs_of,
    scheme,
    worth,
)

SCHEMES = {name: CLASSICS[name] for name in (*IN_LIMBS, "x86-adx")}
SCHEMES |= {name: SHAPED[name] for name in ("P-256 by rows", "P-256 in halves", "bn254 in limbs")}
SCHEMES |= {
    f"{each.target.name} by pairs": replace(each, product="karatsuba-pairs")
    for each in (
        scheme("portable64", 5, "fold-columns"),
        scheme("avx2", 10, "fold-carried"),
        scheme("avx512ifma", 3, "fold-columns", p=2**130 - 5, span=132),
    )
}


def dot(count):
    """c + a0 b0 + a1 b1 + ..."""
    inputs = {name: variable(name) for i in range(count) for name in (f"a{i}", f"b{i}")}
    inputs["c"] = variable("c")
    total = sum((inputs[f"a{i}"] * inputs[f"b{i}"] for i in range(count)), inputs["c"])
    return Formula("dot", inputs, {"r": total}, dict.fromkeys([*inputs, "r"], "limbs"))


def check(kernel, count, of):
    prove(kernel.program, kernel.claim)
    rng, p, shape = random.Random(count), of.layout.field.modulus, of.stored
    for _ in range(5):
        limbs = {name: extreme_limbs(rng, shape) for name in kernel.claim.inputs}
        x = {name: worth(each, shape, p) for name, each in limbs.items()}
        result = outputs_of(kernel.program, kernel.claim, limbs)["r"]
        assert in_range(result, shape)
        expected = x["c"] + sum(x[f"a{i}"] * x[f"b{i}"] for i in range(count))
        assert (worth(result, shape, p) - expected) % p == 0


@pytest.mark.parametrize("of", SCHEMES.values(), ids=SCHEMES)
def test_a_sum_of_products_is_right_and_proves(of):
    check(lower(dot(3), of), 3, of)


@pytest.mark.parametrize("of", [RADIX_51, RADIX_25_5, RADIX_52, IN_LIMBS["power9"]])
def test_six_products_share_one_carry(of):
    assert len(lower(dot(6), of).carry_rounds) == 1


def test_a_sum_that_would_overflow_is_cut_into_parts():
    tight = scheme("portable32", 2, "fold-factors", p=2**61 - 1)
    kernel = lower(dot(9), tight)
    assert 1 < len(kernel.carry_rounds) <= 9
    check(kernel, 9, tight)


def test_karatsuba_by_pairs_takes_a_multiplication_for_each_pair_of_limbs():
    ops = lower(dot(4), SCHEMES["portable64 by pairs"]).program.ops
    assert sum(op.kind in MULTIPLIES for op in ops) == 4 * (5 * 6 // 2)


def test_full_words_refuse_karatsuba_by_pairs():
    with pytest.raises(UnfitError, match="no room"):
        lower(dot(2), replace(CLASSICS["x86-adx"], product="karatsuba-pairs"))
