"""Calls the library's functions for a curve with the keys of SEC 1, prime or binary."""

import ctypes

from limbsmith.toolchain.loaded import buffer
from support.builds import status_of

RANDOM_FAILED, INVALID_POINT, INVALID_SECRET = -2, -5, -6
_Rng = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_size_t, ctypes.c_void_p, ctypes.c_size_t)


def call(lib, curve, suffix, *arguments):
    return status_of(lib.call(f"limbsmith_{curve.name}{suffix}", *arguments))


def outcome(status, out):
    """The output, or the code of a refusal, which must have zeroed it."""
    assert not status or out == bytes(len(out))
    return status or out


def single(lib, curve, secret, peer):
    out = buffer(b"\xee" * curve.size)
    status = call(lib, curve, "", out, buffer(secret), buffer(peer) if peer else 0, len(peer))
    return outcome(status, out.raw)


def public(lib, curve, secret):
    out = buffer(b"\xee" * (1 + 2 * curve.size))
    return outcome(call(lib, curve, "_public", out, buffer(secret)), out.raw)


def bad_secrets(curve):
    return [curve.number(k) for k in (0, curve.order, curve.order + 1, 256**curve.size - 1)]


def drawn_pair(lib, curve, draws, failure):
    """Both keys or a code, and the number of requests. The last draw comes with `failure`."""
    size, seen = curve.size, []

    @_Rng
    def rng(context, out, n):
        ctypes.memmove(out, draws[len(seen)], n)
        seen.append((context, n))
        return failure if len(seen) == len(draws) else 0

    pub, secret = buffer(b"\xee" * (1 + 2 * size)), buffer(b"\xee" * size)
    source = ctypes.cast(rng, ctypes.c_void_p).value
    status = call(lib, curve, "_keypair_with_rng", pub, secret, source, 1234)
    assert set(seen) == {(1234, size)}
    return outcome(status, pub.raw + secret.raw), len(seen)
