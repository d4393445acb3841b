"""Faults planted in Procedures that prove."""

import random
from dataclasses import replace

import pytest

from limbsmith.arith.rings import linear
from limbsmith.arith.rings.ntt import Shape
from limbsmith.arith.rings.remainders import ntt_product
from limbsmith.arith.rings.workshop import Workshop
from limbsmith.fields.rings import polynomial_ring
from limbsmith.ir.arrays.interpreter import run_procedure
from limbsmith.ir.arrays.ops import BITS, MEANINGS, RANGES
from limbsmith.ir.arrays.procedures import Loop, Stage
from limbsmith.ir.ops import signed
from limbsmith.prove.arrays.claims import centred
from limbsmith.prove.arrays.forms import Algebra
from limbsmith.prove.arrays.proofs import prove_book
from limbsmith.prove.arrays.rules import RULES
from limbsmith.prove.claim import ProofError
from limbsmith.targets.units.scalar import SCALAR
from support.rings import operands, product

RING = polynomial_ring(4591, {11: 1, 1: -1, 0: -1})


@pytest.fixture(scope="module")
def built():
    shop = Workshop(SCALAR)
    book = shop.book([ntt_product(shop, RING, Shape(3, 3), "mul", 2)])
    prove_book(book, shop.claims)
    return book, shop.claims


def with_procedure(book, name, **changes):
    changed = replace(book.procedures[name], **changes)
    return replace(book, procedures={**book.procedures, name: changed})


def mutated_op(rng, op):
    if op.place:
        return replace(op, place=op.place + rng.choice((-1, 1)))
    if op.imm:
        return replace(op, imm=(op.imm[0] + 1,))
    if op.kind in ("add", "sub") and rng.randrange(2):
        return replace(op, kind="add" if op.kind == "sub" else "sub")
    return replace(op, args=(rng.randrange(op.args[0] + 1), *op.args[1:]))


def mutated(rng, body):
    at = rng.randrange(len(body))
    match body[at]:
        case Loop() as loop if rng.randrange(8) == 0:
            changed = replace(loop, count=loop.count + rng.choice((-1, 1)))
        case Loop() as loop:
            changed = replace(loop, body=mutated(rng, loop.body))
        case Stage(ops=ops) as stage:
            i = rng.randrange(len(ops))
            changed = replace(stage, ops=(*ops[:i], mutated_op(rng, ops[i]), *ops[i + 1 :]))
        case call:
            changed = replace(call, arguments=(*call.arguments[:-1], call.arguments[0]))
    return (*body[:at], changed, *body[at + 1 :])


def test_no_wrong_mutant_is_proved(built, campaign):
    (book, claims), rng = built, random.Random(1)
    count, refused = {"quick": 30, "ci": 100, "full": 3000}[campaign], 0
    for _ in range(count):
        name = rng.choice(list(book.procedures))
        mutant = with_procedure(book, name, body=mutated(rng, book.procedures[name].body))
        try:
            prove_book(mutant, claims)
        except ProofError:
            refused += 1
            continue
        for a, b in zip(operands(rng, 11, 2295), operands(rng, 11, 2), strict=True):
            assert run_procedure(mutant, "mul", {"a": a, "b": b})["r"] == product(RING, a, b)
    assert refused > count * 3 // 4


def test_a_wrong_constant_in_a_table_is_refused():
    shop = Workshop(SCALAR)
    book = shop.book([ntt_product(shop, RING, Shape(3, 3), "mul", 2)])
    (table,) = book.tables
    for at in (1, len(table.values) - 1):
        values = (*table.values[:at], table.values[at] + 1, *table.values[at + 1 :])
        with pytest.raises(ProofError, match=r"is not .* modulo"):
            prove_book(replace(book, tables=(replace(table, values=values),)), shop.claims)


@pytest.mark.parametrize(
    ("name", "array", "span", "message"),
    [
        ("mul", "b", centred(2295, 11), "primes are too few"),
        ("mul", "r", centred(2294, 11), "not within -2294..2294"),
        ("mul", "a", centred(2296, 11), "not within -2295..2295"),
        ("product_73", "a", centred(32000, 11), "does not fit in i16"),
    ],
)
def test_a_range_that_does_not_hold_is_refused(built, name, array, span, message):
    book, claims = built
    wrong = replace(claims[name], spans={**claims[name].spans, array: span})
    with pytest.raises(ProofError, match=message):
        prove_book(book, {**claims, name: wrong})


@pytest.mark.parametrize("name", ["mul", "product_73"])
def test_the_product_in_another_ring_is_refused(built, name):
    book, claims = built
    wrong = replace(claims[name], value=replace(claims[name].value, tail=((1, 1), (0, -1))))
    with pytest.raises(ProofError, match="not as claimed"):
        prove_book(book, {**claims, name: wrong})


def test_an_input_that_is_read_after_its_output_is_written_is_refused():
    shop = Workshop(SCALAR)
    book = shop.book([linear.addition(shop, RING)])
    twice = with_procedure(book, "sum", body=book.procedures["sum"].body * 2)
    prove_book(twice, {"sum": replace(shop.claims["sum"], overlays=False)})
    with pytest.raises(ProofError, match="read after an output may have replaced it"):
        prove_book(twice, shop.claims)


@pytest.mark.parametrize(
    ("build", "other"),
    [(linear.addition, linear.subtraction), (linear.subtraction, linear.addition)],
)
def test_a_linear_claim_of_another_operation_is_refused(build, other):
    shop = Workshop(SCALAR)
    name, another = build(shop, RING), other(shop, RING)
    with pytest.raises(ProofError, match=r"r\[0\] is not as claimed"):
        prove_book(shop.book([name]), {name: shop.claims[another]})


def test_a_multiple_by_the_wrong_factor_is_refused():
    shop = Workshop(SCALAR)
    book = shop.book([linear.multiple(shop, RING)])
    prove_book(book, shop.claims)
    first, rest = book.procedures["multiple"].body
    at = next(i for i, op in enumerate(first.ops) if op.kind == "const")
    ops = (*first.ops[:at], replace(first.ops[at], imm=(5,)), *first.ops[at + 1 :])
    with pytest.raises(ProofError, match="not as claimed"):
        prove_book(
            with_procedure(book, "multiple", body=(replace(first, ops=ops), rest)), shop.claims
        )


def rule_cases(rng, word):
    """A kind, its arguments, and what it does to a residue."""
    bits, most = BITS[word], RANGES[word][1]
    half = bits // 2 if word == "i64" else bits
    m = rng.choice((3, 7681, rng.randrange(3, 1 << half - (word != "i64"), 2)))
    x, y = (rng.choice((most, -most, rng.randint(-most, most))) for _ in range(2))
    inverse, radix = signed(pow(m, -1, 1 << half), half), pow(2, -half, m)
    if word == "i64":
        yield "halve", (x, inverse, m), x * radix
        near = rng.randint(-2, 2) * m + rng.choice((-1, 1)) * (m // 2) + rng.randint(-1, 1)
        yield "centre", (near, m), near
        yield "lift", (near, m), near
        return
    yield "scale", (x, y, signed(y * inverse, bits), m), x * y * radix
    yield "montgomery", (x, y, inverse, m), x * y * radix
    yield "squeeze", (x, (1 << bits - 1) // m + rng.randrange(2), m), x
    yield "freeze", (x, rng.randint(1, most), 1 << rng.randrange(bits - 1), m), x
    u = -(-most // m)
    c, d = (rng.choice((most // u, -(most // u), rng.randint(0, most // u))) for _ in range(2))
    v = min((1 << 2 * bits - 2) // (m * u) + rng.randrange(2), most)
    yield "weigh", (x, c, y, d, y, c, u, v, m), x * c + y * d + y * c


@pytest.mark.parametrize("word", ["i16", "i32", "i64"])
def test_each_rule_covers_what_its_operation_means(word):
    rng = random.Random(word)
    for _ in range(2000):
        for kind, args, residue in rule_cases(rng, word):
            algebra, result = Algebra(args[-1]), MEANINGS[kind](args, BITS[word])
            lo, hi, _ = RULES[kind](algebra, BITS[word], *((x, x, None) for x in args))
            assert lo <= result <= hi
            assert (result - residue) % args[-1] == 0
