"""Only right answers are timed, each from the keys that it was prepared with."""

import ctypes
from functools import partial

import pytest

from bench.ours import compiled
from bench.racing.contest import checked


def test_a_contestant_with_a_wrong_answer_is_not_timed():
    answers = {"right": b"42", "wrong": b"41"}
    with pytest.raises(SystemExit, match="wrong gives a wrong answer"):
        checked(answers, lambda answer, out: partial(ctypes.memmove, out, answer, 2), b"42")


def test_a_shim_that_is_loaded_twice_keeps_two_states(tmp_path):
    (tmp_path / "shim.c").write_text("static int n; int next(void) { return ++n; }\n")
    assert [compiled(tmp_path / "shim.c").next() for _ in range(2)] == [1, 1]
