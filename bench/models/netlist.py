"""Synthesises the multiply unit with yosys, and counts how often the gates' outputs switch."""

import json
import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from limbsmith.simulator.ports import INPUTS, Cycle

SOURCES = sorted((Path(__file__).parents[2] / "hardware").glob("*.v"))

# Each net is an integer, whose bit i is its value in the i-th of many independent runs.
_GATES: dict[str, Callable[..., int]] = {
    "$_NOT_": lambda a: ~a,
    "$_AND_": lambda a, b: a & b,
    "$_NAND_": lambda a, b: ~(a & b),
    "$_OR_": lambda a, b: a | b,
    "$_NOR_": lambda a, b: ~(a | b),
    "$_XOR_": lambda a, b: a ^ b,
    "$_XNOR_": lambda a, b: ~(a ^ b),
    "$_ANDNOT_": lambda a, b: a & ~b,
    "$_ORNOT_": lambda a, b: a | ~b,
    "$_MUX_": lambda a, b, select: a & ~select | b & select,
}

Net = int | str


@dataclass(frozen=True)
class Gate:
    kind: str
    inputs: tuple[Net, ...]
    output: Net


@dataclass(frozen=True)
class Netlist:
    """Attributes:
    flip_flops: the input of each, by its output.
    depth: the gates on the longest path.
    """

    ports: Mapping[str, Sequence[Net]]
    gates: Sequence[Gate]
    flip_flops: Mapping[Net, Net]
    depth: int

    @property
    def cells(self) -> int:
        return len(self.gates) + len(self.flip_flops)


@dataclass(frozen=True)
class Activity:
    """Changes of nets, over all runs.

    Attributes:
        settled: from one cycle's final value to the next.
        with_glitches: every change, if each gate takes the same time.
    """

    settled: int
    with_glitches: int


class MismatchError(Exception):
    """The netlist does not do what the simulator does."""


def synthesise(**parameters: int) -> Netlist:
    """To yosys's generic gates and plain flip-flops."""
    settings = " ".join(f"-set {name} {value}" for name, value in parameters.items())
    script = (
        f"chparam {settings} mac_unit; synth -flatten -top mac_unit; dffunmap; opt_clean; "
        "check -assert; ltp -noff; write_json unit.json"
    )
    with tempfile.TemporaryDirectory() as folder:
        command: list[str | Path] = ["yosys", "-p", script, *SOURCES]
        log = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
        (module,) = json.loads(Path(folder, "unit.json").read_text())["modules"].values()
    gates, flip_flops = [], {}
    for cell in module["cells"].values():
        pins = {name: net for name, (net,) in cell["connections"].items()}
        if cell["type"] == "$_DFF_P_":
            flip_flops[pins["Q"]] = pins["D"]
        else:
            inputs = tuple(pins[name] for name in "ABS" if name in pins)
            gates.append(Gate(cell["type"], inputs, pins["Y"]))
    ports = {name: port["bits"] for name, port in module["ports"].items()}
    return Netlist(ports, gates, flip_flops, int(re.findall(r"length=(\d+)", log)[-1]))


def activity(netlist: Netlist, runs: Sequence[Sequence[Cycle]], warm_up: int = 0) -> Activity:
    """Plays runs of equal length from the state after a reset, and checks every output."""
    circuit = _Circuit(netlist, len(runs))
    settled = with_glitches = 0
    for number, cycles in enumerate(zip(*runs, strict=True)):
        before = dict(circuit.values)
        changes = {output: before[source] for output, source in netlist.flip_flops.items()}
        for name in INPUTS:
            changes |= _sliced(netlist.ports[name], [getattr(each, name) for each in cycles])
        count = circuit.settle(changes)
        if number >= warm_up:
            with_glitches += count
            settled += sum((old ^ circuit.values[net]).bit_count() for net, old in before.items())
        for name in Cycle._fields[len(INPUTS) :]:
            expected = [getattr(each, name) for each in cycles]
            if None not in expected:
                nets = netlist.ports[name]
                if any(
                    circuit.values[net] != bits for net, bits in _sliced(nets, expected).items()
                ):
                    raise MismatchError(f"{name} is wrong in cycle {number}")
    return Activity(settled, with_glitches)


def _sliced(nets: Sequence[Net], values: Sequence[int]) -> dict[Net, int]:
    return {
        net: sum((value >> bit & 1) << run for run, value in enumerate(values))
        for bit, net in enumerate(nets)
    }


class _Circuit:
    def __init__(self, netlist: Netlist, runs: int) -> None:
        self._gates, self._ones = netlist.gates, (1 << runs) - 1
        self._readers: dict[Net, list[int]] = defaultdict(list)
        for index, gate in enumerate(netlist.gates):
            for net in gate.inputs:
                self._readers[net].append(index)
        nets = [net for bits in netlist.ports.values() for net in bits]
        nets += [*self._readers, *netlist.flip_flops, *(gate.output for gate in netlist.gates)]
        self.values: dict[Net, int] = dict.fromkeys(nets, 0) | {"0": 0, "1": self._ones}
        self.settle(self._outputs(set(range(len(netlist.gates)))))

    def settle(self, changes: dict[Net, int]) -> int:
        """Spreads the changes one gate's delay at a time, and counts them."""
        count = 0
        while changes:
            woken: set[int] = set()
            for net, value in changes.items():
                if flipped := self.values[net] ^ value:
                    count += flipped.bit_count()
                    self.values[net] = value
                    woken.update(self._readers[net])
            changes = self._outputs(woken)
        return count

    def _outputs(self, indices: set[int]) -> dict[Net, int]:
        value_of = self.values.__getitem__
        return {
            gate.output: _GATES[gate.kind](*map(value_of, gate.inputs)) & self._ones
            for gate in map(self._gates.__getitem__, indices)
        }
