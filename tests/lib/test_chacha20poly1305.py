"""ChaCha20-Poly1305 on every path, against the known answers and `cryptography`."""

import ctypes
import itertools
import random
from functools import partial

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from limbsmith.crypto._probes.chacha20poly1305 import AD, KEY, NONCE, TAGS, TEXT
from limbsmith.toolchain.compiler import find_compiler
from limbsmith.toolchain.loaded import Loaded, buffer, machine
from limbsmith.toolchain.server import Emulated
from support.builds import choose_without_ifma, fresh_copy, is_slow, status_of
from support.messages import flipped, long_lengths, placed, short_lengths
from support.tools import ROOT, need_stepper, run, tool, vectors

FORGERY, TOO_LONG, LONGEST = -3, -4, 2**38 - 64
ENCRYPT, DECRYPT = (f"limbsmith_chacha20poly1305_{each}" for each in ("encrypt", "decrypt"))
WITH_FEATURES = True
on_one_worker = pytest.mark.xdist_group("library")


def context(ad, nonce, key, place=buffer):
    return place(ad) if ad else 0, len(ad), place(nonce), place(key)


def encrypt(lib, message, *rest, in_place=False, place=buffer):
    """The ciphertext and then the tag."""
    source, tag = place(message), place(bytes(16))
    out = source if in_place else place(b"\xee" * len(message))
    assert status_of(lib.call(ENCRYPT, out, tag, source, len(out), *context(*rest, place))) == 0
    assert in_place or source.raw == message
    return out.raw + tag.raw


def decrypt(lib, sealed, *rest, in_place=False, place=buffer):
    """The status, and what was written."""
    source, tag = place(sealed[:-16]), place(sealed[-16:])
    out = source if in_place else place(b"\xee" * len(source))
    return status_of(lib.call(DECRYPT, out, source, len(out), tag, *context(*rest, place))), out.raw


def check(lib, rng, length, ad_length, *, all_ones=False):
    fill = b"\xff".__mul__ if all_ones else rng.randbytes
    message, ad, nonce, key = map(fill, (length, ad_length, 12, 32))
    expected = ChaCha20Poly1305(key).encrypt(nonce, message, ad)
    how = {"in_place": rng.random() < 0.5, "place": partial(placed, rng) if length else buffer}
    assert encrypt(lib, message, ad, nonce, key, **how) == expected, (length, ad_length)
    assert decrypt(lib, expected, ad, nonce, key, **how) == (0, message), (length, ad_length)


def test_the_answer_of_rfc_8439_and_those_of_the_selftest(lib):
    for times, tag in TAGS.items():
        sealed = encrypt(lib, TEXT * times, AD, NONCE, KEY)
        assert sealed == ChaCha20Poly1305(KEY).encrypt(NONCE, TEXT * times, AD)
        assert sealed[-16:].hex() == tag


def test_the_known_answers(lib):
    for record in vectors("chacha20poly1305.txt"):
        rest, sealed = (record["aad"], record["nonce"], record["key"]), record["ct"] + record["tag"]
        assert encrypt(lib, record["pt"], *rest) == sealed
        assert decrypt(lib, sealed, *rest) == (0, record["pt"])


def test_every_short_length_in_place_or_not(lib, campaign):
    rng = random.Random(20)
    for length in short_lengths(lib, campaign):
        check(lib, rng, length, rng.randrange(40), all_ones=rng.random() < 0.2)


def test_long_messages(lib):
    rng = random.Random(21)
    for length in (3072, 4096, *long_lengths(lib, rng)):
        check(lib, rng, length, 13)


def test_every_short_length_of_associated_data_and_some_long_ones(lib):
    rng = random.Random(22)
    for ad_length in (*range(0, 200, 13 if is_slow(lib) else 1), 1000, 5000):
        check(lib, rng, rng.choice([0, 1, 16, 50, 100, 700]), ad_length)


@pytest.mark.parametrize("in_place", [False, True])
def test_a_forgery_leaves_only_zeros(lib, in_place):
    rng = random.Random(23)
    for length in (1, 77, 3333):
        sealed = ChaCha20Poly1305(KEY).encrypt(NONCE, rng.randbytes(length), AD)
        parts = (sealed[:-16], sealed[-16:], AD, NONCE, KEY)
        for index, part in enumerate(parts):
            altered = flipped(part, rng.randrange(8 * len(part)))
            ct, tag, *rest = *parts[:index], altered, *parts[index + 1 :]
            assert decrypt(lib, ct + tag, *rest, in_place=in_place) == (FORGERY, bytes(length))


def test_decryption_sees_every_byte_of_the_tag(lib):
    tag = ChaCha20Poly1305(KEY).encrypt(NONCE, b"", AD)
    for bit in range(0, 128, 7):
        assert decrypt(lib, flipped(tag, bit), AD, NONCE, KEY) == (FORGERY, b"")


def test_an_output_may_be_the_key_or_the_associated_data(lib):
    for index, length in ((3, 32), (0, 32), (0, 1501)):
        message, ad = (TEXT * 20)[:length], (TEXT * 20)[-length:]
        sealed = ChaCha20Poly1305(KEY).encrypt(NONCE, message, ad)
        rest, tag = context(ad, NONCE, KEY), buffer(bytes(16))
        lib.call(ENCRYPT, rest[index], tag, buffer(message), length, *rest)
        assert rest[index].raw + tag.raw == sealed
        rest = context(ad, NONCE, KEY)
        lib.call(DECRYPT, rest[index], buffer(sealed), length, tag, *rest)
        assert rest[index].raw == message


@pytest.mark.parametrize("length", [LONGEST + 1, 2**63, 2**64 - 1])
def test_a_length_past_the_limit_is_refused_and_touches_nothing(lib, length):
    if isinstance(lib, Emulated) and lib.architecture.pointer_bytes == 4:
        pytest.skip("no length is past the limit")
    out, tag = buffer(b"\xee" * 64), buffer(b"\xee" * 16)
    assert status_of(lib.call(ENCRYPT, out, tag, 0, length, 0, 1, 0, 0)) == TOO_LONG
    assert status_of(lib.call(DECRYPT, out, 0, length, 0, 0, 1, 0, 0)) == TOO_LONG
    assert out.raw + tag.raw == b"\xee" * 80


@pytest.fixture(scope="module")
def stream_library(prefix, tmp_path_factory):
    """With the internal function that expands a seed, as `stream`."""
    source = tmp_path_factory.mktemp("stream") / "stream.c"
    source.write_text(
        '#include "chacha20/chacha20.h"\n'
        "void stream(uint8_t *out, size_t len, const uint8_t *nonce, const uint8_t *key)\n"
        "{ limbsmith_chacha20_stream(out, len, nonce, key); }\n"
    )
    linked = (f"-I{ROOT}/lib/src", source, prefix / "lib/liblimbsmith.a")
    return find_compiler().shared_library(source.with_suffix(".so"), *linked)


@on_one_worker
def test_the_stream_from_block_zero(stream_library):
    lib = Loaded(stream_library, stepped=False)
    expected = (
        Cipher(algorithms.ChaCha20(KEY, bytes(4) + NONCE), None).encryptor().update(bytes(4000))
    )
    for length in (*range(130), *range(1024, 4000, 32)):
        out = buffer(b"\xee" * (length + 1))
        lib.call("stream", out, length, buffer(NONCE), buffer(KEY))
        assert out.raw == expected[:length] + b"\xee"


@on_one_worker
def test_each_instruction_set_runs_code_of_its_own(stream_library, tmp_path):
    """AVX-512 is taken without IFMA too."""
    need_stepper()
    steps, out = [], buffer(bytes(1 << 15))
    for cap in ("portable64", "x86-64", "avx2", ""):
        lib = Loaded(fresh_copy(stream_library, tmp_path, "copy"), stepped=True)
        choose_without_ifma(lib, cap)
        at = ctypes.addressof(out)
        steps.append(machine().call(lib.address("stream"), at, len(out), at, at).steps)
    assert all(more > 1.3 * fewer for more, fewer in itertools.pairwise(steps)), steps


@on_one_worker
def test_the_example(prefix, tmp_path):
    linked = (ROOT / "examples/chacha20poly1305.c", prefix / "lib/liblimbsmith.a")
    run(tool("cc"), "-Wall", "-Werror", "-I", prefix / "include", *linked, "-o", tmp_path / "a")
    assert run(tmp_path / "a") == "Meet at noon.\nrefused\n"
