import fcntl
import os
from functools import cache

import pytest

from limbsmith.toolchain.emulation import ARCHITECTURES
from support.builds import (
    FEATURE_PATHS,
    LOCAL_PATHS,
    emulate_path,
    install_library,
    load_path,
    paths_of,
)
from support.tools import tool


def pytest_generate_tests(metafunc):
    """Under qemu, `ci` takes each architecture's own paths, and `full` the portable ones too.
    A module that sets WITH_FEATURES also gets the paths that lie between levels."""
    if "lib" in metafunc.fixturenames:
        campaign = metafunc.config.getoption("--campaign")
        group = pytest.mark.xdist_group
        between = FEATURE_PATHS if getattr(metafunc.module, "WITH_FEATURES", False) else ()
        local = (*LOCAL_PATHS, *between)
        paths = [pytest.param((name, None), id=name, marks=group(name)) for name in local]
        paths += [
            pytest.param((path.name, each), id=f"{path.name}-on-{name}", marks=group(name))
            for name, each in ARCHITECTURES.items()
            for path in paths_of(each)
            if campaign == "full" or (campaign == "ci" and path.architecture)
        ]
        metafunc.parametrize("lib", paths, indirect=True, scope="module")


@pytest.fixture(scope="module")
def lib(request, cross_prefix, tmp_path_factory):
    (name, architecture), folder = request.param, tmp_path_factory.mktemp("path")
    if architecture:
        return emulate_path(cross_prefix(architecture, "gcc"), folder, name, architecture)
    return load_path(request.getfixturevalue("prefix"), folder, name)


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """The default build, installed. Parallel workers share one."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "default"
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        return folder / "prefix" if (folder / "prefix").exists() else install_library(folder)


@pytest.fixture(scope="session")
def cross_prefix(tmp_path_factory):
    """Installs the library for an architecture, once for each compiler and flags."""

    @cache
    def install(architecture, build):
        compiler, _, flags = build.partition(" ")
        folder = tmp_path_factory.mktemp(architecture.name)
        return install_library(
            folder, tool("clang") if compiler == "clang" else None, flags, architecture
        )

    return install
