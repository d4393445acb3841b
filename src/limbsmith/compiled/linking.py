"""Puts a shared library that is held as bytes into the process."""

import ctypes
import tempfile
from collections.abc import Sequence
from pathlib import Path

from limbsmith.toolchain.compiler import CompileError


def link(library: bytes, spare_folders: Sequence[Path]) -> ctypes.CDLL:
    """Loads a private copy and deletes it, so that what runs is what was checked, whatever becomes
    of the cache. The spare folders serve where the temporary one may not hold code."""
    causes = []
    for folder in (None, *spare_folders):
        try:
            with tempfile.NamedTemporaryFile(prefix=".limbsmith-", dir=folder) as file:
                file.write(library)
                file.flush()
                return ctypes.CDLL(file.name)
        except OSError as error:
            causes.append(error)
    raise CompileError(
        f"the compiled code does not load ({causes[0]}): CC must compile for this machine, and "
        "TMPDIR or LIMBSMITH_CACHE must name a folder in which code may run"
    )
