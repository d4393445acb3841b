"""The library with no system and no C library, on a Cortex-M4."""

import pytest

from bench.footprint import ARM, CORTEX_M4, flash_bytes, tracer_for
from limbsmith.toolchain.checkers.disassembly import divisions
from support.amalgamations import LIBRARY, amalgamate, declared, defined, symbols
from support.builds import HARDSHIP
from support.tools import ROOT, need_emulator, run, tool

pytestmark = pytest.mark.xdist_group("amalgamation")
MEMORY = {"memcpy", "memmove", "memset", "memcmp"}
FEW = ("poly1305", "x25519")


def compiler_for_m4(name):
    """Neither sees any header but its own."""
    need_emulator(ARM)
    if name == "clang":
        aim = ("--target=thumbv7em-none-eabihf", "-meabi", "gnu", "-nostdlibinc")
        return (tool("clang"), *aim, *CORTEX_M4.split())
    own = run(ARM.gcc, "-print-file-name=include").strip()
    return (tool(ARM.gcc), "-nostdinc", "-isystem", own, *CORTEX_M4.split())


def undefined(library):
    return symbols("-u", library) - defined(library)


def assert_known_answers(library, folder, primitives=None):
    exercises = [p for p in HARDSHIP if p.stem in (primitives or {p.stem} - {"main"})]
    includes = (f"-I{ROOT}/lib/{each}" for each in ("include", "freestanding"))
    linked = ("-nostdlib", "-static", "-Wl,-z,noexecstack,--wrap=limbsmith_system_rng")
    sources = (ROOT / "tests/lib/freestanding/start.c", *exercises, library)
    program = folder / "program"
    run(
        *compiler_for_m4("gcc"),
        "-O1",
        "-ffreestanding",
        *includes,
        *linked,
        *sources,
        "-o",
        program,
    )
    run(ARM.qemu, "-cpu", "max", program)


def install(folder, build, *options):
    compiler, *flags = compiler_for_m4(build.split()[0])
    options += (
        "-DLIMBSMITH_FREESTANDING=ON",
        "-DCMAKE_SYSTEM_NAME=Generic",
        "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY",
        f"-DCMAKE_C_COMPILER={compiler}",
        f"-DCMAKE_C_FLAGS={' '.join((*flags, *build.split()[1:]))} -Werror",
    )
    run(tool("cmake"), "-S", ROOT, "-B", folder / "build", *options)
    run(tool("cmake"), "--build", folder / "build")
    run(tool("cmake"), "--install", folder / "build", "--prefix", folder / "prefix")
    return folder / "prefix/lib/liblimbsmith.a"


def test_the_amalgamation_gives_the_known_answers_with_no_system(tmp_path):
    source, built = amalgamate(tmp_path, *FEW, wrapped="limbsmith_system_rng"), tmp_path / "a.o"
    flags = ("-Os", "-Wall", "-Wextra", "-Werror", "-ffunction-sections", "-fdata-sections")
    run(*compiler_for_m4("clang"), *flags, "-ffreestanding", "-c", source, "-o", built)
    assert undefined(built) - {"__wrap_limbsmith_system_rng"} <= MEMORY
    assert_known_answers(built, tmp_path, FEW)
    # Ed25519's comb has 52 rows of 16 points of 96 bytes.
    assert flash_bytes(built, ["x25519", "x25519_public"], tmp_path) < 52 * 16 * 96


def test_the_macro_leaves_out_this_machines_own_kernels_too(tmp_path):
    source, built = amalgamate(tmp_path, *FEW), tmp_path / "a.o"
    flags = ("-DLIMBSMITH_FREESTANDING", "-fno-stack-protector", "-fno-pic")
    run(tool("cc"), *flags, "-c", source, "-o", built)
    assert undefined(built) <= MEMORY
    ladders = {name for name in defined(built) if name.endswith("_ladder_step")}
    assert ladders == {"limbsmith_fe25519_portable32_ladder_step"}


@pytest.mark.longest
def test_cmake_installs_an_archive_of_the_chosen_primitives(tmp_path):
    archive = install(tmp_path, "gcc -Os", "-DLIMBSMITH_PRIMITIVES=chacha20poly1305")
    assert undefined(archive) <= MEMORY
    functions = declared((tmp_path / "prefix/include/limbsmith.h").read_text())
    assert functions == defined(archive) & declared(LIBRARY.header.text)
    assert {"limbsmith_poly1305", "limbsmith_x25519"} & functions == {"limbsmith_poly1305"}


@pytest.mark.parametrize(
    "build",
    [
        pytest.param(build, marks=getattr(pytest.mark, "longer" if i == 0 else "longest"))
        for i, build in enumerate(f"{cc} -O{level}" for cc in ("clang", "gcc") for level in "s0123")
    ],
)
def test_the_whole_library_is_right_and_wipes_its_stack(build, campaign, tmp_path):
    """Some stacks are smaller here than in any other build."""
    tool("valgrind")
    archive = install(tmp_path, build)
    assert undefined(archive) <= MEMORY
    assert_known_answers(archive, tmp_path)
    tracer = tracer_for(archive, tmp_path, 5)
    cases = sorted(name.removeprefix("limbsmith_") for name in declared(LIBRARY.header.text))
    # Those that ask the system fail at once, and would leave `keep_next_draw` to a later case.
    left_out = {"target", "version", *(c for c in cases if f"{c}_with_rng" in cases)}
    cases = [case for case in cases if case not in left_out]
    if campaign != "full":
        cases = [case for case in cases if case.startswith(("x25519", "p256"))]
    assert {case: tracer.stack_residue(case) for case in cases} == dict.fromkeys(cases, 0)
    if campaign == "full" and build.endswith("-Os"):
        assert divisions(ARM, archive) == []
        assert [str(finding) for finding in map(tracer.leak, cases) if finding] == []
