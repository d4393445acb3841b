"""Powers, inverses and roots for primes of any shape, over the bare claims of the Programs."""

import random
from dataclasses import replace

import pytest

from limbsmith.arith.chains import MAX_LOCALS, power
from limbsmith.arith.exponents import inverse_root, inversion, square_root
from limbsmith.fields.expressions import evaluate
from limbsmith.fields.prime import PrimeField
from limbsmith.formulas.operations import operations
from limbsmith.ir.program import Port, Program
from limbsmith.ir.routine import Call, Repeat, calls_in, run_counts, unrolled
from limbsmith.prove.claim import Claim, Limb, Proof, ProofError, RoutineClaim, Value
from limbsmith.prove.composition import prove_routine
from support.routines import with_one_fault

P256 = 2**256 - 2**224 + 2**192 + 2**96 - 1
PRIMES = {
    "fermat": 2**16 + 1,
    "babybear": 15 * 2**27 + 1,
    "mersenne": 2**31 - 1,
    "2^64-2^32+1": 2**64 - 2**32 + 1,
    "3*2^189+1": 3 * 2**189 + 1,
    "p224": 2**224 - 2**96 + 1,
    "stark": 2**251 + 17 * 2**192 + 1,
    "25519": 2**255 - 19,
    "p256": P256,
    "bls12-381-r": 0x73EDA753299D7D483339D80809A1D80553BDA402FFFE5BFEFFFFFFFF00000001,
    "proth": 2**1023 + 359 * 2**1000 + 1,
}
SHAPE = (Limb(0, 0, 1),)


def assumed(field):
    """What each Program is proved to compute, whatever the layout."""
    return {
        name: Proof(
            Program(
                name,
                tuple(Port(port, formula.kinds[port], ()) for port in formula.inputs),
                tuple(Port(port, formula.kinds[port], ()) for port in formula.outputs),
                (),
            ),
            Claim(
                field.modulus,
                dict.fromkeys(formula.inputs, SHAPE),
                {port: Value(SHAPE, expr) for port, expr in formula.outputs.items()},
            ),
        )
        for name, formula in operations(field).items()
    }


def run(routine, formulas, p, a):
    values = {"a": a}
    for call in unrolled(routine.body):
        formula = formulas[call.program]
        inputs = {port: values[x] for port, x in zip(formula.inputs, call.inputs, strict=True)}
        for name, expr in zip(call.outputs, formula.outputs.values(), strict=True):
            values[name] = evaluate(expr, inputs, p)
    return [values[output.name] for output in routine.outputs]


def proves(routine, field, computes):
    claim = RoutineClaim(field.modulus, SHAPE, computes, field.root_of_unity())
    return prove_routine(routine, claim, assumed(field))


def test_a_chain_reaches_any_exponent_with_few_locals():
    rng = random.Random(1)
    large = [rng.getrandbits(1024), 2**1024 - 1, 2**700, 2**900 + 2**500 - 1, 2**607 - 3]
    for exponent in [*range(2, 140), *large]:
        body, values = power("r", "a", exponent), {"a": 1}
        for call in unrolled(body):
            values[call.outputs[0]] = values[call.inputs[0]] + values[call.inputs[-1]]
        assert values["r"] == exponent
        assert len(values) <= MAX_LOCALS + 2


@pytest.mark.parametrize(
    ("name", "most"),
    [("25519", 266), ("p256", 268), ("3*2^189+1", 220), ("bls12-381-r", 310), ("proth", 1100)],
)
def test_chains_are_short(name, most):
    assert run_counts(inversion(PrimeField(PRIMES[name])).body).total() <= most


@pytest.mark.parametrize("p", PRIMES.values(), ids=PRIMES)
def test_inverses_and_roots_prove_and_are_right(p):
    field, rng = PrimeField(p), random.Random(p)
    inverse, root, formulas = inversion(field), square_root(field), operations(field)
    assert proves(inverse, field, "inverse")
    assert proves(root, field, "square_root")
    x = rng.randrange(1, p)
    for a in (x * x % p, x * x * field.root_of_unity() % p, 0, 1, p - 1)[: 2 if p >> 999 else 5]:
        assert run(inverse, formulas, p, a) == [pow(a, -1, p) if a else 0]
        r, found = run(root, formulas, p, a)
        assert found == (pow(a, p // 2, p) <= 1)
        assert (r * r % p, r % 2) == (a * found, 0)


@pytest.mark.parametrize("name", ["fermat", "mersenne", "2^64-2^32+1", "25519", "p256"])
def test_inverse_roots_prove_and_are_right(name):
    p = PRIMES[name]
    field = PrimeField(p)
    routine, formulas = inverse_root(field), operations(field)
    assert proves(routine, field, "inverse_square_root")
    assert run(routine, formulas, p, 0) == [0]
    for x in (1, 2, p - 3, random.Random(p).randrange(1, p)):
        assert run(routine, formulas, p, x * x % p)[0] * x % p in (1, p - 1)


@pytest.mark.parametrize("name", ["mersenne", "25519"])
def test_refuses_an_inverse_root_with_any_one_fault(name):
    field = PrimeField(PRIMES[name])
    routine = inverse_root(field)
    for body in with_one_fault(routine.body):
        with pytest.raises(ProofError):
            proves(replace(routine, body=body), field, "inverse_square_root")


def test_a_root_is_short_in_print_and_in_time_for_any_power_of_two():
    body = square_root(PrimeField(PRIMES["proth"])).body
    assert len(list(calls_in(body))) < 80
    assert run_counts(body)["sqr"] < 40_000
    assert run_counts(body).total() == sum(1 for _ in unrolled(body))


@pytest.mark.parametrize("name", ["babybear", "2^64-2^32+1"])
def test_a_root_proves_only_with_every_nested_statement_as_it_is(name):
    field = PrimeField(PRIMES[name])
    routine, formulas, p = square_root(field), operations(field), field.modulus
    refused = 0
    for body in with_one_fault(routine.body):
        faulty = replace(routine, body=body)
        try:
            proves(faulty, field, "square_root")
        except ProofError:
            refused += 1
        else:
            # A further pass over bits that are clear already does no harm.
            assert all(run(faulty, formulas, p, x * x) == [x, 1] for x in range(2, 40, 2))
    assert refused > len(list(calls_in(routine.body)))


def test_refuses_a_variable_that_only_a_skipped_loop_sets():
    field = PrimeField(PRIMES["mersenne"])
    routine = inversion(field)
    skipped = Repeat(0, (Call("sqr", ("unset",), ("a",)),))
    with pytest.raises(ProofError, match="may not run"):
        proves(replace(routine, body=(skipped, *routine.body)), field, "inverse")
