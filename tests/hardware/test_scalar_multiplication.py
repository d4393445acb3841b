"""The Verilog unit on the instructions and operands of the study's scalar multiplications."""

import contextlib

import pytest

from limbsmith.fields.curves.binary import BINARY_CURVES
from limbsmith.fields.curves.weierstrass import WEIERSTRASS_CURVES
from limbsmith.simulator.core import Core
from limbsmith.simulator.faults import SimulationError
from limbsmith.simulator.instructions import decode
from limbsmith.simulator.machine import DEFAULT_LIMIT
from limbsmith.simulator.ports import Ports
from limbsmith.targets.mips32 import MIPS32_ISE
from limbsmith.toolchain.mips import GCC, load
from limbsmith.workflows.ise import binary, prime
from support.hardware import assert_agrees, full_only
from support.tools import tool

_PREFIX_CYCLES = 5000


@pytest.mark.longer
@pytest.mark.parametrize(
    ("study", "curve", "instructions"),
    [
        (binary, BINARY_CURVES["c2tnb191v1"], {"mulgf2", "maddgf2", "sha"}),
        (prime, WEIERSTRASS_CURVES["P-192"], {"maddu", "m2addu", "addau", "sha"}),
    ],
    ids=["c2tnb191v1", "P-192"],
)
def test_follows_a_scalar_multiplication(study, curve, instructions, tmp_path, campaign):
    """Building the study's program also checks its results against exact arithmetic."""
    is_whole = campaign == "full"
    full_only(campaign, unless=study is binary)
    tool(GCC)
    study.optimised(MIPS32_ISE, Core(), tmp_path / "study.elf")
    machine, cycles = load(tmp_path / "study.elf"), []
    buffers = [machine.allocate(24) for _ in range(3)]
    for buffer, value in zip(buffers, (*curve.base, curve.order * 5 // 7), strict=True):
        machine.write(buffer, value.to_bytes(24, "little"))
    with contextlib.nullcontext() if is_whole else pytest.raises(SimulationError, match="limit"):
        machine.call(
            "scalarmult",
            *buffers,
            limit=DEFAULT_LIMIT if is_whole else _PREFIX_CYCLES,
            trace=Ports(cycles.append, skip_idle=True).step,
        )
    words = {cycle.instruction for cycle in cycles if cycle.valid}
    assert instructions <= {decode(0, word).name for word in words}
    assert_agrees(tmp_path, cycles)
