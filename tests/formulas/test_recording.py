"""Random formulas: what is recorded is what was written, and its lowering can be proved."""

import random

import pytest

from limbsmith.fields.expressions import evaluate
from limbsmith.formula import Condition, cswap, select
from limbsmith.formulas.lowering import lower
from limbsmith.formulas.signatures import record
from limbsmith.prove.programs import prove
from limbsmith.workflows.formula_files import load_formulas
from support.schemes import CLASSICS, P25519, SHAPED
from support.tools import ROOT

CONSTANTS = (0, 1, 2, 19, -1, -2, 2**32, 2**51, -(2**70), P25519, P25519 - 3, 2**300)
STEPS = (
    lambda x, y, k, c: x + y,
    lambda x, y, k, c: x - y,
    lambda x, y, k, c: x * y,
    lambda x, y, k, c: k * x,
    lambda x, y, k, c: x + k,
    lambda x, y, k, c: x - k,
    lambda x, y, k, c: k - x,
    lambda x, y, k, c: -x,
    lambda x, y, k, c: x ** (k % 4),
    lambda x, y, k, c: select(x, y, c),
    lambda x, y, k, c: select(k, x, c),
)


def random_formula(seed):
    def function(a, b, c: Condition):
        rng, values = random.Random(seed), [a, b]
        for _ in range(6):
            x, y = rng.choice(values[-2:]), rng.choice(values)
            values.append(rng.choice(STEPS)(x, y, rng.choice(CONSTANTS), c))
        return values[-1], rng.choice(values)

    return function


def proved(function, scheme):
    lowered = lower(record("f", function, scheme.layout.field, "fe").formula, scheme)
    return prove(lowered.program, lowered.claim)


def test_the_record_agrees_with_integers():
    field, rng = CLASSICS["portable64"].layout.field, random.Random(0)
    for seed in range(600):
        function = random_formula(seed)
        inputs = {"in_a": rng.randrange(P25519), "in_b": rng.randrange(P25519), "in_c": seed % 2}
        outputs = record("f", function, field, "fe").formula.outputs.values()
        expected = [value % P25519 for value in function(*inputs.values())]
        assert [evaluate(node, inputs, P25519) for node in outputs] == expected


@pytest.mark.parametrize("name", CLASSICS | SHAPED)
def test_random_formulas_are_proved(name, campaign):
    for seed in range(60 if campaign == "full" else 2):
        proof = proved(random_formula(f"{name} {seed}"), (CLASSICS | SHAPED)[name])
        assert len(proof.claim.outputs) == 2


@pytest.mark.parametrize("name", ["portable64", "avx2", "x86-adx"])
def test_operations_with_equal_words_are_proved(name):
    def function(a, b, c: Condition):
        return select(4, -2, c), select(a, 1, c), select(a, 2, c), -b, 2**51 - b, a + a, a * a

    assert len(proved(function, CLASSICS[name]).claim.outputs) == 7


def test_the_square_of_a_sum_with_a_long_constant_is_proved():
    assert proved(lambda a: (a + P25519 // 3) ** 2, CLASSICS["x86-64"]).name == "f"


def test_a_long_chain_of_swaps_is_proved():
    def function(a, b, c: Condition):
        for _ in range(60):
            a, b = cswap(a, b, c)
        return a, b

    assert len(proved(function, CLASSICS["portable64"]).claim.outputs) == 2


@pytest.mark.parametrize("name", ["portable64", "avx512ifma", "power9"])
def test_the_sum_of_products_example_gets_one_carry_chain(name):
    scheme = CLASSICS[name]
    path = ROOT / "examples/formulas/sum_of_products.py"
    (dot,) = load_formulas(path, scheme.layout.field, "fe")
    lowered = lower(dot.formula, scheme)
    prove(lowered.program, lowered.claim)
    assert (dot.formula.count("mul"), len(lowered.carry_rounds)) == (4, 1)
