"""The operations of a wide accumulator: what is proved of them, and what is refused."""

import random
from dataclasses import replace

import pytest

from limbsmith.fields.expressions import constant, variable
from limbsmith.formulas.unreduced import reduction, whole_product
from limbsmith.ir.ops import Op
from limbsmith.ir.program import Port, Program
from limbsmith.prove.claim import Claim, Limb, ProofError, Value
from limbsmith.prove.programs import prove
from support.breaking import breaks, hostile_inputs
from support.primes import PRIMES
from support.schemes import lowered, scheme

WORD = (Limb(0, 0, 2**32 - 1),)


def p192(target, method="solinas"):
    return scheme(target, 6, method, p=PRIMES["P-192"], product="comba")


def repeated(kind, times, width=72):
    """So many equal terms, summed from zero, and the three words that SHA and MFLO give."""
    ops = [Op(0, "input", 32), Op(1, "input", 32), Op(2, "const", width)]
    ops += [Op(3 + i, kind, width, (2 + i, 0, 1), 32) for i in range(times)]
    words, total = [], len(ops) - 1
    for _ in range(3):
        at = len(ops)
        ops += [Op(at, "trunc", 32, (total,)), Op(at + 1, "copy", 32, (at,))]
        ops.append(Op(at + 2, "shr", width, (total,), 32))
        words.append(at + 1)
        total = at + 2
    ports = tuple(Port(name, "limbs", (i,)) for i, name in enumerate("ab"))
    return Program(kind, ports, (Port("r", "limbs", tuple(words)),), tuple(ops))


def claim(term, times):
    a, b = variable("a"), variable("b")
    expr = {"ab": a * b, "2ab": constant(2) * a * b, "a+b": a + b}[term] * constant(times)
    shape = tuple(replace(WORD[0], position=32 * i) for i in range(3))
    return Claim(2**127 - 1, {"a": WORD, "b": WORD}, {"r": Value(shape, expr)})


MEANT = {"mlau": "ab", "mla2u": "2ab", "addau": "a+b"}


@pytest.mark.parametrize("kind", MEANT)
def test_each_operation_proves_its_own_term_and_no_other(kind):
    prove(repeated(kind, 3), claim(MEANT[kind], 3))
    for term in set(MEANT.values()) - {MEANT[kind]}:
        with pytest.raises(ProofError, match="value"):
            prove(repeated(kind, 3), claim(term, 3))


@pytest.mark.parametrize(
    ("kind", "width", "most"), [("mlau", 72, 256), ("mla2u", 72, 128), ("mlau", 64, 1)]
)
def test_the_accumulator_takes_just_so_many_products(kind, width, most):
    prove(repeated(kind, most, width), claim(MEANT[kind], most))
    with pytest.raises(ProofError, match=f"overflow.*{width} bits"):
        prove(repeated(kind, most + 1, width), claim(MEANT[kind], most + 1))


@pytest.mark.parametrize("kind", ["xor", "clmul", "clmla"])
def test_carryless_operations_are_refused_in_a_claim_of_integers(kind):
    program = repeated("mlau", 1)
    args = {"xor": (2, 2), "clmul": (0, 1), "clmla": (2, 0, 1)}[kind]
    ops = (*program.ops[:3], replace(program.ops[3], kind=kind, args=args), *program.ops[4:])
    with pytest.raises(ProofError, match="no meaning among the integers"):
        prove(replace(program, ops=ops), claim("ab", 1))


def faults(ops):
    """Each accumulation as its sibling, each SHA short of a bit, and each counted carry lost."""
    siblings = {"mlau": "mla2u", "mla2u": "mlau", "addau": "mlau"}
    for op in ops:
        if op.kind in siblings:
            yield replace(op, kind=siblings[op.kind])
        elif op.kind == "shr" and op.width > 32:
            yield replace(op, imm=31)
        elif op.kind == "carry":
            yield replace(op, kind="const", args=(), imm=0)


@pytest.mark.parametrize("target", ["mips32", "mips32-ise"])
@pytest.mark.parametrize("part", ["square", "reduction", "montgomery"])
def test_a_fault_anywhere_in_a_column_is_refused(target, part):
    made = {
        "square": lambda: whole_product("square", p192(target), "aa"),
        "reduction": lambda: reduction("reduce", p192(target)),
        "montgomery": lambda: lowered(
            "sqr",
            scheme(target, 2, "montgomery-product", p=PRIMES["shapeless-64"], product="comba"),
        ),
    }[part]()
    program, rng = made.program, random.Random(part)
    prove(program, made.claim)
    inputs = [hostile_inputs(rng, made.claim) for _ in range(20)]
    assert not any(breaks(program, made.claim, each) for each in inputs)
    mutants = (
        replace(program, ops=tuple(fault if op.out == fault.out else op for op in program.ops))
        for fault in rng.sample(list(faults(program.ops)), 8)
    )
    # The carry out of a top column may be one that never comes.
    wrong = [each for each in mutants if any(breaks(each, made.claim, x) for x in inputs)]
    assert len(wrong) > 4
    for mutant in wrong:
        with pytest.raises(ProofError):
            prove(mutant, made.claim)
