"""The ladder's formulas against the plain group law, on a curve small enough to try everything."""

import random
import re
from dataclasses import replace

import pytest

from limbsmith.fields.binary import BinaryField
from limbsmith.fields.curves.binary import BINARY_CURVES, BinaryCurve
from limbsmith.fields.expressions import nodes_of
from limbsmith.formulas.curves.lopez_dahab import ladder
from support.binary_curves import CURVES, Curve
from support.tools import run as run_tool
from support.tools import tool

GIVEN = BinaryCurve(BinaryField(0b100101), 19, 1, 3, (0, 0))
TINY, LOOP = Curve("tiny", "", GIVEN), ladder(GIVEN)
STEP, EQUATION, OBSTACLE, POINT = LOOP.steps
POINTS = [(x, y ^ flip) for x, y in filter(None, map(TINY.lift, range(1, 32))) for flip in (0, x)]
MEANINGS = {
    "add": lambda x, y: x ^ y,
    "mul": TINY.mul,
    "select": lambda flag, x, y: y if flag else x,
}


def run(formula, **inputs):
    values = {}
    for node in nodes_of(formula.outputs.values()):
        if node.args:
            values[node] = MEANINGS[node.kind](*(values[arg] for arg in node.args))
        else:
            values[node] = inputs[node.name] if node.kind == "input" else node.value
    return {name: values[node] for name, node in formula.outputs.items()}


def trace(x, curve=TINY):
    total = x
    for _ in range(curve.m - 1):
        total = curve.mul(total, total) ^ x
    return total


def test_every_scalar_on_every_point_of_the_subgroup():
    subgroup = list(filter(TINY.is_in_subgroup, POINTS))
    assert (len(subgroup) + 1, len(POINTS) + 2) == (TINY.order, 2 * TINY.order)
    for x, y in subgroup:
        for k in range(1, TINY.order):
            state, above = run(LOOP.enter, u=x), 0
            for bit in map(int, f"{k:05b}"):
                state, above = state | run(STEP, **state, swap=bit ^ above), bit
            zz = run(LOOP.leave, **state)["zz"]
            u, v, w = run(POINT, **state, zz=zz, y=y, swap=above, last=zz == 0).values()
            assert w
            assert (TINY.divide(u, w), TINY.divide(v, w)) == TINY.times(k, (x, y))


def test_the_checks_accept_the_subgroup_and_nothing_else():
    for x in range(32):
        state, inside = run(LOOP.enter, u=x), TINY.is_in_subgroup(TINY.lift(x))
        ordinates = {y for y in range(32) if run(EQUATION, **state, y=y) == {"excess": 0}}
        assert ordinates == {y for u, y in [*POINTS, TINY.lift(0)] if u == x}
        assert inside == bool(trace(x) and ordinates)
        if trace(x):
            obstacle = run(OBSTACLE, **state, inverse=TINY.divide(1, x))["obstacle"]
            assert inside == (not trace(obstacle))


@pytest.mark.parametrize(
    "modulus", [0b111, 0b11001, 0x11B, 0x1F9, 2**191 + 2**9 + 1, 2**233 + 2**74 + 1]
)
def test_the_mask_gives_the_trace(modulus):
    field = BinaryField(modulus)
    curve = Curve("", "", replace(GIVEN, field=field))
    for x in map(random.Random(1).getrandbits, [field.bits] * 24):
        assert (x & field.traces(0, field.bits)).bit_count() % 2 == trace(x, curve)


@pytest.mark.parametrize("name", CURVES)
def test_the_catalogue_agrees_with_openssl(name):
    options = ("-name", CURVES[name].openssl_name, "-param_enc", "explicit", "-text", "-noout")
    text = re.sub(r" \(\w+\)", "", run_tool(tool("openssl"), "ecparam", *options))
    printed = {
        label: int(re.sub(r"[\s:]", "", digits), 16)
        for label, digits in re.findall(r"(?m)^(\w+):([\s:0-9a-f]+)$", text)
    }
    ours = BINARY_CURVES[name]
    expected = [ours.field.modulus, ours.a, ours.b, ours.order, 2]
    assert [printed[label] for label in ("Polynomial", "A", "B", "Order", "Cofactor")] == expected
    assert printed["Generator"] == int.from_bytes(CURVES[name].encode(ours.base))
