"""The library as one source and one header."""

import re
import subprocess
from pathlib import Path

import pytest

from amalgamate.selection import primitives_of, select
from limbsmith.targets import TARGETS
from limbsmith.toolchain.checkers.harness import Harness, build_harness
from limbsmith.toolchain.checkers.tracing import Tracer
from limbsmith.toolchain.compiler import find_compiler
from limbsmith.toolchain.emulation import ARCHITECTURES
from limbsmith.toolchain.host import runs_here
from support.amalgamations import LIBRARY, amalgamate, declared, defined, texts
from support.builds import (
    CASE_INCLUDES,
    HARDSHIP,
    LOCAL_PATHS,
    WRAPPED,
    cases_on,
    cases_source,
    choose_path,
    fresh_copy,
    paths_of,
)
from support.tools import ROOT, need_emulator, need_stepper, run, tool

pytestmark = pytest.mark.xdist_group("amalgamation")
PATHS = [name for name, target in LOCAL_PATHS.items() if runs_here(target)]
STRICT = ("-Wall", "-Wextra", "-Werror")
FEW = ("poly1305", "x25519")


def make(folder, primitives):
    """In a copy of the checkout with no .venv, and with a Python that sees no packages."""
    for name in ("Makefile", "LICENSE-MIT", "amalgamate", "lib"):
        run("cp", "-R", ROOT / name, folder)
    command = ["make", "amalgamation", f"PRIMITIVES={primitives}", "PYTHON=python3 -E -S"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


@pytest.mark.longer
def test_make_needs_only_python_and_always_writes_the_same(tmp_path):
    assert make(tmp_path, "x25519 poly1305").returncode == 0
    written = {path.name: path.read_text() for path in (tmp_path / "build/amalgamation").iterdir()}
    assert written == texts(*FEW)
    assert "Permission is hereby granted" in written["limbsmith.c"][:2000]
    assert all("SPDX-License-Identifier: Apache-2.0 OR MIT" in each for each in written.values())


def test_an_unknown_primitive_is_refused_with_the_names(tmp_path):
    done = make(tmp_path, "x25519 rsa")
    assert done.returncode != 0
    assert re.search(r"called rsa; choose from .*ed25519, .*sntrup761, x25519", done.stderr)
    assert not (tmp_path / "build").exists()


@pytest.mark.xdist_group("library")
def test_each_primitive_gets_all_that_the_linker_wants_and_no_stranger(prefix):
    listing = run(tool("nm"), "-A", "-g", *prefix.parent.rglob("lib/**/*.c.o"))
    found = re.findall(r"\.dir/lib/(\S+)\.o: *\w* (\w) (limbsmith_\w+)", listing)
    public = declared(LIBRARY.header.text)
    for primitive in primitives_of(LIBRARY):
        selection = select(LIBRARY, [primitive])
        files = {unit.name for unit in selection.units}
        ours = [(kind, name) for file, kind, name in found if file in files]
        present = {name for kind, name in ours if kind != "U"}
        assert {name for _, name in ours} == present
        assert declared(selection.header) == present & public
        assert set(selection.primitives) - {"poly1305"} <= {primitive} <= set(selection.primitives)


@pytest.fixture(scope="module")
def few(tmp_path_factory):
    """The object of two primitives, compiled with no flags."""
    folder = tmp_path_factory.mktemp("few")
    amalgamate(folder, *FEW)
    done = subprocess.run([tool("cc"), "-c", "limbsmith.c"], cwd=folder, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    return folder / "limbsmith.o"


def assert_matches_its_header(built):
    names = defined("-g", built)
    assert all(name.startswith("limbsmith_") for name in names)
    public = declared(LIBRARY.header.text)
    assert names & public == declared(built.with_suffix(".h").read_text())


def test_it_defines_what_its_header_declares_and_no_foreign_name(few):
    assert_matches_its_header(few)
    assert "LIMBSMITH_ED25519" not in few.with_suffix(".h").read_text()


def known_answers(compiler, built, *primitives):
    """A program that prints its target, if every answer is right."""
    sources = [path for path in HARDSHIP if not primitives or path.stem in ("main", *primitives)]
    run(*compiler, f"-I{built.parent}", *sources, built, "-pthread", "-o", built.with_name("a"))
    return built.with_name("a")


def assert_right_on(caps, *command):
    for cap in caps:
        assert run(*command, "threads", env={"LIMBSMITH_TARGET": cap}) == f"{cap}\n"


def test_each_cap_gives_the_known_answers(few):
    assert_right_on(PATHS, known_answers([tool("cc")], few, *FEW))


@pytest.mark.parametrize("cap", [name for name in PATHS if not TARGETS[name].needs_avx512])
def test_each_cap_runs_its_own_code(few, cap, tmp_path):
    """A program in which one target's ladder is a trap must die under that cap."""
    step = f"limbsmith_fe25519_{TARGETS[cap].identifier}_ladder_step"
    run(tool("objcopy"), f"--weaken-symbol={step}", few, tmp_path / "weak.o")
    (tmp_path / "main.c").write_text(
        f"#include <limbsmith.h>\n#include <stdlib.h>\nvoid {step}(void) {{ exit(42); }}\n"
        "int main(void) { static uint8_t x[256]; limbsmith_x25519_batch(x, 0, x, x, 8); }\n"
    )
    run(tool("cc"), f"-I{few.parent}", "main.c", "weak.o", cwd=tmp_path)
    results = {
        each: subprocess.call(tmp_path / "a.out", env={"LIMBSMITH_TARGET": each}) for each in PATHS
    }
    assert {each for each, code in results.items() if code} == {cap}
    assert results[cap] == 42


@pytest.mark.longer
def test_no_two_primitives_clash(tmp_path):
    run(tool("clang"), "-O2", "-std=c11", *STRICT, "-fsyntax-only", amalgamate(tmp_path))


@pytest.mark.longest
@pytest.mark.parametrize("build", ["gcc", "clang", "gcc -O2 -std=c11", "clang -O2 -std=c11"])
def test_the_whole_library(build, tmp_path):
    (compiler, *flags), built = build.split(), tmp_path / "limbsmith.o"
    run(tool(compiler), *flags, *STRICT, "-c", amalgamate(tmp_path), "-o", built)
    assert_matches_its_header(built)
    assert_right_on(PATHS, known_answers([tool("cc")], built))


@pytest.mark.longest
@pytest.mark.parametrize("architecture", ARCHITECTURES.values(), ids=ARCHITECTURES)
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_on_another_architecture(architecture, level, tmp_path):
    need_emulator(architecture)
    built = tmp_path / "limbsmith.o"
    run(architecture.gcc, level, *STRICT, "-c", amalgamate(tmp_path), "-o", built)
    program = known_answers([architecture.gcc, "-static"], built)
    caps = [path.name for path in paths_of(architecture)]
    assert_right_on(caps, architecture.qemu, "-cpu", architecture.cpu, program)


@pytest.mark.longest
@pytest.mark.parametrize("build", ["gcc -O2", "clang -O3"])
def test_in_one_file_it_is_still_constant_time_and_wipes_its_stack(build, tmp_path):
    need_stepper()
    (compiler, level), built = build.split(), tmp_path / "limbsmith.o"
    source = amalgamate(tmp_path, wrapped="limbsmith_declassify")
    run(tool(compiler), level, "-fPIC", "-fvisibility=hidden", "-c", source, "-o", built)
    cases, includes = cases_source(tmp_path), [tmp_path, *CASE_INCLUDES]
    harness = build_harness(find_compiler(), tmp_path / "cases.so", cases, includes, built, WRAPPED)
    for path, target in LOCAL_PATHS.items():
        copy = Path(fresh_copy(harness.path, tmp_path, path))
        tracer = Tracer(Harness(copy), max(2, 2 * target.lanes - 1))
        assert choose_path(tracer.loaded, path) == path
        for case in cases_on(harness, path, "ci"):
            found = (tracer.steering(case), tracer.stack_residue(case))
            assert found == (None, 0), (path, case)
