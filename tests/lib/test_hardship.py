"""The C under sanitizers, against guard pages, on a small stack, in threads and on other CPUs."""

import pytest

from limbsmith.toolchain.host import runs_here
from support.builds import HARDSHIP, LOCAL_PATHS
from support.tools import ROOT, run, tool

PATHS = [name for name, target in LOCAL_PATHS.items() if runs_here(target)]
SOURCES = sorted((ROOT / "lib").rglob("*.c"))
INCLUDES = [f"-I{ROOT / 'lib' / folder}" for folder in ("include", "src", "generated")]


@pytest.fixture(scope="module")
def program(prefix, tmp_path_factory):
    output = tmp_path_factory.mktemp("hardship") / "hardship"
    run(
        tool("cc"),
        "-I",
        prefix / "include",
        *HARDSHIP,
        prefix / "lib/liblimbsmith.a",
        "-pthread",
        "-o",
        output,
    )
    return output


def on_every_path(*command):
    for path in PATHS:
        assert run(*command, env={"LIMBSMITH_TARGET": path}) == f"{path}\n"


@pytest.mark.xdist_group("library")
@pytest.mark.parametrize("mode", ["buffers", "stack", "threads"])
def test_the_default_build(program, mode):
    on_every_path(program, mode)


@pytest.mark.xdist_group("library")
@pytest.mark.parametrize(
    ("cpu", "target"),
    [
        ("Haswell", "avx2"),
        ("Haswell,-xsave", "x86-64"),
        ("Westmere", "x86-64"),
        ("qemu64", "x86-64"),
    ],
)
def test_an_older_cpu_is_given_nothing_that_it_lacks(program, cpu, target):
    assert (
        run(
            tool("qemu-x86_64"),
            "-cpu",
            cpu,
            program,
            "threads",
            env={"LIMBSMITH_TARGET": "avx512ifma"},
        )
        == f"{target}\n"
    )


def precompiled_intrinsics(flags, folder):
    """The flags that use them. Reading that header would be most of the work on many files."""
    header, compiled = folder / "intrinsics.h", folder / "intrinsics.pch"
    header.write_text("#ifdef __x86_64__\n#include <immintrin.h>\n#endif\n")
    run(tool("clang"), *flags, "-x", "c-header", header, "-o", compiled)
    return "-include-pch", compiled


@pytest.mark.parametrize(
    ("sanitizers", "mode"),
    [("address,undefined", "buffers"), pytest.param("thread", "threads", marks=pytest.mark.longer)],
)
def test_under_sanitizers(sanitizers, mode, prefix, campaign, tmp_path):
    """The kernels take long to instrument, so the short campaigns take the default build's.
    They do not optimise the rest, which takes several times as long once it is instrumented."""
    sources = [path for path in SOURCES if campaign == "full" or path.parent.name != "generated"]
    level = "-O1" if campaign == "full" else "-O0"
    flags = (level, f"-fsanitize={sanitizers}", "-fno-sanitize-recover=all", "-pthread")
    linked = (*sources, *HARDSHIP, prefix / "lib/liblimbsmith.a")
    header = precompiled_intrinsics(flags, tmp_path)
    run(tool("clang"), *flags, *header, *INCLUDES, *linked, "-o", tmp_path / "a")
    on_every_path(tmp_path / "a", mode)
