"""ECDH on B-233 and c2tnb191v1: known answers, and calls to time."""

from functools import partial

from limbsmith.crypto import b233, c2tnb191v1
from limbsmith.crypto._probes import Timed

_CURVES = {"b233": b233, "c2tnb191v1": c2tnb191v1}
# Computed by OpenSSL 3.0: secret, its public key, peer, shared secret.
ANSWERS = {
    name: [bytes.fromhex(text) for text in row]
    for name, row in {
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
        compressed = b"\2" + peer[1 : 1 + len(secret)]
        passed[name] = curve.exchange(secret, peer) == curve.exchange(secret, compressed) == shared
        passed[f"{name}_public"] = curve.public(secret) == pub
    return passed


def timed() -> Timed:
    calls: Timed = {}
    for name, curve in _CURVES.items():
        secret, _, peer, _ = ANSWERS[name]
        calls[name] = (partial(curve.exchange, secret, peer), 1)
        calls[f"{name}_public"] = (partial(curve.public, secret), 1)
    return calls
