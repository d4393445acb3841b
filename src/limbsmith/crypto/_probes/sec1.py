"""ECDH on the curves of SEC 1: known answers, and calls to time."""

from functools import partial

from limbsmith.crypto import b233, c2tnb191v1, p192, p256
from limbsmith.crypto._probes import BATCH, Timed

_CURVES = {"p256": p256, "p192": p192, "b233": b233, "c2tnb191v1": c2tnb191v1}
# A secret, its public key, a peer and the shared secret.
ANSWERS = {
    name: [bytes.fromhex(text) for text in row]
    for name, row in {
        # NIST's test of the ECC CDH primitive, count 0.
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
        # Computed by OpenSSL 3.0.
        "b233": (
            "00adc85edee063d5587ff304334539c99eec12761ee8acec154c57250059",
            "04016515841f13b7f009f63fca6bd4d9a085aaea56042547d310c77755868f"
            "01dc36c52a47095f4050e06981c975405e1b5d365c99c5f722113245d682",
            "0400fab5d1f90422fef422f9f98b08d0c2363ec2b2a865e063d877aba1c778"
            "0029bd4e7e02323d897fef1de13dc7a154eef18bccea59d99385b0800e70",
            "00a919328400003498ffa466b288bb46d67b051f4c39c721adc357430dcc",
        ),
        "c2tnb191v1": (
            "23f8194922d69bba64eb20be6f8e764fb7f4442491ba5d66",
            "045cc2e005377dd691e1f5f81fd21d5acb3e4376728ad042bf"
            "06621d94c46bf20644f1b95e5698029bf4654f0e26472565",
            "046b133ef2110aa0f9f2843aaaba0dab3c8e7c270353902f05"
            "50a638e72b152456b39e1e1259c1822fce97254273c4db8a",
            "337356db352ce8cc86f522837561cdafaa7f305914305745",
        ),
    }.items()
}


def check() -> dict[str, bool]:
    passed = {}
    for name, curve in _CURVES.items():
        secret, pub, peer, shared = ANSWERS[name]
        # Either point with this x gives the same secret.
        forms = (peer, *(sign + peer[1 : 1 + len(secret)] for sign in (b"\2", b"\3")))
        passed[name] = all(curve.exchange(secret, form) == shared for form in forms)
        passed[f"{name}_public"] = curve.public(secret) == pub
        if hasattr(curve, "exchange_batch"):
            # This fills every lane, and runs past one shared inversion.
            batch = curve.exchange_batch([bytes(len(secret)), *[secret] * 40], [peer] * 41)
            passed[f"{name}_batch"] = batch == [None, *[shared] * 40]
    return passed


def timed() -> Timed:
    calls: Timed = {}
    for name, curve in _CURVES.items():
        secret, _, peer, _ = ANSWERS[name]
        calls[name] = (partial(curve.exchange, secret, peer), 1)
        calls[f"{name}_public"] = (partial(curve.public, secret), 1)
        if hasattr(curve, "exchange_batch"):
            batch = partial(curve.exchange_batch, secret * BATCH, peer * BATCH)
            calls[f"{name}_batch"] = (batch, BATCH)
    return calls
