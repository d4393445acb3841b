"""Streamlined NTRU Prime: answers from fixed random bytes, and calls to time."""

from ctypes import CFUNCTYPE, c_int, c_size_t, c_void_p, create_string_buffer, memmove
from functools import partial

from limbsmith.crypto._library import library
from limbsmith.crypto._probes import Timed

_KEYS = 32
_ROOM = 2048
# The shared secrets that the specifications give for `counting`, worked out on python-flint.
ANSWERS = {
    "sntrup761": "a41b73a44406999dfa432efae09ce70db7fc199a3391df5280f777ee69be9ff7",
    "sntrup4591761": "ccb145e773ffdfcf9554c4fbd8397e3b6bfeb5b5b2f9358a4fc3af9e777aff8c",
}


def _gives_its_answer(name: str) -> bool:
    state = 1

    def counting(_: int, out: int, n: int) -> int:
        nonlocal state
        data = bytes((state := (state * 1103515245 + 12345) % 2**32) >> 24 for _ in range(n))
        memmove(out, data, n)
        return 0

    lib, rng = library(), CFUNCTYPE(c_int, c_void_p, c_void_p, c_size_t)(counting)
    pk, sk, ct = (create_string_buffer(_ROOM) for _ in range(3))
    sent, received = create_string_buffer(32), create_string_buffer(32)
    lib[f"limbsmith_{name}_keypair_with_rng"](pk, sk, rng, None)
    lib[f"limbsmith_{name}_encapsulate_with_rng"](ct, sent, pk, rng, None)
    lib[f"limbsmith_{name}_decapsulate"](received, ct, sk)
    return sent.raw.hex() == received.raw.hex() == ANSWERS[name]


def check() -> dict[str, bool]:
    return {name: _gives_its_answer(name) for name in ANSWERS}


def timed() -> Timed:
    lib, ct, ss = library(), create_string_buffer(_ROOM), create_string_buffer(32)
    pks, sks = create_string_buffer(_KEYS * _ROOM), create_string_buffer(_KEYS * _ROOM)
    batch = partial(lib.limbsmith_sntrup761_keypair_batch, pks, sks, c_size_t(_KEYS))
    return {
        "sntrup761_keypair": (partial(lib.limbsmith_sntrup761_keypair, pks, sks), 1),
        "sntrup761_keypair_batch": (batch, _KEYS),
        "sntrup761_encapsulate": (partial(lib.limbsmith_sntrup761_encapsulate, ct, ss, pks), 1),
        "sntrup761_decapsulate": (partial(lib.limbsmith_sntrup761_decapsulate, ss, ct, sks), 1),
    }
