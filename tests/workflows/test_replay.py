import shutil

import pytest

from limbsmith.errors import InputError
from limbsmith.plan import module, planner
from limbsmith.plan.choices import Choices
from limbsmith.prove.claim import ProofError
from limbsmith.workflows.generate import generate
from limbsmith.workflows.kernels import plan_kernel, read_kernels
from support.tools import ROOT

SAMPLE = ROOT / "tests/plan/format1.json"
KERNELS = """
[[kernel]]
name = "small"
field = "2^130 - 5"
targets = ["portable32", "portable64"]
functions = ["mul"]
plans = { portable32 = "tuned.json" }
"""


def test_a_saved_plan_is_not_searched_for(tmp_path, monkeypatch):
    monkeypatch.setattr(planner, "Candidate", None)
    done = generate("2^130 - 5", [], tmp_path, "fe", Choices(), SAMPLE)
    assert done.plans[0].module.scheme.layout.span == 132


def test_a_saved_plan_is_proved_again(tmp_path, monkeypatch):
    def refuse(*_):
        raise ProofError("planted")

    monkeypatch.setattr(module, "prove", refuse)
    with pytest.raises(InputError, match=r"cannot be proved.*planted"):
        generate("2^130 - 5", [], tmp_path, "fe", Choices(), SAMPLE)
    assert not list(tmp_path.iterdir())


def test_a_kernel_takes_a_plan_for_just_the_target_that_names_it(tmp_path):
    (tmp_path / "kernels.toml").write_text(KERNELS)
    shutil.copy(SAMPLE, tmp_path / "tuned.json")
    tuned, searched = (plan_kernel(kernel).module for kernel in read_kernels(tmp_path))
    assert (tuned.scheme.layout.count, tuned.functions) == (6, ("mul",))
    assert searched.scheme.layout.count < 6
