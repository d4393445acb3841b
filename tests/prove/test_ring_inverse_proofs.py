"""Faults planted in the divsteps of rings."""

import itertools
import random
from dataclasses import replace
from functools import cache

import pytest

from limbsmith.ir.arrays.interpreter import run_procedure
from limbsmith.ir.arrays.procedures import LaneOp, Loop, Place, Stage
from limbsmith.prove.arrays.proofs import prove_book
from limbsmith.prove.claim import ProofError
from support.inverses import built, elements, inverse

SUBJECTS = {
    "crossed": ("GF(251)[x]/(x^9-x^4+3)", "aarch64-neon", "crossed"),
    "wide": ("GF(4294967291)[x]/(x^4-x-2)", "portable32", "crossed"),
    "pairs": ("GF(4591)[x]/(x^41-x-1)", "aarch64-neon", "pairs"),
    "slices": ("GF(3)[x]/(x^53-x+1)", "portable32", "slices"),
    "rows": ("GF(3)[x]/(x^53-x+1)", "aarch64-neon", "slices"),
}
OPPOSITES = {"add": "sub", "sub": "add", "and": "or", "or": "xor", "xor": "or", "left": "right"}


@cache
def subject(name):
    ring, book, claims = built(*SUBJECTS[name])
    prove_book(book, claims)
    return ring, book, claims


def with_body(book, body):
    return replace(book, procedures={"inv": replace(book.procedures["inv"], body=body)})


def everywhere(body, change):
    inner = (
        replace(x, body=everywhere(x.body, change)) if isinstance(x, Loop) else x for x in body
    )
    return tuple(map(change, inner))


def in_stage(note, change):
    def changed(x):
        is_meant = isinstance(x, Stage) and x.note.startswith(note)
        return replace(x, ops=tuple(map(change, x.ops))) if is_meant else x

    return changed


def in_loop(note, change):
    """The loop that holds only that stage."""

    def changed(x):
        is_meant = isinstance(x, Loop) and getattr(x.body[0], "note", "").startswith(note)
        return change(x) if is_meant else x

    return changed


def kind(old, new):
    return lambda op: replace(op, kind=new) if op.kind == old else op


def moved(array, by):
    return lambda op: (
        replace(op, place=op.place + by) if op.place and op.place.array == array else op
    )


def limited(by):
    return lambda loop: replace(loop, limit=replace(loop.limit, start=loop.limit.start + by))


def reading(old, new):
    return lambda op: replace(op, place=Place(new)) if op.place == Place(old) else op


def shorter(loop):
    return replace(loop, count=loop.count - 1)


def unswapped(op):
    return replace(op, args=(op.args[0], op.args[2], op.args[2])) if op.kind == "select" else op


def reordered(*order):
    return lambda loop: replace(loop, body=tuple(loop.body[i] for i in order))


def weighed_again(loop):
    """The cofactors get the opposite weights. Those alone would be as good."""
    *before, weights, upper, terms, lower = loop.body
    ops = [*weights.ops, LaneOp("const", imm=(0,))]
    for store in (op for op in weights.ops if op.kind == "store"):
        ops += [LaneOp("sub", (len(weights.ops), *store.args)), replace(store, args=(len(ops),))]
    opposite = replace(weights, ops=tuple(ops))
    return replace(loop, body=(*before, weights, upper, opposite, terms, lower))


def last_lane(op):
    return replace(op, imm=(1, 1)) if op.kind == "pick" else op


def turned(op):
    return LaneOp("pick", op.args * 2, (1, 0)) if op.kind == "held" else op


def unshifted(op):
    return LaneOp("held", op.args[:1]) if op.kind == "left" else op


def unreduced(op):
    return LaneOp("held", op.args[:1]) if op.kind in ("squeeze", "freeze") else op


@pytest.mark.parametrize(
    ("name", "fault", "message"),
    [
        ("crossed", in_stage("g is the element", moved("g", 1)), "g does not start"),
        ("crossed", in_loop("The constant terms", limited(-1)), "steps are not 18"),
        ("crossed", in_loop("The constant terms", limited(1)), "a step too many"),
        ("crossed", in_stage("The constant terms", unreduced), "g0 may be a multiple"),
        ("crossed", in_stage("Swap if", kind("add", "sub")), "mask|decision is wrong"),
        ("crossed", in_stage("Sweep v", unswapped), r"does not compute v\[0\]"),
        ("crossed", in_loop("Sweep f", limited(-1)), "constant terms|not all kept"),
        ("crossed", in_loop("Sweep v", limited(-1)), "not all kept"),
        ("crossed", in_stage("v, reversed", moved("v", 1)), "r is not as"),
        ("wide", in_stage("Sweep f", kind("sub", "add")), "does not compute g"),
        ("wide", in_stage("1 / f0", unswapped), "r is not as"),
        ("pairs", in_stage("The first two", unreduced), "g0 may be a multiple"),
        ("pairs", in_stage("The first two", moved("g", 1)), "not the constant terms"),
        ("pairs", in_stage("Swap if delta > 0 and g1", reading("g1", "g0")), "g1"),
        ("pairs", in_stage("The weights", unswapped), "does not compute by_g"),
        ("pairs", in_stage("The weights", kind("sub", "add")), "does not compute by_f"),
        ("pairs", in_stage("The weights", unreduced), "companion .* does not fit"),
        ("pairs", in_stage("Sweep v", unswapped), r"does not compute v\[0\]"),
        ("pairs", in_loop("Swap if", reordered(1, 0, 2, 3, 4, 5)), "out of step"),
        ("pairs", in_loop("Swap if", reordered(0, 1, 2, 4, 3, 5)), "out of step"),
        ("pairs", in_loop("Swap if", reordered(2, 0, 1, 3, 4, 5)), "not of one step"),
        ("pairs", in_loop("Swap if", weighed_again), "not all alike"),
        ("pairs", in_loop("Sweep f", limited(-2)), "constant terms|not all kept"),
        ("pairs", in_loop("Sweep v", limited(-1)), "not all kept"),
        ("pairs", in_loop("Sweep v", shorter), "not all kept"),
        ("rows", in_stage("The magnitude", last_lane), "g0 is not"),
        ("rows", in_stage("The magnitude", kind("and", "or")), "not of single bits"),
        ("rows", in_stage("Renew", last_lane), "not the constant"),
        ("rows", in_stage("A step on v", turned), "not in line"),
        ("slices", in_stage("The magnitude", reading("f_sign", "g_sign")), "sign is not"),
        ("slices", in_stage("A step on v", kind("or", "xor")), "not the sum"),
        ("slices", in_stage("A step on v", kind("and", "or")), "not the sum"),
        ("slices", in_loop("Renew", shorter), None),
        ("slices", in_loop("Renew", lambda loop: replace(loop, count=0)), "not the constant"),
        ("slices", in_loop("A step on v", limited(-1)), "r is not as"),
        ("slices", in_stage("g is the element", unshifted), "too many others"),
        ("slices", in_stage("A word of v", unswapped), "r is not as"),
    ],
)
def test_a_planted_fault_is_refused_unless_it_is_harmless(name, fault, message):
    ring, book, claims = subject(name)
    mutant = with_body(book, everywhere(book.procedures["inv"].body, fault))
    assert mutant != book
    if message:
        with pytest.raises(ProofError, match=message):
            prove_book(mutant, claims)
    else:
        prove_book(mutant, claims)
        check_right(ring, mutant, 2)


def check_right(ring, book, count):
    for a in itertools.islice(elements(ring, random.Random(1)), count):
        found = run_procedure(book, "inv", {"a": a})
        assert found == inverse(ring, a, len(found["r"]))


@pytest.mark.parametrize("name", SUBJECTS)
def test_the_inverse_in_another_ring_is_refused(name):
    ring, book, claims = subject(name)
    claim, ((exponent, c), *rest) = claims["inv"], ring.tail
    wrong = replace(claim, value=replace(claim.value, tail=((exponent, -c), *rest)))
    with pytest.raises(ProofError, match=r"f does not start|not the constant terms"):
        prove_book(book, {"inv": wrong})


def test_an_output_that_is_written_before_the_input_is_read_is_refused():
    _, book, claims = subject("wide")
    body = book.procedures["inv"].body
    early = Stage("i64", 1, (LaneOp("const", imm=(0,)), LaneOp("store", (0,), place=Place("r"))))
    with pytest.raises(ProofError, match="may replace the input"):
        prove_book(with_body(book, (early, *body)), claims)


def nudged(rng, strides):
    at = rng.randrange(len(strides))
    return (
        *strides[:at],
        (strides[at][0], strides[at][1] + rng.choice((-1, 1))),
        *strides[at + 1 :],
    )


def mutant_of(rng, statement):
    step = rng.choice((-1, 1))
    if isinstance(statement, Loop):
        limit, body = statement.limit, list(statement.body)
        rng.shuffle(body)
        choices = [{"count": statement.count + step}, {"body": tuple(body)}]
        if limit:
            choices.append({"limit": replace(limit, start=limit.start + step * limit.size)})
            choices.append({"limit": replace(limit, strides=nudged(rng, limit.strides))})
        return replace(statement, **rng.choice(choices))
    at = rng.randrange(len(statement.ops))
    op = statement.ops[at]
    if op.place and op.place.strides and rng.randrange(2):
        op = replace(op, place=replace(op.place, strides=nudged(rng, op.place.strides)))
    elif op.place:
        op = replace(op, place=op.place + step)
    elif op.imm:
        op = replace(op, imm=(abs(op.imm[0] + step), *op.imm[1:]))
    elif op.kind in OPPOSITES and rng.randrange(2):
        op = replace(op, kind=OPPOSITES[op.kind])
    else:
        args = list(op.args)
        args[rng.randrange(len(args))] = rng.randrange(at)
        op = replace(op, args=tuple(args))
    return replace(statement, ops=(*statement.ops[:at], op, *statement.ops[at + 1 :]))


def mutated(rng, body):
    statements = []
    everywhere(body, lambda x: statements.append(x) or x)
    chosen = rng.choice(statements)
    mutant = everywhere(body, lambda x: mutant_of(rng, x) if x == chosen else x)
    return mutated(rng, body) if mutant == body else mutant


@pytest.mark.parametrize("name", SUBJECTS)
def test_no_wrong_mutant_is_proved(name, campaign):
    (ring, book, claims), rng = subject(name), random.Random(4)
    count, refused = {"quick": 8, "ci": 16, "full": 250}[campaign], 0
    for _ in range(count):
        mutant = with_body(book, mutated(rng, book.procedures["inv"].body))
        try:
            prove_book(mutant, claims)
        except ProofError:
            refused += 1
        else:
            check_right(ring, mutant, 7 if campaign == "full" else 1)
    assert refused >= count // 2
