"""Every way to compute in a binary field is proved, and agrees with FLINT in the interpreter."""

import random
from itertools import pairwise

import pytest

from limbsmith.arith.binary.scheme import BASELINES, REDUCTIONS, binary_scheme
from limbsmith.arith.binary.software import word_product
from limbsmith.arith.methods import BY_PAIRS, ORDERS
from limbsmith.fields.binary import lowest_weight_field
from limbsmith.fields.exact import exact
from limbsmith.fields.expressions import constant, select
from limbsmith.formulas.binary_parts import PARTS
from limbsmith.formulas.formula import trace
from limbsmith.formulas.loops import Loop
from limbsmith.formulas.lowering import lower
from limbsmith.formulas.operations import operations
from limbsmith.ir.interpreter import run_program, run_routine
from limbsmith.ir.ops import CARRYLESS
from limbsmith.ir.routine import run_counts
from limbsmith.plan.module import INTERFACE, Contents, build_module
from limbsmith.prove.claim import StagedProof
from limbsmith.targets.carryless import carryless_target
from limbsmith.targets.pclmul import PCLMUL
from limbsmith.targets.pmull import PMULL
from limbsmith.targets.portable import PORTABLE32, PORTABLE64
from support.binary_fields import (
    ACCUMULATING,
    F191,
    F233,
    dense_field,
    field_of,
    inverse,
    is_right,
    number,
    operands,
    poly,
    worth,
)

TARGETS = (PCLMUL, PMULL, PORTABLE64, PORTABLE32, ACCUMULATING)
KARATSUBAS = ("karatsuba", "karatsuba-3", "karatsuba-refined-2", "karatsuba-reduced-2", BY_PAIRS)
# The least; limbs just full and just over; middle terms above m/2, and beside m.
AWKWARD = (
    (2, 1, 0),
    (3, 2, 0),
    (8, 4, 3, 1, 0),
    (32, 7, 3, 2, 0),
    (33, 23, 0),
    (64, 63, 61, 60, 0),
    (65, 47, 0),
    (127, 126, 0),
    (128, 7, 2, 1, 0),
    (129, 5, 0),
    (233, 159, 0),
)


def check_programs(scheme, functions, rounds=6, **contents):
    module = build_module(scheme, Contents(functions, **contents))
    rng = random.Random(0)
    for proof in (*module.programs.values(), *module.formulas):
        for _ in range(rounds):
            given = operands(proof.claim, rng)
            assert is_right(proof.program, proof.claim, given), (scheme, proof.name, given)
    return module


def multiplications(program):
    return sum(op.kind in CARRYLESS for op in program.ops)


@pytest.mark.parametrize("target", TARGETS, ids=lambda target: target.name)
def test_every_product_agrees_with_flint(target, campaign):
    for field in (F191, *[field_of(283, 12, 7, 5, 0)] * (campaign != "quick")):
        for product in (*ORDERS[1:], *KARATSUBAS):
            check_programs(binary_scheme(field, target, product, "fold-shifts"), ("mul",), 3)


@pytest.mark.parametrize("exponents", AWKWARD, ids=str)
def test_every_reduction_serves_awkward_polynomials(exponents, campaign):
    field = field_of(*exponents)
    for index, reduction in enumerate(REDUCTIONS):
        if campaign == "quick" and (index + exponents[1]) % 5:
            continue
        turn = TARGETS[(index + field.bits) % len(TARGETS)]
        for target in TARGETS if campaign == "full" else [turn]:
            scheme = binary_scheme(field, target, "karatsuba-refined", reduction)
            check_programs(scheme, (*INTERFACE, *PARTS), 2)


@pytest.mark.parametrize("target", [PCLMUL, ACCUMULATING], ids=lambda target: target.name)
def test_montgomerys_reduction_serves_a_dense_polynomial(target):
    scheme = binary_scheme(dense_field(67), target, "comba", "montgomery")
    check_programs(scheme, (*INTERFACE, *PARTS), 3)


@pytest.mark.parametrize("product", BASELINES)
def test_the_baselines_use_no_multiplier(product):
    for target, reduction in ((PORTABLE32, "fold-shifts"), (PCLMUL, "montgomery")):
        scheme = binary_scheme(field_of(65, 18, 0), target, product, reduction)
        module = check_programs(scheme, ("mul", "sqr", "mul_u32", "from_bytes", "root"), 3)
        kinds = {op.kind for proof in module.programs.values() for op in proof.program.ops}
        assert kinds.isdisjoint((*CARRYLESS, "mulu"))
        assert ("lookup" in kinds) == scheme.leaks == (product == "comb")


@pytest.mark.longer
def test_each_degree_is_served(campaign):
    for m in range(2, 572) if campaign == "full" else (571,):
        target, reduction = TARGETS[m % len(TARGETS)], REDUCTIONS[m % 4]
        scheme = binary_scheme(lowest_weight_field(m), target, "karatsuba-reduced-2", reduction)
        check_programs(scheme, INTERFACE, 1)


@pytest.mark.parametrize(
    ("product", "count"), [("comba", 16), ("karatsuba", 12), ("karatsuba-2", 9), (BY_PAIRS, 10)]
)
def test_four_limbs_take_the_textbook_number_of_products(product, count):
    scheme = binary_scheme(F233, PCLMUL, product, "fold-shifts")
    mul, sqr = (lower(operations(F233)[name], scheme).program for name in ("mul", "sqr"))
    assert (multiplications(mul), multiplications(sqr)) == (count, 4)


def test_one_accumulator_goes_by_columns_and_is_used_only_as_it_can_be():
    scheme = binary_scheme(F191, ACCUMULATING, "comba", "fold-shifts")
    program = build_module(scheme, Contents(("mul_wide",))).programs["mul_wide"].program
    wide = [op for op in program.ops if op.width == 72]
    assert [op.kind for op in wide].count("clmla") == 35
    assert all(op.args[0] == before.out for before, op in pairwise(wide))
    assert {op.kind for op in wide} == {"clmul", "clmla", "shr"}


@pytest.mark.parametrize("target", [PORTABLE32, PORTABLE64], ids=lambda target: target.name)
def test_the_software_product_is_exact(target):
    program, claim = word_product(carryless_target(target))
    rng = random.Random(0)
    for _ in range(100):
        given = operands(claim, rng)
        (a,), (b,) = given.values()
        assert run_program(program, given)["r"] == [number(poly(a) * poly(b))]


@pytest.mark.parametrize("reduction", ["fold-shifts-lazy", "montgomery"])
def test_inverse_root_and_half_trace(reduction):
    field = field_of(71, 6, 0)
    scheme, f = binary_scheme(field, PCLMUL, "comba", reduction), poly(field.modulus)
    module = build_module(scheme, Contents(("inv", "sqrt", "half_trace", "trace")))
    programs = {name: proof.program for name, proof in module.programs.items()}
    for value in (0, 1, 2, (1 << 71) - 1, random.Random(0).getrandbits(71)):
        a, given = poly(value), {"a": scheme.words(value)}
        results = {n: run_routine(p.routine, programs, given) for n, p in module.routines.items()}
        results["trace"] = run_program(programs["trace"], given)
        r = {name: worth(ports["r"], scheme.stored, f) for name, ports in results.items()}
        assert r["inv"] == inverse(a, f)
        assert (r["sqrt"] ** 2 % f, results["sqrt"]["found"]) == (a, [1])
        assert r["trace"].degree() < 1
        assert (r["half_trace"] ** 2 + r["half_trace"]) % f == a + r["trace"]


def test_inversion_is_that_of_itoh_and_tsujii():
    module = build_module(binary_scheme(F233, PCLMUL, "comba", "fold-shifts"), Contents(("inv",)))
    assert run_counts(module.routines["inv"].routine.body) == {"sqr": 232, "mul": 10}


def _everything(a, b, c, flag):
    total = a * b + c + b * c - (a + 1) * a + 0b1011 * c
    zero = (a + b).is_zero()
    return {
        "r": select(zero, total, constant(6)),
        "s": select(flag, constant(0), constant(1 << 300)) * (b + a).square() + (a + b),
        "same": c,
        "one": constant(1),
    }


@pytest.mark.parametrize(
    ("target", "product", "reduction"),
    [
        (PCLMUL, "scheduled", "fold-multiply-lazy"),
        (PMULL, "karatsuba-reduced", "fold-shifts"),
        (PCLMUL, BY_PAIRS, "montgomery"),
        (PORTABLE32, "comb", "fold-shifts-lazy"),
        (ACCUMULATING, "comba", "montgomery"),
    ],
)
def test_a_formula_of_every_kind_of_node(target, product, reduction):
    scheme = binary_scheme(field_of(65, 18, 0), target, product, reduction)
    check_programs(scheme, (), formulas=(trace("all", _everything, flag="lanes"),))


def test_a_sum_of_products_is_reduced_once():
    scheme = binary_scheme(F191, PCLMUL, "comba", "fold-shifts")
    formula = trace("sum", lambda a, b, c: {"r": a * b + c + b * c + a.square()})
    phases = {op.phase for op in lower(formula, scheme).program.ops}
    assert [phase for phase in phases if phase.startswith("reduce")] == ["reduce r"]


@pytest.mark.parametrize("compact", [False, True])
def test_a_loop_is_fused_or_made_of_calls(compact):
    enter = trace("enter", lambda u: {"x": u, "y": constant(1)})
    step = trace("step", lambda x, y: {"x": x * y + x.square(), "y": x + y})
    loop = Loop("loop", enter, (step,), trace("leave", lambda x: {"r": x}), compact=compact)
    module = build_module(binary_scheme(F191, PMULL, "comba", "montgomery"), Contents((), (loop,)))
    assert isinstance(module.loops[0].steps[0], StagedProof) == compact


def test_the_exact_arithmetic_agrees_with_flint():
    rng = random.Random(0)
    for field in (field_of(2, 1, 0), F191, dense_field(131)):
        ours, f = exact(field), poly(field.modulus)
        for a in (0, 1, field.modulus, *(rng.getrandbits(field.bits + 9) for _ in range(9))):
            b, e = rng.getrandbits(field.bits), rng.randrange(1000)
            theirs = (poly(a) + poly(b), poly(a) * poly(b), poly(a) ** e, inverse(poly(a), f))
            results = [ours.add(a, b), ours.mul(a, b), ours.power(a, e), ours.inverse(a)]
            assert results == [number(x % f) for x in theirs]


def _random_formula(rng):
    def formula(a, b, flag):
        pool = [a, b, *(constant(rng.getrandbits(rng.choice((1, 2, 200)))) for _ in range(2))]
        for _ in range(rng.randrange(1, 9)):
            x, y = rng.choice(pool), rng.choice(pool[-3:])
            pool.append(rng.choice((x + y, x - y, x * y, y * y, select(flag, x, y))))
        return {"r": pool[-1], "s": rng.choice(pool)}

    return trace("random", formula, flag="lanes")


def test_random_formulas_are_proved_and_right(campaign):
    for seed in range({"quick": 10, "ci": 30, "full": 600}[campaign]):
        rng = random.Random(seed)
        product = rng.choice((*ORDERS, *KARATSUBAS, *BASELINES))
        reduction = rng.choice(REDUCTIONS[: -1 if "reduced" in product else None])
        field = field_of(*rng.choice(AWKWARD[:7]))
        scheme = binary_scheme(field, rng.choice(TARGETS), product, reduction)
        check_programs(scheme, (), 3, formulas=(_random_formula(rng),))
