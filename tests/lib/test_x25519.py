"""X25519 on every path, against the known answers and `cryptography`."""

import ctypes
import random

import pytest
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from limbsmith.crypto._probes.x25519 import X25519
from limbsmith.targets import x86
from limbsmith.targets.features import kernel_target
from limbsmith.toolchain.host import runs_here
from limbsmith.toolchain.loaded import Loaded, buffer, machine
from limbsmith.toolchain.stepper.machine import Features
from support.builds import (
    FAMILIES,
    choose_in_family,
    choose_path,
    fresh_copy,
    is_slow,
    load_path,
    status_of,
)
from support.guards import guarded
from support.tools import need_stepper, vectors

WITH_FEATURES = True
P, ZERO, ZERO_RESULT, RANDOM_FAILED = 2**255 - 19, bytes(32), -1, -2
ORDER_8 = (
    325606250916557431795983626356110631294008115727848805560023387167927233504,
    39382357235489614581723060781553021112529911719440698176882885853963445705823,
)
SMALL_ORDER = [u.to_bytes(32, "little") for u in (0, 1, P - 1, P, P + 1, 2**255, *ORDER_8)]
Rng = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_size_t, ctypes.c_void_p, ctypes.c_size_t)


def items(packed):
    return [packed.raw[at : at + 32] for at in range(0, len(packed), 32)]


def reference(secret, peer):
    try:
        return X25519PrivateKey.from_private_bytes(secret).exchange(
            X25519PublicKey.from_public_bytes(peer)
        )
    except ValueError:
        return ZERO


def public(secret):
    return X25519PrivateKey.from_private_bytes(secret).public_key().public_bytes_raw()


def single(lib, secret, peer):
    out = buffer(b"\xee" * 32)
    status = status_of(lib.call("limbsmith_x25519", out, buffer(secret), buffer(peer)))
    assert status == (ZERO_RESULT if out.raw == ZERO else 0)
    return out.raw


def batch(lib, secrets, peers):
    n = len(secrets)
    out, codes = buffer(b"\xee" * 32 * (n + 1)), buffer(b"\7" * 4 * (n + 1))
    packed = buffer(b"".join(secrets)), buffer(b"".join(peers))
    status = status_of(lib.call("limbsmith_x25519_batch", out, codes, *packed, n))
    *shared, beyond = items(out)
    assert beyond == b"\xee" * 32
    expected = (ZERO_RESULT if item == ZERO else 0 for item in shared)
    packed_codes = (code.to_bytes(4, lib.byte_order, signed=True) for code in expected)
    assert codes.raw == b"".join(packed_codes) + b"\7" * 4
    assert status == (ZERO_RESULT if ZERO in shared else 0)
    return shared


def keys(seed, n):
    rng = random.Random(seed)
    return [rng.randbytes(32) for _ in range(n)]


def test_the_answers_of_rfc_7748(lib):
    secrets, peers, shared = map(list, zip(*X25519, strict=True))
    assert batch(lib, secrets, peers) == shared


def test_the_known_answer_files(lib):
    records = vectors("x25519.txt")
    assert batch(lib, [r["scalar"] for r in records], [r["u"] for r in records]) == [
        r["out"] for r in records
    ]
    for record in vectors("x25519_iterated.txt")[: 1 if is_slow(lib) else 2]:
        k = u = record["start"]
        for _ in range(int.from_bytes(record["iterations"])):
            k, u = batch(lib, [k, k], [u, u])[1], k
        assert k == record["out"]


def test_batches_of_any_size(lib):
    sizes = (0, 1, 2, 7, 9, 66) if is_slow(lib) else (*range(19), 63, 64, 65, 66, 129, 1000)
    for n in sizes:
        secrets, peers = keys(n, n), keys(n + 5000, n)
        assert batch(lib, secrets, peers) == list(map(reference, secrets, peers))
        out = buffer(bytes(32 * n))
        lib.call("limbsmith_x25519_public_batch", out, buffer(b"".join(secrets)), n)
        assert items(out) == list(map(public, secrets))


def test_an_empty_batch_takes_null_pointers(lib):
    assert status_of(lib.call("limbsmith_x25519_batch", 0, 0, 0, 0, 0)) == 0
    lib.call("limbsmith_x25519_public_batch", 0, 0, 0)


def test_extreme_scalars_and_coordinates(lib):
    scalars = [ZERO, b"\xff" * 32, (8).to_bytes(32, "little"), (2**253).to_bytes(32, "little")]
    us = [u.to_bytes(32, "little") for u in (2, P - 2, 2**255 - 1, 2**256 - 1, 2**52 - 1, 2**208)]
    secrets, peers = zip(*((k, u) for k in scalars for u in us), strict=True)
    assert batch(lib, secrets, peers) == list(map(reference, secrets, peers))


def check_single_calls(lib):
    """A single call has a ladder of its own on some paths."""
    pairs = [(secret, peer) for secret, peer, _ in X25519]
    us = [u.to_bytes(32, "little") for u in (2, P - 2, 2**256 - 1, 2**204)]
    pairs += zip([ZERO, b"\xff" * 32] * 2, us, strict=True)
    pairs += zip(keys(9, len(SMALL_ORDER)), SMALL_ORDER, strict=True)
    count = 2 if is_slow(lib) else 200
    pairs += zip(keys(10, count), keys(11, count), strict=True)
    assert [single(lib, *pair) for pair in pairs] == [reference(*pair) for pair in pairs]


def test_single_calls(lib):
    check_single_calls(lib)


def test_single_calls_on_avx2_without_adx(prefix, tmp_path):
    """The library remembers the CPU that it saw first, so only that call needs the stepper."""
    need_stepper()
    copy = fresh_copy(prefix / "lib/liblimbsmith.so", tmp_path, "lanes")
    machine().hide(Features(leaf7=x86.ADX))
    chosen = choose_path(Loaded(copy, stepped=True), "avx2")
    machine().hide(Features())
    assert chosen == "avx2"
    check_single_calls(Loaded(copy, stepped=False))


def test_the_family_of_the_cpu_decides_the_width_of_one_exchange(prefix, tmp_path):
    need_stepper()
    steps = {}
    for family, width in FAMILIES.items():
        copy = fresh_copy(prefix / "lib/liblimbsmith.so", tmp_path, width)
        stepped, data = Loaded(copy, stepped=True), buffer(b"\x09" * 32)
        assert choose_in_family(stepped, family) == "avx512ifma"
        check_single_calls(Loaded(copy, stepped=not runs_here(kernel_target(width))))
        at = ctypes.addressof(data)
        steps[width] = machine().call(stepped.address("limbsmith_x25519"), at, at, at).steps
    # Three rounds of products in each step, against two.
    assert steps["avx512ifma256"] > 1.1 * steps["avx512ifma"]


def test_the_family_of_the_cpu_decides_the_radix_of_a_batch(prefix, tmp_path):
    need_stepper()
    steps = {}
    for family in FAMILIES:
        copy = fresh_copy(prefix / "lib/liblimbsmith.so", tmp_path, f"family{family}")
        stepped, data = Loaded(copy, stepped=True), buffer(b"\x09" * 32 * 8)
        assert choose_in_family(stepped, family) == "avx512ifma"
        lib = Loaded(copy, stepped=not runs_here(kernel_target("avx512ifma")))
        secrets, peers = keys(family, 19), [*SMALL_ORDER[:3], b"\xff" * 32, *keys(1, 15)]
        assert batch(lib, secrets, peers) == list(map(reference, secrets, peers))
        at, function = ctypes.addressof(data), stepped.address("limbsmith_x25519_batch")
        steps[family] = machine().call(function, at, 0, at, at, 8).steps
    # Radix 2^51 has fewer products, and more instructions in all.
    assert steps[25] > 1.01 * steps[6]


def test_a_non_canonical_coordinate_is_reduced(lib):
    (secret,) = keys(1, 1)
    nines = [u.to_bytes(32, "little") for u in (9, P + 9, 9 + 2**255, P + 9 + 2**255)]
    assert batch(lib, [secret] * 4, nines) == [public(secret)] * 4
    assert [single(lib, secret, u) for u in nines] == [public(secret)] * 4


def test_a_zero_in_any_lane_spoils_no_other(lib):
    secrets = keys(2, 16)
    for lane, small in enumerate(SMALL_ORDER):
        peers = keys(3, 16)
        peers[lane] = peers[15 - lane] = small
        shared = batch(lib, secrets, peers)
        assert shared == list(map(reference, secrets, peers))
        assert shared.count(ZERO) == 2
    assert batch(lib, secrets[:8], SMALL_ORDER) == [ZERO] * 8


@pytest.mark.parametrize("n", [1, 67])
def test_the_output_may_be_an_input(lib, n):
    secrets, peers = keys(4, n), keys(5, n)
    for out, first, second in ((0, 0, 1), (1, 0, 1), (0, 0, 0)):
        packed = buffer(b"".join(secrets)), buffer(b"".join(peers))
        lib.call("limbsmith_x25519_batch", packed[out], 0, packed[first], packed[second], n)
        assert items(packed[out]) == list(map(reference, secrets, (secrets, peers)[second]))
    packed = buffer(b"".join(secrets))
    lib.call("limbsmith_x25519_public_batch", packed, packed, n)
    assert items(packed) == list(map(public, secrets))


@pytest.mark.parametrize(("at_end", "gap"), [(True, 0), (False, 0), (False, 1), (True, 63)])
def test_buffers_against_guard_pages(lib, at_end, gap):
    secrets, peers = keys(7, 3), keys(8, 3)
    out, *packed = (guarded(b"".join(x), at_end=at_end, gap=gap) for x in (peers, secrets, peers))
    lib.call("limbsmith_x25519_batch", out, guarded(bytes(12), at_end=at_end), *packed, 3)
    assert items(out) == list(map(reference, secrets, peers))


def test_key_pairs_from_the_system(lib):
    pairs = [(buffer(ZERO), buffer(ZERO)) for _ in range(2)]
    for pub, secret in pairs:
        assert status_of(lib.call("limbsmith_x25519_keypair", pub, secret)) == 0
        assert pub.raw == public(secret.raw)
    assert pairs[0][1].raw != pairs[1][1].raw


@pytest.mark.parametrize("failure", [0, 1, -5])
def test_key_pairs_from_a_source_that_may_fail(failure, prefix, tmp_path):
    (drawn,), requests = keys(6, 1), []

    @Rng
    def rng(context, out, n):
        requests.append((context, n))
        ctypes.memmove(out, drawn, n)
        return failure

    pub, secret = buffer(b"\xee" * 32), buffer(b"\xee" * 32)
    lib, source = load_path(prefix, tmp_path, "portable32"), ctypes.cast(rng, ctypes.c_void_p).value
    status = status_of(lib.call("limbsmith_x25519_keypair_with_rng", pub, secret, source, 1234))
    assert requests == [(1234, 32)]
    assert (status, pub.raw, secret.raw) == (
        (RANDOM_FAILED, ZERO, ZERO) if failure else (0, public(drawn), drawn)
    )


def test_wipe_zeroes_just_its_range(lib):
    data = buffer(b"\xee" * 9)
    lib.call("limbsmith_wipe", (ctypes.c_char * 7).from_buffer(data, 1), 7)
    lib.call("limbsmith_wipe", 0, 0)
    assert data.raw == b"\xee" + bytes(7) + b"\xee"
