"""Runs the Verilog unit under cocotb, on cycles that the simulator has worked out."""

import importlib.util
import json
import os
import subprocess
import sys

import pytest

from support.tools import ROOT, missing, run, tool

SOURCES = sorted((ROOT / "hardware").glob("*.v"))


def full_only(campaign, *, unless=False):
    if campaign != "full" and not unless:
        pytest.skip("left to the full campaign")


def replay(folder, cycles, sources=SOURCES, **parameters):
    """What cocotb prints, on Icarus. It holds "N cycles agree" only if all do."""
    if not importlib.util.find_spec("cocotb"):
        missing("cocotb")
    import cocotb.config
    from find_libpython import find_libpython

    settings = (f"-Pmac_unit.{name}={value}" for name, value in parameters.items())
    run(tool("iverilog"), "-g2005", "-s", "mac_unit", *settings, "-o", folder / "unit", *sources)
    with (folder / "cycles").open("w") as file:
        file.writelines(json.dumps(cycle._asdict()) + "\n" for cycle in cycles)
    environment = {
        "MODULE": "replay",
        "TOPLEVEL": "mac_unit",
        "TOPLEVEL_LANG": "verilog",
        "CYCLES": str(folder / "cycles"),
        "LIBPYTHON_LOC": find_libpython() or missing("a shared libpython"),
        "PYTHONHOME": sys.base_prefix,
        "PYTHONPATH": os.pathsep.join([str(ROOT / "tests/hardware"), *sys.path]),
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    }
    library = ("-M", cocotb.config.libs_dir, "-m", cocotb.config.lib_name("vpi", "icarus"))
    done = subprocess.run(
        [tool("vvp"), *library, folder / "unit"],
        env={**os.environ, **environment},
        cwd=folder,
        capture_output=True,
        text=True,
        check=False,
    )
    return done.stdout + done.stderr


def assert_agrees(folder, cycles, **parameters):
    printed = replay(folder, cycles, **parameters)
    assert f" {len(cycles)} cycles agree" in printed, printed[-3000:]
