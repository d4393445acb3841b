"""limbsmith: proved, constant-time finite-field arithmetic, generated for a CPU.

The public interfaces are the `limbsmith` command, the names below, `limbsmith.crypto` and
`limbsmith.formula`. All else is internal to the generator, and may change in any release.
"""

from typing import TYPE_CHECKING

__all__ = ["CompileError", "Field", "InputError", "LimbsmithError", "compile"]

if TYPE_CHECKING:
    from limbsmith.compiled.field import Field
    from limbsmith.compiled.loading import compile  # noqa: A004
    from limbsmith.errors import InputError, LimbsmithError
    from limbsmith.toolchain.compiler import CompileError
else:
    # Each is imported at its first use, so that `limbsmith.crypto` loads none of them.
    _HOMES = {
        "CompileError": "toolchain.compiler",
        "Field": "compiled.field",
        "InputError": "errors",
        "LimbsmithError": "errors",
        "compile": "compiled.loading",
    }

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__} - {"TYPE_CHECKING"})
