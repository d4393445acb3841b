from dataclasses import replace
from functools import cache

import pytest

from limbsmith.arith.exponents import inversion, square_root
from limbsmith.fields.catalogue import MONTGOMERY_CURVES
from limbsmith.formulas.curves.ladder import ladder
from limbsmith.formulas.loops import lower_loop
from limbsmith.formulas.lowering import lower
from limbsmith.formulas.operations import operations
from limbsmith.formulas.stages import Staging, lower_staged
from limbsmith.ir.routine import Call, Repeat
from limbsmith.prove.claim import ProofError, RoutineClaim
from limbsmith.prove.composition import prove_loop, prove_routine, prove_stages
from limbsmith.prove.programs import prove
from support.schemes import RADIX_25_5, RADIX_51, RADIX_52, lowered, scheme

# 2, 4 and 2^10 divide p - 1.
SCHEMES = [
    scheme("portable64", 3, "fold-factors", p=2**130 - 5),
    RADIX_51,
    scheme("portable64", 3, "fold-factors", p=2**154 - 1023),
]
LADDER = ladder(MONTGOMERY_CURVES["curve25519"])


def proved(kernel):
    return prove(kernel.program, kernel.claim)


@cache
def callees(of):
    return {name: proved(lowered(name, of)) for name in operations(of.layout.field)}


def claim_of(of, computes):
    field = of.layout.field
    return RoutineClaim(field.modulus, of.stored, computes, field.root_of_unity())


@pytest.mark.parametrize("of", SCHEMES, ids=lambda s: str(s.layout.field))
@pytest.mark.parametrize(
    ("build", "computes"), [(inversion, "inverse"), (square_root, "square_root")]
)
def test_a_routine_proves_only_with_every_statement_as_it_is(of, build, computes):
    routine, claim = build(of.layout.field), claim_of(of, computes)
    assert prove_routine(routine, claim, callees(of))
    for index, statement in enumerate(routine.body):
        longer = (
            (replace(statement, count=statement.count + 1),)
            if isinstance(statement, Repeat)
            else ()
        )
        body = routine.body[:index] + longer + routine.body[index + 1 :]
        with pytest.raises(ProofError, match=routine.name):
            prove_routine(replace(routine, body=body), claim, callees(of))


def test_refuses_a_root_that_may_be_odd():
    routine = square_root(RADIX_51.layout.field)
    ending = (Call("sub", ("w",), ("x", "x")), Call("select", ("r",), ("w", "x", "found")))
    with pytest.raises(ProofError, match="for squares"):
        faulty = replace(routine, body=routine.body[:-1] + ending)
        prove_routine(faulty, claim_of(RADIX_51, "square_root"), callees(RADIX_51))


def test_refuses_a_routine_that_breaks_when_the_result_is_the_input():
    routine = inversion(RADIX_51.layout.field)
    faulty = replace(routine, body=(Call("sqr", ("r",), ("a",)), *routine.body))
    with pytest.raises(ProofError, match="overwrites the input"):
        prove_routine(faulty, claim_of(RADIX_51, "inverse"), callees(RADIX_51))


def test_refuses_a_loop_whose_state_outgrows_its_range():
    loop = lower_loop(LADDER, RADIX_52)
    enter, step, leave = map(proved, (loop.enter, loop.steps[0], loop.leave))
    assert prove_loop("ladder", enter, [step], leave)
    with pytest.raises(ProofError, match="outside the range that ladder_leave reads"):
        prove_loop("ladder", enter, [step], proved(lower(LADDER.leave, RADIX_52)))
    with pytest.raises(ProofError, match="outside the range that ladder_step reads"):
        prove_loop("ladder", proved(lower(LADDER.enter, RADIX_52)), [step], leave)


def test_stages_prove_only_in_their_order_and_with_their_operands():
    staging = Staging(LADDER.steps[0], state=LADDER.enter.outputs)
    staged = lower_staged([staging], RADIX_25_5)["ladder_step"]
    stages = {name: proved(stage) for name, stage in staged.stages.items()}
    routine = staged.routine
    assert prove_stages(routine, staged.claim, stages)
    for index, call in enumerate(routine.body):
        wrong = replace(call, inputs=("x1", *call.inputs[1:]))
        for changed in ((), (wrong,)):
            body = routine.body[:index] + changed + routine.body[index + 1 :]
            with pytest.raises(ProofError, match="ladder_step"):
                prove_stages(replace(routine, body=body), staged.claim, stages)
