"""The library's machine code, on every path: constant time, and no secret left on the stack."""

import re
from pathlib import Path

import pytest

from limbsmith.targets import TARGETS, x86
from limbsmith.toolchain.checkers.harness import Harness, build_harness
from limbsmith.toolchain.checkers.memcheck import memcheck
from limbsmith.toolchain.checkers.tracing import Tracer
from limbsmith.toolchain.compiler import find_compiler
from limbsmith.toolchain.loaded import machine
from limbsmith.toolchain.stepper.machine import Features
from support.builds import (
    CASE_INCLUDES,
    CASES,
    FAMILIES,
    LOCAL_PATHS,
    WRAPPED,
    cases_on,
    cases_source,
    choose_in_family,
    choose_path,
    choose_without_ifma,
    fresh_copy,
    install_library,
    stack_limit,
)
from support.tools import ROOT, need_stepper, run, tool

EVERY_BUILD = [f"{cc} -O{level}" for cc in ("gcc", "clang") for level in "0123s"]
BUILDS = {"quick": ["default"], "ci": ["default", "clang -O3"], "full": ["default", *EVERY_BUILD]}
SLOWEST = ("portable32", "x86-64")
UNDER_VALGRIND = [name for name, target in LOCAL_PATHS.items() if not target.needs_avx512]


def pytest_generate_tests(metafunc):
    if "build" in metafunc.fixturenames:
        builds = BUILDS[metafunc.config.getoption("--campaign")]
        grouped = [
            pytest.param(b, marks=pytest.mark.xdist_group(b.replace(" ", ""))) for b in builds
        ]
        metafunc.parametrize("build", grouped, scope="module")


@pytest.fixture(scope="module")
def installed(build, request, tmp_path_factory):
    need_stepper()
    if build == "default":
        return request.getfixturevalue("prefix")
    compiler, flags = build.split()
    return install_library(tmp_path_factory.mktemp("library"), tool(compiler), flags)


@pytest.fixture(scope="module")
def harness(installed, tmp_path_factory):
    """The cases, linked with the very objects that CMake puts in both libraries."""
    tool("valgrind")
    folder = tmp_path_factory.mktemp("harness")
    linked = (installed / "lib/liblimbsmith.a", WRAPPED, "-Wl,-u,limbsmith_target")
    includes = [installed / "include", *CASE_INCLUDES]
    return build_harness(
        find_compiler(), folder / "cases.so", cases_source(folder), includes, *linked
    )


def sample(path, build, campaign):
    if path in SLOWEST and (campaign == "quick" or (campaign == "ci" and build != "default")):
        pytest.skip("left to the longer campaigns")


def items_for(path):
    """More than one group of lanes, the last one partly filled."""
    return max(2, 2 * TARGETS[path].lanes - 1)


@pytest.fixture(scope="module", params=LOCAL_PATHS)
def level(request):
    return request.param


@pytest.fixture
def cases(harness, level, campaign):
    return cases_on(harness, level, campaign)


@pytest.fixture(scope="module")
def tracer(level, harness, build, campaign, tmp_path_factory):
    sample(level, build, campaign)
    copy = fresh_copy(harness.path, tmp_path_factory.mktemp("copy"), level)
    tracer = Tracer(Harness(Path(copy)), items_for(level))
    assert choose_path(tracer.loaded, level) == level
    return tracer


def test_every_function_that_takes_a_secret_has_a_case():
    header = (ROOT / "lib/include/limbsmith.h").read_text()
    declared = set(re.findall(r"LIMBSMITH_API [^(#]*?limbsmith_(\w+)\(", header))
    cases = "".join(path.read_text() for path in CASES)
    assert set(re.findall(r"^CASE\((\w+)", cases, re.MULTILINE)) == declared - {
        "target",
        "version",
    }


def test_no_secret_flows_into_a_branch_or_an_address(cases, tracer):
    """This goes first, as it also serves the others for the first call, which they leave out."""
    assert [str(finding) for finding in map(tracer.steering, cases) if finding] == []


def test_every_secret_gives_the_same_trace(cases, tracer):
    assert [str(finding) for finding in map(tracer.leak, cases) if finding] == []


def test_no_secret_stays_on_the_stack(cases, tracer):
    assert {case: tracer.stack_residue(case) for case in cases} == dict.fromkeys(cases, 0)


def test_no_secret_stays_after_one_message_of_any_length(installed, level, campaign, tmp_path):
    """The lengths take each kernel of Poly1305, and each way of making ChaCha20's last blocks."""
    if campaign != "full" and TARGETS[level].lanes == 1:
        pytest.skip("left to the longer campaigns")
    linked = (installed / "lib/liblimbsmith.a", "-Wl,-u,limbsmith_target")
    source, includes = ROOT / "tests/lib/one_length.c", [installed / "include", *CASE_INCLUDES]
    harness = build_harness(find_compiler(), tmp_path / "one.so", source, includes, *linked)
    lengths = [0, 49, 64, 272, 1024, 4096]
    for length in lengths + [200, 600, 1400, 1700, 2047, 2048, 7003] * (campaign == "full"):
        tracer = Tracer(harness, length)
        assert choose_path(tracer.loaded, level) == level
        assert [case for case in harness.cases if tracer.stack_residue(case)] == [], length


def test_avx512_without_ifma(harness, build, tmp_path):
    """The other cases run what they do with IFMA, or on AVX2."""
    copy = fresh_copy(harness.path, tmp_path, "avx512")
    tracer = Tracer(Harness(Path(copy)), items_for("avx512ifma"))
    assert choose_without_ifma(tracer.loaded) == "avx2"
    for case in filter(re.compile("poly1305|25519_|p256_batch").search, harness.cases):
        found = (tracer.steering(case), tracer.leak(case), tracer.stack_residue(case))
        assert found == (None, None, 0), case
        assert tracer.stack_depth(case) < stack_limit(case, 512 * build.endswith("-O0")), case


def test_the_stack_is_as_small_as_documented(build, cases, tracer):
    unoptimised = 512 * build.endswith("-O0")
    assert [c for c in cases if tracer.stack_depth(c) >= stack_limit(c, unoptimised)] == []


@pytest.mark.parametrize("case", ["x25519", "x448"])
def test_one_exchange_on_avx2_without_adx(harness, build, case, tmp_path):
    tracer = Tracer(Harness(Path(fresh_copy(harness.path, tmp_path, "lanes"))), 1)
    machine().hide(Features(leaf7=x86.ADX))
    chosen = choose_path(tracer.loaded, "avx2")
    machine().hide(Features())
    found = (check(case) for check in (tracer.steering, tracer.leak, tracer.stack_residue))
    assert (chosen, *found) == ("avx2", None, None, 0)
    assert tracer.stack_depth(case) < stack_limit(case, 512 * build.endswith("-O0"))


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("case", ["x25519", "x25519_batch"])
def test_x25519_with_ifma_in_either_family(harness, build, case, family, tmp_path):
    copy = fresh_copy(harness.path, tmp_path, "family")
    tracer = Tracer(Harness(Path(copy)), items_for("avx512ifma"))
    assert choose_in_family(tracer.loaded, family) == "avx512ifma"
    found = (check(case) for check in (tracer.steering, tracer.leak, tracer.stack_residue))
    assert (*found,) == (None, None, 0)
    assert tracer.stack_depth(case) < stack_limit(case, 512 * build.endswith("-O0"))


@pytest.mark.xdist_group("default")
@pytest.mark.parametrize("path", UNDER_VALGRIND)
def test_the_cases_take_each_path_under_valgrind(prefix, path, tmp_path):
    """Valgrind hides CPU features. A silent fall-back would leave a path unchecked."""
    need_stepper()
    main = "extern unsigned long items;\nvoid case_x25519(void), case_x25519_batch(void);\n"
    main += f"int main(void) {{ items = {items_for(path)}; case_x25519(); case_x25519_batch(); }}\n"
    (tmp_path / "main.c").write_text(main)
    folders = (prefix / "include", *CASE_INCLUDES, ROOT / "src/limbsmith/toolchain/checkers")
    linked = (tmp_path / "main.c", cases_source(tmp_path), prefix / "lib/liblimbsmith.a", WRAPPED)
    run(tool("cc"), *(f"-I{each}" for each in folders), *linked, "-o", tmp_path / "a")
    profile = ("--tool=callgrind", f"--callgrind-out-file={tmp_path / 'calls'}")
    run(tool("valgrind"), *profile, tmp_path / "a", env={"LIMBSMITH_TARGET": path})
    calls, target = (tmp_path / "calls").read_text(), TARGETS[path]
    loops = ("ladder", "single") if target.lanes > 1 else ("ladder",)
    stepped = re.findall(r"fe25519_(\w+)_(ladder|single)_step\b", calls)
    assert set(stepped) == {(target.identifier, loop) for loop in loops}


@pytest.mark.parametrize("path", UNDER_VALGRIND)
def test_memcheck_finds_nothing(harness, path, build, campaign):
    sample(path, build, campaign)
    cases = cases_on(harness, path, campaign)
    found = memcheck(harness, items_for(path), {"LIMBSMITH_TARGET": path}, cases)
    assert [str(each) for each in found] == []
