"""The steps of signed windows, on integers, against each curve's affine law."""

import random

import pytest

from limbsmith.fields.curves.edwards import EDWARDS_CURVES, NEUTRAL
from limbsmith.fields.expressions import evaluate
from limbsmith.formulas.edwards import windows


@pytest.mark.parametrize("lanes", [1, 2, 4, 8])
@pytest.mark.parametrize("name", EDWARDS_CURVES)
def test_every_step_follows_the_group_law(name, lanes):
    curve, rng = EDWARDS_CURVES[name], random.Random(lanes)
    p, steps = curve.modulus, {step.name: step for step in windows(curve, lanes).steps}
    root = rng.randrange(1, p) if lanes == 8 else 1

    def members(point):
        z = rng.randrange(1, p)
        x, y = point[0] * pow(root, -1, p), point[1]
        scaled = {"x": x, "t": x * y, "y": y, "z": 1, "sx": root**2 * x, "st": root**2 * x * y}
        return {member: value * z % p for member, value in scaled.items()} | {"power": 3}

    def after(step, state):
        return {port: evaluate(node, state, p) for port, node in step.outputs.items()}

    def check(result, point):
        scale, exact = result["z"], members(point)
        for member in result.keys() - {"power"}:
            assert (result[member] * exact["z"] - exact[member] * scale) % p == 0, member
        assert scale

    points = [NEUTRAL, (0, p - 1), curve.base, curve.multiply(rng.getrandbits(40), curve.base)]
    for first in points:
        for step in (step for name, step in steps.items() if "double" in name):
            doubled = after(step, members(first))
            check(doubled, curve.add(first, first))
            assert doubled.get("power", 9) == 9
        for x, y in points:
            state = members(first) | after(steps["windows_as_entry"], members((x, y)))
            for step in (step for name, step in steps.items() if "add" in name):
                check(after(step, state | {"minus": 0}), curve.add(first, (x, y)))
                check(after(step, state | {"minus": 1}), curve.add(first, (-x, y)))
