"""The steps of signed windows, on integers, against each curve's affine law."""

import random

import pytest

from limbsmith.fields.curves.edwards import EDWARDS_CURVES, NEUTRAL
from limbsmith.fields.expressions import evaluate
from limbsmith.formulas.curves.edwards import windows


@pytest.mark.parametrize("lanes", [1, 4])
@pytest.mark.parametrize("name", EDWARDS_CURVES)
def test_every_step_follows_the_group_law(name, lanes):
    curve, rng = EDWARDS_CURVES[name], random.Random(lanes)
    p, steps = curve.modulus, {step.name: step for step in windows(curve, lanes).steps}

    def members(point):
        (x, y), z = point, rng.randrange(1, p)
        return {"x": x * z % p, "t": x * y * z % p, "y": y * z % p, "z": z}

    def after(step, state):
        return {port: evaluate(node, state, p) for port, node in step.outputs.items()}

    def check(result, point):
        scale, exact = result["z"], members(point)
        for member in result:
            assert (result[member] * exact["z"] - exact[member] * scale) % p == 0, member
        assert scale

    points = [NEUTRAL, (0, p - 1), curve.base, curve.multiply(rng.getrandbits(40), curve.base)]
    for first in points:
        for step in (step for name, step in steps.items() if "double" in name):
            check(after(step, members(first)), curve.add(first, first))
        for x, y in points:
            state = members(first) | after(steps["windows_as_entry"], members((x, y)))
            for step in (step for name, step in steps.items() if "add" in name):
                check(after(step, state | {"minus": 0}), curve.add(first, (x, y)))
                check(after(step, state | {"minus": 1}), curve.add(first, (-x, y)))
