"""The GIL, and what other threads do while a call runs without it. Nothing here is timed: with a
very long switch interval, another thread runs only if the call lets go."""

import contextlib
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.poly1305 import Poly1305

from limbsmith.crypto import chacha20poly1305, ed25519, p256, poly1305, sntrup761, x25519

KEY, NONCE, LONG = bytes(range(32)), bytes(12), bytes(1 << 20)


def during(call, action, tries=20_000):
    """Repeats the call until another thread has begun the action inside one. Gives whether it did,
    and raises what the action raises."""
    gate, begun, interval = threading.Lock(), [], sys.getswitchinterval()

    def other():
        with gate:
            begun.append(True)
            action()

    gate.acquire()
    sys.setswitchinterval(1000)
    try:
        with ThreadPoolExecutor(1) as pool:
            future = pool.submit(other)
            gate.release()
            try:
                while tries and not begun:
                    call()
                    tries -= 1
            finally:
                inside = bool(begun)
    finally:
        sys.setswitchinterval(interval)
    future.result()
    return inside


def releases_the_gil(call):
    return during(call, lambda: None)


def test_a_short_message_keeps_the_gil():
    assert not releases_the_gil(partial(poly1305.mac, bytes(64), KEY))


def test_a_long_message_releases_the_gil(reader):
    assert releases_the_gil(partial(reader, LONG))


def test_every_other_long_call_releases_the_gil():
    key, (public, secret) = ed25519.SigningKey(KEY), sntrup761.keypair()
    calls = [
        partial(poly1305.mac, LONG, KEY),
        partial(poly1305.verify, poly1305.mac(LONG, KEY), LONG, KEY),
        partial(
            chacha20poly1305.decrypt,
            chacha20poly1305.encrypt(LONG, b"", NONCE, KEY),
            b"",
            NONCE,
            KEY,
        ),
        partial(ed25519.verify, key.sign(b""), b"", key.public),
        ed25519.SigningKey.generate,
        x25519.keypair,
        partial(x25519.public, KEY),
        partial(x25519.exchange, KEY, KEY),
        partial(x25519.public_batch, KEY * 9),
        partial(x25519.exchange_batch, [KEY] * 9, [KEY] * 9),
        partial(p256.exchange, KEY, p256.public(KEY)),
        partial(sntrup761.keypair_batch, 2),
        partial(sntrup761.encapsulate, public),
        partial(sntrup761.decapsulate, sntrup761.encapsulate(public)[0], secret),
    ]
    assert [call for call in calls if not releases_the_gil(call)] == []


@pytest.mark.parametrize("call", [partial(poly1305.mac, key=KEY), x25519.public_batch])
def test_a_buffer_in_use_cannot_be_resized(call):
    data = bytearray(1 << 15)
    with pytest.raises(BufferError):
        during(partial(call, data), data.clear)
    data.clear()


def test_a_message_that_changes_is_signed_as_it_was():
    message, key, signatures = bytearray(LONG), ed25519.SigningKey(KEY), set()
    change = partial(message.__setitem__, 0, 1)
    assert during(lambda: signatures.add(key.sign(message)), change)
    assert signatures == {Ed25519PrivateKey.from_private_bytes(KEY).sign(LONG)}


def test_a_ciphertext_that_changes_gives_no_forged_message():
    sealed = bytearray(chacha20poly1305.encrypt(LONG, b"", NONCE, KEY))
    opened, stop = set(), threading.Event()

    def flip():
        while not stop.wait(1e-4):
            sealed[len(LONG) // 2] ^= 1

    with ThreadPoolExecutor(1) as pool:
        pool.submit(flip)
        try:
            for _ in range(100):
                with contextlib.suppress(ValueError):
                    opened.add(chacha20poly1305.decrypt(sealed, b"", NONCE, KEY) == LONG)
        finally:
            stop.set()
    assert False not in opened


def test_threads_take_turns_at_one_stream():
    stream, pieces = poly1305.Poly1305(KEY), [b"x" * size for size in (100_003, 7, 50_001)] * 40
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(stream.update, pieces))
    assert stream.finalize() == Poly1305.generate_tag(KEY, b"".join(pieces))


def test_a_copy_waits_for_an_update():
    stream, updates, copies = poly1305.Poly1305(KEY), [], []
    assert during(lambda: updates.append(stream.update(LONG)), lambda: copies.append(stream.copy()))
    assert copies[0].finalize() == Poly1305.generate_tag(KEY, LONG * len(updates))


def in_a_child(check):
    if not (child := os.fork()):
        try:
            os._exit(0 if check() else 1)
        finally:
            os._exit(2)
    assert os.waitpid(child, 0)[1] == 0


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_has_threads_and_randomness_of_its_own():
    publics, (out, into) = x25519.public_batch(KEY * 20, threads=2), os.pipe()
    in_a_child(lambda: x25519.public_batch(KEY * 20, threads=2) == publics)
    in_a_child(lambda: os.write(into, sntrup761.keypair()[0][:32]))
    assert os.read(out, 32) != sntrup761.keypair()[0][:32]
    os.close(out)
    os.close(into)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_refuses_a_stream_that_was_half_updated():
    stream = poly1305.Poly1305(KEY)

    def is_refused():
        with pytest.raises(RuntimeError, match="forked during an update"):
            stream.finalize()
        return True

    assert during(partial(stream.update, LONG), partial(in_a_child, is_refused))
