"""Builds the library as a user would, and loads one copy of it for each path."""

import ctypes
import os
import shutil
import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from bench.figures.results import CANNOT_RUN, Absent
from bench.figures.tables import OURS
from limbsmith.toolchain.compiler import CompileError, find_compiler
from limbsmith.toolchain.host import local_targets

ROOT = Path(__file__).parent.parent
SHIMS = ROOT / "bench" / "shims"

Library = ctypes.CDLL | Absent


@cache
def build_library() -> Path:
    """The default CMake build with $CC, installed under build/. Returns its prefix."""
    folder = ROOT / "build" / f"library-{Path(os.environ.get('CC', 'cc')).name}"
    for arguments in (
        ["-S", str(ROOT), "-B", str(folder), "-DCMAKE_INSTALL_LIBDIR=lib"],
        ["--build", str(folder), "--parallel", "2"],
        ["--install", str(folder), "--prefix", str(folder / "prefix")],
    ):
        subprocess.run(["cmake", *arguments], check=True, stdout=subprocess.DEVNULL)
    return folder / "prefix"


def compiled(*arguments: str | Path, compiler: str | None = None) -> ctypes.CDLL:
    """A new library, which shares no state with one that was loaded before."""
    with TemporaryDirectory() as folder:
        file = find_compiler(compiler).shared_library(Path(folder, "shim.so"), *arguments)
        return ctypes.CDLL(str(file))


def linked(shim: str, *flags: str, name: str = "") -> Path:
    """shims/SHIM.c with what it needs of the static library. `name` tells variants apart."""
    prefix = build_library()
    return find_compiler().shared_library(
        prefix.parent / f"{name or shim.replace('/', '-')}.so",
        f"-I{prefix}/include",
        SHIMS / f"{shim}.c",
        *flags,
        prefix / "lib/liblimbsmith.a",
    )


@cache
def paths(shim: str | None = None) -> dict[str, Library]:
    """The library, or a shim linked with it: with no cap, and then at each of this architecture's
    targets from the highest. With no cap it may use features that every cap shuts out."""
    if shim:
        file = linked(shim)
    else:
        files = (build_library() / "lib").glob("liblimbsmith.*")
        (file,) = (each for each in files if each.suffix in (".so", ".dylib"))
    capped = {f"{OURS} {name}": _capped(file, name) for name in reversed(local_targets())}
    return {OURS: _capped(file, ""), **capped}


def paths_at(*caps: str) -> dict[str, Library]:
    """With no cap, and at these."""
    names = (OURS, *(f"{OURS} {cap}" for cap in caps))
    return {name: library for name, library in paths().items() if name in names}


@cache
def avx2_without_adx() -> Library:
    """What a Haswell would run."""
    includes = (f"-I{ROOT}/lib/src", f"-I{ROOT}/lib/generated")
    archive = f"{build_library()}/lib/liblimbsmith.a"
    whole = ("-Wl,--whole-archive", archive, "-Wl,--no-whole-archive")
    try:
        return _capped(
            linked("without_adx", *includes, *whole, "-Wl,--wrap=limbsmith_may_run"), "avx2"
        )
    except CompileError:
        return CANNOT_RUN


def _capped(file: Path, cap: str) -> Library:
    """A copy of its own, which reads LIMBSMITH_TARGET at its first call."""
    copy = build_library().parent / f"copy-{file.stem}-{cap}{file.suffix}"
    copy.unlink(missing_ok=True)
    library = ctypes.CDLL(str(shutil.copy(file, copy)))
    library.limbsmith_target.restype = ctypes.c_char_p
    with mock.patch.dict(os.environ, LIMBSMITH_TARGET=cap):
        target = library.limbsmith_target().decode()
    return library if cap in ("", target) else CANNOT_RUN
