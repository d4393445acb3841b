"""Planted faults in a polynomial hash: in its powers, lanes, rows, ranges and prelude."""

from dataclasses import replace
from functools import cache

import pytest

from limbsmith.fields.hashes import hash_over
from limbsmith.fields.prime import PrimeField
from limbsmith.formulas.horner import in_groups, in_words
from limbsmith.formulas.loops import lower_loop
from limbsmith.formulas.lowering import Ranges, lower
from limbsmith.ir.hoisting import ROWS, hoisted
from limbsmith.ir.ops import picking
from limbsmith.prove.claim import Limb, ProofError
from limbsmith.prove.horner import prove_hash, prove_pass
from limbsmith.prove.programs import prove
from support.schemes import scheme

P, ORDER, POWERS = 2**130 - 5, (0, 2, 1, 3), ("r1", "r2")
POLY1305, SCHEME = hash_over(PrimeField(P)), scheme("avx2", 5, "fold-factors", p=P)
LOOP = in_words(in_groups(POLY1305, ORDER, (2, 1)), POLY1305, 64)


def as_pass(step, fixed=POWERS):
    return prove_pass(hoisted(step.program, fixed, 64), step.program, step.claim)


@cache
def parts():
    lowered = lower_loop(LOOP, SCHEME)
    enter, leave = (prove(x.program, x.claim) for x in (lowered.enter, lowered.leave))
    return lowered, enter, [as_pass(step) for step in lowered.steps], leave


def test_the_hash_proves_only_with_its_own_order_of_lanes_and_its_own_pad():
    _, *proofs = parts()
    assert prove_hash(POLY1305, ORDER, *proofs).passes[0].groups == 2
    with pytest.raises(ProofError, match="Horner's rule"):
        prove_hash(POLY1305, (0, 1, 2, 3), *proofs)
    with pytest.raises(ProofError, match="no lane"):
        prove_hash(POLY1305, (0, 0, 1, 3), *proofs)
    with pytest.raises(ProofError, match="Horner's rule"):
        prove_hash(replace(POLY1305, block_bits=120), ORDER, *proofs)


def test_refuses_a_pass_that_takes_the_wrong_power():
    lowered, enter, _, leave = parts()
    x, pad = LOOP.steps[0].inputs, POLY1305.pad
    wrong = (x["m1"] + pad) * x["r2"] + (x["m2"] + pad) + x["h"] * x["r1"]
    ranges = Ranges({"h": lowered.steps[0].claim.inputs["h"]}, {"h": ()})
    step = lower(replace(LOOP.steps[0], outputs={"h": wrong}), SCHEME, ranges)
    with pytest.raises(ProofError, match="Horner's rule"):
        prove_hash(POLY1305, ORDER, enter, [as_pass(step)], leave)


def test_refuses_a_pass_that_takes_a_power_to_be_clamped():
    lowered, enter, _, leave = parts()
    clamped = (*SCHEME.stored[:-1], Limb(104, 0, 2**20 - 1))
    ranges = Ranges({"h": lowered.steps[0].claim.inputs["h"], "r2": clamped}, {"h": ()})
    with pytest.raises(ProofError, match="leaves r2 outside the range"):
        prove_hash(POLY1305, ORDER, enter, [as_pass(lower(LOOP.steps[0], SCHEME, ranges))], leave)


def test_refuses_powers_so_wide_that_the_sum_overflows():
    step = parts()[0].steps[0]
    wide = tuple(replace(limb, hi=2**30) for limb in SCHEME.stored)
    with pytest.raises(ProofError):
        as_pass(replace(step, claim=replace(step.claim, inputs={**step.claim.inputs, "r2": wide})))


@pytest.mark.parametrize("changing", ["h", "m1"])
def test_refuses_to_hoist_what_changes(changing):
    with pytest.raises(ProofError, match=f"{changing} changes, but is read only once"):
        as_pass(parts()[0].steps[0], (*POWERS, changing))


def test_refuses_a_prelude_that_scales_wrongly_or_passes_other_words():
    step = parts()[0].steps[0]
    code = hoisted(step.program, POWERS, 64)
    (kept,) = code.prelude.outputs
    swapped = replace(code.prelude, outputs=(replace(kept, words=kept.words[::-1]),))
    ops = tuple(replace(op, imm=6) if op.kind == "const" else op for op in code.prelude.ops)
    for prelude in (swapped, replace(code.prelude, ops=ops)):
        with pytest.raises(ProofError):
            prove_pass(replace(code, prelude=prelude), step.program, step.claim)


@cache
def in_rows():
    """A pass that reads its powers, and their multiples of 5, from the lanes of rows."""
    loop = in_words(in_groups(POLY1305, ORDER, (4,), in_rows=True), POLY1305, 64)
    (step,) = lower_loop(loop, SCHEME).steps
    return step, hoisted(step.program, ["row1"], 64, len(ORDER))


def changed(program, wanted, **changes):
    """With the first operation that is wanted changed."""
    old = next(filter(wanted, program.ops))
    ops = tuple(replace(op, **changes) if op is old else op for op in program.ops)
    return replace(program, ops=ops)


def refused_in_rows(code, whole=None, cause="is not the lane of a row that it reads"):
    step = in_rows()[0]
    with pytest.raises(ProofError, match=cause):
        prove_pass(code, whole or step.program, step.claim, len(ORDER))


def test_a_pass_may_read_its_powers_from_rows():
    step, code = in_rows()
    (rows,) = code.prelude.outputs
    assert (rows.name, len(rows.words)) == (ROWS, 5 + 4)
    assert prove_pass(code, step.program, step.claim, len(ORDER)).groups == 4


@pytest.mark.parametrize("cell", [1, 4, -1, 36], ids=["lane", "row", "before", "after"])
def test_refuses_a_pass_that_reads_another_cell(cell):
    code = in_rows()[1]
    (read,) = (port.words for port in code.body.inputs if port.name == ROWS)
    body = changed(code.body, lambda op: op.out in read and op.imm == 0, imm=cell)
    refused_in_rows(replace(code, body=body))


def test_refuses_rows_that_are_stored_in_another_order():
    code = in_rows()[1]
    (rows,) = code.prelude.outputs
    outputs = (replace(rows, words=rows.words[::-1]),)
    refused_in_rows(replace(code, prelude=replace(code.prelude, outputs=outputs)))


def test_refuses_a_row_that_is_scaled_otherwise_than_its_lanes():
    code = in_rows()[1]
    other_kind = changed(code.prelude, lambda op: op.args, kind="sub")
    refused_in_rows(replace(code, prelude=other_kind))
    other_factor = changed(code.prelude, lambda op: op.kind == "const", imm=6)
    refused_in_rows(replace(code, prelude=other_factor), cause=None)


def test_refuses_to_read_one_lane_for_a_pick_of_several():
    step, code = in_rows()
    whole = changed(step.program, lambda op: op.kind == "pick", imm=picking([0, 0, 0, 1]))
    refused_in_rows(code, whole)


def test_refuses_a_word_that_is_both_computed_and_read_from_a_row():
    step, code = in_rows()
    pick = next(op for op in step.program.ops if op.kind == "pick")
    prelude = replace(code.prelude, ops=(*code.prelude.ops, pick))
    refused_in_rows(replace(code, prelude=prelude), cause="both computed and read")
