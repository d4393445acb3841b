"""Both versions of Streamlined NTRU Prime from their specifications, on python-flint."""

import hashlib
import io

from flint import nmod_poly

P, Q, W, HALF = 761, 4591, 286, 2295
SAMPLE_BYTES = 4 * P


def _modulus(m):
    return nmod_poly([-1, -1, *[0] * (P - 2), 1], m)


def _centred(x, m):
    coefficients = [*map(int, (x % _modulus(m)).coeffs()), *[0] * P][:P]
    return [(c + m // 2) % m - m // 2 for c in coefficients]


def times(a, b, m):
    return _centred(nmod_poly(a, m) * nmod_poly(b, m), m)


def inverse(a, m):
    divisor, factor, _ = nmod_poly(a, m).xgcd(_modulus(m))
    return _centred(factor, m) if divisor.is_one() else None


def factors_mod3():
    return [_centred(factor, 3) for factor, _ in _modulus(3).factor()[1]]


def _words(read):
    data = read(SAMPLE_BYTES)
    return [int.from_bytes(data[i : i + 4], "little") for i in range(0, SAMPLE_BYTES, 4)]


def small_bytes(f):
    return sum(c + 1 << 2 * i for i, c in enumerate(f)).to_bytes(191, "little")


def small_of(data):
    return [(data[i // 4] >> 2 * (i % 4) & 3) - 1 for i in range(P)]


def randomness_for_small(g):
    return b"".join(((c + 1) * 2**30 // 3 + 1).to_bytes(4, "little") for c in g)


def source(data):
    return io.BytesIO(data).read


def counting_source():
    """The top bytes of a linear congruential sequence, which C can make in two lines."""
    state = 1

    def read(n):
        nonlocal state
        return bytes((state := (state * 1103515245 + 12345) % 2**32) >> 24 for _ in range(n))

    return read


class _Version:
    def short(self, read):
        words = [x & ~1 if i < W else x & ~2 | 1 for i, x in enumerate(_words(read))]
        return [x % 4 - 1 for x in sorted(words, key=lambda x: x ^ self.sign_bit)]

    def keypair(self, read):
        v = None
        while v is None:
            g = [3 * (x % 2**30) // 2**30 - 1 for x in _words(read)]
            v = inverse(g, 3)
        f = self.short(read)
        h = times(g, inverse([3 * c for c in f], Q), Q)
        pk = self.encode([c + HALF for c in h], Q)
        return pk, small_bytes(f) + small_bytes(v) + pk + self.rest_of_secret(read, pk)

    def encrypt(self, r, pk):
        c = times([x - HALF for x in self.decode(pk, Q)], r, Q)
        return self.encode([(x + HALF + 1) // 3 for x in c], 1531)

    def decrypt(self, rounded, sk):
        c = [3 * (3 * x - HALF) for x in self.decode(rounded, 1531)]
        return times(times(c, small_of(sk), Q), small_of(sk[191:]), 3)


def _shed(m, least):
    count = 0
    while m >= least:
        m, count = -(-m // 256), count + 1
    return m, count


def _encode(digits, radices):
    if len(digits) == 1:
        return digits[0].to_bytes(_shed(radices[0], 2)[1], "little")
    out, rest, left = b"", [], []
    for i in range(0, len(digits) - 1, 2):
        m, count = _shed(radices[i] * radices[i + 1], 16384)
        high, low = divmod(digits[i] + radices[i] * digits[i + 1], 256**count)
        out, rest, left = out + low.to_bytes(count, "little"), [*rest, high], [*left, m]
    odd = len(digits) & ~1
    return out + _encode(rest + digits[odd:], left + radices[odd:])


def _decode(read, radices):
    if len(radices) == 1:
        return [int.from_bytes(read(), "little") % radices[0]]
    pairs = list(zip(radices[::2], radices[1::2], strict=False))
    sheds = [_shed(a * b, 16384) for a, b in pairs]
    lows = [int.from_bytes(read(count), "little") for _, count in sheds]
    rest = _decode(read, [m for m, _ in sheds] + radices[2 * len(pairs) :])
    digits = []
    for (a, b), (_, count), low, high in zip(pairs, sheds, lows, rest, strict=False):
        digits += [(low + 256**count * high) % a, (low + 256**count * high) // a % b]
    return digits + rest[len(pairs) :]


def _hash(prefix, data):
    return hashlib.sha512(bytes([prefix]) + data).digest()[:32]


class Sntrup761(_Version):
    name, sizes, sign_bit = "sntrup761", (1158, 1763, 1039), 0

    def encode(self, digits, m):
        return _encode(digits, [m] * P)

    def decode(self, data, m):
        return _decode(source(data), [m] * P)

    def rest_of_secret(self, read, pk):
        return read(191) + _hash(4, pk)

    def _hide(self, r, pk, cache):
        return self.encrypt(r, pk) + _hash(2, _hash(3, small_bytes(r)) + cache)

    def encapsulate(self, pk, r):
        ct = self._hide(r, pk, _hash(4, pk))
        return ct, _hash(1, _hash(3, small_bytes(r)) + ct)

    def decapsulate(self, ct, sk):
        r = self.decrypt(ct[:1007], sk)
        r = r if sum(map(abs, r)) == W else [1] * W + [0] * (P - W)
        if self._hide(r, sk[382:1540], sk[1731:]) == ct:
            return _hash(1, _hash(3, small_bytes(r)) + ct)
        return _hash(0, _hash(3, sk[1540:1731]) + ct)


class Sntrup4591761(_Version):
    name, sizes, sign_bit = "sntrup4591761", (1218, 1600, 1047), 2**31

    def _grouping(self, m):
        """The base, the digits and the bytes in a group, and the bytes in all."""
        return (6144, 5, 8, 1218) if m == Q else (1536, 3, 4, 1015)

    def encode(self, digits, m):
        base, count, size, total = self._grouping(m)
        groups = (digits[i : i + count] for i in range(0, P, count))
        numbers = (sum(x * base**i for i, x in enumerate(group)) for group in groups)
        return b"".join(number.to_bytes(size, "little") for number in numbers)[:total]

    def decode(self, data, m):
        base, count, size, total = self._grouping(m)
        numbers = (int.from_bytes(data[i : i + size], "little") for i in range(0, total, size))
        return [number // base**i % base for number in numbers for i in range(count)][:P]

    def rest_of_secret(self, read, pk):
        return b""

    def encapsulate(self, pk, r):
        digest = hashlib.sha512(small_bytes(r)).digest()
        return digest[:32] + self.encrypt(r, pk), digest[32:]

    def decapsulate(self, ct, sk):
        """None for a refusal."""
        r = self.decrypt(ct[32:], sk)
        again, ss = self.encapsulate(sk[382:], r)
        return ss if sum(map(abs, r)) == W and again == ct else None


VERSIONS = SNTRUP761, SNTRUP4591761 = Sntrup761(), Sntrup4591761()
