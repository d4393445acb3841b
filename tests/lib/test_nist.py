"""ECDH on P-256 and P-192 on every path: known answers, `cryptography` and a plain group law."""

import random
from functools import cache
from itertools import count
from math import gcd

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from limbsmith.crypto._probes.sec1 import ANSWERS
from limbsmith.toolchain.loaded import buffer
from support.builds import is_slow, load_path
from support.sec1 import (
    INVALID_POINT,
    INVALID_SECRET,
    RANDOM_FAILED,
    bad_secrets,
    call,
    drawn_pair,
    outcome,
    public,
    single,
)
from support.tools import vectors
from support.weierstrass import CURVES

WITH_FEATURES = True
pytestmark = pytest.mark.parametrize("curve", CURVES.values(), ids=CURVES)


def batch(lib, curve, secrets, peers):
    n, size = len(secrets), curve.size
    out, status = buffer(b"\xee" * size * (n + 1)), buffer(b"\7" * 4 * (n + 1))
    packed = buffer(b"".join(secrets)), buffer(b"".join(peers))
    result = call(lib, curve, "_batch", out, status, *packed, n)
    assert (out.raw[-size:], status.raw[-4:]) == (b"\xee" * size, b"\7" * 4)
    words = (status.raw[4 * i : 4 * i + 4] for i in range(n))
    codes = [int.from_bytes(word, lib.byte_order, signed=True) for word in words]
    assert result in (set(codes) - {0} or {0})
    return [outcome(code, out.raw[size * i : size * (i + 1)]) for i, code in enumerate(codes)]


def public_of(curve, k):
    key = ec.derive_private_key(k, curve.reference).public_key()
    return key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)


@cache
def exchanges(curve, n):
    """Secrets, peers and what `cryptography` makes of them."""
    rng = random.Random(n)
    secrets = [rng.randrange(1, curve.order) for _ in range(n)]
    peers = [public_of(curve, rng.randrange(1, curve.order)) for _ in range(n)]
    shared = [
        ec.derive_private_key(k, curve.reference).exchange(
            ec.ECDH(), ec.EllipticCurvePublicKey.from_encoded_point(curve.reference, peer)
        )
        for k, peer in zip(secrets, peers, strict=True)
    ]
    return list(map(curve.number, secrets)), peers, shared


def first_point(curve, xs):
    return next(filter(None, map(curve.lift, xs)))


def bad_points(curve):
    """Uncompressed. One is a point of the curve, but for a p that is added to its x."""
    (x, y), (small_x, small_y), p = curve.base, first_point(curve, count()), curve.p
    pairs = [(x, y + 1), (x + 1, y), (0, 0), (x, 0), (x, p), (small_x + p, small_y)]
    tagged = [bytes([tag]) + curve.encode(curve.base)[1:] for tag in (0, 2, 3, 6, 7, 0x84)]
    return [*map(curve.encode, pairs), *tagged, bytes(1 + 2 * curve.size)]


def test_a_published_answer(lib, curve):
    secret, pub, peer, shared = ANSWERS[curve.name]
    assert (public(lib, curve, secret), single(lib, curve, secret, peer)) == (pub, shared)


def test_the_known_answer_files(lib, curve):
    records = vectors(f"ecdh_{curve.name}.txt")[: 8 if is_slow(lib) else None]
    peers = [b"\4" + r["peer_x"] + r["peer_y"] for r in records]
    assert batch(lib, curve, [r["d"] for r in records], peers) == [r["z"] for r in records]
    for r in records[: 1 if is_slow(lib) else None]:
        assert public(lib, curve, r["d"]) == b"\4" + r["pub_x"] + r["pub_y"]


def test_batches_of_any_size(lib, curve):
    for n in (3, 9) if is_slow(lib) else (*range(13), 31, 32, 33, 36, 100):
        secrets, peers, shared = exchanges(curve, n)
        assert batch(lib, curve, secrets, peers) == shared
    assert call(lib, curve, "_batch", 0, 0, 0, 0, 0) == 0


def test_the_scalars_nearest_to_an_exceptional_case(lib, curve):
    """Those at which a ladder on k, k + n, k + 2n or k + 3n would meet zero, and those on either
    side of the choice between k and n - k."""
    n, top = curve.order, 256**curve.size
    scalars = [1, 2, n - 2, n - 1, n // 2, n // 2 + 1, 3, n - 3]
    if not is_slow(lib):
        centres = (4, n - 4, n // 2, n // 3, n // 4, 3 * n // 4, top - n, top // 2, 3 * (top - n))
        scalars += [centre + offset for centre in centres for offset in range(-2, 3)]
    points = [curve.times(k, curve.base) for k in scalars]
    secrets, peers = list(map(curve.number, scalars)), [curve.encode(curve.base)] * len(scalars)
    assert batch(lib, curve, secrets, peers) == [curve.number(x) for x, _ in points]
    for secret, point in list(zip(secrets, points, strict=True))[: 4 if is_slow(lib) else None]:
        assert public(lib, curve, secret) == curve.encode(point)


def test_extreme_coordinates_going_in_and_coming_out(lib, curve):
    """A peer with x = 0 hides the ladder's Z from x, and a shared x of 0 is no error."""
    low, high = first_point(curve, count()), first_point(curve, count(curve.p - 1, -1))
    assert low[0] == 0
    k = curve.order // 7
    cases = [(j, point) for point in (low, high) for j in (1, k, curve.order - 1)]
    cases += [(k, curve.times(pow(k, -1, curve.order), point)) for point in (low, high)]
    secrets, peers = [curve.number(j) for j, _ in cases], [curve.encode(q) for _, q in cases]
    assert batch(lib, curve, secrets, peers) == [curve.number(curve.times(*c)[0]) for c in cases]


def test_compressed_peers(lib, curve):
    k = curve.order // 5
    for x, y in [curve.base, curve.lift(0)][: 1 if is_slow(lib) else None]:
        shared = curve.number(curve.times(k, (x, y))[0])
        for point in ((x, y), (x, curve.p - y)):
            assert single(lib, curve, curve.number(k), curve.compress(point)) == shared


def test_every_refusal_of_a_single_call(lib, curve):
    whole, short, secret = curve.encode(curve.base), curve.compress(curve.base), curve.number(5)
    on_the_twist = next(x for x in count() if curve.lift(x) is None)
    peers = [b"\2" + curve.number(on_the_twist), b"\3" + curve.number(curve.p), b""]
    secrets = bad_secrets(curve)[: 1 if is_slow(lib) else None]
    if not is_slow(lib):
        peers += [b"\0", b"\4" + short[1:], b"\0" + short[1:], short[:-1], short + b"\0"]
        peers += [whole[1:], whole[:-1], whole + b"\0", *bad_points(curve)]
    assert {single(lib, curve, secret, peer) for peer in peers} == {INVALID_POINT}
    assert {single(lib, curve, each, whole) for each in secrets} == {INVALID_SECRET}
    assert {public(lib, curve, each) for each in secrets} == {INVALID_SECRET}


def test_a_y_of_p_or_more_is_refused(lib, curve):
    """Only a tiny y has a second encoding. Cardano's formula finds an x that goes with one."""
    p = curve.p
    # This takes the cube root of a cube, since 9 divides neither p - 1.
    third = pow(3, -1, (p - 1) // gcd(3, p - 1))
    for y in count(1):
        half = (y * y - curve.b) * pow(2, -1, p)
        u = pow(half + pow(half * half - 1, (p + 1) // 4, p), third, p)
        x = (u + pow(u, -1, p)) % p
        if (x**3 - 3 * x + curve.b - y * y) % p == 0:
            break
    peers = [curve.encode((x, y)), curve.encode((x, y + p))]
    assert batch(lib, curve, [curve.number(1)] * 2, peers) == [curve.number(x), INVALID_POINT]


def test_a_bad_item_in_any_lane_spoils_no_other(lib, curve):
    wrong = [(1, each, INVALID_POINT) for each in bad_points(curve)]
    wrong += [(0, each, INVALID_SECRET) for each in bad_secrets(curve)]
    period = 2 if is_slow(lib) else 8
    for start in range(period):
        columns = list(map(list, exchanges(curve, 8 if is_slow(lib) else 40)))
        for at in range(start, len(columns[0]), period):
            column, item, code = wrong[(5 * at + start) % len(wrong)]
            columns[column][at], columns[2][at] = item, code
        assert batch(lib, curve, *columns[:2]) == columns[2]


def test_the_output_may_be_an_input(lib, curve):
    n, size = 3 if is_slow(lib) else 37, curve.size
    secrets, peers, shared = exchanges(curve, n)
    for out in range(2):
        packed = buffer(b"".join(secrets)), buffer(b"".join(peers))
        assert call(lib, curve, "_batch", packed[out], 0, *packed, n) == 0
        assert packed[out].raw[: n * size] == b"".join(shared)
    both = buffer(secrets[0] + bytes(1 + size))
    assert call(lib, curve, "_public", both, both) == 0
    assert both.raw == public_of(curve, int.from_bytes(secrets[0]))


def test_key_pairs_from_the_system(lib, curve):
    pairs = [(buffer(bytes(1 + 2 * curve.size)), buffer(bytes(curve.size))) for _ in range(2)]
    for pub, secret in pairs:
        assert call(lib, curve, "_keypair", pub, secret) == 0
        assert pub.raw == public_of(curve, int.from_bytes(secret.raw))
    assert pairs[0][1].raw != pairs[1][1].raw


@pytest.mark.parametrize(
    ("rejected", "failure", "requests"), [(0, 0, 1), (7, 0, 8), (8, 0, 8), (0, 1, 1), (2, -5, 3)]
)
def test_key_pairs_from_a_source_that_may_fail(
    curve, rejected, failure, requests, prefix, tmp_path
):
    """The draw after those that are out of range comes with the source's code."""
    good = curve.order - 1
    draws = [*(bad_secrets(curve) * 2)[:rejected], curve.number(good)]
    assert drawn_pair(load_path(prefix, tmp_path, "portable32"), curve, draws, failure) == (
        RANDOM_FAILED if failure or rejected == 8 else public_of(curve, good) + draws[-1],
        requests,
    )
