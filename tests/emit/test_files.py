"""The generated files as C: they compile cleanly, link together, and pick their target."""

import ctypes
import platform
from functools import cache
from pathlib import Path
from unittest import mock

import pytest

from limbsmith.plan.choices import Choices
from limbsmith.targets import TARGETS
from limbsmith.toolchain.emulation import ARCHITECTURES, cross_compiler
from limbsmith.toolchain.host import local_targets
from limbsmith.toolchain.loaded import Loaded, buffer, machine
from limbsmith.workflows.fields import plan_field
from limbsmith.workflows.generate import generate
from support.builds import fresh_copy
from support.tools import missing, need_emulator, need_stepper, run, tool

pytestmark = pytest.mark.xdist_group("files")
P, STRICT = 2**130 - 5, ("-O2", "-Wall", "-Wextra", "-Wshadow", "-pedantic", "-Werror")
STRICT_C11 = ("-std=c11", *STRICT)
DRIVER = Path(__file__).with_name("several_targets.c")
INVERSE_SQUARES = [pow(n, -2, P) for n in range(1, 12)]
PLAN_ONCE = cache(plan_field)


def generated(folder, *targets, name="fe"):
    with mock.patch("limbsmith.workflows.generate.plan_field", PLAN_ONCE):
        generate("2^130 - 5", targets, folder, name, Choices())
    return folder / f"{name}.c"


@cache
def compiled(compiler, source, *flags):
    """An object that a program or a shared library can take."""
    output = source.with_name(f"{compiler}{''.join(flags)}.o")
    run(tool(compiler), *flags, "-fPIC", "-c", source, "-o", output)
    return output


def need_x86():
    if platform.machine() != "x86_64":
        missing("an x86-64 compiler")


@pytest.fixture(scope="module")
def vector_first(tmp_path_factory):
    need_x86()
    return generated(tmp_path_factory.mktemp("vector"), *reversed(local_targets()))


@pytest.fixture(scope="module")
def portable_first(tmp_path_factory):
    return generated(tmp_path_factory.mktemp("portable"), *local_targets())


def printed(*command):
    first, *lines = run(*command).splitlines()
    assert [int(line, 16) for line in lines] == INVERSE_SQUARES
    return first


@pytest.mark.parametrize("compiler", ["gcc", pytest.param("clang", marks=pytest.mark.longer)])
def test_compiles_as_c11_without_a_warning_or_a_flag(
    compiler, vector_first, portable_first, tmp_path
):
    for source in (vector_first, portable_first):
        linked = (compiled(compiler, source, *STRICT_C11), DRIVER)
        run(tool(compiler), *STRICT_C11, "-I", source.parent, *linked, "-o", tmp_path / "a")
        printed(tmp_path / "a")


@pytest.mark.parametrize("target", ["portable32", "portable64", "native"])
def test_runs_clean_under_sanitizers(target, tmp_path):
    generate("2^130 - 5", [target], tmp_path, "fe", Choices(signed=target != "native"))
    flags = ("-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
    run(tool("clang"), *flags, "-I", tmp_path, tmp_path / "fe.c", DRIVER, "-o", tmp_path / "a")
    printed(tmp_path / "a")


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_the_header_is_cplusplus(compiler, portable_first, tmp_path):
    linked = (compiled("cc", portable_first), "-x", "c++", DRIVER)
    run(tool(compiler), *STRICT, "-I", portable_first.parent, *linked, "-o", tmp_path / "a")
    assert printed(tmp_path / "a") == "1 1"


def test_an_element_needs_no_more_alignment_than_malloc_gives(vector_first, tmp_path):
    (tmp_path / "a.c").write_text('#include "fe.h"\n_Static_assert(_Alignof(fe_t) <= 8, "");\n')
    assert run(tool("cc"), "-fsyntax-only", "-I", vector_first.parent, tmp_path / "a.c") == ""


def test_every_external_symbol_has_the_prefix(vector_first, tmp_path):
    run(tool("cc"), "-c", vector_first, "-o", tmp_path / "fe.o")
    names = {
        line.split()[-1]
        for line in run(tool("nm"), "-g", "--defined-only", tmp_path / "fe.o").splitlines()
    }
    plain = "supported set_u32 mul_u32 from_bytes to_bytes neg sqrt is_zero equal cswap select"
    packed = [
        f"{name}{suffix}"
        for name in ("add", "sub", "mul", "sqr", "inv")
        for suffix in ("", "_many")
    ]
    assert {name.lstrip("_") for name in names} == {
        f"fe_{name}" for name in (*plain.split(), *packed)
    }


def test_packed_functions_fall_back_on_an_older_cpu(vector_first, tmp_path):
    run(tool("cc"), "-O1", "-I", vector_first.parent, vector_first, DRIVER, "-o", tmp_path / "a")
    for cpu in ("Haswell", "Westmere", "qemu64"):
        assert printed(tool("qemu-x86_64"), "-cpu", cpu, tmp_path / "a") == "0 8", cpu


def test_packed_functions_take_the_best_target_whose_registers_are_saved(portable_first, tmp_path):
    need_stepper()
    from limbsmith.toolchain.stepper.machine import Features

    code = compiled("gcc", portable_first, *STRICT_C11)
    run(tool("gcc"), "-shared", code, "-o", tmp_path / "fe.so")
    steps = []
    for hidden in (Features(), Features(xcr0=0xE0), Features(xcr0=0x04), Features(leaf1=1 << 27)):
        loaded, data = (
            Loaded(fresh_copy(tmp_path / "fe.so", tmp_path, "fe"), stepped=True),
            buffer(bytes(17 * 256)),
        )
        machine().hide(hidden)
        try:
            steps.append(
                machine()
                .call(loaded.address("fe_inv_many"), *[ctypes.addressof(data)] * 2, 256)
                .steps
            )
        finally:
            machine().hide(Features())
    eight_lanes, four_lanes, no_ymm, no_osxsave = steps
    assert 2 * eight_lanes < four_lanes < 0.9 * min(no_ymm, no_osxsave)


@pytest.mark.parametrize("first", ["portable32", "portable64"])
def test_a_big_endian_cpu_gives_the_same_bytes(first, tmp_path):
    source = generated(tmp_path, first, *(["avx2"] if first == "portable32" else []))
    run(
        tool("s390x-linux-gnu-gcc"),
        "-static",
        *STRICT,
        "-I",
        tmp_path,
        source,
        DRIVER,
        "-o",
        tmp_path / "a",
    )
    assert printed(tool("qemu-s390x"), tmp_path / "a") == "1 1"


@pytest.fixture(scope="module")
def every_architecture(tmp_path_factory, campaign):
    """One pair of files for them all."""
    if campaign == "quick":
        pytest.skip("left to the longer campaigns")
    others = [name for name, target in TARGETS.items() if target.architecture in ARCHITECTURES]
    return generated(tmp_path_factory.mktemp("everywhere"), "portable32", *others)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("architecture", ARCHITECTURES.values(), ids=ARCHITECTURES)
def test_one_source_needs_no_flag_on_any_architecture_and_falls_back(
    architecture, compiler, every_architecture, tmp_path
):
    need_emulator(architecture)
    found = cross_compiler(architecture, None, tool("clang") if compiler == "clang" else None)
    sources = ("-I", every_architecture.parent, every_architecture, DRIVER)
    program = found.run(tmp_path / "a", "-std=c11", "-static", *STRICT, *sources)
    for cpu in filter(None, (architecture.cpu, architecture.fallback_cpu)):
        assert printed(architecture.qemu, "-cpu", cpu, program) == "1 1"


def test_the_header_names_the_flags_that_a_compiler_may_need(every_architecture):
    header = every_architecture.with_suffix(".h").read_text()
    for target in TARGETS.values():
        note = f"Flags for {target.name}: {' '.join(target.compiler_flags)}"
        assert (note in header) == bool(target.compiler_flags)
