"""Checks what is not proved: the machine code that a user's compiler makes of a generated field."""

import re
import shlex
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from limbsmith.arith.scheme import AnyScheme
from limbsmith.errors import InputError
from limbsmith.plan.choices import Choices
from limbsmith.targets.target import Target
from limbsmith.toolchain.compiler import CompileError, Compiler
from limbsmith.toolchain.loaded import LoadedField, build_loadable, compiler_for
from limbsmith.workflows.check.checkers import Build, Row, verdicts
from limbsmith.workflows.check.comparison import compare
from limbsmith.workflows.fields import built_for, field_of, target_for
from limbsmith.workflows.generate import generate
from limbsmith.workflows.rings.comparison import compare_ring
from limbsmith.workflows.rings.generate import RingRequest, generate_ring

_ROUNDS = 200
_RING_ROUNDS = 24
_LOADABLE = ("-fPIC", "-fvisibility=default")


def check(
    text: str,
    target: str | None,
    command: str | None,
    flags: str,
    choices: Choices,
    plan_file: Path | None = None,
) -> Iterator[Row]:
    """Yields each row as soon as it is known. Only a plan file can stand in for the target."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        field = field_of(text)
        named = built_for(field, target_for(field, target), choices) if target else None
        compiler = _compiler(named, command, flags, folder) if named else None
        targets = [] if target is None else [target]
        scheme = generate(text, targets, folder, "fe", choices, plan_file).plans[0].module.scheme
        compiler = compiler or _compiler(scheme.target, command, flags, folder)
        yield Row(
            "proof", "ok", f"{scheme.layout.field.brief} on {scheme.target.name}: {scheme.layout}"
        )
        items = scheme.target.lanes + 1
        yield from _rows(Build(scheme.target, compiler, folder, partial(_compare, scheme), items))


def check_ring(request: RingRequest, command: str | None, flags: str) -> Iterator[Row]:
    """The same for a ring."""
    with tempfile.TemporaryDirectory() as name:
        (target,), folder, ring = request.pins(), Path(name), request.ring
        compiler = _compiler(target, command, flags, folder)
        (module,) = generate_ring(request, folder, "fe")
        yield Row("proof", "ok", f"{ring} on {target.name}: {module.method}")
        comparing = partial(compare_ring, name="fe", ring=ring, target=target, rounds=_RING_ROUNDS)
        yield from _rows(Build(target, compiler, folder, comparing, 2, module.has_doubles))


def _compare(scheme: AnyScheme, path: Path) -> int:
    return compare(LoadedField(path, "fe", scheme), _ROUNDS)


def _rows(build: Build) -> Iterator[Row]:
    compiler, folder = build.compiler, build.folder
    try:
        compiler.run(folder / "fe.o", *_LOADABLE, "-c", folder / "fe.c")
        build_loadable(build.target, folder / "fe.so", folder / "fe.o", compiler=compiler)
    except CompileError as error:
        yield Row("compilation", "FAILED", str(error))
        return
    yield Row("compilation", "ok", shlex.join([*compiler.command, *compiler.flags, *_LOADABLE]))
    yield from verdicts(build)
    yield Row("other leaks", "not checked", "power, faults, speculation; other compilers or flags")


def _compiler(target: Target, command: str | None, flags: str, folder: Path) -> Compiler:
    """Tells a mistyped flag from a fault, and at once."""
    compiler = compiler_for(target, command, flags)
    for flag in compiler.flags:
        if re.fullmatch(r"-fsanitize=.*(address|thread|memory|leak).*", flag):
            raise InputError(f"code built with {flag!r} cannot be loaded for checking")
    compiler.try_out(folder, "-c")
    return compiler
