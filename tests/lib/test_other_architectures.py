"""The library under qemu: which path runs on which CPU, and the machine code of each path."""

import re
from dataclasses import dataclass
from pathlib import Path

import pytest

from limbsmith.targets import TARGETS
from limbsmith.toolchain.checkers.disassembly import divisions
from limbsmith.toolchain.checkers.emulated_tracing import EmulatedTracer, build_emulated_harness
from limbsmith.toolchain.checkers.harness import Harness
from limbsmith.toolchain.emulation import ARCHITECTURES, Architecture, cross_compiler
from support.builds import (
    CASE_INCLUDES,
    HARDSHIP,
    WRAPPED,
    cases_on,
    cases_source,
    paths_of,
    stack_limit,
)
from support.tools import ROOT, run, tool

OTHER_BUILDS = [f"{cc} -O{level}" for cc in ("gcc", "clang") for level in "023s"]
OTHER_BUILDS.remove("gcc -O2")
BUILDS = {"quick": [], "ci": ["gcc"], "full": ["gcc", *OTHER_BUILDS]}


@dataclass(frozen=True)
class Library:
    architecture: Architecture
    build: str
    prefix: Path
    harness: Harness

    @property
    def archive(self):
        return self.prefix / "lib/liblimbsmith.a"

    def tracer(self, items, cap, cpu=None):
        environment = {"LIMBSMITH_TARGET": cap}
        return EmulatedTracer(self.harness, self.architecture, items, cpu, environment)

    def kernels_run(self, items, cap="", cpu=None):
        """The targets whose ladder really runs in a batch."""
        functions = " ".join(self.tracer(items, cap, cpu).functions_run("x25519_batch"))
        return set(re.findall(r"limbsmith_fe25519_(\w+)_ladder_step\b", functions))

    def program(self, *sources):
        output = self.harness.path.with_name(sources[0].stem)
        options = ("-static", "-pthread", "-I", self.prefix / "include")
        return cross_compiler(self.architecture).run(output, *options, *sources, self.archive)

    def printed(self, *command, cap="", cpu=None):
        emulator = (self.architecture.qemu, "-cpu", cpu or self.architecture.cpu)
        return run(*emulator, *command, env={"LIMBSMITH_TARGET": cap})


def pytest_generate_tests(metafunc):
    if "library" in metafunc.fixturenames:
        cases = [
            pytest.param((each, build), id=f"{name}-{build}", marks=pytest.mark.xdist_group(name))
            for name, each in ARCHITECTURES.items()
            for build in BUILDS[metafunc.config.getoption("--campaign")]
        ]
        left_out = pytest.param(None, marks=pytest.mark.skip("left to the longer campaigns"))
        metafunc.parametrize("library", cases or [left_out], indirect=True, scope="module")


@pytest.fixture(scope="module")
def library(request, cross_prefix, tmp_path_factory):
    """With its cases, which are linked with the very objects that CMake puts in both libraries."""
    architecture, build = request.param
    tool("valgrind")
    prefix = cross_prefix(architecture, build)
    harness = build_emulated_harness(
        cross_compiler(architecture),
        tmp_path_factory.mktemp("harness") / "cases",
        cases_source(tmp_path_factory.mktemp("cases")),
        [prefix / "include", *CASE_INCLUDES],
        prefix / "lib/liblimbsmith.a",
        WRAPPED,
    )
    return Library(architecture, build, prefix, harness)


@pytest.fixture(scope="module")
def tracers(library, campaign):
    """Every path of the architecture's own, and the portable one below them; or all of them."""
    paths = paths_of(library.architecture)
    wanted = paths if campaign == "full" else paths[paths.index(best_portable(paths)) :]
    return {path.name: library.tracer(path.lanes + 1, path.name) for path in wanted}


def best_portable(paths):
    return [path for path in paths if not path.architecture][-1]


@pytest.mark.parametrize("architecture", ARCHITECTURES.values(), ids=ARCHITECTURES)
def test_the_toolchain_file_agrees_with_the_table(architecture):
    text = (ROOT / f"cmake/toolchains/{architecture.name}.cmake").read_text()
    assert dict(re.findall(r"set\((\w+) (\S+)\)", text)) == {
        "CMAKE_SYSTEM_PROCESSOR": architecture.name,
        "triplet": architecture.triplet,
        "emulated_cpu": architecture.cpu,
    }


def test_each_cap_runs_its_own_code_and_gives_the_known_answers(library):
    example = library.program(ROOT / "examples/x25519.c")
    for path in paths_of(library.architecture):
        printed = library.printed(example, cap=path.name)
        assert f" on {path.name}\n" in printed
        assert printed.count("as in the RFC") == 4
        assert library.kernels_run(2, path.name) == {path.identifier}


def test_one_item_fills_the_lanes_where_they_can_be_permuted(library):
    for path in paths_of(library.architecture):
        functions = " ".join(library.tracer(1, path.name).functions_run("x25519"))
        loops = set(re.findall(r"limbsmith_fe25519_(\w+_(?:ladder|single))_steps?\b", functions))
        assert loops == {f"{path.identifier}_{'single' if path.syntax.pick else 'ladder'}"}


def test_neon_is_taken_where_it_is_modelled_faster_or_when_it_is_named(library):
    if library.architecture.name != "aarch64":
        pytest.skip("only AArch64 has both kinds of target")
    assert library.kernels_run(2, cpu="neoverse-n1") == {"aarch64_neon"}
    example = library.program(ROOT / "examples/x25519.c")
    for cpu in ("cortex-a72", "max"):
        assert " on aarch64-neon\n" in library.printed(example, cpu=cpu)
        assert library.kernels_run(2, cpu=cpu) == {"aarch64"}
        assert library.kernels_run(2, "aarch64-neon", cpu=cpu) == {"aarch64_neon"}


def test_a_name_from_another_architecture_caps_nothing(library):
    example, paths = library.program(ROOT / "examples/x25519.c"), paths_of(library.architecture)
    for name, target in TARGETS.items():
        if target.architecture not in ("", library.architecture.name):
            assert f" on {paths[-1].name}\n" in library.printed(example, cap=name)
    assert f" on {best_portable(paths).name}\n" in library.printed(example, cap="portable64")


def test_an_older_cpu_is_given_nothing_that_it_lacks(library):
    cpu, paths = library.architecture.fallback_cpu, paths_of(library.architecture)
    if cpu is None:
        pytest.skip("every CPU of this architecture runs all its targets")
    example, portable = library.program(ROOT / "examples/x25519.c"), best_portable(paths)
    for cap in ("", paths[-1].name):
        printed = library.printed(example, cap=cap, cpu=cpu)
        assert f" on {portable.name}\n" in printed
        assert printed.count("as in the RFC") == 4
    assert library.kernels_run(2, cpu=cpu) == {portable.identifier}


def test_against_guard_pages_on_a_small_stack_and_in_threads(library, campaign):
    program, paths = library.program(*HARDSHIP), paths_of(library.architecture)
    is_thorough = campaign == "full" and library.build == "gcc"
    for path in paths if is_thorough else paths[-1:]:
        for mode in ("buffers", "stack", "threads") if is_thorough else ("threads",):
            assert library.printed(program, mode, cap=path.name) == f"{path.name}\n"


def test_every_secret_gives_the_same_trace(library, tracers, campaign):
    assert [
        f"{path}: {finding}"
        for path, tracer in tracers.items()
        for finding in map(tracer.leak, cases_on(library.harness, path, campaign))
        if finding
    ] == []


def test_nothing_divides(library):
    found = divisions(library.architecture, library.archive)
    assert [str(finding) for finding in found] == []


def test_no_secret_stays_on_the_stack(library, tracers, campaign):
    assert [
        f"{path}: {count} bytes after {case}"
        for path, tracer in tracers.items()
        for case in cases_on(library.harness, path, campaign)
        if (count := tracer.stack_residue(case))
    ] == []


def test_the_stack_is_as_small_as_documented(library, tracers, campaign):
    unoptimised = 200 * library.build.endswith("-O0")
    assert [
        f"{path}: {depth} bytes in {case}"
        for path, tracer in tracers.items()
        for case in cases_on(library.harness, path, campaign)
        if (depth := tracer.stack_depth(case)) >= stack_limit(case, unoptimised)
    ] == []
