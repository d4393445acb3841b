"""Lengths and buffers for the tests of functions that take a message."""

import ctypes

from limbsmith.toolchain.server import Emulated
from support.builds import is_slow
from support.guards import guarded


def short_lengths(lib, campaign):
    """All up to 2,048. The quick campaign takes a sample, and so does `ci` on a slow path."""
    strides = {"quick": (5, 47), "ci": (1, 47), "full": (1, 1)}
    edges = {n + d for n in (16, 64, 128, 192, 256, 512, 1024, 2047) for d in (-1, 0, 1)}
    return sorted({*edges, *range(0, 2049, strides[campaign][is_slow(lib)])})


def long_lengths(lib, rng):
    """Several MiB; or as much as the server holds, or as the stepper gets through quickly."""
    longest = 5 << 20 if not is_slow(lib) else 300_000 if isinstance(lib, Emulated) else 40_000
    return [*(rng.randrange(2049, 10_000) for _ in range(5 if is_slow(lib) else 100)), longest + 77]


def placed(rng, data):
    """At a random offset, or ending against a page that faults."""
    if rng.random() < 0.25:
        return guarded(data, at_end=True)
    offset = rng.randrange(64)
    return (ctypes.c_char * len(data)).from_buffer(bytearray(offset) + data, offset)


def flipped(data, bit):
    return (int.from_bytes(data, "little") ^ 1 << bit).to_bytes(len(data), "little")
