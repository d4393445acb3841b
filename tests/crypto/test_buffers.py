import array
import contextlib
import ctypes
import mmap
import tracemalloc

import numpy as np
import pytest

from limbsmith.crypto import chacha20poly1305, ed25519, poly1305, wipe, x25519

KEY, NONCE, LONG = bytes(range(32)), bytes(12), 1 << 18


def mapped(data):
    memory = mmap.mmap(-1, len(data))
    memory.write(data)
    return memory


KINDS = {
    "bytes": bytes,
    "bytearray": bytearray,
    "memoryview": lambda data: memoryview(b"ab" + data)[2:],
    "read-only view": lambda data: memoryview(bytearray(data)).toreadonly(),
    "array": lambda data: array.array("I", data),
    "mmap": mapped,
    "ctypes": lambda data: (ctypes.c_uint8 * len(data)).from_buffer_copy(data),
    "read-only matrix": lambda data: np.frombuffer(data, ">f4").reshape(2, -1, 2),
    "dates": lambda data: np.frombuffer(data, "M8[s]").copy(),
    "records": lambda data: np.frombuffer(data, [("One", "u4"), ("Other", "i4")]),
}
each_kind = pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)


def allocated(call, *arguments):
    """The most bytes that the call held at once."""
    tracemalloc.start()
    try:
        with contextlib.suppress(ed25519.InvalidSignatureError):
            call(*arguments)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_every_kind_of_buffer_is_read_as_its_bytes(reader, draw):
    message = draw(96)
    assert {name: reader(kind(message)) for name, kind in KINDS.items()} == dict.fromkeys(
        KINDS, reader(message)
    )
    assert reader(np.empty((0, 3))) == reader(bytearray()) == reader(b"") != reader(message)


@each_kind
def test_keys_and_batches_may_be_any_buffer(kind, draw):
    secrets = [draw(32) for _ in range(3)]
    publics = [x25519.public(secret) for secret in secrets]
    assert x25519.public_batch(map(kind, secrets)) == publics
    assert x25519.public_batch(kind(b"".join(secrets))) == publics
    assert x25519.public(kind(secrets[0])) == publics[0]
    sealed = chacha20poly1305.encrypt(KEY, b"", NONCE, KEY)
    assert chacha20poly1305.decrypt(kind(sealed), b"", NONCE, kind(KEY)) == KEY


@each_kind
def test_a_message_is_not_copied(kind):
    message = kind(bytes(LONG))
    sealed = kind(chacha20poly1305.encrypt(message, message, NONCE, KEY))
    small = LONG // 16
    assert allocated(poly1305.mac, message, KEY) < small
    assert allocated(poly1305.verify, poly1305.mac(message, KEY), message, KEY) < small
    assert allocated(poly1305.Poly1305(KEY).update, message) < small
    assert allocated(ed25519.verify, bytes(64), message, KEY) < small
    assert LONG < allocated(chacha20poly1305.encrypt, message, message, NONCE, KEY) < LONG + small
    assert LONG < allocated(chacha20poly1305.decrypt, sealed, message, NONCE, KEY) < LONG + small


@pytest.mark.parametrize("name", KINDS)
def test_signing_copies_just_what_could_change(name):
    copied = allocated(ed25519.SigningKey(KEY).sign, KINDS[name](bytes(LONG))) >= LONG
    assert copied == (name not in ("bytes", "memoryview"))


@pytest.mark.parametrize(
    ("bad", "error", "cause"),
    [
        ("text", TypeError, "must be a bytes-like object, not str"),
        (np.str_("text"), TypeError, "must be a bytes-like object, not str_"),
        (32, TypeError, "must be a bytes-like object, not int"),
        (None, TypeError, "must be a bytes-like object, not NoneType"),
        (np.array([b"a"], object), TypeError, "not Python objects"),
        (np.zeros(2, [("a", "u1"), ("b", "O")]), TypeError, "not Python objects"),
        (np.array(["text"], np.dtypes.StringDType()), TypeError, "not Python objects"),
        (memoryview(bytes(64))[::2], ValueError, "must be contiguous"),
        (memoryview(bytes(32))[::-1], ValueError, "must be contiguous"),
        (np.zeros((4, 8), "u1").T, ValueError, "must be contiguous, in C order"),
    ],
)
def test_what_is_not_a_run_of_bytes_is_refused(bad, error, cause):
    for label, call in (
        ("message", lambda: poly1305.mac(bad, KEY)),
        ("key", lambda: poly1305.Poly1305(bad)),
        ("seed", lambda: ed25519.SigningKey(bad)),
        ("peer", lambda: x25519.exchange(KEY, bad)),
        ("secret 1", lambda: x25519.public_batch([KEY, bad])),
    ):
        with pytest.raises(error, match=f"^{label} .*{cause}|^{label} {cause}"):
            call()


def test_a_buffer_is_given_back_after_a_failure_too():
    data = bytearray(32)
    for call in (
        lambda: poly1305.mac(data, b"short"),
        lambda: poly1305.verify(data, data, data),
        lambda: poly1305.verify(bytes(range(16)), data, data),
        lambda: ed25519.verify(bytes(64), data, data),
        lambda: chacha20poly1305.decrypt(b"", data, NONCE, data),
        lambda: x25519.exchange_batch(data, []),
        lambda: x25519.exchange_batch([data], [data, b""]),
    ):
        with pytest.raises(ValueError):
            call()
        data.extend(bytes(1000))
        del data[32:]


def test_wipe_zeroes_only_what_may_be_written():
    data = bytearray(b"abcdef")
    wipe(memoryview(data)[1:-1])
    assert data == b"a\0\0\0\0f"
    for fixed in (b"key", memoryview(data).toreadonly()):
        with pytest.raises(TypeError, match="buffer must be writable"):
            wipe(fixed)
