"""Builds the library as a user would, and loads one copy of it for each path."""

import ctypes
import os
import shutil
import subprocess
from pathlib import Path
from unittest import mock

from limbsmith.toolchain.compiler import CompileError, find_compiler
from limbsmith.toolchain.host import local_targets

ROOT = Path(__file__).parent.parent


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


def load_paths(prefix: Path) -> dict[str, ctypes.CDLL]:
    """The paths that this CPU runs, fastest first. Each copy reads LIMBSMITH_TARGET for itself."""
    copies = {name: _capped(_copy(prefix, name), name) for name in reversed(local_targets())}
    return {name: library for name, (library, target) in copies.items() if target == name}


def load_default(prefix: Path) -> ctypes.CDLL:
    """With no cap. It may use features that a cap at its own level shuts out."""
    return _capped(_copy(prefix, "default"), "")[0]


def load_avx2_without_adx(prefix: Path) -> ctypes.CDLL | None:
    """What a Haswell would run; or None if this CPU or the linker cannot."""
    sources = (f"-I{ROOT}/lib/src", f"-I{ROOT}/lib/generated", ROOT / "bench/shims/without_adx.c")
    whole = ("-Wl,--whole-archive", prefix / "lib/liblimbsmith.a", "-Wl,--no-whole-archive")
    try:
        built = find_compiler().shared_library(
            prefix.parent / "without_adx.so", *sources, *whole, "-Wl,--wrap=limbsmith_may_run"
        )
    except CompileError:
        return None
    library, target = _capped(built, "avx2")
    return library if target == "avx2" else None


def _copy(prefix: Path, name: str) -> Path:
    (shared,) = (
        path for path in (prefix / "lib").glob("liblimbsmith.*") if path.suffix in (".so", ".dylib")
    )
    copy = prefix.parent / f"{name}{shared.suffix}"
    copy.unlink(missing_ok=True)
    shutil.copy(shared, copy)
    return copy


def _capped(file: Path, cap: str) -> tuple[ctypes.CDLL, str]:
    """The library after its first call, and the target that it then uses."""
    library = ctypes.CDLL(str(file))
    library.limbsmith_target.restype = ctypes.c_char_p
    with mock.patch.dict(os.environ, LIMBSMITH_TARGET=cap):
        return library, library.limbsmith_target().decode()
