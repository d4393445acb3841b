"""Regenerates the library's kernels from lib/kernels.toml, or checks that they are current.

Run as `python -m limbsmith.workflows.regenerate LIB [--check] [-t TARGET] [-k NAME]`.
"""

import argparse
import sys
from collections.abc import Collection
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from limbsmith.emit.dispatch import dispatch_files, paths_file
from limbsmith.emit.files import kernel_files
from limbsmith.emit.shorthand import with_tabs
from limbsmith.emit.tables import table_files
from limbsmith.plan.garbage import collect_seldom
from limbsmith.targets import TARGETS
from limbsmith.targets.features import FEATURES, kernel_target
from limbsmith.workflows.hashes import HashKernel, read_hashes
from limbsmith.workflows.kernels import (
    Kernel,
    library_targets,
    plan_kernel,
    read_kernels,
    read_tables,
)
from limbsmith.workflows.rings.kernels import RingKernel, read_rings
from limbsmith.workflows.saving import save

_PREFIX = "limbsmith"
_COMMAND = "make generated"
_TARGETS = (*TARGETS, *(feature.target.name for feature in FEATURES))


def _files_of(kernel: Kernel | HashKernel | RingKernel) -> dict[str, str]:
    if isinstance(kernel, RingKernel):
        return kernel.files(_PREFIX, _COMMAND)
    if isinstance(kernel, HashKernel):
        return kernel.files(_PREFIX, _COMMAND, kernel.plan())
    stem = f"{kernel.name}_{kernel_target(kernel.target).identifier}"
    return kernel_files(_PREFIX, stem, plan_kernel(kernel).module, _COMMAND)


def library_files(
    lib: Path, targets: Collection[str] = (), names: Collection[str] = ()
) -> dict[str, str]:
    """The contents of lib/generated; with `targets` or `names`, only such kernels and tables."""
    listed: list[Kernel | HashKernel | RingKernel]
    listed = [*read_kernels(lib), *read_hashes(lib), *read_rings(lib)]
    kernels = [kernel for kernel in listed if not names or kernel.name in names]
    files = dispatch_files(_PREFIX, library_targets(lib), _COMMAND)
    for name in dict.fromkeys(kernel.name for kernel in kernels):
        own = [kernel_target(kernel.target) for kernel in kernels if kernel.name == name]
        files |= paths_file(_PREFIX, name, own, _COMMAND)
    for table in read_tables(lib):
        if not names or table.name in names:
            files |= table_files(_PREFIX, table.name, table.arrays(), _COMMAND)
    with ProcessPoolExecutor(initializer=collect_seldom) as pool:
        for more in pool.map(_files_of, [k for k in kernels if not targets or k.target in targets]):
            files |= more
    return {name: with_tabs(text) for name, text in files.items()}


def differences(folder: Path, files: dict[str, str]) -> list[str]:
    """The files that are missing from the folder, or differ."""
    return [
        name
        for name, text in files.items()
        if not (folder / name).is_file() or (folder / name).read_bytes() != text.encode()
    ]


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lib", type=Path)
    parser.add_argument("--check", action="store_true", help="compare, and write nothing")
    parser.add_argument("-t", "--target", action="append", default=[], choices=_TARGETS)
    parser.add_argument("-k", "--kernel", action="append", default=[], help="or a table, by name")
    options = parser.parse_args(arguments)
    folder = options.lib / "generated"
    files = library_files(options.lib, options.target, options.kernel)
    is_partial = options.target or options.kernel
    strays = [] if is_partial else sorted({p.name for p in folder.glob("*")} - files.keys())
    if options.check:
        stale = differences(folder, files) + strays
        if stale:
            print(f"not current: {', '.join(stale)}; run `{_COMMAND}`", file=sys.stderr)
            return 1
        print(f"{len(files)} files in {folder} are just as the generator proves and prints them")
        return 0
    save(folder, files)
    for name in strays:
        (folder / name).unlink()
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
