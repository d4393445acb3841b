"""Streamlined NTRU Prime: answers from fixed random bytes, and calls to time."""

from functools import partial

from limbsmith.crypto import sntrup761, sntrup4591761
from limbsmith.crypto._probes import Timed

_KEYS = 32
_KEMS = {"sntrup761": sntrup761, "sntrup4591761": sntrup4591761}
# The shared secrets that the specifications give for `counting`, worked out on python-flint.
ANSWERS = {
    "sntrup761": "a41b73a44406999dfa432efae09ce70db7fc199a3391df5280f777ee69be9ff7",
    "sntrup4591761": "ccb145e773ffdfcf9554c4fbd8397e3b6bfeb5b5b2f9358a4fc3af9e777aff8c",
}


def _gives_its_answer(name: str) -> bool:
    kem, state = _KEMS[name], 1

    def counting(n: int) -> bytes:
        nonlocal state
        return bytes((state := (state * 1103515245 + 12345) % 2**32) >> 24 for _ in range(n))

    pk, sk = kem.keypair(rng=counting)
    ct, sent = kem.encapsulate(pk, rng=counting)
    try:
        received = kem.decapsulate(ct, sk)
    except ValueError:
        return False
    return bool(sent.hex() == received.hex() == ANSWERS[name])


def check() -> dict[str, bool]:
    return {name: _gives_its_answer(name) for name in ANSWERS}


def timed() -> Timed:
    calls: Timed = {}
    for name, kem in _KEMS.items():
        pk, sk = kem.keypair()
        calls |= {
            f"{name}_keypair": (kem.keypair, 1),
            f"{name}_keypair_batch": (partial(kem.keypair_batch, _KEYS), _KEYS),
            f"{name}_encapsulate": (partial(kem.encapsulate, pk), 1),
            f"{name}_decapsulate": (partial(kem.decapsulate, kem.encapsulate(pk)[0], sk), 1),
        }
    return calls
