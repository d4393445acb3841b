"""Fields and curves that have names."""

import re
from dataclasses import dataclass

_P25519 = 2**255 - 19
_P256 = 2**256 - 2**224 + 2**192 + 2**96 - 1
_P448 = 2**448 - 2**224 - 1
_BLS12_381_X = -0xD201000000010000
_BN254_X = 4965661367192848881

_MODULI: dict[tuple[str, ...], int] = {
    ("curve25519", "x25519", "ed25519", "edwards25519"): _P25519,
    ("poly1305",): 2**130 - 5,
    ("curve41417",): 2**414 - 17,
    ("p521", "secp521r1", "e521"): 2**521 - 1,
    ("curve1174",): 2**251 - 9,
    ("p192", "secp192r1", "prime192v1"): 2**192 - 2**64 - 1,
    ("p224", "secp224r1"): 2**224 - 2**96 + 1,
    ("p256", "secp256r1", "prime256v1"): _P256,
    ("p384", "secp384r1"): 2**384 - 2**128 - 2**96 + 2**32 - 1,
    ("secp256k1",): 2**256 - 2**32 - 977,
    ("curve448", "x448", "ed448"): _P448,
    ("bls12381",): (_BLS12_381_X - 1) ** 2 * (_BLS12_381_X**4 - _BLS12_381_X**2 + 1) // 3
    + _BLS12_381_X,
    ("bn254",): 36 * _BN254_X**4 + 36 * _BN254_X**3 + 24 * _BN254_X**2 + 6 * _BN254_X + 1,
}
NAMED_MODULI = {name: modulus for names, modulus in _MODULI.items() for name in names}
AMBIGUOUS_NAMES = {"goldilocks": ("2^64 - 2^32 + 1", "2^448 - 2^224 - 1")}


def name_key(text: str) -> str:
    """The form in which a name is looked up: case and separators do not count."""
    return re.sub(r"[\s_-]", "", text).lower()


@dataclass(frozen=True)
class MontgomeryCurve:
    """The curve y^2 = x^3 + a x^2 + x."""

    modulus: int
    a: int

    @property
    def a24(self) -> int:
        """(a - 2) / 4, the constant of the ladder in RFC 7748."""
        return (self.a - 2) * pow(4, -1, self.modulus) % self.modulus


MONTGOMERY_CURVES = {"curve25519": MontgomeryCurve(_P25519, 486662)}
