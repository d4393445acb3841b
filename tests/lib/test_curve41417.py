"""Curve41417 on every path, against the known answers and the group law in plain Python."""

import ctypes
import random
from functools import cache
from itertools import accumulate, count

import pytest

from limbsmith.crypto._probes.curve41417 import PUBLIC_KEY, SECRET_KEY
from limbsmith.toolchain.loaded import buffer
from support.builds import is_slow, load_path, status_of
from support.curve41417 import (
    BASE,
    NEUTRAL,
    ORDER,
    P,
    add,
    as_bytes,
    clamped,
    encoded,
    lifted,
    multiply,
)
from support.guards import guarded
from support.tools import vectors

ZERO, JUNK = bytes(52), b"\xee" * 52
ZERO_RESULT, RANDOM_FAILED, INVALID_POINT = -1, -2, -5
Rng = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_size_t, ctypes.c_void_p, ctypes.c_size_t)


@cache
def reference(secret, point=BASE):
    return encoded(multiply(clamped(secret), point))


@cache
def small_points():
    multiples = (multiply(ORDER, point) for y in count(2) if (point := lifted(y)))
    generator = next(point for point in multiples if multiply(4, point) != NEUTRAL)
    return list(accumulate([generator] * 8, add))


def key(seed):
    return random.Random(seed).randbytes(52)


def some_point(seed):
    rng = random.Random(seed)
    return next(filter(None, (lifted(rng.randrange(P), seed % 2) for _ in count())))


def exchange(lib, secret, peer):
    out = buffer(JUNK + b"\7")
    status = status_of(lib.call("limbsmith_curve41417", out, buffer(secret), buffer(peer)))
    assert out.raw[52:] == b"\7"
    return status, out.raw[:52]


def public(lib, secret):
    out = buffer(JUNK)
    lib.call("limbsmith_curve41417_public", out, buffer(secret))
    return out.raw


def sample(lib, items):
    """Slow paths take the last two."""
    return list(items)[-2 if is_slow(lib) else 0 :]


def test_the_published_public_key(lib):
    assert public(lib, SECRET_KEY) == reference(SECRET_KEY) == PUBLIC_KEY


def test_the_known_answer_files(lib):
    for record in sample(lib, vectors("curve41417.txt")[4:]):
        px, py, qx, qy = (int.from_bytes(record[n], "little") for n in ("px", "py", "qx", "qy"))
        assert exchange(lib, record["k"], encoded((px, py))) == (0, encoded((qx, qy)))
    for record in vectors("curve41417_public.txt"):
        y = int.from_bytes(public(lib, record["scalar"]), "little") % 2**415
        if "u" in record:
            assert as_bytes((1 + y) * pow(1 - y, -1, P) % P) == record["u"]
        else:
            assert public(lib, record["scalar"]) == record["point"]


def test_random_secrets_and_points(lib):
    for seed in sample(lib, range(6)):
        secret, point = key(seed), some_point(seed)
        assert exchange(lib, secret, encoded(point)) == (0, reference(secret, point))


def test_extreme_scalars(lib):
    """Among them are those whose digits are all 0, 15, or 16 with either sign."""
    windows = [int(bits * 83, 2) % 2**414 for bits in ("01111", "10000", "0111110000")]
    for scalar in sample(lib, (0, 2**416 - 1, 8, 8 * ORDER - 8, 8 * ORDER + 8, *windows)):
        assert public(lib, as_bytes(scalar)) == reference(as_bytes(scalar))


def test_extreme_coordinates(lib):
    ys = [next(y for y in count(start, -1) if lifted(y)) for start in (P - 2, 2**413, 2**208, 20)]
    for y in sample(lib, ys):
        point = lifted(y, y % 2)
        assert exchange(lib, key(1), encoded(point)) == (0, reference(key(1), point))


def test_refuses_every_kind_of_invalid_encoding(lib):
    no_root = [y for y in range(2, 12) if not lifted(y)]
    too_large = range(P, 2**414)
    with_bit_414 = [y + 2**414 for y in (0, 1, 34, P - 1)]
    invalid = [1 + 2**415, P - 1 + 2**415, 2**416 - 1]
    for ys in (no_root, too_large, with_bit_414):
        invalid += [y + sign for y in sample(lib, ys) for sign in (0, 2**415)]
    for number in invalid:
        assert exchange(lib, key(2), as_bytes(number)) == (INVALID_POINT, ZERO)


def test_refuses_the_points_of_small_order(lib):
    assert len(set(small_points())) == 8
    for point in sample(lib, small_points()):
        assert exchange(lib, key(3), encoded(point)) == (ZERO_RESULT, ZERO)


def test_a_component_of_small_order_changes_nothing(lib):
    for small in sample(lib, small_points()[:7]):
        assert exchange(lib, key(4), encoded(add(BASE, small))) == (0, reference(key(4)))


def test_the_one_secret_that_is_a_multiple_of_the_order_gives_no_shared_secret(lib):
    assert exchange(lib, as_bytes(8 * ORDER), encoded(BASE)) == (ZERO_RESULT, ZERO)


def test_the_output_may_be_an_input(lib):
    point = some_point(5)
    for out in sample(lib, range(2)):
        inputs = buffer(key(5)), buffer(encoded(point))
        assert status_of(lib.call("limbsmith_curve41417", inputs[out], *inputs)) == 0
        assert inputs[out].raw == reference(key(5), point)
    secret = buffer(key(4))
    lib.call("limbsmith_curve41417_public", secret, secret)
    assert secret.raw == reference(key(4))


@pytest.mark.parametrize(("at_end", "gap"), [(True, 0), (False, 1)])
def test_buffers_against_guard_pages(lib, at_end, gap):
    out, *inputs = (guarded(x, at_end=at_end, gap=gap) for x in (JUNK, key(4), encoded(BASE)))
    lib.call("limbsmith_curve41417", out, *inputs)
    assert out.raw == reference(key(4))


def test_key_pairs_from_the_system(lib):
    pairs = [(buffer(ZERO), buffer(ZERO)) for _ in range(2)]
    for pub, secret in pairs:
        assert status_of(lib.call("limbsmith_curve41417_keypair", pub, secret)) == 0
    (pub, secret), (_, other) = pairs
    assert pub.raw == reference(secret.raw)
    assert secret.raw != other.raw


@pytest.mark.parametrize("failure", [0, 1, -5])
def test_key_pairs_from_a_source_that_may_fail(failure, prefix, tmp_path):
    drawn, requests = key(4), []

    @Rng
    def rng(context, out, n):
        requests.append((context, n))
        ctypes.memmove(out, drawn, n)
        return failure

    pub, secret = buffer(JUNK), buffer(JUNK)
    lib, source = load_path(prefix, tmp_path, "portable32"), ctypes.cast(rng, ctypes.c_void_p).value
    status = status_of(lib.call("limbsmith_curve41417_keypair_with_rng", pub, secret, source, 1234))
    assert requests == [(1234, 52)]
    assert (status, pub.raw, secret.raw) == (
        (RANDOM_FAILED, ZERO, ZERO) if failure else (0, reference(drawn), drawn)
    )
