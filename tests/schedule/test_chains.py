"""New chains of sums compute what the old ones did, and shorten a pass."""

import random

import pytest

from limbsmith.formulas.curves.ladder import across_jobs, within_a_job
from limbsmith.formulas.loops import lower_loop
from limbsmith.ir.interpreter import run_lanes
from limbsmith.ir.ops import Op
from limbsmith.ir.program import Port, Program, first_malformed
from limbsmith.prove.programs import prove
from limbsmith.schedule.cost import pass_cycles
from limbsmith.schedule.order import FULL_EFFORT, schedule
from support.schemes import scheme

RADIX_51 = scheme("avx512ifma", 5, "fold-columns", "parallel")
IFMA = RADIX_51.target


@pytest.mark.parametrize("form", [across_jobs, within_a_job])
def test_a_step_gives_the_same_words_sooner(form):
    step, rng = lower_loop(form("curve25519", IFMA), RADIX_51).steps[0], random.Random(1)
    listed, chained = (schedule(step.program, IFMA, effort)[0] for effort in (2, FULL_EFFORT))
    assert first_malformed(chained.ops) is None
    prove(chained, step.claim)
    lanes = [
        {
            port: [rng.randint(x.lo, x.hi) for x in shape]
            for port, shape in step.claim.inputs.items()
        }
        for _ in range(IFMA.lanes)
    ]
    assert run_lanes(chained, lanes) == run_lanes(step.program, lanes)
    assert pass_cycles(chained, IFMA)["zen5"] < 0.98 * pass_cycles(listed, IFMA)["zen5"]


def test_one_long_sum_is_cut_into_chains_side_by_side():
    ops = [Op(0, "input", 64), Op(1, "const", 64)]
    ops += [Op(out, "madhi", 64, (out - 1, 0, 0), 52) for out in range(2, 18)]
    program = Program("p", (Port("x", "limbs", (0,)),), (Port("x", "limbs", (17,)),), tuple(ops))
    assert pass_cycles(program, IFMA)["icelake"] >= 16 * 4
    assert pass_cycles(schedule(program, IFMA, FULL_EFFORT)[0], IFMA)["icelake"] < 32
