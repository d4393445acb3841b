"""Which buffers hold packed encodings, and where in memory they lie.

An array of integers could mean its items or its bytes. It is taken only where both are the same,
or where its shape says which.
"""

import ctypes
import re
import sys
from typing import Any

from limbsmith.compiled.records import Description
from limbsmith.errors import InputError

_FORMAT = re.compile(r"(?P<order>[@=<>!]?)(?:(?P<integer>[bhilqnBHILQN])|\d*[csx])")
_BIG_ENDIAN = (">", "!") if sys.byteorder == "little" else (">", "!", "@", "=", "")

# Py_buffer is of the stable ABI. It has at most 11 words, and the first is the address.
_PyBuffer = ctypes.c_size_t * 11
_get_buffer = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, _PyBuffer, ctypes.c_int)(
    ("PyObject_GetBuffer", ctypes.pythonapi)
)
_release_buffer = ctypes.PYFUNCTYPE(None, _PyBuffer)(("PyBuffer_Release", ctypes.pythonapi))


def address(view: memoryview) -> int:
    """Good for as long as the view lives. ctypes alone cannot point into read-only memory."""
    record = _PyBuffer()
    _get_buffer(view, record, 0)
    start: int = record[0]
    _release_buffer(record)
    return start


def view_of(value: Any) -> memoryview | None:  # noqa: ANN401
    """None if the value is no buffer, or is an array of Python objects."""
    try:
        view = memoryview(value)
    except TypeError:
        return None
    except ValueError as error:
        raise InputError(f"this {type(value).__name__} is no packed buffer: {error}") from None
    return None if view.format == "O" else view


def check_operand(field: Description, view: memoryview, name: str) -> None:
    if _has_signed_values(field, view, name) and view.nbytes:
        top_bytes = view.cast("B")[view.itemsize - 1 :: view.itemsize]
        if not top_bytes.tobytes().isascii():
            raise InputError(f"{name} has negative items: pass {name}.tolist() to reduce them")


def check_output(field: Description, view: memoryview) -> None:
    if view.readonly:
        raise InputError("out is read-only")
    bits = field.degree if field.kind == "binary" else field.modulus.bit_length()
    if _has_signed_values(field, view, "out") and bits == 8 * view.itemsize:
        raise InputError(f"out has signed items, which cannot hold {bits} bits: use unsigned ones")


def _has_signed_values(field: Description, view: memoryview, name: str) -> bool:
    """Whether each item is a signed element or coefficient. Refuses all that is not packed."""
    size = field.element_bytes
    if not view.c_contiguous:
        raise InputError(f"{name} is not contiguous in C order: pass a copy that is")
    items = _FORMAT.fullmatch(view.format)
    if not items:
        raise InputError(f"{name} must hold bytes or integers, not items of format {view.format!r}")
    code = items["integer"] or ""
    is_wide = bool(code) and view.itemsize > 1
    if is_wide and items["order"] in _BIG_ENDIAN:
        raise InputError(f"{name} is big-endian, and packed elements are little-endian")
    row = view.shape[-1] * view.itemsize if view.shape and view.ndim > 1 else None
    are_values = bool(code) and view.itemsize == field.integer_bytes
    if is_wide and not are_values and (field.kind == "ring" or row != size):
        what = "a coefficient" if field.kind == "ring" else "an element"
        raise InputError(
            f"{name} has items of {view.itemsize} bytes, and {what} has {field.integer_bytes}: "
            f"pass {name}.tolist() if they are its values, or a view of its bytes if it is packed"
        )
    if row not in (None, size) and (field.kind == "ring" or not are_values):
        raise InputError(f"{name} has rows of {row} bytes, and an element has {size}")
    if view.nbytes % size:
        raise InputError(f"{name} has {view.nbytes} bytes: no multiple of an element's {size}")
    return are_values and code.islower()
