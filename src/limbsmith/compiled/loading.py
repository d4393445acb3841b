"""Finds a field in this process or in the cache, or else has it built."""

import operator
import os
import threading
from functools import partial
from pathlib import Path
from typing import SupportsIndex

from limbsmith.compiled.cache import Cache, chosen_folder
from limbsmith.compiled.field import Field
from limbsmith.compiled.linking import link
from limbsmith.compiled.records import Build, Request
from limbsmith.errors import InputError
from limbsmith.plan.documents import from_file
from limbsmith.toolchain.compiler import CompileError, find_compiler

# A library is never unloaded, so each is loaded once.
_fields: dict[tuple[Request, Path | None, str], Field] = {}
# The prover's solver serves one thread at a time.
_generator = threading.Lock()


def _free_generator() -> None:
    """The thread that held the lock is not in the child of a fork."""
    global _generator
    _generator = threading.Lock()


os.register_at_fork(after_in_child=_free_generator)


def compile(  # noqa: A001
    field: str | SupportsIndex,
    *,
    target: str | None = None,
    plan: str | os.PathLike[str] | None = None,
) -> Field:
    """Generates, proves, compiles, caches and loads the arithmetic of a field or a ring.

    Args:
        field: a prime, or any text that `limbsmith gen` takes, such as "2^255 - 19", "GF(2^233)"
            or "sntrup761".
        target: one that this CPU runs. The default is the plan's, or else "native".
        plan: a file that `limbsmith tune` saved.

    Raises:
        InputError: the field, the target or the plan cannot be used. It is a ValueError.
        CompileError: the field is not in the cache, and $CC, or else `cc`, is missing or fails.
    """
    if not isinstance(field, str | SupportsIndex):
        raise TypeError(f"the field must be a string or an integer, not {type(field).__name__}")
    if not isinstance(target, str | None):
        raise TypeError(f"the target must be a string, not {type(target).__name__}")
    # Python refuses to write a very long integer in decimal.
    text = field if isinstance(field, str) else hex(operator.index(field))
    return _field(Request(text, target, None if plan is None else from_file(Path(plan), bytes)))


def _field(request: Request) -> Field:
    folder, command = chosen_folder(), os.environ.get("CC") or "cc"
    key = request, folder, command
    if key in _fields:
        return _fields[key]
    cache = Cache(folder, command)
    build = cache.find(request) or _missed(request, cache, command)
    library = link(build.library, cache.folders)
    # Under an emulator, the system may describe another CPU than the one that runs the code.
    if not library.packed_supported():
        raise InputError(f"this CPU cannot run the target {build.description.target}: name another")
    return _fields.setdefault(key, Field(build.description, library, partial(_field, request)))


def _missed(request: Request, cache: Cache, command: str) -> Build:
    """A build is kept under its exact spelling, for other spellings to find, and under the request,
    so that the next hit needs no parser."""
    try:
        compiler = find_compiler(command)
    except InputError as error:
        return _without_compiler(request, cache, f"{error} in CC")
    from limbsmith.compiled import building

    with _generator:
        job = building.understand(request)
        with cache.turn_to_build(job.request):
            if not (build := cache.find(job.request)):
                build = building.build(job, compiler, cache.folders)
                cache.keep(job.request, build)
    if request != job.request:
        cache.keep(request, build)
    return build


def _without_compiler(request: Request, cache: Cache, cause: str) -> Build:
    """Another compiler's work serves. It is not kept under this command, which may yet come to
    name a compiler."""
    if build := cache.find_from_any_maker(request):
        return build
    from limbsmith.compiled import building

    with _generator:
        job = building.understand(request)
    if build := cache.find_from_any_maker(job.request):
        return build
    raise CompileError(f"{job.field.brief} is not in the cache, and {cause}")
