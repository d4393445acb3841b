"""ECDH on P-256 and P-192: published answers, and calls to time."""

from functools import partial
from types import ModuleType

from limbsmith.crypto import p192, p256
from limbsmith.crypto._probes import BATCH, Timed

# NIST's test of the ECC CDH primitive, count 0: secret, its public key, peer, shared secret.
ANSWERS = {
    name: [bytes.fromhex(text) for text in row]
    for name, row in {
        "p256": (
            "7d7dc5f71eb29ddaf80d6214632eeae03d9058af1fb6d22ed80badb62bc1a534",
            "04ead218590119e8876b29146ff89ca61770c4edbbf97d38ce385ed281d8a6b230"
            "28af61281fd35e2fa7002523acc85a429cb06ee6648325389f59edfce1405141",
            "04700c48f77f56584c5cc632ca65640db91b6bacce3a4df6b42ce7cc838833d287"
            "db71e509e3fd9b060ddb20ba5c51dcc5948d46fbf640dfe0441782cab85fa4ac",
            "46fc62106420ff012e54a434fbdd2d25ccc5852060561e68040dd7778997bd7b",
        ),
        "p192": (
            "f17d3fea367b74d340851ca4270dcb24c271f445bed9d527",
            "04b15053401f57285637ec324c1cd2139e3a67de3739234b37"
            "f269c158637482aad644cd692dd1d3ef2c8a7c49e389f7f6",
            "0442ea6dd9969dd2a61fea1aac7f8e98edcc896c6e55857cc0"
            "dfbe5d7c61fac88b11811bde328e8a0d12bf01a9d204b523",
            "803d8ab2e5b6e6fca715737c3a82f7ce3c783124f6d51cd0",
        ),
    }.items()
}


def _check(name: str, curve: ModuleType) -> dict[str, bool]:
    secret, pub, peer, shared = ANSWERS[name]
    compressed = bytes([2 + peer[-1] % 2]) + peer[1 : 1 + len(secret)]
    # This fills every lane, and runs past one shared inversion.
    batch = curve.exchange_batch([bytes(len(secret)), *[secret] * 40], [peer] * 41)
    return {
        name: curve.exchange(secret, peer) == curve.exchange(secret, compressed) == shared,
        f"{name}_public": curve.public(secret) == pub,
        f"{name}_batch": batch == [None, *[shared] * 40],
    }


def check() -> dict[str, bool]:
    return _check("p256", p256) | _check("p192", p192)


def timed() -> Timed:
    calls: Timed = {}
    for name, curve in (("p256", p256), ("p192", p192)):
        secret, _, peer, _ = ANSWERS[name]
        calls |= {
            name: (partial(curve.exchange, secret, peer), 1),
            f"{name}_public": (partial(curve.public, secret), 1),
            f"{name}_batch": (partial(curve.exchange_batch, secret * BATCH, peer * BATCH), BATCH),
        }
    return calls
