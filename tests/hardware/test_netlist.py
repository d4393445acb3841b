"""The synthesised unit against the simulator, and the count of its switching."""

from dataclasses import replace

import pytest

from bench.hardware import columns
from bench.models.netlist import Activity, Gate, MismatchError, Netlist, activity, synthesise
from limbsmith.simulator.core import Core
from limbsmith.simulator.ports import Cycle
from support.hardware import full_only
from support.tools import tool

# ready = valid ^ ~valid, which is always 1, but dips when the late input lags behind.
GLITCHING = Netlist(
    ports={"valid": [2], "instruction": [], "rs": [], "rt": [], "claimed": [5], "ready": [4]},
    gates=[Gate("$_NOT_", (2,), 3), Gate("$_XOR_", (2, 3), 4)],
    flip_flops={5: 2},
    depth=2,
)


def _run(*valid):
    pairs = zip(valid, (0, *valid), strict=False)
    return [Cycle(now, 0, 0, 0, before, 1, None, None, None) for now, before in pairs]


def test_counts_a_glitch_only_where_asked():
    """Three edges of the input each switch the inverter, and one reaches the flip-flop."""
    runs = [_run(1, 0), _run(0, 1), _run(0, 0)]
    assert activity(GLITCHING, runs) == Activity(settled=7, with_glitches=13)
    assert activity(GLITCHING, runs, warm_up=1) == Activity(settled=5, with_glitches=9)


def test_catches_a_wrong_gate():
    wrong = replace(GLITCHING, gates=[GLITCHING.gates[0], Gate("$_AND_", (2, 3), 4)])
    with pytest.raises(MismatchError, match="ready is wrong in cycle 0"):
        activity(wrong, [_run(1)])


def test_the_synthesised_unit_multiplies_in_both_modes(campaign):
    full_only(campaign)
    tool("yosys")
    netlist = synthesise(WIDTH=12)
    integer, polynomial = (
        activity(netlist, columns(Core(12), name, runs=16)) for name in ("maddu", "maddgf2")
    )
    assert 0 < polynomial.settled < integer.settled
