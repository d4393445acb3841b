"""X448: the answers of RFC 7748, and a call to time."""

from functools import partial

from limbsmith.crypto import x448
from limbsmith.crypto._probes import Timed

_SECRET = bytes.fromhex(
    "9a8f4925d1519f5775cf46b04b5800d4ee9ee8bae8bc5565d498c28d"
    "d9c9baf574a9419744897391006382a6f127ab1d9ac2d8c0a598726b"
)
_PUBLIC = bytes.fromhex(
    "9b08f7cc31b7e3e67d22d5aea121074a273bd2b83de09c63faa73d2c"
    "22c5d9bbc836647241d953d40c5b12da88120d53177f80e532c41fa0"
)


def check() -> dict[str, bool]:
    other = bytes(range(56))
    agreed = x448.exchange(_SECRET, x448.public(other)) == x448.exchange(other, _PUBLIC)
    return {"x448": agreed, "x448_public": x448.public(_SECRET) == _PUBLIC}


def timed() -> Timed:
    return {"x448": (partial(x448.exchange, _SECRET, _PUBLIC), 1)}
