"""The cocotb test: drives the unit with the cycles in a file, and compares every output.

Each line of the file that CYCLES names is a JSON object, from a port's name to its value or null.
"""

import json
import os
from pathlib import Path

import cocotb
from cocotb.triggers import Timer

_INPUTS = ("valid", "instruction", "rs", "rt")


@cocotb.test()
async def replay(unit):
    half_cycle = Timer(1, "step")

    async def clock():
        unit.clock.setimmediatevalue(1)
        await half_cycle
        unit.clock.setimmediatevalue(0)

    for name in ("clock", *_INPUTS):
        getattr(unit, name).setimmediatevalue(0)
    unit.reset.setimmediatevalue(1)
    await half_cycle
    await clock()
    unit.reset.setimmediatevalue(0)
    with Path(os.environ["CYCLES"]).open() as lines:
        for number, line in enumerate(lines):
            ports = json.loads(line)
            for name in _INPUTS:
                getattr(unit, name).setimmediatevalue(int(ports.pop(name)))
            await half_cycle
            for name, expected in ports.items():
                if expected is not None:
                    found = int(getattr(unit, name).value)
                    assert found == expected, f"{name} is wrong in cycle {number}: {line}"
            await clock()
    unit._log.info(f"{number + 1} cycles agree")
