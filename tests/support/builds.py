"""The C library, built and installed with CMake alone, and its paths loaded one by one."""

import ctypes
import os
import shutil
from unittest import mock

from limbsmith.targets import TARGETS
from limbsmith.toolchain.host import runs_here
from limbsmith.toolchain.loaded import Loaded
from support.tools import ROOT, missing, need_stepper, run, tool


def install_library(folder, compiler=None, flags=""):
    """Returns the prefix."""
    options = [f"-DCMAKE_C_COMPILER={compiler}"] if compiler else []
    options += [f"-DCMAKE_C_FLAGS={flags} -Werror", "-DCMAKE_INSTALL_LIBDIR=lib"]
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


def load_path(prefix, folder, name):
    """The library on one path: natively, or under the stepper if this CPU lacks it."""
    stepped = not runs_here(TARGETS[name])
    if stepped:
        need_stepper()
    shared = next(
        p for p in (prefix / "lib").glob("liblimbsmith.*") if p.suffix in (".so", ".dylib")
    )
    loaded = Loaded(fresh_copy(shared, folder, name), stepped=stepped)
    if choose_path(loaded, name) != name:
        missing(f"the {name} path")
    return loaded
