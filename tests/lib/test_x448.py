"""X448 on every path, against `cryptography`."""

import ctypes
import random

from cryptography.hazmat.primitives.asymmetric.x448 import X448PrivateKey, X448PublicKey

from limbsmith.toolchain.loaded import Loaded, buffer, machine
from support.builds import choose_in_family, fresh_copy, is_slow, status_of
from support.tools import need_stepper

P, ZERO, ZERO_RESULT = 2**448 - 2**224 - 1, bytes(56), -1


def encoded(*integers):
    return [n.to_bytes(56, "little") for n in integers]


def reference(secret, peer):
    try:
        key = X448PrivateKey.from_private_bytes(secret)
        return key.exchange(X448PublicKey.from_public_bytes(peer))
    except ValueError:
        return ZERO


def exchange(lib, secret, peer):
    out = buffer(b"\xee" * 57)
    status = status_of(lib.call("limbsmith_x448", out, buffer(secret), buffer(peer)))
    assert (status, out.raw[56]) == (ZERO_RESULT if out.raw[:56] == ZERO else 0, 0xEE)
    return out.raw[:56]


def test_random_keys(lib):
    rng = random.Random(448)
    for _ in range(2 if is_slow(lib) else 100):
        secret, peer = rng.randbytes(56), rng.randbytes(56)
        assert exchange(lib, secret, peer) == reference(secret, peer)


def test_extreme_scalars_and_coordinates(lib):
    coordinates = encoded(2, P - 2, 2**448 - 1, 2**224 - 1, 2**224, 2**447, P + 5)
    for secret, peer in zip(encoded(0, 2**448 - 1) * 4, coordinates, strict=False):
        canonical = encoded(int.from_bytes(peer, "little") % P)[0]
        assert exchange(lib, secret, peer) == reference(secret, canonical) != ZERO


def test_a_peer_of_small_order_fails(lib):
    for peer in encoded(0, 1, P - 1, P, P + 1):
        assert exchange(lib, b"\x5a" * 56, peer) == ZERO


def test_with_avx2_the_family_of_the_cpu_decides_between_lanes_and_adx(prefix, tmp_path):
    need_stepper()
    steps, data = {}, buffer(b"\x05" * 56)
    for family in (6, 25):
        copy = fresh_copy(prefix / "lib/liblimbsmith.so", tmp_path, f"family{family}")
        stepped, at = Loaded(copy, stepped=True), ctypes.addressof(data)
        assert choose_in_family(stepped, family, "avx2") == "avx2"
        test_random_keys(Loaded(copy, stepped=False))
        test_extreme_scalars_and_coordinates(Loaded(copy, stepped=False))
        steps[family] = machine().call(stepped.address("limbsmith_x448"), at, at, at).steps
    assert steps[6] > 1.05 * steps[25]


def test_the_output_may_be_an_input(lib):
    keys = b"\x17" * 56, b"\xc3" * 56
    for out in range(2):
        given = [buffer(key) for key in keys]
        lib.call("limbsmith_x448", given[out], *given)
        assert given[out].raw == reference(*keys)


def test_key_pairs(lib):
    pub, secret = buffer(ZERO), buffer(ZERO)
    assert status_of(lib.call("limbsmith_x448_keypair", pub, secret)) == 0
    expected = X448PrivateKey.from_private_bytes(secret.raw).public_key().public_bytes_raw()
    assert ZERO not in (secret.raw, expected)
    lib.call("limbsmith_x448_public", secret, secret)
    assert pub.raw == secret.raw == expected
