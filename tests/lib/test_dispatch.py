"""Which path the library takes. Under the stepper it sees whatever CPU a test asks for."""

import ctypes
import itertools
import os
import re
import shutil
import tempfile
from pathlib import Path

import pytest

from limbsmith.toolchain.compiler import find_compiler
from limbsmith.toolchain.loaded import Loaded, buffer, machine
from limbsmith.toolchain.stepper.machine import Features
from support.builds import choose_path, choose_without_ifma, fresh_copy, status_of
from support.tools import ROOT, need_stepper, run, tool

pytestmark = pytest.mark.xdist_group("library")


@pytest.fixture
def library(prefix, tmp_path):
    need_stepper()
    yield Loaded(fresh_copy(prefix / "lib/liblimbsmith.so", tmp_path, "copy"), stepped=True)
    machine().hide(Features())


@pytest.mark.parametrize(
    ("cap", "hidden", "target"),
    [
        ("", Features(), "avx512ifma"),
        ("nonsense", Features(), "avx512ifma"),
        ("avx2", Features(), "avx2"),
        ("x86-adx", Features(), "x86-adx"),
        ("x86-adx", Features(leaf7=1 << 19), "x86-64"),
        ("x86-adx", Features(leaf7=1 << 8), "x86-64"),
        ("x86-64", Features(), "x86-64"),
        ("portable64", Features(), "portable64"),
        ("portable32", Features(), "portable32"),
        ("avx512ifma", Features(leaf7=1 << 21), "avx2"),
        ("", Features(leaf7=1 << 17), "avx2"),
        ("", Features(xcr0=1 << 5), "avx2"),
        ("", Features(xcr0=1 << 7), "avx2"),
        ("avx2", Features(leaf7=1 << 5), "x86-adx"),
        ("", Features(xcr0=1 << 2), "x86-adx"),
        ("", Features(leaf1=1 << 27), "x86-adx"),
        ("", Features(leaf1=1 << 28), "x86-adx"),
    ],
)
def test_takes_the_highest_target_that_the_cap_the_cpu_and_the_system_allow(
    library, cap, hidden, target
):
    machine().hide(hidden)
    assert choose_path(library, cap) == target


@pytest.fixture(scope="module")
def dispatch(tmp_path_factory):
    """The dispatch alone, with its functions visible."""
    need_stepper()
    folders = (f"-I{ROOT}/lib/{each}" for each in ("include", "generated"))
    output = tmp_path_factory.mktemp("dispatch") / "dispatch.so"
    return find_compiler().shared_library(output, *folders, ROOT / "lib/src/dispatch.c")


def can_use(library, name):
    levels = re.findall(r"X\((\w+), \w+, [\"N]", (ROOT / "lib/generated/levels.h").read_text())
    return status_of(library.call("limbsmith_can_run", levels.index(name)))


@pytest.mark.parametrize(
    ("cap", "hidden", "target", "usable"),
    [
        ("", Features(), "avx512ifma", 1),
        ("", Features(leaf7=1 << 21), "avx2", 1),
        ("avx512ifma", Features(leaf7=1 << 21), "avx2", 1),
        ("power9", Features(leaf7=1 << 21), "avx2", 1),
        ("avx2", Features(), "avx2", 0),
        ("x86-64", Features(), "x86-64", 0),
        ("", Features(leaf7=1 << 5), "x86-adx", 0),
        ("", Features(leaf7=1 << 16), "avx2", 0),
        ("", Features(leaf7=1 << 17), "avx2", 0),
        ("", Features(leaf7=1 << 30), "avx512ifma", 0),
        ("", Features(leaf7=1 << 31), "avx512ifma", 0),
        ("", Features(xcr0=1 << 5), "avx2", 0),
        ("", Features(xcr0=1 << 6), "avx2", 0),
        ("", Features(xcr0=1 << 7), "avx2", 0),
    ],
)
def test_avx512_without_ifma_is_a_feature_just_above_avx2(
    dispatch, tmp_path, cap, hidden, target, usable
):
    library = Loaded(fresh_copy(dispatch, tmp_path, "copy"), stepped=True)
    machine().hide(hidden)
    chosen = choose_path(library, cap)
    machine().hide(Features())
    assert (chosen, can_use(library, "avx512")) == (target, usable)


@pytest.mark.parametrize(
    ("cap", "hidden", "usable"),
    [
        ("", Features(), 1),
        ("avx512ifma", Features(), 1),
        ("avx2", Features(), 0),
        *(("", Features(leaf7=1 << bit), 0) for bit in (5, 16, 21, 31)),
        ("", Features(xcr0=1 << 7), 0),
    ],
)
def test_ifma_in_four_lanes_needs_all_of_avx512(dispatch, tmp_path, cap, hidden, usable):
    library = Loaded(fresh_copy(dispatch, tmp_path, "copy"), stepped=True)
    machine().hide(hidden)
    choose_path(library, cap)
    machine().hide(Features())
    assert can_use(library, "avx512ifma256") == usable


@pytest.mark.parametrize(
    ("cap", "hidden", "usable"),
    [
        ("", Features(), 1),
        ("x86-adx", Features(leaf7=1 << 19), 1),
        ("x86-64", Features(), 0),
        ("portable64", Features(), 0),
        ("", Features(leaf1=1 << 1), 0),
        ("", Features(leaf1=1 << 9), 0),
    ],
)
def test_pclmul_is_a_feature_just_above_x86_64(dispatch, tmp_path, cap, hidden, usable):
    library = Loaded(fresh_copy(dispatch, tmp_path, "copy"), stepped=True)
    machine().hide(hidden)
    choose_path(library, cap)
    machine().hide(Features())
    assert (can_use(library, "pclmul"), can_use(library, "pmull")) == (usable, 0)


def test_the_cap_is_read_once(library):
    assert choose_path(library, "portable32") == "portable32"
    assert choose_path(library, "avx2") == "portable32"


def steps_to_exchange(library, n):
    data = buffer(b"\x09" * 32 * n)
    function, at = library.address("limbsmith_x25519_batch"), ctypes.addressof(data)
    return machine().call(function, at, 0, at, at, n).steps


def test_each_level_runs_code_of_its_own(prefix, tmp_path):
    need_stepper()
    steps = []
    for cap in ("portable32", "portable64", "avx2", "avx512ifma"):
        library = Loaded(fresh_copy(prefix / "lib/liblimbsmith.so", tmp_path, cap), stepped=True)
        choose_path(library, cap)
        steps.append(steps_to_exchange(library, 8))
    assert all(more > 1.4 * fewer for more, fewer in itertools.pairwise(steps))


def test_avx512_without_ifma_takes_a_batch_eight_at_a_time(prefix, tmp_path):
    need_stepper()
    wide, narrow = (
        Loaded(fresh_copy(prefix / "lib/liblimbsmith.so", tmp_path, name), stepped=True)
        for name in ("wide", "narrow")
    )
    assert choose_without_ifma(wide) == choose_path(narrow, "avx2")
    assert steps_to_exchange(narrow, 8) > 1.7 * steps_to_exchange(wide, 8)
    assert steps_to_exchange(narrow, 4) == pytest.approx(steps_to_exchange(wide, 4), rel=0.01)


def test_one_item_fills_the_lanes_with_ifma_or_without_adx(prefix, tmp_path):
    need_stepper()
    steps = {}
    for cap, hidden in (
        *((cap, 0) for cap in ("x86-64", "x86-adx", "avx2", "avx512ifma")),
        ("avx2", 1 << 19),
    ):
        library = Loaded(fresh_copy(prefix / "lib/liblimbsmith.so", tmp_path, cap), stepped=True)
        machine().hide(Features(leaf7=hidden))
        assert choose_path(library, cap) == cap
        machine().hide(Features())
        steps[cap, hidden] = steps_to_exchange(library, 1)
    assert steps["x86-64", 0] > 1.1 * steps["x86-adx", 0] > 2 * steps["avx512ifma", 0]
    assert steps["avx2", 0] == pytest.approx(steps["x86-adx", 0], rel=0.01)
    for scalar in ("x86-64", "x86-adx"):
        assert steps["avx2", 1 << 19] != pytest.approx(steps[scalar, 0], rel=0.02)


def test_a_nearly_empty_group_of_lanes_is_left_to_scalar_code(library):
    choose_path(library, "avx2")
    steps = {n: steps_to_exchange(library, n) for n in (1, 4, 5, 7, 8)}
    assert steps[5] == pytest.approx(steps[4] + steps[1], rel=0.01)
    assert steps[7] == pytest.approx(steps[8], rel=0.01)


def test_a_set_uid_program_ignores_the_cap(prefix):
    if os.geteuid() != 0:
        pytest.skip("only root can make a set-uid program for another user")
    with tempfile.TemporaryDirectory() as folder:
        program, capped = Path(folder, "a"), {"LIMBSMITH_TARGET": "portable32"}
        linked = (ROOT / "examples/x25519.c", prefix / "lib/liblimbsmith.a")
        run(tool("cc"), "-I", prefix / "include", *linked, "-o", program)
        assert " on portable32\n" in run(program, env=capped)
        shutil.chown(program, user=65534)
        program.chmod(0o4755)
        if (
            os.statvfs(folder).f_flag & os.ST_NOSUID
            or "NoNewPrivs:\t1" in Path("/proc/self/status").read_text()
        ):
            pytest.skip("set-uid is switched off here")
        assert " on portable32\n" not in run(program, env=capped)
