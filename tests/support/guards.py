"""Buffers that end, or begin, against a page that faults."""

import ctypes
import mmap

_LIBC = ctypes.CDLL(None)


def guarded(data, *, at_end, gap=0):
    """A ctypes buffer that holds the data, `gap` bytes from the guard."""
    page = mmap.PAGESIZE
    inner = -(-(len(data) + gap) // page) * page
    memory = mmap.mmap(-1, inner + 2 * page)
    start = page + (inner - len(data) - gap if at_end else gap)
    result = (ctypes.c_char * len(data)).from_buffer(memory, start)
    result.raw = data
    base = ctypes.addressof(result) - start
    for guard in (base, base + page + inner):
        assert _LIBC.mprotect(ctypes.c_void_p(guard), ctypes.c_size_t(page), 0) == 0
    return result
