import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from limbsmith.fields.catalogue import MONTGOMERY_CURVES
from limbsmith.fields.expressions import select
from limbsmith.fields.parser import parse_field
from limbsmith.formulas.curves.ladder import ladder
from limbsmith.formulas.formula import trace
from limbsmith.formulas.loops import lower_loop
from limbsmith.formulas.lowering import lower
from limbsmith.plan.module import Contents
from limbsmith.plan.planner import plan
from limbsmith.prove.programs import prove
from limbsmith.targets import TARGETS
from limbsmith.workflows.check.comparison import extreme_limbs
from support.schemes import (
    CLASSICS,
    P25519,
    RADIX_25_5,
    RADIX_51,
    RADIX_52,
    in_range,
    outputs_of,
    worth,
)

LADDER = ladder(MONTGOMERY_CURVES["curve25519"])
each_scheme = pytest.mark.parametrize("scheme", CLASSICS.values(), ids=CLASSICS)


@pytest.mark.parametrize(
    ("scheme", "function", "chains"),
    [
        (RADIX_51, lambda a, b, c: {"r": (a + b) * (a - c)}, 1),
        (RADIX_51, lambda a, b, c: {"r": a * b + c * c}, 1),
        (RADIX_51, lambda a, b, c: {"r": a * b - c * c}, 1),
        (RADIX_25_5, lambda a, b, c: {"r": (a + b) * c}, 1),
        (RADIX_25_5, lambda a, b, c: {"r": a * b * c}, 2),
        (RADIX_52, lambda a, b, c: {"r": (a + b) * c}, 2),
        (RADIX_52, lambda a, b, c: {"r": (a * b - c * c) * c}, 2),
    ],
)
def test_places_only_the_carries_that_the_ranges_need(scheme, function, chains):
    kernel = lower(trace("f", function), scheme)
    assert len(kernel.carry_rounds) == chains
    prove(kernel.program, kernel.claim)


def test_the_ladder_step_on_52_bit_limbs_carries_only_ahead_of_products():
    step = lower_loop(LADDER, RADIX_52).steps[0]
    ops = [op for op in step.program.ops if op.args]
    assert len(step.carry_rounds) == 11
    assert sum(op.kind == "and" for op in ops) == 11
    assert len(ops) <= 700


def rfc_7748_step(x1, x2, z2, x3, z3, swap):
    if swap:
        x2, z2, x3, z3 = x3, z3, x2, z2
    a, b, c, d = x2 + z2, x2 - z2, x3 + z3, x3 - z3
    e = a * a - b * b
    return {
        "x2": a * a * b * b,
        "z2": e * (a * a + 121665 * e),
        "x3": (d * a + c * b) ** 2,
        "z3": x1 * (d * a - c * b) ** 2,
    }


@each_scheme
def test_the_ladder_step_is_that_of_rfc_7748_on_extreme_states(scheme):
    rng, step = random.Random(7748), lower_loop(LADDER, scheme).steps[0]
    shapes = step.claim.inputs
    for _ in range(20):
        inputs = {name: extreme_limbs(rng, shape) for name, shape in shapes.items()}
        exact = rfc_7748_step(**{name: worth(x, shapes[name]) for name, x in inputs.items()})
        for name, limbs in outputs_of(step.program, step.claim, inputs).items():
            assert (worth(limbs, shapes[name]) - exact[name]) % P25519 == 0
            assert in_range(limbs, shapes[name])


STEPS = st.lists(
    st.tuples(st.sampled_from("+-*ks"), st.integers(0, 99), st.integers(0, 99)),
    min_size=1,
    max_size=8,
)


def computed(steps, a, b, flag, choose):
    values = [a, b]
    for kind, i, j in steps:
        x, y = values[i % len(values)], values[-1 - j % len(values)]
        constant = (3, 121665, 2**200 + 1, -7)[j % 4]
        values.append(
            {"+": x + y, "-": x - y, "*": x * y, "k": x * constant, "s": choose(flag, x, y)}[kind]
        )
    return values[-1]


@each_scheme
@settings(max_examples=40)
@given(steps=STEPS, seed=st.integers(0, 999))
def test_any_formula_lowers_to_a_right_and_provable_program(scheme, steps, seed):
    formula = trace(
        "f", lambda a, b, flag: {"r": computed(steps, a, b, flag, select)}, flag="lanes"
    )
    kernel, rng = lower(formula, scheme), random.Random(seed)
    prove(kernel.program, kernel.claim)
    a, b = (extreme_limbs(rng, scheme.stored) for _ in "ab")
    r = outputs_of(kernel.program, kernel.claim, {"a": a, "b": b, "flag": [seed % 2]})["r"]
    x, y = worth(a, scheme.stored), worth(b, scheme.stored)
    exact = computed(steps, x, y, seed % 2, lambda flag, u, v: v if flag else u)
    assert (worth(r, scheme.stored) - exact) % P25519 == 0


@each_scheme
def test_a_formula_may_write_the_same_thing_twice(scheme):
    def twice(a, b, flag):
        return {"r": (a + b) * (a + b) + select(flag, a * 3, b) * select(flag, a * 3, b)}

    kernel = lower(trace("f", twice, flag="lanes"), scheme)
    assert prove(kernel.program, kernel.claim)


def test_a_formula_cannot_branch_on_a_field_value():
    with pytest.raises(TypeError, match="cannot branch"):
        trace("f", lambda a, b: {"r": a if a.is_zero() else b})


@pytest.mark.parametrize(("target", "first"), [("x86-adx", "late"), ("portable64", "urgent")])
def test_only_full_words_keep_the_order_in_which_a_formula_is_written(target, first):
    def both(a, b):
        late, urgent = a + b, a * b
        return {"urgent": urgent, "late": late, "last": urgent.square()}

    scheme = plan(parse_field("2^127 - 1"), TARGETS[target], contents=Contents(("mul",)))
    formula = replace(trace("both", both), is_in_order=True)
    phases = (op.phase for op in lower(formula, scheme.winner.scheme).program.ops if op.args)
    assert next(phases).startswith(first)
