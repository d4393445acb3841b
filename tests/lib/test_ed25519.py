"""Ed25519 and X25519's public keys on every path, against the known answers, `cryptography` and a
plain group law."""

import ctypes
import random
from itertools import count, product

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from limbsmith.crypto._probes.ed25519 import ED25519
from limbsmith.toolchain.loaded import buffer
from support.builds import is_slow, load_path, status_of
from support.ed25519 import BASE, TORSION, L, P, add, challenge, encode, little, multiply, number
from support.guards import guarded
from support.tools import vectors

WITH_FEATURES = True
RANDOM_FAILED, FORGERY = -2, -3
Rng = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_size_t, ctypes.c_void_p, ctypes.c_size_t)


def keypair(lib, seed):
    pub, secret = buffer(b"\xee" * 32), buffer(b"\xee" * 64)
    lib.call("limbsmith_ed25519_keypair_from_seed", pub, secret, buffer(seed))
    assert secret.raw == seed + pub.raw
    return pub.raw


def sign(lib, message, secret):
    sig = buffer(b"\xee" * 64)
    given = buffer(message) if message else 0
    lib.call("limbsmith_ed25519_sign", sig, given, len(message), buffer(secret))
    return sig.raw


def accepts(lib, sig, message, pub):
    given = buffer(message) if message else 0
    result = lib.call("limbsmith_ed25519_verify", buffer(sig), given, len(message), buffer(pub))
    assert status_of(result) in (0, FORGERY)
    return status_of(result) == 0


def reference(seed, message):
    key = Ed25519PrivateKey.from_private_bytes(seed)
    return key.public_key().public_bytes_raw(), key.sign(message)


def require_answers(lib, rows):
    for seed, pub, message, sig in rows:
        assert keypair(lib, seed) == pub
        assert sign(lib, message, seed + pub) == sig
        assert accepts(lib, sig, message, pub)


def crafted(key, nonce, *, holds):
    """A signature, its message and its key. A and R are each given as (k, i, encoding), for the
    point k B + TORSION[i]. The equation holds but for the torsion, and wholly just if `holds`."""
    (a, i, pub), (k, j, r) = key, nonce
    hashes = ((little(n, 2), challenge(r, pub, little(n, 2))) for n in count())
    message, h = next((m, h) for m, h in hashes if ((j + h * i) % 8 == 0) == holds)
    return r + little((k + h * a) % L), message, pub


def mixed(k, i):
    return k, i, encode(add(multiply(k, BASE), TORSION[i]))


def small(i):
    """With every encoding that a lax decoder takes: a y of p or more, and a sign on x = 0."""
    x, y = TORSION[i]
    ys, signs = [y, y + P] if y + P < 2**255 else [y], [x % 2] if x else [0, 1]
    return [(0, i, little(each | sign << 255)) for each in ys for sign in signs]


def test_the_answers_of_rfc_8032(lib):
    require_answers(lib, ED25519)


def test_the_known_answer_files(lib):
    records = vectors("ed25519_rfc8032.txt") + vectors("ed25519_sign_input.txt")
    rows = [(r["seed"], r["pk"], r["msg"], r["sig"]) for r in records]
    require_answers(lib, rows[3::50] if is_slow(lib) else rows)


def test_messages_of_every_length_against_cryptography(lib):
    """The short list ends each hash just before and after its padding needs another block."""
    rng = random.Random(1)
    for length in (47, 48, 79, 80, 300) if is_slow(lib) else (*range(300), 100_000):
        seed, message = rng.randbytes(32), rng.randbytes(length)
        pub, sig = reference(seed, message)
        require_answers(lib, [(seed, pub, message, sig)])


def test_any_flipped_bit_is_a_forgery(lib):
    _, pub, message, sig = ED25519[2]
    whole = sig + pub + message
    for bit in range(0, 8 * len(whole), 85 if is_slow(lib) else 1):
        spoilt = little(number(whole) ^ 1 << bit, len(whole))
        assert not accepts(lib, spoilt[:64], spoilt[96:], spoilt[64:96])


def test_s_must_be_below_the_order(lib):
    _, pub, message, sig = ED25519[1]
    s = number(sig[32:])
    for wrong in (*range(s + L, 2**256, L), L, L + 1, 2**256 - 1):
        assert not accepts(lib, sig[:32] + little(wrong), message, pub)


def test_a_key_of_small_order_is_refused_though_the_equation_holds(lib):
    for key in (key for i in range(8) for key in small(i)):
        assert not accepts(lib, *crafted(key, mixed(77, 0), holds=True))


def test_a_nonce_of_small_order_is_refused_though_the_equation_holds(lib):
    for nonce in (nonce for i in range(8) for nonce in small(i)):
        assert not accepts(lib, *crafted(mixed(55, 1), nonce, holds=True))


def test_points_of_mixed_order_are_judged_without_the_cofactor(lib):
    pairs = [(1, 0), (3, 5), (4, 4), (0, 4)] if is_slow(lib) else product(range(8), repeat=2)
    for i, j in pairs:
        for holds in {(j + h * i) % 8 == 0 for h in range(8)}:
            assert accepts(lib, *crafted(mixed(55, i), mixed(77, j), holds=holds)) == holds


def test_an_output_may_be_an_input(lib):
    seed = ED25519[0][0]
    pub, sig = reference(seed, seed * 2)
    shared, other = buffer(seed * 2), buffer(bytes(32))
    lib.call("limbsmith_ed25519_keypair_from_seed", other, shared, shared)
    assert (other.raw, shared.raw) == (pub, seed + pub)
    other.raw = seed
    lib.call("limbsmith_ed25519_keypair_from_seed", other, shared, other)
    assert (other.raw, shared.raw) == (pub, seed + pub)
    message = buffer(seed * 2)
    lib.call("limbsmith_ed25519_sign", message, message, 64, shared)
    lib.call("limbsmith_ed25519_sign", shared, buffer(seed * 2), 64, shared)
    assert message.raw == shared.raw == sig


@pytest.mark.parametrize(("at_end", "gap"), [(True, 0), (False, 1)])
def test_buffers_against_guard_pages(lib, at_end, gap):
    seed, message = ED25519[1][0], bytes(range(225))
    data = (seed, message, bytes(32), bytes(64), bytes(64))
    given, text, pub, secret, sig = (guarded(x, at_end=at_end, gap=gap) for x in data)
    lib.call("limbsmith_ed25519_keypair_from_seed", pub, secret, given)
    lib.call("limbsmith_ed25519_sign", sig, text, len(message), secret)
    assert (pub.raw, sig.raw) == reference(seed, message)
    assert status_of(lib.call("limbsmith_ed25519_verify", sig, text, len(message), pub)) == 0


def test_key_pairs_from_the_system(lib):
    pairs = [(buffer(bytes(32)), buffer(bytes(64))) for _ in range(2)]
    for pub, secret in pairs:
        assert status_of(lib.call("limbsmith_ed25519_keypair", pub, secret)) == 0
        assert pub.raw == secret.raw[32:] == reference(secret.raw[:32], b"")[0]
    assert pairs[0][1].raw != pairs[1][1].raw


@pytest.mark.parametrize("failure", [0, 1, -5])
def test_key_pairs_from_a_source_that_may_fail(failure, prefix, tmp_path):
    (seed, expected, _, _), requests = ED25519[0], []

    @Rng
    def rng(context, out, n):
        requests.append((context, n))
        ctypes.memmove(out, seed, n)
        return failure

    pub, secret = buffer(b"\xee" * 32), buffer(b"\xee" * 64)
    lib, source = load_path(prefix, tmp_path, "portable32"), ctypes.cast(rng, ctypes.c_void_p).value
    status = status_of(lib.call("limbsmith_ed25519_keypair_with_rng", pub, secret, source, 1234))
    assert requests == [(1234, 32)]
    assert (status, pub.raw, secret.raw) == (
        (RANDOM_FAILED, bytes(32), bytes(64)) if failure else (0, expected, seed + expected)
    )


def test_x25519_keys_whose_windows_are_all_alike(lib):
    """Between them they take nearly every entry of the comb, with each sign."""
    values = (0, 15, 16, 31) if is_slow(lib) else range(32)
    secrets = [little(sum(value << at for at in range(0, 256, 5)) % 2**256) for value in values]
    secrets += [little(sum(16 << at for at in range(start, 250, 10))) for start in (0, 5)]
    keys = (X25519PrivateKey.from_private_bytes(secret).public_key() for secret in secrets)
    expected = [key.public_bytes_raw() for key in keys]
    packed = buffer(b"".join(secrets))
    lib.call("limbsmith_x25519_public_batch", packed, packed, len(secrets))
    assert packed.raw == b"".join(expected)
    for secret, pub in zip(map(buffer, secrets), expected, strict=True):
        lib.call("limbsmith_x25519_public", secret, secret)
        assert secret.raw == pub
