"""The Verilog unit against the simulator: every port, in every cycle."""

import random
import shutil
from itertools import product

import pytest

from limbsmith.simulator.core import EXTENSION, Core
from limbsmith.simulator.instructions import decode
from limbsmith.simulator.isa import Kind
from limbsmith.simulator.machine import Machine
from limbsmith.simulator.pipeline import USES_UNIT
from limbsmith.simulator.ports import Cycle, Ports
from support.hardware import SOURCES, assert_agrees, full_only, replay
from support.mips import EXTREMES, functions, word
from support.tools import run, tool

POLYNOMIAL = ("mulgf2", "maddgf2")
BASE = ("mult", "multu", "madd", "maddu", "msub", "msubu", "mul", "mthi", "mtlo", "mfhi", "mflo")
SPELLINGS = {
    **{name: f"{name} ${{}}, ${{}}" for name in BASE[:6]},
    **{name: f"{name} {{}}, {{}}" for name in sorted(EXTENSION)},
    **{name: f"{name} ${{}}" for name in ("mthi", "mtlo")},
    **{name: f"{name} $2" for name in ("mfhi", "mflo")},
    "mul": "mul $2, ${}, ${}",
    "sha": "sha",
}
UNITS = {
    "32x32": (Core(32), {"WIDTH": 32}),
    "32x16": (Core(16), {"WIDTH": 16}),
    "32x12": (Core(12), {"WIDTH": 12}),
    "integer": (Core().without(*POLYNOMIAL), {"POLYNOMIAL": 0}),
    "base": (Core().without(*EXTENSION), {"POLYNOMIAL": 0, "EXTENDED": 0}),
}


def cycles_of(folder, core, lines, *, skip_idle=False):
    cycles = []
    machine = Machine(functions(folder, {"stream": "\n".join(lines)}), core)
    machine.call("stream", trace=Ports(cycles.append, skip_idle=skip_idle).step)
    if core.extension:
        return cycles
    return [each._replace(accumulator=(a := each.accumulator) and a % 2**64) for each in cycles]


def mixed_stream(core, length):
    """The unit's instructions back to back and with gaps, after loads and in annulled slots."""
    rng, names = random.Random(length), [*BASE, *sorted(core.extension)]
    others = ("nop", "lw ${}, 0($sp)", "bnel $0, $0, 1f; mthi ${}; 1:", "xor $2, ${}, ${}")
    for index in range(length):
        if index % 6 == 0:
            yield from (f"li ${register}, {word(rng)}" for register in (3, 4, 5))
        spelling = rng.choice(others) if rng.random() < 0.2 else SPELLINGS[rng.choice(names)]
        yield spelling.format(rng.randint(2, 5), rng.randint(2, 5))


@pytest.mark.parametrize("unit", UNITS)
def test_is_clean_under_lint(unit):
    settings = (f"-G{name}={value}" for name, value in UNITS[unit][1].items())
    run(tool("verilator"), "--lint-only", "-Wall", "--top-module", "mac_unit", *settings, *SOURCES)


@pytest.mark.parametrize(
    "unit",
    [each if each == "32x16" else pytest.param(each, marks=pytest.mark.longer) for each in UNITS],
)
def test_follows_a_random_stream(unit, tmp_path, campaign):
    core, parameters = UNITS[unit]
    stream = mixed_stream(core, 20_000 if campaign == "full" else 400)
    assert_agrees(tmp_path, cycles_of(tmp_path, core, stream), **parameters)


@pytest.mark.longer
@pytest.mark.parametrize("unit", ["32x32", "32x16", "32x12"])
def test_takes_extreme_operands_onto_extreme_accumulators(unit, tmp_path, campaign):
    """Subtracting 1 from 0 fills all 72 bits, so that a carry runs through them."""
    full_only(campaign, unless=unit == "32x16")
    core, parameters = UNITS[unit]
    values = EXTREMES if campaign == "full" else (0xFFFF, 0x80000000, 0xFFFFFFFF)
    lines = ["li $6, 1"]
    for a, b in product(values, repeat=2):
        lines += [f"li $4, {a}", f"li $5, {b}"]
        for spelling in SPELLINGS.values():
            lines += ["multu $0, $0; msubu $6, $6", spelling.format(4, 5)]
    assert_agrees(tmp_path, cycles_of(tmp_path, core, lines, skip_idle=True), **parameters)


@pytest.mark.longer
@pytest.mark.parametrize("unit", ["32x16", "integer", "base"])
def test_claims_the_words_that_the_simulator_gives_it(unit, tmp_path, campaign):
    """Every function code of both opcodes, and the unit's instructions with any one bit wrong."""
    full_only(campaign, unless=unit == "32x16")
    core, parameters = UNITS[unit]

    def is_claimed(word):
        found = decode(0, word)
        is_present = found and found.name not in EXTENSION - core.extension
        return bool(is_present and found.kind in USES_UNIT - {Kind.DIVIDE})

    words = [opcode << 26 | code for opcode in (0, 0x1C) for code in range(64)]
    words += [word ^ 1 << bit for word in filter(is_claimed, words) for bit in range(6, 32)]
    cycles = [Cycle(0, word, 1, 1, is_claimed(word), 1, None, 0, 0) for word in words]
    assert_agrees(tmp_path, cycles, **parameters)


FAULTS = [
    (
        "dual_field_adders.v",
        "{BITS{!polynomial}}",
        "({BITS{!polynomial}} | 1 << 20)",
        "accumulator",
    ),
    ("mac_unit.v", "{8'b0, rs, acc", "{accumulator[71:64], rs, acc", "accumulator"),
    ("mac_unit.v", "|| pass == LAST_PASS", "|| pass == LAST_PASS || digits >> WIDTH == 0", "ready"),
    ("mac_decoder.v", "reads_hi = mfhi", "reads_hi = mflo", "moved"),
]


@pytest.mark.parametrize(
    ("name", "right", "wrong", "port"),
    [FAULTS[0], *(pytest.param(*fault, marks=pytest.mark.longer) for fault in FAULTS[1:])],
    ids=["a carry in polynomial mode", "stale top bits", "finishing early", "HI for LO"],
)
def test_catches_a_planted_fault(name, right, wrong, port, tmp_path, campaign):
    full_only(campaign, unless=port == "ready" or name == FAULTS[0][0])
    sources = [shutil.copy(source, tmp_path) for source in SOURCES]
    text = (tmp_path / name).read_text()
    assert text.count(right) == 1
    (tmp_path / name).write_text(text.replace(right, wrong))
    printed = replay(tmp_path, cycles_of(tmp_path, Core(), mixed_stream(Core(), 400)), sources)
    assert f"AssertionError: {port} is wrong in cycle" in printed
    assert "cycles agree" not in printed
