"""Poly1305 on every path, against the known answers and `cryptography`."""

import itertools
import random
from ctypes import addressof

import pytest
from cryptography.hazmat.primitives.poly1305 import Poly1305

from limbsmith.crypto._probes.poly1305 import KEY, TAGS, TEXT
from limbsmith.toolchain.loaded import buffer, machine
from support.builds import is_slow, load_path, status_of
from support.messages import flipped, long_lengths, placed, short_lengths
from support.tools import need_stepper, vectors

P, CLAMP = 2**130 - 5, 0x0FFFFFFC0FFFFFFC0FFFFFFC0FFFFFFF
FORGERY, STATE_BYTES, ONES = -3, 1024, b"\xff" * 32
WITH_FEATURES = True
reference = Poly1305.generate_tag


def mac(lib, key, message, place=buffer):
    tag = place(b"\xee" * 16)
    lib.call("limbsmith_poly1305", tag, place(message), len(message), place(key))
    return tag.raw


def verify(lib, key, message, tag):
    given = (buffer(tag), buffer(message), len(message), buffer(key))
    return status_of(lib.call("limbsmith_poly1305_verify", *given))


def started(lib, key):
    state = buffer(b"\xee" * STATE_BYTES)
    lib.call("limbsmith_poly1305_init", state, buffer(key))
    return state


def finished(lib, state, pieces=()):
    tag = buffer(bytes(16))
    for piece in pieces:
        lib.call("limbsmith_poly1305_update", state, buffer(piece) if piece else 0, len(piece))
    lib.call("limbsmith_poly1305_final", state, tag)
    assert state.raw == bytes(STATE_BYTES)
    return tag.raw


def streamed(lib, key, message, cuts):
    ends = itertools.pairwise([0, *cuts, len(message)])
    return finished(lib, started(lib, key), (message[start:end] for start, end in ends))


def check_random_and_all_ones(lib, rng, length):
    for key, message in ((rng.randbytes(32), rng.randbytes(length)), (ONES, b"\xff" * length)):
        expected = reference(key, message)
        assert mac(lib, key, message, lambda data: placed(rng, data)) == expected, length
        cuts = sorted(rng.randrange(length + 1) for _ in range(rng.randrange(4)))
        assert streamed(lib, key, message, cuts) == expected, (length, cuts)


def landing_on(rng, r, blocks, target):
    """A message after which the accumulator is `target` modulo p. Its last block is solved for."""
    start, h = rng.randbytes(16 * (blocks - 2)), 0
    for at in range(0, len(start), 16):
        h = (h + int.from_bytes(start[at : at + 16], "little") + 2**128) * r % P
    for _ in range(100):
        before = rng.getrandbits(128)
        last = (target * pow(r, -1, P) - (h + before + 2**128) * r - 2**128) % P
        if last < 2**128:
            return start + before.to_bytes(16, "little") + last.to_bytes(16, "little")
    # A small r mixes too little for the last two blocks to reach every value.
    return landing_on(rng, r, blocks, target)


def test_the_answer_of_rfc_8439_and_those_of_the_selftest(lib):
    for times, tag in TAGS.items():
        assert mac(lib, KEY, TEXT * times) == bytes.fromhex(tag) == reference(KEY, TEXT * times)


def test_the_known_answers(lib):
    for record in vectors("poly1305.txt"):
        assert mac(lib, record["key"], record["msg"]) == record["tag"]
        assert streamed(lib, record["key"], record["msg"], []) == record["tag"]
        assert verify(lib, record["key"], record["msg"], record["tag"]) == 0


def test_every_short_length_at_random_offsets_and_cuts(lib, campaign):
    rng = random.Random(1305)
    for length in short_lengths(lib, campaign):
        check_random_and_all_ones(lib, rng, length)


def test_long_messages(lib):
    rng = random.Random(130)
    for length in long_lengths(lib, rng):
        check_random_and_all_ones(lib, rng, length)


def test_the_last_subtraction_of_p(lib):
    assert mac(lib, b"\2" + bytes(31), b"\xff" * 16) == b"\3" + bytes(15)


@pytest.mark.parametrize("target", [-1, 0, 1, 4, 5], ids="p{:+}".format)
def test_an_accumulator_that_lands_beside_p(lib, target):
    """At the end, and just before a last partial block. p + 5 is 2^130."""
    rng = random.Random(target)
    counts = (3, 5, 8, 16, 31, 32, 64, 128, 315, 512)
    for blocks in (*counts[::3], 64) if is_slow(lib) else counts:
        for r in (1, CLAMP, rng.getrandbits(128) & CLAMP):
            message, s = landing_on(rng, r, blocks, target), rng.choice([0, 2**128 - 1])
            key = (r + (s << 128)).to_bytes(32, "little")
            expected = ((target % P + s) % 2**128).to_bytes(16, "little")
            assert mac(lib, key, message) == expected == reference(key, message)
            assert mac(lib, key, message + b"\xff") == reference(key, message + b"\xff")


@pytest.mark.parametrize("sizes", [(512, 16), (1, 15, 0, 17, 63, 129), (4096, 1, 895, 896)])
def test_the_tag_does_not_depend_on_how_the_input_is_cut(lib, sizes):
    cuts, rng = list(itertools.accumulate(sizes * (2 + 3000 // sum(sizes)))), random.Random(5)
    for key, message in ((ONES, b"\xff" * cuts[-1]), (rng.randbytes(32), rng.randbytes(cuts[-1]))):
        assert streamed(lib, key, message, cuts) == reference(key, message)


def test_a_copy_of_a_state_goes_its_own_way(lib):
    state, start = started(lib, KEY), TEXT * 40
    lib.call("limbsmith_poly1305_update", state, buffer(start), len(start))
    copy = buffer(state.raw)
    assert finished(lib, state, [b"one"]) == reference(KEY, start + b"one")
    assert finished(lib, copy, [TEXT * 50]) == reference(KEY, start + TEXT * 50)


def test_verification_sees_every_bit_of_the_tag(lib):
    tag = reference(KEY, TEXT)
    assert verify(lib, KEY, TEXT, tag) == 0
    assert {verify(lib, KEY, TEXT, flipped(tag, bit)) for bit in range(128)} == {FORGERY}


def test_the_tag_may_overwrite_the_key_or_the_message(lib):
    key, message = buffer(KEY), buffer(TEXT)
    lib.call("limbsmith_poly1305", key, buffer(TEXT), len(TEXT), key)
    lib.call("limbsmith_poly1305", message, message, len(TEXT), buffer(KEY))
    assert key.raw[:16] == message.raw[:16] == reference(KEY, TEXT)


@pytest.mark.xdist_group("library")
def test_each_vector_kernel_is_taken_for_a_long_message(prefix, tmp_path):
    need_stepper()
    steps, data = [], buffer(bytes(1 << 16))
    for path in ("x86-adx", "avx2", "avx512", "avx512ifma"):
        function, at = (
            load_path(prefix, tmp_path, path).address("limbsmith_poly1305"),
            addressof(data),
        )
        steps.append(machine().call(function, at, at, len(data), at).steps)
    assert all(more > 1.15 * fewer for more, fewer in itertools.pairwise(steps)), steps


def test_an_empty_message_may_be_null(lib):
    tag = buffer(bytes(16))
    lib.call("limbsmith_poly1305", tag, 0, 0, buffer(KEY))
    assert tag.raw == KEY[16:]
