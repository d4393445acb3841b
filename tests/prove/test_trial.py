"""The prover on trial: whatever mutant it accepts must withstand a search for breaking inputs."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from limbsmith.fields.catalogue import MONTGOMERY_CURVES
from limbsmith.fields.prime import PrimeField
from limbsmith.formulas.curves.ladder import ladder
from limbsmith.ir.program import first_malformed
from limbsmith.plan.module import Contents, build_module
from limbsmith.plan.planner import plan
from limbsmith.prove.claim import Proof, ProofError
from limbsmith.prove.programs import prove
from limbsmith.targets import TARGETS
from limbsmith.toolchain.host import local_targets
from support.breaking import Sample, breaks, hostile_inputs, random_inputs, z3_counterexample
from support.mutants import KINDS, mutate
from support.schemes import CLASSICS, P25519, SHAPED, scheme

# For each Program: how many mutants of each kind, and how many inputs are searched for a break.
SIZES = {"quick": (1, 300), "ci": (1, 1000), "full": (8, 10_000)}
FUNCTIONS = ("mul", "sqr", "sub", "from_bytes", "to_bytes", "equal", "mul_u32", "cswap")
SMALL_FUNCTIONS = ("mul", "sub", "from_bytes", "to_bytes", "is_zero")


def shrunk(name, word, wide, factor):
    """The same operations on small words."""
    target = TARGETS[name]
    widths = {1: 1, target.word_bits: word, target.wide_bits: wide}
    ops = {(kind, widths[width]): text for (kind, width), text in target.syntax.ops.items()}
    syntax = replace(target.syntax, ops=ops)
    return replace(target, word_bits=word, wide_bits=wide, factor_bits=factor, syntax=syntax)


SMALL = {
    "scalar": scheme(shrunk("portable32", 10, 20, 10), 2, "fold-factors", p=2**14 - 3),
    "signed": scheme(shrunk("portable32", 10, 20, 10), 2, "fold-carried", p=2**13 - 1, sign=True),
    "lanes": scheme(shrunk("avx2", 18, 18, 9), 2, "fold-factors", "2-way", p=2**13 - 1),
    "halves": scheme(
        shrunk("avx512ifma", 16, 16, 7),
        2,
        "fold-chained",
        "sequential-from-top",
        p=2**13 - 1,
        span=14,
    ),
    "pairs": scheme(shrunk("z14", 11, 22, 9), 2, "fold-factors", p=2**13 - 1),
    "words": scheme(shrunk("x86-64", 8, 16, 8), 2, "fold-words", p=2**16 - 15, product="comba"),
    "two flags": scheme(
        shrunk("x86-adx", 4, 8, 4), 2, "montgomery-operand", p=181, product="schoolbook"
    ),
}


def real_proofs(target, origin):
    """Scheduled Programs as they are printed: the planner's choice with its ladder step, or the
    published layout."""
    if origin == "published":
        return list(build_module(CLASSICS[target], Contents(FUNCTIONS)).programs.values())
    chosen = plan(PrimeField(P25519), TARGETS[target], contents=Contents(("mul",))).module.scheme
    module = build_module(chosen, Contents(FUNCTIONS, (ladder(MONTGOMERY_CURVES["curve25519"]),)))
    step = module.loops[0].steps[0]
    return [
        *module.programs.values(),
        *([step] if isinstance(step, Proof) else step.stages.values()),
    ]


def mutants_of(proof, each, seed):
    rng = random.Random(f"{seed} {proof.name}")
    made = (mutate(rng, proof.program, kind) for kind in KINDS for _ in range(each))
    return list(dict.fromkeys(filter(None, made)))


def accepts(mutant, claim):
    try:
        return bool(prove(mutant, claim))
    except ProofError:
        return False


def trial(proofs, each, searched, seed, judge=accepts):
    tally = Counter()
    for proof in proofs:
        program, claim = proof.program, proof.claim
        hostile = Sample(program, claim, hostile_inputs, searched // 2)
        ordinary = Sample(program, claim, random_inputs, searched)
        rng = random.Random(seed)
        assert not any(
            breaks(program, claim, hostile_inputs(rng, claim)) for _ in range(searched // 20)
        )
        for mutant in mutants_of(proof, each, seed):
            accepted = judge(mutant, claim)
            if first_malformed(mutant.ops):
                outcome = "ACCEPTED BUT WRONG" if accepted else "refused, malformed"
            elif ordinary.breaking_input(mutant):
                outcome = (
                    "ACCEPTED BUT WRONG" if accepted else "refused, and random inputs break it"
                )
            elif hostile.breaking_input(mutant):
                outcome = (
                    "ACCEPTED BUT WRONG"
                    if accepted
                    else "refused, and only searched inputs break it"
                )
            else:
                outcome = "accepted, and right" if accepted else "refused, with no break found"
            tally[outcome] += 1
    return tally


def summary(tally):
    return f"{tally.total()} in all; " + "; ".join(
        f"{count} {what}" for what, count in sorted(tally.items())
    )


@pytest.mark.parametrize("origin", ["planned", "published"])
@pytest.mark.parametrize("target", TARGETS)
def test_no_accepted_mutant_can_be_broken(target, origin, campaign, record_property):
    sampled = {"quick": (), "ci": list(local_targets())[-3:], "full": TARGETS}[campaign]
    if origin == "published":
        sampled = local_targets() if campaign == "quick" else TARGETS
    if target not in sampled:
        pytest.skip("left to the longer campaigns")
    each, searched = SIZES[campaign]
    tally = trial(real_proofs(target, origin), each, searched, target + origin)
    record_property(f"mutants, {target}, {origin}, {searched} random inputs", summary(tally))
    assert tally["ACCEPTED BUT WRONG"] == 0
    assert tally["accepted, and right"] > 0
    assert tally.total() >= (250 if campaign == "full" else 40)


@pytest.mark.parametrize("name", SHAPED)
def test_no_accepted_mutant_of_another_method_can_be_broken(name, campaign, record_property):
    each, searched = SIZES[campaign]
    functions = ("add", *FUNCTIONS) if campaign == "full" else ("add", "sqr", "to_bytes")
    proofs = build_module(SHAPED[name], Contents(functions)).programs.values()
    tally = trial(proofs, each, searched, name)
    record_property(f"mutants, {name}, {searched} random inputs", summary(tally))
    assert tally["ACCEPTED BUT WRONG"] == 0
    assert tally["accepted, and right"] > 0


def test_the_trial_catches_a_prover_that_accepts_everything():
    tally = trial(real_proofs("avx512ifma", "published"), 1, 300, 0, judge=lambda *_: True)
    assert tally["ACCEPTED BUT WRONG"] > tally.total() / 2


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[pytest.mark.longer] * (i > 0) + [pytest.mark.longest] * (i > 3))
        for i, name in enumerate(SMALL)
    ],
)
def test_z3_finds_no_counterexample_to_an_accepted_mutant(name, campaign, record_property):
    tally = Counter()
    for proof in build_module(SMALL[name], Contents(SMALL_FUNCTIONS)).programs.values():
        for mutant in mutants_of(proof, SIZES[campaign][0], name):
            if first_malformed(mutant.ops):
                continue
            found = z3_counterexample(mutant, proof.claim)
            if isinstance(found, dict):
                assert breaks(mutant, proof.claim, found), "z3 and the interpreter disagree"
                assert not accepts(mutant, proof.claim)
                tally["refused, and z3 breaks it"] += 1
            elif accepts(mutant, proof.claim):
                hostile = Sample(proof.program, proof.claim, hostile_inputs, 2000)
                assert not hostile.breaking_input(mutant)
                tally["accepted, and z3 proves it" if found else "accepted, and z3 gives up"] += 1
            else:
                tally["refused, though z3 proves it" if found else "refused, and z3 gives up"] += 1
    record_property(f"mutants on small words, {name}", summary(tally))
    assert tally["refused, and z3 breaks it"] > 5
    assert tally["accepted, and z3 proves it"] > 0
