"""Writes a set of files so that either all of them change, or none does."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from limbsmith.errors import InputError


def check_writable(folder: Path, names: Iterable[str]) -> None:
    """Finds the usual obstacles without touching anything, ahead of the slow work."""
    try:
        existing = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
        if not existing.is_dir():
            raise _cannot_write(folder, f"{str(existing)!r} is not a folder")
        if not os.access(existing, os.W_OK | os.X_OK):
            raise _cannot_write(folder, f"no permission to write in {str(existing)!r}")
        for path in (folder / name for name in names):
            if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
                raise _cannot_write(folder, f"{path.name} exists, and is not a writable file")
    except OSError as error:
        raise _cannot_write(folder, error.strerror) from None


def save(folder: Path, files: Mapping[str, str]) -> None:
    """Creates the folder if need be. Any failure puts everything back as it was."""
    check_writable(folder, files)
    try:
        with ExitStack() as scratch, ExitStack() as undo:
            for path in reversed((folder, *folder.parents)):
                if not path.exists():
                    path.mkdir()
                    undo.callback(_remove_if_empty, path)
            staging = Path(tempfile.mkdtemp(prefix=".limbsmith-", dir=folder))
            for stack in (scratch, undo):
                stack.callback(shutil.rmtree, staging, ignore_errors=True)
            for name, text in files.items():
                (staging / name).write_bytes(text.encode("ascii"))
            for name in files:
                _install(staging / name, folder / name, undo)
            undo.pop_all()
    except OSError as error:
        raise _cannot_write(folder, error.strerror) from None


def _install(new: Path, destination: Path, undo: ExitStack) -> None:
    old = new.with_name(f"{new.name}.old")
    existed = destination.exists()
    if existed:
        shutil.copymode(destination, new)
        shutil.copy2(destination, old, follow_symlinks=False)
    new.replace(destination)
    if existed:
        undo.callback(old.replace, destination)
    else:
        undo.callback(destination.unlink)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _cannot_write(folder: Path, cause: str | None) -> InputError:
    return InputError(f"cannot write to the folder {str(folder)!r}: {cause}")
