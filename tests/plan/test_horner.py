"""Polynomial hashes: the published form of Poly1305, other primes, and the planner's choice."""

import json
import random

import pytest

from limbsmith.errors import InputError
from limbsmith.fields.parser import parse_field
from limbsmith.plan.choices import Choices
from limbsmith.toolchain.loaded import buffer, load
from limbsmith.workflows.hashes import HashRequest, generate_hash
from support.tools import limbsmith, loadable

CLAMP = 0x0FFFFFFC0FFFFFFC0FFFFFFC0FFFFFFF
FOUR_PHASES, THREE_PHASES = ((0,), (1,), (2,), (0,)), ((0, 1), (1, 2), (0,))


def check_against_integers(plan, folder, block, mask):
    """Every number of groups that leaves another remainder, on extreme and random bytes."""
    target, p = plan.winner.scheme.target, plan.proof.hashed.field.modulus
    code, rng = load(loadable(target, folder / "h.c"), target), random.Random(p)
    size = (p.bit_length() + 63) // 64 * 8
    for groups in range(1, 2 * max(plan.winner.groups, 4) + 2):
        for draw in (rng.randbytes, lambda n: b"\xff" * n):
            count, h = groups * target.lanes, rng.choice([0, p - 1, rng.randrange(p)])
            key, message = draw(block), draw(count * block)
            total = buffer(h.to_bytes(size, "little"))
            code.call("h_absorb", total, buffer(key), buffer(message), count, 0)
            r = int.from_bytes(key, "little") & mask
            for at in range(0, len(message), block):
                h = (h + int.from_bytes(message[at : at + block] + b"\x01", "little")) * r % p
            assert int.from_bytes(total.raw, "little") == h


@pytest.mark.parametrize("target", ["power9", "z14", "avx512ifma"])
@pytest.mark.parametrize(
    ("chain", "phases"), [("sequential", FOUR_PHASES), ("2-way", THREE_PHASES)]
)
def test_the_published_form_can_be_chosen(target, chain, phases, tmp_path):
    pins = Choices(radix=44, product="scheduled", reduction="fold-factors", carries=chain)
    plan = generate_hash(HashRequest("poly1305", target, 16384, 4, pins), tmp_path, "h")
    assert plan.winner.scheme.layout.widths == (44, 44, 42)
    assert plan.proof.passes[0].groups == 4
    # The halves of products leave so little to carry that the ranges call for no last phase.
    halves = {FOUR_PHASES: FOUR_PHASES[:3], THREE_PHASES: ((0, 1), (2,))}
    assert plan.winner.rounds == (halves[phases] if target == "avx512ifma" else phases)
    check_against_integers(plan, tmp_path, 16, CLAMP)


@pytest.mark.parametrize(
    ("field", "block", "target", "groups"),
    [
        ("2^127 - 1", 8, "avx2", 3),
        ("2^150 - 3", 16, "x86-adx", 2),
        ("2^150 - 3", 16, "avx512ifma", 7),
        ("2^89 - 1", 8, "x86-64", 1),
        ("2^89 - 1", 8, "mips32", 2),
        pytest.param("2^150 - 3", 16, "mips32-ise", 1, marks=pytest.mark.longer),
        pytest.param("2^194 - 33", 24, "portable64", 5, marks=pytest.mark.longer),
    ],
)
def test_other_primes_hash_with_keys_that_are_not_clamped(field, block, target, groups, tmp_path):
    plan = generate_hash(HashRequest(field, target, 1024, groups, Choices()), tmp_path, "h")
    assert plan.proof.hashed.field == parse_field(field)
    check_against_integers(plan, tmp_path, block, 2 ** (8 * block) - 1)


def test_longer_messages_get_more_blocks_to_a_carry():
    pins = Choices(radix=44, product="scheduled", reduction="fold-factors", carries="2-way")
    short, long = (
        generate_hash(HashRequest("poly1305", "portable64", length, None, pins), None, "h").winner
        for length in (32, 1 << 20)
    )
    assert short.groups == 1
    assert long.groups >= 4


@pytest.mark.parametrize(
    ("field", "length", "groups", "cause"),
    [
        ("poly1305", 0, None, "--length must be from 1"),
        ("poly1305", 64, 33, "--groups must be from 1 to 32"),
        ("2^61 - 1", 64, None, "a prime above 2\\^64"),
        ("bn254", 64, None, "no such layout that folds"),
    ],
)
def test_refuses_what_it_cannot_plan(field, length, groups, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        generate_hash(HashRequest(field, "portable64", length, groups, Choices()), tmp_path, "h")
    assert not list(tmp_path.iterdir())


def test_the_command_reports_the_plan_and_writes_the_files(tmp_path):
    command = ("hash", "poly1305", "-t", "x86-64", "--groups", 1, "-o", tmp_path)
    assert "x86-64: 3 unsigned limbs in radix 2^64" in limbsmith(*command).stdout
    report = json.loads(limbsmith(*command, "--json").stdout)
    assert (report["modulus"], report["groups"]) == (str(2**130 - 5), 1)
    assert "void hash_absorb(" in (tmp_path / "hash.h").read_text()
