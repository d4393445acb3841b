"""Curve41417: a published answer, and calls to time."""

from functools import partial

from limbsmith.crypto import curve41417
from limbsmith.crypto._probes import Timed

# The key pair that the curve41417.rs project publishes for the same convention.
SECRET_KEY = bytes.fromhex(
    "3ce9118362d844968a6bbf765bd233b0da3b89044bd8dbc495e2"
    "bc01dcaf1d9a4206d66f9e4cfaa21dad2a0017942681e504b357"
)
PUBLIC_KEY = bytes.fromhex(
    "8b1d999ecba598acb70da4059965e6d12c73c278ef6a58ac45cb"
    "5de5d97cc543ce1d04e2fd8548e41649e8ca32721dba4729a509"
)
_BASE = (34 + 2**415).to_bytes(52, "little")


def check() -> dict[str, bool]:
    other = bytes(range(52))
    agreed = curve41417.exchange(SECRET_KEY, curve41417.public(other))
    return {
        "curve41417": curve41417.exchange(SECRET_KEY, _BASE) == PUBLIC_KEY
        and curve41417.exchange(other, PUBLIC_KEY) == agreed,
        "curve41417_public": curve41417.public(SECRET_KEY) == PUBLIC_KEY,
    }


def timed() -> Timed:
    return {
        "curve41417": (partial(curve41417.exchange, SECRET_KEY, PUBLIC_KEY), 1),
        "curve41417_public": (partial(curve41417.public, SECRET_KEY), 1),
    }
