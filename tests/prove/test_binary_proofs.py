"""Planted faults: the prover of binary fields must refuse every one that changes a result."""

import random
from dataclasses import replace

import pytest

from limbsmith.arith.binary.routines import binary_routines
from limbsmith.arith.binary.scheme import binary_scheme, shape_of
from limbsmith.arith.binary.software import word_product
from limbsmith.fields.expressions import variable
from limbsmith.ir.ops import CLMULS, JOINS, Op
from limbsmith.ir.program import Port, Program, first_malformed
from limbsmith.ir.routine import Call, Repeat
from limbsmith.plan.module import INTERFACE, Contents, build_module
from limbsmith.prove.binary.programs import prove_binary
from limbsmith.prove.binary.routines import prove_binary_routine
from limbsmith.prove.claim import Claim, ProofError, Value
from limbsmith.targets.carryless import carryless_target
from limbsmith.targets.pclmul import PCLMUL
from limbsmith.targets.pmull import PMULL
from limbsmith.targets.portable import PORTABLE32, PORTABLE64
from support.binary_fields import ACCUMULATING, field_of, is_right, operands

FIELD = field_of(71, 6, 0)
SCHEMES = (
    (PCLMUL, "karatsuba", "fold-shifts-lazy"),
    (PMULL, "comba", "fold-multiply"),
    (PORTABLE64, "karatsuba-reduced", "fold-shifts"),
    (ACCUMULATING, "comba", "montgomery"),
    (PORTABLE32, "comb", "fold-shifts"),
    (PORTABLE32, "shift-and-xor", "fold-shifts"),
)
_SIBLINGS = (
    tuple(CLMULS),
    tuple(JOINS),
    ("xor", "or", "and"),
    ("shl", "shr", "shl2", "shr2"),
)


def mutant(program, rng):
    """Another kind, count, constant or argument in one operation."""
    while True:
        at = rng.randrange(len(program.ops))
        op, style = program.ops[at], rng.randrange(3)
        if style == 0:
            kinds = next((each for each in _SIBLINGS if op.kind in each), [op.kind])
            changed = replace(op, kind=rng.choice(kinds))
        elif style == 1 and op.kind == "const":
            changed = replace(op, imm=op.imm ^ 1 << rng.randrange(op.width))
        elif style == 1 and op.imm:
            changed = replace(op, imm=op.imm + rng.choice((-1, 1)))
        else:
            args = list(op.args)
            if args:
                args[rng.randrange(len(args))] = rng.choice(program.ops[:at]).out
            changed = replace(op, args=tuple(args))
        ops = (*program.ops[:at], changed, *program.ops[at + 1 :])
        if changed != op and not first_malformed(ops):
            return replace(program, ops=ops)


def refused_of(program, claim, count):
    """A mutant that passes must be right."""
    rng, refused = random.Random(0), 0
    for _ in range(count):
        wrong = mutant(program, rng)
        try:
            prove_binary(wrong, claim)
        except ProofError:
            refused += 1
        else:
            assert all(is_right(wrong, claim, operands(claim, rng)) for _ in range(24)), (
                program.name
            )
    return refused


@pytest.fixture(scope="module")
def module():
    scheme = binary_scheme(FIELD, PCLMUL, "comba", "fold-shifts-lazy")
    return build_module(scheme, Contents((*INTERFACE, "half_trace", "trace")))


@pytest.mark.parametrize(("target", "product", "reduction"), SCHEMES)
def test_a_faulty_operation_is_refused(target, product, reduction, campaign):
    scheme, count = binary_scheme(FIELD, target, product, reduction), {"full": 200}.get(campaign, 5)
    names = ("mul", "sqr", "from_bytes", "to_bytes", "equal", "cswap", "root", "trace")
    proofs = build_module(scheme, Contents(names)).programs.values()
    proofs = [proof for proof in proofs if any(op.args for op in proof.program.ops)]
    refused = sum(refused_of(proof.program, proof.claim, count) for proof in proofs)
    assert refused > 0.75 * count * len(proofs)


@pytest.mark.parametrize("target", [PORTABLE32, PORTABLE64], ids=lambda target: target.name)
def test_a_faulty_software_product_is_refused(target):
    assert refused_of(*word_product(carryless_target(target)), 12) >= 10


@pytest.mark.parametrize(("bits", "is_safe"), [(60, True), (64, False)])
def test_a_carry_between_the_places_of_an_integer_product_is_seen(bits, is_safe):
    """Sixteen bits in each factor can sum to 16, which random operands do once in 2^32 tries."""
    spaced = int("1" * 32, 16)

    def proved(multiplier):
        ops = (
            *(Op(i, "input", 64) for i in range(2)),
            Op(2, "const", 64, imm=spaced % 2**bits),
            *(Op(3 + i, "and", 64, (i, 2)) for i in range(2)),
            Op(5, "mulu", 128, (3, 4), 64),
            Op(6, multiplier, 128, (3, 4), 64),
            Op(7, "xor", 128, (5, 6)),
            Op(8, "const", 128, imm=spaced),
            Op(9, "and", 128, (7, 8)),
        )
        ports = tuple(Port(name, "limbs", (i,)) for i, name in enumerate("ab"))
        zero = Value(shape_of(128, 128), variable("a") + variable("a"))
        claim = Claim(1 << 128, dict.fromkeys("ab", shape_of(64, 64)), {"r": zero})
        return prove_binary(Program("gap", ports, (Port("r", "limbs", (9,)),), ops), claim)

    if is_safe:
        assert proved("clmul")
    else:
        with pytest.raises(ProofError, match="range"):
            proved("clmul")


def _with_output(proof, name, **changes):
    outputs = {**proof.claim.outputs, name: replace(proof.claim.outputs[name], **changes)}
    return proof.program, replace(proof.claim, outputs=outputs)


def test_false_claims_are_refused(module):
    mul, a, b = module.programs["mul"], variable("a"), variable("b")
    root, trace = module.programs["root"], module.programs["trace"]
    for program, claim, cause in (
        (mul.program, replace(mul.claim, modulus=field_of(71, 65, 0).modulus), "value"),
        (*_with_output(mul, "r", expr=a + b), "value"),
        (*_with_output(mul, "r", shape=shape_of(127, 128)), "range"),
        (*_with_output(mul, "r", canonical=True), "may not be reduced"),
        (*_with_output(mul, "r", via=(99,)), "not proved"),
        (*_with_output(root, "r", expr=trace.claim.outputs["r"].expr), "linear map"),
        (*_with_output(trace, "r", expr=root.claim.outputs["r"].expr), "linear map"),
        (*_with_output(root, "r", expr=root.claim.outputs["r"].expr.args[0]), "linear map"),
        (replace(mul.program, ops=mul.program.ops[:-1]), mul.claim, "never computed"),
    ):
        with pytest.raises(ProofError, match=cause):
            prove_binary(program, claim)


def test_a_test_for_zero_must_see_a_reduced_element(module):
    """The modulus itself fits a lazy element, and is zero."""
    tight = binary_scheme(FIELD, PCLMUL, "comba", "fold-shifts")
    proof = build_module(tight, Contents(("is_zero",))).programs["is_zero"]
    with pytest.raises(ProofError, match="not the test"):
        prove_binary(proof.program, replace(proof.claim, inputs={"a": module.scheme.stored}))


def _spoilt(body):
    """Each loop once too often, and each product as a sum."""
    for at, statement in enumerate(body):
        if isinstance(statement, Repeat):
            yield (*body[:at], replace(statement, count=statement.count + 1), *body[at + 1 :])
        elif statement.program in ("mul", "root"):
            other = {"mul": "add", "root": "sqr"}[statement.program]
            yield (*body[:at], replace(statement, program=other), *body[at + 1 :])


def test_a_faulty_routine_is_refused(module):
    for routine, claim in binary_routines(module.scheme, ("inv", "sqrt", "half_trace")):
        early = (Call("sqr", ("r",), ("a",)), Call("add", ("w",), ("a", "a")), *routine.body)
        for body in (*_spoilt(routine.body), early):
            with pytest.raises(ProofError):
                prove_binary_routine(replace(routine, body=body), claim, module.programs)
