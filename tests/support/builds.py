"""The C library, built and installed with CMake alone, and its paths loaded one by one."""

import ctypes
import os
import re
import shutil
from unittest import mock

from limbsmith.targets import x86
from limbsmith.targets.features import kernel_target
from limbsmith.toolchain.emulation import cross_compiler
from limbsmith.toolchain.host import is_of_this_machine, runs_here
from limbsmith.toolchain.loaded import Loaded, machine
from limbsmith.toolchain.server import Emulated, build_server
from limbsmith.toolchain.stepper.machine import Features
from limbsmith.workflows.kernels import library_targets
from support.tools import ROOT, missing, need_emulator, need_stepper, run, tool

LIBRARY_TARGETS = {target.name: target for target in library_targets(ROOT / "lib")}
LOCAL_PATHS = {name: each for name, each in LIBRARY_TARGETS.items() if is_of_this_machine(each)}
# No cap names these. The library takes one if the CPU has it, and nothing higher.
FEATURE_PATHS = {"avx512": "avx2"} if "avx512ifma" in LOCAL_PATHS else {}
# With IFMA, one X25519 takes eight lanes on the first of these families, and four on the second.
# Each also has a radix of its own for batches.
FAMILIES = {6: "avx512ifma", 25: "avx512ifma256"}
HARDSHIP = sorted((ROOT / "tests/lib/hardship").glob("*.c"))
CASES = sorted((ROOT / "tests/lib/cases").glob("*.c"))
# What the cases are built with.
CASE_INCLUDES = (ROOT / "lib/src", ROOT / "lib/generated")
WRAPPED = (
    "-Wl,--wrap=limbsmith_declassify,--wrap=limbsmith_can_run,--wrap=limbsmith_may_run"
    ",--wrap=getrandom"
)


def cases_source(folder):
    """A harness is one file."""
    source = folder / "cases.c"
    source.write_text("".join(f'#include "{path}"\n' for path in CASES))
    return source


def cases_on(harness, path, campaign):
    """Short campaigns spare NTRU Prime what is slow and repeats: the levels that run the code of
    portable32, and some ways of making keys, since one batch passes through most of their code."""
    repeated = r"sntrup761_keypair|sntrup4591761_keypair_batch"
    if campaign == "quick" or path.startswith("portable"):
        repeated += "|sntrup4591761_keypair"
    if path in ("portable64", "x86-64", "x86-adx", "aarch64"):
        repeated = r"sntrup\w+"
    return [
        case for case in harness.cases if campaign == "full" or not re.fullmatch(repeated, case)
    ]


def stack_limit(case, unoptimised):
    """As docs/c.md has it, in bytes. `unoptimised` is the limit for such a build, in KiB."""
    return 1024 * (unoptimised or (48 if "sntrup" in case else 32))


def paths_of(architecture):
    """The library's targets on another architecture, from the lowest level up."""
    return [
        target
        for target in LIBRARY_TARGETS.values()
        if target.architecture in ("", architecture.name)
        and target.word_bits <= 8 * architecture.pointer_bytes
    ]


def install_library(folder, compiler=None, flags="", architecture=None):
    """Returns the prefix."""
    options = [f"-DCMAKE_C_COMPILER={compiler}"] if compiler else []
    options += [f"-DCMAKE_C_FLAGS={flags} -Werror", "-DCMAKE_INSTALL_LIBDIR=lib"]
    if architecture:
        need_emulator(architecture)
        options.append(f"-DCMAKE_TOOLCHAIN_FILE={ROOT}/cmake/toolchains/{architecture.name}.cmake")
    run(tool("cmake"), "-S", ROOT, "-B", folder / "build", *options)
    run(tool("cmake"), "--build", folder / "build", "--parallel", "2")
    run(tool("cmake"), "--install", folder / "build", "--prefix", folder / "prefix")
    return folder / "prefix"


def fresh_copy(shared, folder, name):
    """A library is loaded once for each file, and reads LIMBSMITH_TARGET once."""
    return shutil.copy(shared, folder / f"{name}-{len(list(folder.iterdir()))}.so")


def choose_path(loaded, cap):
    """Makes the library's first call, and returns the target that it then uses."""
    with mock.patch.dict(os.environ, LIMBSMITH_TARGET=cap):
        return ctypes.string_at(loaded.call("limbsmith_target")).decode()


def choose_without_ifma(stepped, cap=""):
    """Likewise, as on a CPU that has AVX-512 but not IFMA."""
    machine().hide(Features(leaf7=x86.AVX512IFMA))
    try:
        return choose_path(stepped, cap)
    finally:
        machine().hide(Features())


def choose_in_family(stepped, family, cap=""):
    """Likewise, as on a CPU of that family."""
    machine().hide(Features(), family)
    try:
        return choose_path(stepped, cap)
    finally:
        machine().hide(Features())


def emulate_path(prefix, folder, name, architecture):
    """The library of another architecture on one path, under qemu."""
    whole = ("-Wl,--whole-archive", prefix / "lib/liblimbsmith.a", "-Wl,--no-whole-archive")
    program = build_server(cross_compiler(architecture), folder / "server", *whole)
    server = Emulated(program, architecture, environment={"LIMBSMITH_TARGET": name})
    assert server.read(server.call("limbsmith_target"), len(name) + 1) == f"{name}\0".encode()
    return server


def load_path(prefix, folder, name):
    """The library on one path: natively, or under the stepper if this CPU lacks it."""
    stepped = not runs_here(kernel_target(name))
    if stepped or name in FEATURE_PATHS:
        need_stepper()
    shared = next(
        p for p in (prefix / "lib").glob("liblimbsmith.*") if p.suffix in (".so", ".dylib")
    )
    copy = fresh_copy(shared, folder, name)
    loaded = Loaded(copy, stepped=stepped)
    if name in FEATURE_PATHS:
        assert choose_without_ifma(Loaded(copy, stepped=True)) == FEATURE_PATHS[name]
    elif choose_path(loaded, name) != name:
        missing(f"the {name} path")
    return loaded


def is_slow(lib):
    return isinstance(lib, Emulated) or lib.stepped


def status_of(result):
    return ctypes.c_int(result).value
