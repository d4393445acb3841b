"""For each primitive, a module with two functions. `check` tells whether each function gives the
published answers on the path in use, and `timed` gives calls to time, with the items in each."""

import importlib
import pkgutil
from collections.abc import Callable
from typing import Any

BATCH = 64

Timed = dict[str, tuple[Callable[[], object], int]]


def _gathered(name: str) -> dict[str, Any]:
    modules = (
        importlib.import_module(f"{__name__}.{m.name}") for m in pkgutil.iter_modules(__path__)
    )
    return {key: value for module in modules for key, value in getattr(module, name)().items()}


def check() -> dict[str, bool]:
    return _gathered("check")


def timed() -> Timed:
    return _gathered("timed")
