import signal

import numpy as np
import pytest
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from limbsmith import crypto
from limbsmith.crypto import sntrup761, x25519

CURVES = [name for name in crypto.__all__ if hasattr(getattr(crypto, name), "exchange_batch")]
KEY = bytes(range(32))


@pytest.mark.parametrize("name", CURVES)
def test_threads_and_packing_change_no_result(name, draw):
    curve = getattr(crypto, name)
    peers, secrets = map(list, zip(*(curve.keypair(rng=draw) for _ in range(43)), strict=True))
    peers.reverse()
    expected = list(map(curve.exchange, secrets, peers))
    for failing in (0, 15, 16, 42):
        peers[failing], expected[failing] = bytes(curve.PUBLIC_BYTES), None
    matrix = np.frombuffer(b"".join(peers), "u1").reshape(43, -1)
    for threads in (1, 2, np.int8(3), 10**30):
        assert curve.exchange_batch(secrets, iter(peers), threads=threads) == expected
        assert curve.exchange_batch(b"".join(secrets), matrix, threads=threads) == expected
    assert curve.exchange_batch(secrets[1:2], peers[1:2], threads=4) == expected[1:2]
    assert curve.exchange_batch(b"", (), threads=4) == []


@pytest.mark.parametrize("threads", [1, 2])
def test_a_batch_of_several_rounds_keeps_its_order(threads, draw):
    secrets = [draw(32) for _ in range(11)]
    keys = [X25519PrivateKey.from_private_bytes(x).public_key().public_bytes_raw() for x in secrets]
    assert x25519.public_batch(bytearray().join(secrets * 381), threads=threads) == keys * 381


def test_key_pairs_from_threads_all_work_and_differ():
    pairs = sntrup761.keypair_batch(19, threads=3)
    assert len(dict(pairs)) == 19
    for public, secret in pairs:
        ciphertext, shared = sntrup761.encapsulate(public)
        assert sntrup761.decapsulate(ciphertext, secret) == shared


def test_a_generator_may_reuse_its_buffer(draw):
    secrets, buffer = [draw(32) for _ in range(70)], bytearray(32)

    def refilled():
        for buffer[:] in secrets:
            yield buffer

    publics = list(map(x25519.public, secrets))
    assert x25519.public_batch(refilled()) == publics
    assert x25519.public_batch(np.array(secrets, object)) == publics


@pytest.mark.parametrize(
    ("threads", "error", "cause"),
    [
        (0, ValueError, "at least 1, not 0"),
        (-(10**30), ValueError, "at least 1"),
        (2.0, TypeError, "an integer, not float"),
        (None, TypeError, "an integer, not NoneType"),
        (True, TypeError, "an integer, not bool"),
    ],
)
def test_threads_are_checked_before_anything_is_read(threads, error, cause):
    unread = iter([KEY])
    for call in (
        lambda: x25519.public_batch(unread, threads=threads),
        lambda: x25519.exchange_batch([], [], threads=threads),
        lambda: sntrup761.keypair_batch(0, threads=threads),
    ):
        with pytest.raises(error, match=f"threads must be {cause}"):
            call()
    assert list(unread) == [KEY]


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: x25519.public_batch(bytes(33)), ValueError, "multiple of 32 bytes, not 33"),
        (
            lambda: x25519.public_batch(""),
            TypeError,
            "secrets must be .* iterable of them, not str",
        ),
        (lambda: x25519.exchange_batch(KEY, 1), TypeError, "peers must be .*, not int"),
        (lambda: x25519.exchange_batch(KEY * 2, [KEY]), ValueError, "2 secrets but 1 peers"),
        (lambda: x25519.public_batch(np.zeros((4, 64), "u1")[:, :32]), ValueError, "contiguous"),
        (lambda: x25519.public_batch(bytes(32 // n) for n in (1, 0)), ZeroDivisionError, "zero"),
        (lambda: sntrup761.keypair_batch(1.0), TypeError, "key pairs must be an integer"),
        (lambda: sntrup761.keypair_batch(10**30), MemoryError, None),
    ],
)
def test_bad_batches_are_refused(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def test_a_signal_stops_a_long_batch():
    def interrupt(*_):
        raise TimeoutError

    # Unless the batch heeds it, the handler runs when the batch is over and extend has its list.
    results, secrets = [], bytes(32 * 200_000)
    previous = signal.signal(signal.SIGVTALRM, interrupt)
    try:
        with pytest.raises(TimeoutError):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
            results.extend(map(x25519.public_batch, [secrets]))
    finally:
        signal.signal(signal.SIGVTALRM, previous)
    assert not results
