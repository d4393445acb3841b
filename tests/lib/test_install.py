"""What `cmake --install` gives, used from outside."""

import os
import re
import shlex

import pytest

from limbsmith.plan.choices import Choices
from limbsmith.workflows.generate import generate
from support.tools import ROOT, missing, run, tool

pytestmark = pytest.mark.xdist_group("library")
EXAMPLE = ROOT / "examples/x25519.c"


def defined(*arguments):
    lines = run(tool("nm"), "--defined-only", *arguments).splitlines()
    return {line.split()[-1] for line in lines if len(line.split()) == 3}


def test_the_shared_library_exports_just_the_header(prefix):
    declared = set(
        re.findall(
            r"LIMBSMITH_API [^(#]*?(limbsmith_\w+)\(", (prefix / "include/limbsmith.h").read_text()
        )
    )
    assert "limbsmith_x25519_batch" in declared
    assert defined("-D", prefix / "lib/liblimbsmith.so") == declared
    assert all(
        name.startswith("limbsmith_") for name in defined("-g", prefix / "lib/liblimbsmith.a")
    )


def test_pkg_config(prefix, tmp_path):
    found = {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig")}
    flags = shlex.split(run(tool("pkg-config"), "--cflags", "--libs", "limbsmith", env=found))
    run(tool("cc"), EXAMPLE, *flags, "-o", tmp_path / "a")
    assert (
        run(tmp_path / "a", env={"LD_LIBRARY_PATH": str(prefix / "lib")}).count("as in the RFC")
        == 4
    )


def test_find_package(prefix, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.16)\nproject(user C)\nfind_package(limbsmith REQUIRED)\n"
        + "".join(
            f'add_executable({kind} "{EXAMPLE}")\ntarget_link_libraries({kind} limbsmith::{kind})\n'
            for kind in ("limbsmith", "static")
        )
    )
    run(tool("cmake"), "-S", tmp_path, "-B", tmp_path / "b", f"-DCMAKE_PREFIX_PATH={prefix}")
    run(tool("cmake"), "--build", tmp_path / "b")
    for kind in ("limbsmith", "static"):
        assert run(tmp_path / "b" / kind).count("as in the RFC") == 4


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
