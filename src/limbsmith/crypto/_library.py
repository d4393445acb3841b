"""Finds and loads the shared library that is installed with the package."""

import ctypes
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, cast

BYTES, SIZE = ctypes.c_char_p, ctypes.c_size_t


@cache
def library() -> ctypes.CDLL:
    # An editable install spreads the package over two folders.
    folders = sys.modules[__name__.rpartition(".")[0]].__path__
    paths = [path for folder in folders for path in Path(folder).glob("*limbsmith.[sd][oyl]*")]
    if not paths:
        raise ImportError("limbsmith's C library is missing: install the package with pip")
    return ctypes.CDLL(str(paths[0]))


def bound(name: str, result: type | None, *arguments: type) -> Callable[..., Any]:
    """A function of the library, which is loaded at the first call."""

    @cache
    def function() -> Callable[..., Any]:
        found = getattr(library(), f"limbsmith_{name}")
        found.restype, found.argtypes = result, arguments
        return cast("Callable[..., Any]", found)

    return lambda *given: function()(*given)


def sized(value: bytes | bytearray | memoryview, size: int, what: str) -> bytes:
    data = memoryview(value).tobytes()
    if len(data) != size:
        raise ValueError(f"{what} must be {size} bytes, not {len(data)}")
    return data


def target() -> str:
    """The highest target in use, such as "avx2"."""
    return str(bound("target", BYTES)(), "ascii")


def version() -> str:
    return str(bound("version", BYTES)(), "ascii")
