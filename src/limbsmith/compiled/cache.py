"""Builds on disk, which processes and machines share. Nothing here is an error: what cannot be
read or trusted is a miss, and what cannot be written is not kept.

An entry is one file, named SUBJECT-MAKER: a digest of its name and of the rest, a line of JSON, and
the shared library. The subject stands for the C code and the system, and the maker for the
compiler's command, and the C library and the CPU that it ran with.
"""

import fcntl
import hashlib
import json
import os
import platform
import shutil
import stat
import sys
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, astuple
from functools import cache
from pathlib import Path

from limbsmith.compiled.records import Build, Description, Request
from limbsmith.toolchain.host import architecture, cpu_flags

_DIGEST_BYTES = hashlib.sha256().digest_size
_MAX_ENTRY_BYTES = 1 << 26
_CAUTIOUSLY = os.O_NOFOLLOW | os.O_NONBLOCK


def chosen_folder() -> Path | None:
    """Where the environment wants the cache."""
    if named := os.environ.get("LIMBSMITH_CACHE"):
        return Path(named).absolute()
    if (base := Path(os.environ.get("XDG_CACHE_HOME", ""))).is_absolute():
        return base / "limbsmith"
    with suppress(RuntimeError, OSError):
        if Path.home().is_dir():
            return Path.home() / ".cache" / "limbsmith"
    return None


class Cache:
    """The entries for one compiler's command. `folders` are read, and the last is written."""

    def __init__(self, chosen: Path | None, command: str) -> None:
        self._maker = _name_for(command, platform.libc_ver(), sorted(cpu_flags()))
        self.folders = [chosen / "fields"] if chosen and _prepare(chosen / "fields") else []
        if not any(os.access(folder, os.W_OK) for folder in self.folders):
            with suppress(OSError):
                spare = Path(tempfile.gettempdir(), f"limbsmith-{os.geteuid()}")
                self.folders += [spare] if _prepare(spare) else []

    def find(self, request: Request) -> Build | None:
        return next(self._builds(self._name(request)), None)

    def find_from_any_maker(self, request: Request) -> Build | None:
        """Of those that this CPU runs, the one that asks most of it."""
        builds = self._builds(f"{_subject(request)}-*")
        usable = (each for each in builds if cpu_flags().issuperset(each.description.cpu_flags))
        return max(usable, key=lambda each: len(each.description.cpu_flags), default=None)

    def keep(self, request: Request, build: Build) -> None:
        """Readers see the whole entry or none of it."""
        body = json.dumps(asdict(build.description)).encode() + b"\n" + build.library
        for folder in self.folders[-1:]:
            path = folder / self._name(request)
            with suppress(OSError), ExitStack() as tidy:
                descriptor, partial = tempfile.mkstemp(prefix=".partial-", dir=folder)
                tidy.callback(Path(partial).unlink, missing_ok=True)
                with os.fdopen(descriptor, "wb") as file:
                    file.write(_seal(path.name, body) + body)
                if path.is_dir():
                    shutil.rmtree(path, ignore_errors=True)
                Path(partial).replace(path)

    @contextmanager
    def turn_to_build(self, request: Request) -> Iterator[None]:
        """Waits for any process that is building the same. That only saves work, so it is no loss
        where locks fail. The system frees the lock of a process that dies."""
        with ExitStack() as held:
            for folder in self.folders[-1:]:
                path = folder / f".lock-{self._name(request)}"
                with suppress(OSError):
                    descriptor = os.open(path, os.O_RDWR | os.O_CREAT | _CAUTIOUSLY, 0o600)
                    held.callback(os.close, descriptor)
                    fcntl.lockf(descriptor, fcntl.LOCK_EX)
                    held.callback(_remove, path)
            yield

    def _name(self, request: Request) -> str:
        return f"{_subject(request)}-{self._maker}"

    def _builds(self, pattern: str) -> Iterator[Build]:
        for folder in self.folders:
            with suppress(OSError):
                yield from filter(None, map(_read, sorted(folder.glob(pattern))))


def _prepare(folder: Path) -> bool:
    """Creates the folder if need be, and tells whether it is there and can be trusted."""
    try:
        for path in reversed((folder, *folder.parents)):
            if not path.exists():
                path.mkdir(mode=0o700, exist_ok=True)
        status = folder.lstat()
    except OSError:
        return False
    if stat.S_ISDIR(status.st_mode) and _is_private(status):
        return True
    problem = "it must be a folder, not a link, that no other user can write"
    warnings.warn(f"limbsmith ignores the cache {str(folder)!r}: {problem}", stacklevel=5)
    return False


def _is_private(status: os.stat_result) -> bool:
    return status.st_uid in (os.geteuid(), 0) and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)


def _read(path: Path) -> Build | None:
    try:
        with open(
            path, "rb", opener=lambda name, flags: os.open(name, flags | _CAUTIOUSLY)
        ) as file:
            status = os.fstat(file.fileno())
            if not (stat.S_ISREG(status.st_mode) and _is_private(status)):
                return None
            seal, body = file.read(_DIGEST_BYTES), file.read(min(status.st_size, _MAX_ENTRY_BYTES))
    except OSError:
        return None
    if seal != _seal(path.name, body):
        return None
    line, _, library = body.partition(b"\n")
    entries = json.loads(line)
    entries |= {"tail": tuple(map(tuple, entries["tail"])), "cpu_flags": (*entries["cpu_flags"],)}
    return Build(Description(**entries), library)


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _seal(name: str, body: bytes) -> bytes:
    """With the name in it, a sound entry in another's place is damage too."""
    return hashlib.sha256(os.fsencode(name) + body).digest()


def _name_for(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def _subject(request: Request) -> str:
    system = sys.platform, architecture(), sys.maxsize, sys.byteorder, platform.libc_ver()[0]
    return _name_for(astuple(request), system, _generator_digest())


@cache
def _generator_digest() -> str:
    """Of the package's source, which holds the compiler's flags too. A version number would miss
    the changes in a checkout."""
    digest = hashlib.sha256()
    for folder, inner, names in os.walk(Path(__file__).parents[1]):
        inner[:] = sorted(set(inner) - {"__pycache__"})
        for name in sorted(names):
            if name.endswith((".py", ".pyc", ".c")) and not name.startswith("."):
                digest.update(_seal(name, Path(folder, name).read_bytes()))
    return digest.hexdigest()
