"""The library, installed or as a subproject, used from outside."""

import json
import os
import re
import shlex
import shutil

import pytest

from limbsmith.plan.choices import Choices
from limbsmith.workflows.generate import generate
from support.amalgamations import declared, defined
from support.tools import ROOT, missing, run, tool

pytestmark = pytest.mark.xdist_group("library")
EXAMPLE = ROOT / "examples/x25519.c"
CPLUSPLUS = r"""#include <limbsmith.h>
#include <array>
#include <cstdio>

// RFC 8439, section 2.5.2.
int main()
{
    const uint8_t key[] = "\x85\xd6\xbe\x78\x57\x55\x6d\x33\x7f\x44\x52\xfe\x42\xd5\x06\xa8"
                          "\x01\x03\x80\x8a\xfb\x0d\xb2\xfd\x4a\xbf\xf6\xaf\x41\x49\xf5\x1b";
    const uint8_t message[] = "Cryptographic Forum Research Group";
    std::array<uint8_t, LIMBSMITH_POLY1305_TAG_BYTES> tag;
    limbsmith_poly1305(tag.data(), message, sizeof message - 1, key);
    for (uint8_t byte : tag)
        std::printf("%02x", byte);
}
"""
TAG = "a8061dc1305136c6c22b8baf0c0127a9"
KINDS = ("limbsmith", "static")


def is_right(printed):
    return printed == TAG or printed.count("as in the RFC") == 4


def program_in(language, folder):
    folder.mkdir(exist_ok=True)
    source = folder / ("main.c" if language == "C" else "main.cpp")
    source.write_text(EXAMPLE.read_text() if language == "C" else CPLUSPLUS)
    return source


def cmake_project(language, folder, lines, *options):
    """Builds a program on each library and runs it. Returns the build folder."""
    source, build = program_in(language, folder), folder / "the build"
    (folder / "CMakeLists.txt").write_text(
        f"cmake_minimum_required(VERSION 3.16)\nproject(user {language})\n{lines}\n"
        + "".join(
            f"add_executable(on_{kind} {source.name})\n"
            f"target_link_libraries(on_{kind} limbsmith::{kind})\n"
            for kind in KINDS
        )
    )
    run(tool("cmake"), "-S", folder, "-B", build, *options)
    run(tool("cmake"), "--build", build, "--parallel", "2")
    assert all(is_right(run(build / f"on_{kind}")) for kind in KINDS)
    return build


@pytest.fixture(scope="module")
def moved(prefix, tmp_path_factory):
    """The installed files, far from where they were installed, and naming neither place."""
    there = shutil.copytree(prefix, tmp_path_factory.mktemp("moved") / "a prefix", symlinks=True)
    for path in (*there.rglob("*.cmake"), *there.rglob("*.pc")):
        assert not any(str(each) in path.read_text() for each in (prefix, ROOT))
    return there


def test_the_shared_library_exports_just_the_header(prefix):
    functions = declared((prefix / "include/limbsmith.h").read_text())
    assert "limbsmith_x25519_batch" in functions
    assert defined("-D", prefix / "lib/liblimbsmith.so") == functions
    assert all(
        name.startswith("limbsmith_") for name in defined("-g", prefix / "lib/liblimbsmith.a")
    )


def test_the_shared_library_has_a_soname(prefix):
    dynamic = run(tool("readelf"), "-d", prefix / "lib/liblimbsmith.so")
    assert re.findall(r"SONAME.*\[(.*)\]", dynamic) == ["liblimbsmith.so.0"]
    assert (prefix / "lib/liblimbsmith.so.0").exists()


@pytest.mark.parametrize("static", [False, True], ids=["shared", "static"])
@pytest.mark.parametrize(("language", "compiler"), [("C", "cc"), ("CXX", "g++")])
def test_pkg_config(moved, language, compiler, static, tmp_path):
    found = {"PKG_CONFIG_PATH": str(moved / "lib/pkgconfig")}
    asked = ("--cflags", "--libs", *["--static"] * static, "limbsmith")
    flags = (*shlex.split(run(tool("pkg-config"), *asked, env=found)), *["-static"] * static)
    run(tool(compiler), program_in(language, tmp_path), *flags, "-o", tmp_path / "a")
    assert is_right(run(tmp_path / "a", env={"LD_LIBRARY_PATH": str(moved / "lib") * (not static)}))


@pytest.mark.parametrize("language", ["C", "CXX"])
def test_find_package(moved, language, tmp_path):
    lines = "find_package(limbsmith 0.1 REQUIRED)"
    cmake_project(language, tmp_path / "a project", lines, f"-DCMAKE_PREFIX_PATH={moved}")


@pytest.fixture
def checkout(tmp_path):
    (tmp_path / "a checkout").symlink_to(ROOT)
    return tmp_path / "a checkout"


def assert_left_the_parent_alone(build):
    cache = dict(re.findall(r"^(\w+):\w+=(.*)", (build / "CMakeCache.txt").read_text(), re.M))
    assert (cache["CMAKE_BUILD_TYPE"], cache["CMAKE_C_FLAGS"]) == ("", os.getenv("CFLAGS", ""))
    assert [name for name in cache if re.match("OPENSSL|CMAKE_INSTALL_LIBDIR", name)] == []
    commands = json.loads((build / "compile_commands.json").read_text())
    for each in commands:
        is_ours = "limbsmith_objects" in each["command"]
        assert [flag in each["command"].split() for flag in ("-O2", "-Wall")] == [is_ours] * 2
    run(tool("cmake"), "--install", build, "--prefix", build / "installed")
    assert not (build / "installed").exists()


def fetching(checkout):
    return (
        "include(FetchContent)\n"
        f'FetchContent_Declare(limbsmith SOURCE_DIR "{checkout}" BINARY_DIR ours)\n'
        "FetchContent_MakeAvailable(limbsmith)"
    )


@pytest.mark.longest
def test_add_subdirectory(checkout, tmp_path):
    lines = f'add_subdirectory("{checkout}" ours)'
    build = cmake_project("C", tmp_path / "a project", lines, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    assert_left_the_parent_alone(build)


@pytest.mark.longer
def test_fetch_content_of_one_primitive(checkout, tmp_path):
    lines = f"set(LIMBSMITH_PRIMITIVES poly1305)\n{fetching(checkout)}"
    exported = "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"
    build = cmake_project("CXX", tmp_path / "a project", lines, exported)
    assert_left_the_parent_alone(build)
    functions = declared((build / "ours/include/limbsmith.h").read_text())
    assert defined("-D", build / "ours/liblimbsmith.so") == functions
    assert "limbsmith_x25519" not in functions


def test_the_header_is_cplusplus(prefix):
    header = prefix / "include/limbsmith.h"
    assert (
        run(
            tool("g++"),
            "-Wall",
            "-Wextra",
            "-pedantic",
            "-Werror",
            "-fsyntax-only",
            "-x",
            "c++",
            header,
        )
        == ""
    )


def test_links_statically_with_libcrypto_libsodium_and_two_fields(prefix, tmp_path):
    for name, text in (("fe", "2^255 - 19"), ("fe25519", "2^127 - 1")):
        generate(text, ["portable64"], tmp_path, name, Choices())
    archives = [
        run(tool("cc"), f"-print-file-name=lib{name}.a").strip() for name in ("crypto", "sodium")
    ]
    if not all(map(os.path.isabs, archives)):
        missing("libcrypto.a or libsodium.a")
    # Only the members that are asked for get linked, so ask for each library's own X25519.
    wanted = ("-Wl,-u,EVP_PKEY_derive", "-Wl,-u,crypto_scalarmult_curve25519")
    ours = ("-Wl,--whole-archive", prefix / "lib/liblimbsmith.a", "-Wl,--no-whole-archive")
    fields = (tmp_path / "fe.c", tmp_path / "fe25519.c")
    run(
        tool("cc"),
        "-I",
        prefix / "include",
        EXAMPLE,
        *fields,
        *ours,
        *wanted,
        *archives,
        "-pthread",
        "-ldl",
        "-o",
        tmp_path / "a",
    )
    assert run(tmp_path / "a").count("as in the RFC") == 4
