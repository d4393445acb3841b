"""One job spread over the lanes: the same answers, fewer products, and wrong picks refused."""

import random
from dataclasses import replace
from operator import add, mul, sub

import pytest
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from limbsmith.fields.catalogue import MONTGOMERY_CURVES
from limbsmith.fields.expressions import Expr, nodes_of
from limbsmith.formulas.ladder import ladder
from limbsmith.formulas.loops import Packing, lower_loop, lower_loop_in_stages
from limbsmith.formulas.packing import packed
from limbsmith.ir.interpreter import run_lanes
from limbsmith.ir.ops import picked, picking, signed
from limbsmith.plan.module import Contents, build_module
from limbsmith.prove.claim import ProofError
from limbsmith.prove.composition import prove_stages
from limbsmith.prove.packing import prove_packing
from limbsmith.prove.programs import prove
from support.schemes import P25519, scheme, worth

LADDER = ladder(MONTGOMERY_CURVES["curve25519"])
PAIRED = packed(LADDER, 2, "single")
NEON = scheme("aarch64-neon", 10, "fold-factors", "2-way", sign=True)
EXACT = {"add": add, "sub": sub, "mul": mul, "select": lambda flag, a, b: b if flag else a}


def in_lanes(roots, inputs, lanes):
    """Plain integers, with a list of lanes for each node."""
    values = {}
    for node in nodes_of(roots):
        x = [values[arg] for arg in node.args]
        if node.kind == "pick":
            values[node] = [(x[0] + x[1])[source] for source in picked(node.value, lanes)]
        elif node.args:
            values[node] = [EXACT[node.kind](*row) % P25519 for row in zip(*x, strict=True)]
        else:
            values[node] = inputs[node.name] if node.name else [node.value] * lanes
    return values


def part_of(loop, part):
    return loop.steps[0] if part == "step" else getattr(loop, part)


def public_key(run, nine, secret):
    """The protocol of RFC 7748 around a loop. Lane 0 alone is told what to do."""
    scalar = int.from_bytes(secret, "little") & (2**254 - 8) | 2**254
    state = run("enter", {"u": nine})
    for bit in reversed(range(255)):
        state |= run("step", {**state, "swap": (scalar >> bit ^ scalar >> bit + 1) & 1})
    return run("leave", state)


def expected(secret):
    key = X25519PrivateKey.from_private_bytes(secret).public_key()
    return int.from_bytes(key.public_bytes_raw(), "little")


@pytest.mark.parametrize("lanes", [2, 4, 8])
def test_a_packed_formula_computes_x25519(lanes):
    loop, rng = packed(LADDER, lanes, "single"), random.Random(lanes)

    def run(part, inputs):
        if "swap" in inputs:
            inputs["swap"] = [inputs["swap"], *(rng.getrandbits(1) for _ in range(lanes - 1))]
        outputs = part_of(loop, part).outputs
        values = in_lanes(outputs.values(), inputs, lanes)
        return {port: values[node] for port, node in outputs.items()}

    secret = rng.randbytes(32)
    result = public_key(run, [9, *range(lanes - 1)], secret)
    assert result["x"][0] * pow(result["z"][0], -1, P25519) % P25519 == expected(secret)


def test_the_proved_programs_compute_x25519_in_the_interpreter():
    (loop,) = build_module(NEON, Contents((), (PAIRED,))).loops

    def run(part, inputs):
        if "swap" in inputs:
            inputs["swap"] = [[inputs["swap"]], [1 - inputs["swap"]]]
        lanes = [{port: words[lane] for port, words in inputs.items()} for lane in range(2)]
        first, second = run_lanes(part_of(loop, part).program, lanes)
        return {port: [first[port], second[port]] for port in first}

    secret = bytes(range(32))
    result = public_key(run, [NEON.layout.digits(9), NEON.layout.digits(-5)], secret)
    x, z = (worth([signed(w, 32) for w in result[port][0]], NEON.stored) for port in "xz")
    assert x * pow(z, -1, P25519) % P25519 == expected(secret)


def test_a_paired_step_has_three_products_and_two_squares():
    products = [node for node in nodes_of(PAIRED.steps[0].outputs.values()) if node.kind == "mul"]
    assert sorted(node.args[0] is node.args[1] for node in products) == [False] * 3 + [True] * 2


def test_a_paired_step_also_proves_in_stages():
    step = lower_loop_in_stages(PAIRED, NEON, ["single_step"]).steps[0]
    stages = {name: prove(each.program, each.claim) for name, each in step.stages.items()}
    proof = prove_stages(step.routine, step.claim, stages)
    prove_packing(proof.claim, LADDER.steps[0].outputs, 2, PAIRED.packing.state)


def test_refuses_a_limb_that_comes_from_another_lane_or_word():
    step, rng = lower_loop(PAIRED, NEON).steps[0], random.Random(1)
    picks = [op for op in step.program.ops if op.kind == "pick" and op.args[0] != op.args[1]]
    for op in rng.sample(picks, 6):
        for changed in (replace(op, imm=op.imm ^ 1), replace(op, args=op.args[::-1])):
            ops = tuple(changed if each is op else each for each in step.program.ops)
            with pytest.raises(ProofError, match="single_step: "):
                prove(replace(step.program, ops=ops), step.claim)


def test_refuses_a_formula_with_any_wrong_pick():
    claim, state = lower_loop(PAIRED, NEON).steps[0].claim, PAIRED.packing.state
    prove_packing(claim, LADDER.steps[0].outputs, 2, state)
    nodes = nodes_of(value.expr for value in claim.outputs.values())
    picks = [node for node in nodes if node.kind == "pick"]
    assert len(picks) > 5
    for wrong in picks:
        copies = {}
        for node in nodes:
            args = tuple(copies[arg] for arg in node.args)
            value = picking([x ^ 1 for x in picked(node.value, 2)]) if node is wrong else node.value
            copies[node] = Expr(node.kind, args, value, node.name)
        outputs = {port: replace(x, expr=copies[x.expr]) for port, x in claim.outputs.items()}
        with pytest.raises(ProofError, match="holds something else"):
            prove_packing(replace(claim, outputs=outputs), LADDER.steps[0].outputs, 2, state)


def test_a_module_refuses_a_state_whose_lanes_are_mislabelled():
    state = {port: members[::-1] for port, members in PAIRED.packing.state.items()}
    with pytest.raises(ProofError, match="holds something else"):
        build_module(NEON, Contents((), (replace(PAIRED, packing=Packing(LADDER, state)),)))
