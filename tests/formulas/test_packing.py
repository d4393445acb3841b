"""One job spread over the lanes: the same answers, fewer products, and wrong picks refused."""

import random
from dataclasses import replace
from functools import cache
from operator import add, mul, sub

import pytest
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from limbsmith.fields.catalogue import MONTGOMERY_CURVES
from limbsmith.fields.expressions import Expr, constant, evaluate, nodes_of, select, variable
from limbsmith.formulas.curves.ladder import ladder, within_a_job
from limbsmith.formulas.formula import Formula, trace
from limbsmith.formulas.loops import Loop, Packing, lower_loop, lower_loops
from limbsmith.formulas.lowering import lower
from limbsmith.formulas.packing import packed
from limbsmith.ir.interpreter import run_lanes
from limbsmith.ir.ops import picked, picking, signed, steered
from limbsmith.plan.module import Contents, build_module
from limbsmith.prove.claim import ProofError
from limbsmith.prove.composition import prove_stages
from limbsmith.prove.packing import prove_packing
from limbsmith.prove.programs import prove
from support.schemes import (
    P25519,
    RADIX_25_5,
    RADIX_52,
    RADIX_52_IN_FOUR_LANES,
    WITH_LANES,
    scheme,
    worth,
)

LADDER = ladder(MONTGOMERY_CURVES["curve25519"])
NEON = scheme("aarch64-neon", 10, "fold-factors", "2-way", sign=True)
EXACT = {"add": add, "sub": sub, "mul": mul, "select": lambda flag, a, b: b if flag else a}
EXACT["is_zero"] = lambda x: x == 0
VECTOR_SCHEMES = {
    each.target.name: each for each in (NEON, RADIX_25_5, RADIX_52, RADIX_52_IN_FOUR_LANES)
}


def in_lanes(roots, inputs, lanes):
    """Plain integers, with a list of lanes for each node."""
    values = {}
    for node in nodes_of(roots):
        x = [values[arg] for arg in node.args]
        if node.kind == "pick":
            sources = steered(node.value, x[2] if x[2:] else [0] * lanes)
            values[node] = [(x[0] + x[1])[source] for source in sources]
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


@cache
def single(lanes):
    return within_a_job("curve25519", WITH_LANES[lanes])


@pytest.mark.parametrize("lanes", [2, 4, 8])
def test_a_packed_formula_computes_x25519(lanes):
    loop, rng = single(lanes), random.Random(lanes)

    def run(part, inputs):
        if "swap" in inputs:
            inputs["swap"] = [inputs["swap"], *(rng.getrandbits(1) for _ in range(lanes - 1))]
        outputs = part_of(loop, part).outputs
        values = in_lanes(outputs.values(), inputs, lanes)
        return {port: values[node] for port, node in outputs.items()}

    secret = rng.randbytes(32)
    result = public_key(run, [9, *range(lanes - 1)], secret)
    assert result["x"][0] * pow(result["z"][0], -1, P25519) % P25519 == expected(secret)


def with_value(claim, wrong, value):
    copies = {}
    for node in nodes_of(x.expr for x in claim.outputs.values()):
        args = tuple(copies[arg] for arg in node.args)
        copies[node] = Expr(node.kind, args, value if node is wrong else node.value, node.name)
    outputs = {port: replace(x, expr=copies[x.expr]) for port, x in claim.outputs.items()}
    return replace(claim, outputs=outputs)


def test_the_proved_programs_compute_x25519_in_the_interpreter():
    (loop,) = build_module(NEON, Contents((), (single(2),))).loops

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


@pytest.mark.parametrize(("lanes", "products", "squares"), [(2, 3, 2), (4, 2, 1), (8, 2, 0)])
def test_a_step_fills_its_lanes(lanes, products, squares):
    """Products by small constants alone do not count."""
    nodes = nodes_of(single(lanes).steps[0].outputs.values())
    factors = [n.args for n in nodes if n.kind == "mul"]
    whole = [(a, b) for a, b in factors if all(any(n.name for n in nodes_of([x])) for x in (a, b))]
    assert sorted(a is b for a, b in whole) == [False] * products + [True] * squares


def test_sums_and_differences_share_their_carries():
    step = lower_loop(single(8), RADIX_52).steps[0]
    assert len(step.carry_rounds) == 3
    assert sum(bool(op.args) for op in step.program.ops) <= 250


def random_formula(rng, name, given, results, size, kinds):
    inputs = {port: variable(port) for port in (*given, *kinds)}
    conditions = [inputs[port] for port, kind in kinds.items() if kind == "lanes"]
    values = [x for x in inputs.values() if x not in conditions]
    values += [constant(0), constant(rng.choice((1, 77, P25519 - 2)))]
    for _ in range(size):
        a, b = rng.choice(values[-4:-2] + values[: len(given)]), rng.choice(values)
        chosen = [select(c, a, b) for c in conditions]
        values.insert(-2, rng.choice((a + b, a - b, b - a, a * b, a * a, *chosen)))
    outputs = {port: rng.choice(values[-size // 2 - 2 :]) for port in results}
    return Formula(name, inputs, outputs, dict.fromkeys((*given, *results), "limbs") | kinds)


def random_loop(rng):
    """Two steps that write some of the state, with a part, conditions, encodings and a test."""
    state = list("abcdefg")
    enter = random_formula(rng, "any_enter", "u", state, 3, {"v": "bytes"})
    steps = (
        random_formula(rng, "any_first", state, "abcf", 12, {"s": "lanes", "t": "lanes"}),
        random_formula(rng, "any_second", state, "adew", 6, {"s": "lanes", "v": "bytes"}),
    )
    a, b = variable("a"), variable("b")
    outputs = {"x": a - b, "y": b, "zero": (a + b).is_zero()}
    kinds = {"a": "limbs", "b": "limbs", "x": "bytes", "y": "limbs", "zero": "lanes"}
    leave = Formula("any_leave", {"a": a, "b": b}, outputs, kinds)
    return Loop("any", enter, steps, leave, parts={"entry": ("e", "f", "g")})


@pytest.mark.parametrize("name", VECTOR_SCHEMES)
def test_any_loop_packs_to_the_same_values_and_proves(name, campaign):
    lanes = VECTOR_SCHEMES[name].target.lanes
    for seed in range(20 if campaign == "full" else 1):
        rng = random.Random(lanes + 10 * seed)
        loop = packed(random_loop(rng), VECTOR_SCHEMES[name].target, "one")
        state = loop.packing.state
        assert "_".join(loop.parts["entry"]) == "e_f_g"
        for vectors, scalars in zip(loop.formulas, loop.packing.source.formulas, strict=True):
            given = {
                port: [rng.randrange(2 if kind == "lanes" else P25519) for _ in range(lanes)]
                for port, kind in vectors.kinds.items()
            }
            values = in_lanes(vectors.outputs.values(), given, lanes)
            inputs, outputs = (
                {
                    x: v
                    for p, row in rows.items()
                    for x, v in zip(state.get(p, [p]), row, strict=False)
                }
                for rows in (given, {port: values[x] for port, x in vectors.outputs.items()})
            )
            for port, node in scalars.outputs.items():
                assert outputs[port] == evaluate(node, inputs, P25519)
            lowered = lower(vectors, VECTOR_SCHEMES[name])
            prove_packing(
                prove(lowered.program, lowered.claim).claim, scalars.outputs, lanes, state
            )


def test_a_paired_step_also_proves_in_stages():
    step = lower_loops([single(2)], NEON, ["single_step"])[0].steps[0]
    stages = {name: prove(each.program, each.claim) for name, each in step.stages.items()}
    proof = prove_stages(step.routine, step.claim, stages)
    prove_packing(proof.claim, LADDER.steps[0].outputs, 2, single(2).packing.state)


@pytest.mark.parametrize("of", [NEON, RADIX_52], ids=["masked", "unmasked"])
def test_refuses_a_limb_that_comes_from_another_lane_or_word(of):
    step, rng = lower_loop(single(of.target.lanes), of).steps[0], random.Random(1)
    picks = [op for op in step.program.ops if op.kind == "pick" and op.args[0] != op.args[1]]
    for op in rng.sample(picks, 6):
        for changed in (replace(op, imm=op.imm ^ 1), replace(op, args=op.args[::-1])):
            ops = tuple(changed if each is op else each for each in step.program.ops)
            with pytest.raises(ProofError, match="single_step: "):
                prove(replace(step.program, ops=ops), step.claim)


def steered_choice():
    """A pick that `s` steers, beside a selection by `t`."""
    a, b, s, t = map(variable, "abst")
    moved = Expr("pick", (a, b, s), picking([*range(8), *range(15, 7, -1)]))
    kinds = dict.fromkeys("abqr", "limbs") | dict.fromkeys("st", "lanes")
    inputs = {"a": a, "b": b, "s": s, "t": t}
    return lower(Formula("steers", inputs, {"r": moved, "q": select(t, a, b)}, kinds), RADIX_52)


def test_each_lane_of_a_condition_steers_its_own_lane_of_a_pick():
    lanes = [{"a": [i] * 5, "b": [10 + i] * 5, "s": [i % 3 == 0], "t": [0]} for i in range(8)]
    results = run_lanes(steered_choice().program, lanes)
    assert [lane["r"][0] for lane in results] == [17, 1, 2, 14, 4, 5, 11, 7]


@pytest.mark.parametrize("limbs", [1, 5])
@pytest.mark.parametrize("other", ["t", None])
def test_refuses_a_pick_that_another_condition_steers_or_none(other, limbs):
    lowered = steered_choice()
    program = prove(lowered.program, lowered.claim).program
    words = next((port.words for port in program.inputs if port.name == other), ())
    wrong = [op for op in program.ops if op.kind == "pick"][:limbs]
    ops = tuple(replace(op, args=op.args[:2] + words) if op in wrong else op for op in program.ops)
    with pytest.raises(ProofError, match=r"move between lanes together|what steers a pick"):
        prove(replace(program, ops=ops), lowered.claim)


def test_refuses_a_ladder_whose_swap_steers_the_wrong_way():
    claim, packing = lower_loop(single(8), RADIX_52).steps[0].claim, single(8).packing
    nodes = nodes_of(value.expr for value in claim.outputs.values())
    picks = [node for node in nodes if node.kind == "pick" and node.args[2:]]
    assert len(picks) == 2
    assert "select" not in {node.kind for node in nodes}
    for wrong in picks:
        sources = picked(wrong.value, 16)
        planted = with_value(claim, wrong, picking(sources[8:] + sources[:8]))
        with pytest.raises(ProofError, match="holds something else"):
            prove_packing(planted, packing.source.steps[0].outputs, 8, packing.state)


def test_refuses_to_trust_the_high_bits_of_a_limb_that_moved_without_its_mask():
    a, b = variable("a"), variable("b")
    moved = Expr("pick", (a * b, b), picking([1, 0, *range(10, 16)]))
    formula = Formula(
        "moves", {"a": a, "b": b}, {"r": moved * moved}, dict.fromkeys("abr", "limbs")
    )
    lowered = lower(formula, RADIX_52)
    prove(lowered.program, lowered.claim)
    (hint,) = (each for each in lowered.claim.hints if each.value.expr is moved)
    assert any(limb.bits for limb in hint.value.shape)
    whole = replace(hint.value, shape=tuple(replace(x, bits=None) for x in hint.value.shape))
    hints = tuple(replace(h, value=whole) if h is hint else h for h in lowered.claim.hints)
    with pytest.raises(ProofError, match="a source of a pick"):
        prove(lowered.program, replace(lowered.claim, hints=hints))


@pytest.mark.parametrize(
    ("claimed", "meant"),
    [
        (lambda a, b, s: 0 - a, lambda a, b, s: a),
        (lambda a, b, s: b + (0 - a), lambda a, b, s: a - b),
        (lambda a, b, s: a * 0, lambda a, b, s: a),
        (lambda a, b, s: a + 1, lambda a, b, s: a),
        (lambda a, b, s: select(s, a, b), lambda a, b, s: a),
        (lambda a, b, s: select(s, a, b), lambda a, b, s: select(s, b, a)),
    ],
)
def test_refuses_what_only_resembles_passing_a_value_on(claimed, meant):
    formula = trace("f", lambda a, b, s: {"r": claimed(a, b, s)}, s="lanes")
    claim = lower(formula, NEON).claim
    prove_packing(claim, formula.outputs, 2, {})
    with pytest.raises(ProofError, match="holds something else"):
        prove_packing(claim, {"r": meant(**formula.inputs)}, 2, {})


def test_refuses_a_formula_with_any_wrong_pick():
    claim, state = lower_loop(single(2), NEON).steps[0].claim, single(2).packing.state
    prove_packing(claim, LADDER.steps[0].outputs, 2, state)
    nodes = nodes_of(value.expr for value in claim.outputs.values())
    picks = [node for node in nodes if node.kind == "pick"]
    assert len(picks) > 5
    for wrong in picks:
        planted = with_value(claim, wrong, picking([x ^ 1 for x in picked(wrong.value, 2)]))
        with pytest.raises(ProofError, match="holds something else"):
            prove_packing(planted, LADDER.steps[0].outputs, 2, state)


def test_a_module_refuses_a_state_whose_lanes_are_mislabelled():
    state = {port: members[::-1] for port, members in single(2).packing.state.items()}
    with pytest.raises(ProofError, match="holds something else"):
        build_module(NEON, Contents((), (replace(single(2), packing=Packing(LADDER, state)),)))
