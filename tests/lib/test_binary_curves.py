"""ECDH on B-233 and c2tnb191v1 on every path: known answers, OpenSSL and a plain group law."""

import random
from functools import cache
from itertools import count, islice

import pytest

from limbsmith.crypto._probes.sec1 import ANSWERS
from limbsmith.toolchain.loaded import buffer
from support.binary_curves import CURVES
from support.builds import is_slow, load_path
from support.sec1 import (
    INVALID_POINT,
    INVALID_SECRET,
    RANDOM_FAILED,
    bad_secrets,
    call,
    drawn_pair,
    public,
    single,
)
from support.tools import vectors

pytestmark = pytest.mark.parametrize("curve", CURVES.values(), ids=CURVES)


def some(lib, items, few=1):
    return list(items)[: few if is_slow(lib) else None]


def test_a_known_answer(lib, curve):
    secret, pub, peer, shared = ANSWERS[curve.name]
    assert (public(lib, curve, secret), single(lib, curve, secret, peer)) == (pub, shared)


def test_the_known_answer_files(lib, curve):
    for r in some(lib, vectors(f"ecdh_{curve.name}.txt")[::-1]):
        assert public(lib, curve, r["d"]) == b"\4" + r["pub_x"] + r["pub_y"]
        assert single(lib, curve, r["d"], b"\4" + r["peer_x"] + r["peer_y"]) == r["z_plain"]


def test_the_scalars_at_either_end_and_in_the_middle(lib, curve):
    """At n - 1 the ladder's other point is at infinity, and gives no help in finding y."""
    n = curve.order
    top = 1 << (n.bit_length() - 1)
    for k in some(lib, (n - 1, 1, 2, n - 2, 3, n // 2, n // 2 + 1, top, top - 1), 2):
        assert public(lib, curve, curve.number(k)) == curve.encode(curve.times(k, curve.base))


@cache
def abscissas(curve):
    """Each with the point that it has in the subgroup, or None. The extreme ones come first."""
    rng, top = random.Random(curve.m), (1 << curve.m) - 1
    extremes = (
        next(x for x in xs if curve.is_in_subgroup(curve.lift(x)))
        for xs in (count(1, 2), count(top, -1))
    )
    xs = [*extremes, 0, 1, top, *(rng.getrandbits(curve.m) for _ in range(12))]
    return {x: curve.lift(x) if curve.is_in_subgroup(curve.lift(x)) else None for x in xs}


def test_a_peer_is_accepted_exactly_if_n_times_it_is_zero(lib, curve):
    """x = 0 is the point of order 2. Among the others are points of order 2n, and of the twist."""
    k, known = 0xDECAF, abscissas(curve)
    assert {curve.lift(x) is None for x, point in known.items() if x and not point} == {True, False}
    for x, point in list(known.items())[1:3] if is_slow(lib) else known.items():
        expected = curve.number(curve.times(k, point)[0]) if point else INVALID_POINT
        peers = [bytes([tag]) + curve.number(x) for tag in (2, 3)]
        if lifted := curve.lift(x):
            peers += [curve.encode(lifted), curve.encode((x, x ^ lifted[1]))]
        for peer in some(lib, peers):
            assert single(lib, curve, curve.number(k), peer) == expected


def test_a_point_of_the_twist_is_refused_whatever_its_trace(lib, curve):
    for x in some(lib, islice((x for x in count(1) if curve.lift(x) is None), 8), 2):
        assert single(lib, curve, curve.number(1), b"\2" + curve.number(x)) == INVALID_POINT


def test_every_malformed_peer_is_refused(lib, curve):
    """Some would be the base point, but for the polynomial that is added to a coordinate."""
    (x, y), f = curve.base, curve.f
    whole, short = curve.encode(curve.base), curve.compress(curve.base)
    pairs = [(x, y ^ 1), (x ^ 2, y), (0, 0), (x, 0), (x ^ f, y), (x, y ^ f)]
    pairs.append(curve.add(curve.base, curve.lift(0)))
    peers = [*map(curve.encode, pairs), short[:1] + curve.number(x ^ f), b"", b"\0"]
    peers += [bytes([tag]) + whole[1:] for tag in (0, 2, 3, 6, 7, 0x84)]
    peers += [bytes([tag]) + short[1:] for tag in (0, 1, 4, 0x82)]
    peers += [short[:-1], short + b"\0", whole[1:], whole[:-1], whole + b"\0", bytes(len(whole))]
    assert {single(lib, curve, curve.number(5), peer) for peer in peers} == {INVALID_POINT}
    assert single(lib, curve, curve.number(0), b"") == INVALID_POINT


def test_a_secret_out_of_range_is_refused(lib, curve):
    """The ladder never reads the bit above the order's length."""
    above = curve.number(1 << curve.order.bit_length() | 1)
    for secret in some(lib, [above, *bad_secrets(curve)]):
        assert single(lib, curve, secret, curve.encode(curve.base)) == INVALID_SECRET
        assert is_slow(lib) or public(lib, curve, secret) == INVALID_SECRET


def test_the_output_may_be_an_input(lib, curve):
    secret, pub, peer, shared = ANSWERS[curve.name]
    for out in some(lib, range(2)):
        inputs = buffer(secret), buffer(peer)
        assert call(lib, curve, "", inputs[out], *inputs, len(peer)) == 0
        assert inputs[out].raw[: curve.size] == shared
    both = buffer(secret + bytes(1 + curve.size))
    assert (call(lib, curve, "_public", both, both), both.raw) == (0, pub)


@pytest.mark.parametrize(
    ("rejected", "failure", "requests"),
    [(0, 0, 1), (127, 0, 128), (128, 0, 128), (0, 1, 1), (2, -5, 3)],
)
def test_key_pairs_from_a_source_that_may_fail(
    curve, rejected, failure, requests, prefix, tmp_path
):
    """The good draw has every bit set that lies above the order's length."""
    good, spare = curve.order - 1, 256**curve.size - (1 << curve.order.bit_length())
    draws = [*(bad_secrets(curve) * 32)[:rejected], curve.number(good | spare)]
    pair = curve.encode(curve.times(good, curve.base)) + curve.number(good)
    assert drawn_pair(load_path(prefix, tmp_path, "portable32"), curve, draws, failure) == (
        RANDOM_FAILED if failure or rejected == 128 else pair,
        requests,
    )
