"""Streamlined NTRU Prime on every path, against the known answers and the specification."""

import ctypes
import hashlib
import random

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from limbsmith.toolchain.loaded import buffer
from support import sntrup
from support.builds import is_slow, status_of
from support.sntrup import SAMPLE_BYTES, SNTRUP761, SNTRUP4591761, VERSIONS, source
from support.tools import vectors

WITH_FEATURES = True
RANDOM_FAILED, FORGERY = -2, -3
Rng = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_size_t, ctypes.c_void_p, ctypes.c_size_t)


class Kem:
    """A version's functions on one path. `read` gives random bytes, or too few to fail."""

    def __init__(self, lib, version):
        self.lib, self.version, self.requests = lib, version, []
        self.public_bytes, self.secret_bytes, self.ciphertext_bytes = version.sizes

    def _call(self, function, sizes, *arguments, read=None):
        def rng(_, out, n):
            self.requests.append(n)
            ctypes.memmove(out, data := read(n), len(data))
            return int(len(data) < n)

        outputs = [buffer(b"\xee" * (size + 1)) for size in sizes]
        name, callback = f"limbsmith_{self.version.name}_{function}", Rng(rng)
        if read:
            if is_slow(self.lib):
                pytest.skip("this path cannot call back into Python")
            name, arguments = (
                f"{name}_with_rng",
                (*arguments, ctypes.cast(callback, ctypes.c_void_p).value, 0),
            )
        status = status_of(self.lib.call(name, *outputs, *arguments))
        assert all(out.raw[-1:] == b"\xee" for out in outputs)
        return status, *(out.raw[:-1] for out in outputs)

    def keypair(self, read=None):
        return self._call("keypair", self.version.sizes[:2], read=read)

    def batch(self, n, read=None):
        return self._call("keypair_batch", [n * x for x in self.version.sizes[:2]], n, read=read)

    def encapsulate(self, pk, read=None):
        return self._call("encapsulate", (self.ciphertext_bytes, 32), buffer(pk), read=read)

    def decapsulate(self, ct, sk):
        return self._call("decapsulate", (32,), buffer(ct), buffer(sk))


@pytest.fixture(params=VERSIONS, ids=lambda version: version.name)
def kem(request, lib):
    return Kem(lib, request.param)


def sample(lib, items):
    return list(items)[-2 if is_slow(lib) else 0 :]


def outcome(ss):
    return (FORGERY, bytes(32)) if ss is None else (0, ss)


def nist_generator(seed):
    """AES-256 in counter mode, as NIST's known-answer tests draw from it."""
    key, counter = bytes(32), 0

    def blocks(n):
        nonlocal counter
        start, counter = counter + 1, counter + -(-n // 16)
        return (
            Cipher(algorithms.AES(key), modes.CTR(start.to_bytes(16))).encryptor().update(bytes(n))
        )

    def update(data):
        nonlocal key, counter
        state = bytes(x ^ y for x, y in zip(blocks(48), data, strict=True))
        key, counter = state[:32], int.from_bytes(state[32:])

    def read(n):
        data = blocks(n)
        update(bytes(48))
        return data

    update(seed)
    return read


@pytest.mark.parametrize("version", VERSIONS, ids=lambda version: version.name)
def test_the_reference_gives_the_known_answers(version):
    for record in vectors(f"{version.name}_random.txt")[-2:]:
        assert version.keypair(source(record["keygen_random"])) == (record["pk"], record["sk"])
        r = version.short(source(record["enc_random"]))
        assert version.encapsulate(record["pk"], r) == (record["ct"], record["ss"])


def test_replayed_randomness_gives_the_known_answers(kem):
    for record in vectors(f"{kem.version.name}_random.txt"):
        kem.requests.clear()
        assert kem.keypair(source(record["keygen_random"])) == (0, record["pk"], record["sk"])
        assert sum(kem.requests) == len(record["keygen_random"])
        read = source(record["enc_random"])
        assert kem.encapsulate(record["pk"], read) == (0, record["ct"], record["ss"])


def test_known_ciphertexts_are_accepted_or_rejected(kem):
    files = ["kat", "random", "reject", *["draft"] * (kem.version is SNTRUP761)]
    for name in files:
        for record in sample(kem.lib, vectors(f"{kem.version.name}_{name}.txt")):
            status = FORGERY if record.get("ok") == b"\0" else 0
            assert kem.decapsulate(record["ct"], record["sk"]) == (status, record["ss"])


def test_nists_generator_gives_the_published_digests(lib):
    kem, seeds, texts = Kem(lib, SNTRUP761), nist_generator(bytes(range(48))), []
    known = vectors("sntrup761_kat.txt")
    for count in range(100):
        read = nist_generator(seed := seeds(48))
        _, pk, sk = kem.keypair(read)
        _, ct, ss = kem.encapsulate(pk, read)
        record = {"seed": seed, "pk": pk, "sk": sk, "ct": ct, "ss": ss}
        assert count >= len(known) or record == known[count]
        lines = (f"{key} = {value.hex().upper()}\n" for key, value in record.items())
        texts.append(f"count = {count}\n{''.join(lines)}")
    for record in vectors("sntrup761_kat_digest.txt"):
        text = "\n".join(texts[: int.from_bytes(record["records"])])
        assert hashlib.sha256(text.encode()).digest() == record["sha256"]


def randomness_for_short(f):
    """Words that the sampler sorts into this order."""
    words = sorted((c == 0, (i << 2) + c + 1) for i, c in enumerate(f))
    return b"".join(word.to_bytes(4, "little") for _, word in words)


def test_given_polynomials_give_the_known_keys_and_ciphertexts(lib):
    kem = Kem(lib, SNTRUP4591761)
    for record in vectors("sntrup4591761_kat.txt"):
        f, g, r = (sntrup.small_of(record[name]) for name in "fgr")
        read = source(sntrup.randomness_for_small(g) + randomness_for_short(f))
        assert kem.keypair(read) == (0, record["pk"], record["sk"])
        read = source(randomness_for_short(r))
        assert kem.encapsulate(record["pk"], read) == (0, record["ct"], record["ss"])


def test_the_systems_randomness_gives_keys_of_the_specified_form(kem):
    (_, pks, sks), version = kem.batch(2), kem.version
    pairs = [(pks[-kem.public_bytes :], sks[-kem.secret_bytes :])]
    pairs += [] if is_slow(kem.lib) else [kem.keypair()[1:]]
    assert len({pks[: kem.public_bytes], *(pk for pk, _ in pairs)}) == len(pairs) + 1
    for pk, sk in pairs:
        f, v = sntrup.small_of(sk), sntrup.small_of(sk[191:])
        h = [3 * (x - sntrup.HALF) for x in version.decode(pk, sntrup.Q)]
        assert sum(map(abs, f)) == sntrup.W
        assert sntrup.times(h, f, sntrup.Q) == sntrup.inverse(v, 3)
        assert sk[382:] == pk + version.rest_of_secret(source(sk[382 + len(pk) :]), pk)
        (status, ct, ss), again = kem.encapsulate(pk), kem.encapsulate(pk)
        assert (status, ss) == outcome(version.decapsulate(ct, sk)) == kem.decapsulate(ct, sk)
        assert ct != again[1]


def test_a_batch_gives_the_keys_of_single_calls_and_draws_again_for_any_factor(kem):
    rng, rest = random.Random(3), kem.version.sizes[1] - kem.version.sizes[0] - 382 - 32
    data = b""
    for factor in (*sntrup.factors_mod3(), None, sntrup.factors_mod3()[0]):
        data += sntrup.randomness_for_small(factor) if factor else b""
        data += rng.randbytes(2 * SAMPLE_BYTES + max(rest, 0))
    read = source(data)
    pks, sks = zip(*(kem.version.keypair(read) for _ in range(5)), strict=True)
    assert kem.batch(5, source(data)) == (0, b"".join(pks), b"".join(sks))
    assert sum(kem.requests) == len(data)
    assert kem.batch(0, source(b"")) == (0, b"", b"")


def test_the_sort_takes_equal_ordered_and_extreme_words(kem):
    rng = random.Random(4)
    pools = ([0], [2**32 - 1], [0, 2**31 - 1, 2**31, 2**32 - 1], range(64), range(2**32))
    lists = [[rng.choice(pool) for _ in range(sntrup.P)] for pool in pools]
    for words in (*lists, sorted(lists[-1]), sorted(lists[-1])[::-1]):
        data = b"".join(word.to_bytes(4, "little") for word in words)
        pk = kem.version.encode([rng.randrange(sntrup.Q) for _ in words], sntrup.Q)
        expected = kem.version.encapsulate(pk, kem.version.short(source(data)))
        assert kem.encapsulate(pk, source(data)) == (0, *expected)


def test_a_failing_source_leaves_only_zeros(kem):
    data = random.Random(5).randbytes(20000)
    for length in (0, 3044, 6087, 6300, 12000):
        zeros = [bytes(2 * size) for size in kem.version.sizes[:2]]
        assert kem.batch(2, source(data[:length])) == (RANDOM_FAILED, *zeros)
    no_inverse = sntrup.randomness_for_small([0] * sntrup.P)
    zeros = [bytes(size) for size in kem.version.sizes[:2]]
    assert kem.keypair(lambda n: no_inverse[:n]) == (RANDOM_FAILED, *zeros)
    failed = kem.encapsulate(bytes(kem.public_bytes), source(data[:3000]))
    assert failed == (RANDOM_FAILED, bytes(kem.ciphertext_bytes), bytes(32))


def test_any_bytes_are_safe_as_a_key_or_a_ciphertext(kem):
    """Only sntrup761 defines what a key that no encoder wrote stands for."""
    rng = random.Random(6)
    for fill in sample(
        kem.lib, (bytes, *[rng.randbytes] * 6, lambda n: b"\xff" * n, rng.randbytes)
    ):
        pk, sk, ct = map(fill, kem.version.sizes)
        assert kem.decapsulate(ct, sk) == outcome(kem.version.decapsulate(ct, sk))
        assert kem.encapsulate(pk)[0] == 0
        if kem.version is SNTRUP761 and not is_slow(kem.lib):
            data = rng.randbytes(SAMPLE_BYTES)
            expected = SNTRUP761.encapsulate(pk, SNTRUP761.short(source(data)))
            assert kem.encapsulate(pk, source(data)) == (0, *expected)


def test_an_output_may_be_an_input(kem):
    pk, sk = kem.version.keypair(sntrup.counting_source())
    name, both, ss = f"limbsmith_{kem.version.name}", buffer(pk), buffer(bytes(32))
    assert status_of(kem.lib.call(f"{name}_encapsulate", both, ss, both)) == 0
    assert kem.version.decapsulate(both.raw[: kem.ciphertext_bytes], sk) == ss.raw
    assert status_of(kem.lib.call(f"{name}_decapsulate", both, both, buffer(sk))) == 0
    assert both.raw[:32] == ss.raw
