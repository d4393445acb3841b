import json

import pytest

from limbsmith.cli.commands import library
from limbsmith.crypto import _probes
from limbsmith.crypto._probes import x25519
from limbsmith.errors import LimbsmithError
from limbsmith.toolchain.host import local_targets, runs_here
from support.builds import LOCAL_PATHS
from support.tools import limbsmith

RUNNING = {name for name, target in LOCAL_PATHS.items() if runs_here(target)} | {"uncapped"}


def test_selftest_passes_on_every_path_that_runs_here():
    done = limbsmith("selftest", env={"LIMBSMITH_TARGET": "portable32"})
    assert done.returncode == 0
    assert {line.split()[0] for line in done.stdout.splitlines() if " ok: " in line} == RUNNING
    assert {line.split()[0] for line in done.stdout.splitlines()} == {*local_targets(), "uncapped"}
    assert max(map(len, done.stdout.splitlines())) <= 80


def test_selftest_catches_a_wrong_answer(monkeypatch, capsys):
    (scalar, u, _), *rest = x25519.X25519
    monkeypatch.setattr(x25519, "X25519", [[scalar, u, u], *rest])
    monkeypatch.setattr(library, "on_path", lambda job, name: _probes.check())
    with pytest.raises(LimbsmithError, match="do not use this build"):
        library.selftest()
    assert "FAILED: x25519, x25519_batch\n" in capsys.readouterr().out


def test_speed_reports_every_path_that_runs_here():
    report = json.loads(limbsmith("speed", "--json").stdout)
    assert report["cpu"]
    assert set(report["per_second"]) == RUNNING
    for name in ("x25519_batch", "b233", "sntrup761_decapsulate", "sntrup4591761_decapsulate"):
        assert all(rates[name] > 0 for rates in report["per_second"].values())
