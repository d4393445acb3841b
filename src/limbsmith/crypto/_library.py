"""Finds and loads the shared library that is installed with the package."""

import ctypes
import sys
from functools import cache
from pathlib import Path

_BYTES, _SIZE = ctypes.c_char_p, ctypes.c_size_t
_SIGNATURES: dict[str, tuple[type | None, list[type]]] = {
    "target": (_BYTES, []),
    "version": (_BYTES, []),
    "x25519": (ctypes.c_int, [_BYTES] * 3),
    "x25519_public": (None, [_BYTES] * 2),
    "x25519_keypair": (ctypes.c_int, [_BYTES] * 2),
    "x25519_batch": (ctypes.c_int, [_BYTES, ctypes.c_void_p, _BYTES, _BYTES, _SIZE]),
    "x25519_public_batch": (None, [_BYTES, _BYTES, _SIZE]),
}


@cache
def library() -> ctypes.CDLL:
    # An editable install spreads the package over two folders.
    folders = sys.modules[__name__.rpartition(".")[0]].__path__
    paths = [path for folder in folders for path in Path(folder).glob("*limbsmith.[sd][oyl]*")]
    if not paths:
        raise ImportError("limbsmith's C library is missing: install the package with pip")
    loaded = ctypes.CDLL(str(paths[0]))
    for name, (result, arguments) in _SIGNATURES.items():
        function = getattr(loaded, f"limbsmith_{name}")
        function.restype, function.argtypes = result, arguments
    return loaded


def target() -> str:
    """The highest target in use, such as "avx2"."""
    return str(library().limbsmith_target(), "ascii")


def version() -> str:
    return str(library().limbsmith_version(), "ascii")
