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


def _calls(name: str) -> Timed:
    lib, ct, ss = library(), create_string_buffer(_ROOM), create_string_buffer(32)
    pks, sks = create_string_buffer(_KEYS * _ROOM), create_string_buffer(_KEYS * _ROOM)
    arguments = {
        "keypair": (pks, sks),
        "keypair_batch": (pks, sks, c_size_t(_KEYS)),
        "encapsulate": (ct, ss, pks),
        "decapsulate": (ss, ct, sks),
    }
    return {
        f"{name}_{function}": (
            partial(lib[f"limbsmith_{name}_{function}"], *given),
            _KEYS if function == "keypair_batch" else 1,
        )
        for function, given in arguments.items()
    }


def timed() -> Timed:
    return {key: call for name in ANSWERS for key, call in _calls(name).items()}
