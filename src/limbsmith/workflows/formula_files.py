"""Runs a user's file of formulas as Python, and reports any fault with its file and line."""

import contextlib
import inspect
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from types import CodeType, ModuleType

from limbsmith.emit.names import check_formula_name
from limbsmith.errors import InputError
from limbsmith.fields.exact import Field
from limbsmith.formulas.recording import FormulaError
from limbsmith.formulas.signatures import UserFormula, record
from limbsmith.plan.module import Contents

MAX_BYTES = 1 << 20
MAX_FORMULAS = 64
_MODULE = "__formula__"
_MAX_MESSAGE = 400
# The planner builds what it judges about a hundred times. This is 16 products of 256 bits.
_JUDGED_WORK = 16 * 256**2


def load_formulas(path: Path, field: Field, prefix: str) -> tuple[UserFormula, ...]:
    """One for each public function, in the order of the file or of its `__all__`."""
    source, module = _read(path), ModuleType(_MODULE)
    module.__file__ = str(path)
    formulas = []
    with _as_a_script(module, path):
        with _reported(path):
            exec(compile(source, str(path), "exec", dont_inherit=True, optimize=0), vars(module))
            functions = _public_functions(module)
        for name, function in functions.items():
            code = _code_of(function)
            line = code.co_firstlineno if code and code.co_filename == str(path) else None
            is_called = any(name in _names_in(_code_of(f)) for f in functions.values())
            advice = f" (if {name} only serves other functions, call it _{name})" * is_called
            with _reported(path, line, advice):
                check_formula_name(name, prefix)
                formulas.append(record(name, function, field, prefix))
    return tuple(formulas)


def contents_with(formulas: Sequence[UserFormula], field: Field) -> Contents:
    """The whole interface and the formulas. The planner judges by as many as it can afford."""
    room, unjudged = _JUDGED_WORK, []
    for each in formulas:
        # A sum costs about an eighth of a product.
        size = each.formula.count("mul") + each.formula.count("add", "sub", "select") / 8
        work = int(size * field.bits**2)
        if work <= room:
            room -= work
        else:
            unjudged.append(each.formula.name)
    return Contents(unjudged=tuple(unjudged), formulas=tuple(each.formula for each in formulas))


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            source = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise _fault(path, None, f"cannot read the formulas: {error.strerror}") from None
    if len(source) > MAX_BYTES:
        raise _fault(path, None, f"the file is too large: the limit is {MAX_BYTES:,} bytes")
    if b"\0" in source:
        raise _fault(path, None, "the file is binary or UTF-16: save Python source as UTF-8")
    return source


@contextlib.contextmanager
def _as_a_script(module: ModuleType, path: Path) -> Iterator[None]:
    """The file may import its neighbours. If it changes folder, our own paths do not move."""
    search = sys.path
    sys.path, sys.modules[_MODULE] = [*search, str(path.absolute().parent)], module
    try:
        with contextlib.chdir("."):
            yield
    finally:
        sys.path = search
        sys.modules.pop(_MODULE, None)


@contextlib.contextmanager
def _reported(path: Path, line: int | None = None, advice: str = "") -> Iterator[None]:
    """Blames the innermost line of the file that was running, or else the given one."""
    try:
        yield
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        for frame, number in traceback.walk_tb(error.__traceback__):
            line = number if frame.f_code.co_filename == str(path) else line
        if isinstance(error, SyntaxError) and error.filename == str(path):
            line, cause = error.lineno, f"syntax error: {error.msg}"
        elif isinstance(error, InputError):
            cause = str(error)
        elif isinstance(error, SystemExit):
            cause = 'the file exits: keep a script\'s work under `if __name__ == "__main__":`'
        else:
            cause = traceback.format_exception_only(error)[-1]
        raise _fault(path, line, cause.strip()[:_MAX_MESSAGE] + advice) from None


def _fault(path: Path, line: int | None, cause: str) -> InputError:
    message = f"{path}{f':{line}' if line else ''}: {cause}"
    return InputError("".join(c if c.isprintable() else " " for c in message))


def _public_functions(module: ModuleType) -> dict[str, Callable[..., object]]:
    members = vars(module)
    if "__all__" in members:
        listed = {name: getattr(module, name) for name in members["__all__"]}
        found = {name: member for name, member in listed.items() if _code_of(member)}
    else:
        found = {
            name: member
            for name, member in members.items()
            if not name.startswith("_") and (code := _code_of(member))
            if code.co_filename == module.__file__
        }
    if not found:
        raise FormulaError("there is no public function: define one whose name has no leading _")
    if len(found) > MAX_FORMULAS:
        raise FormulaError(f"there are {len(found)} public functions; the limit is {MAX_FORMULAS}")
    return found


def _code_of(member: object) -> CodeType | None:
    """That of the function behind any decorators; or None if this is no function."""
    if isinstance(member, partial):
        return _code_of(member.func)
    function = inspect.unwrap(member) if callable(member) else None
    return function.__code__ if inspect.isfunction(function) else None


def _names_in(code: CodeType | None) -> set[str]:
    if code is None:
        return set()
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*map(_names_in, inner))
