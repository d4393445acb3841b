"""Binary fields and rings that have names."""

from limbsmith.fields.binary import BinaryField, lowest_weight_field, polynomial_of
from limbsmith.fields.ntruprime import PARAMETER_SETS
from limbsmith.fields.rings import PolynomialRing

Quotient = BinaryField | PolynomialRing

_WTLS = "wap-wsg-idm-ecid-wtls"
# Where two have one degree, the first is the standard.
_BINARY = {
    (8, 4, 3, 1, 0): "AES Rijndael",
    (128, 7, 2, 1, 0): "GHASH GCM AES-GCM GMAC",
    (128, 127, 126, 121, 0): "POLYVAL AES-GCM-SIV",
    # FIPS 186
    (163, 7, 6, 3, 0): f"B-163 K-163 sect163k1 sect163r1 sect163r2 {_WTLS}3",
    (233, 74, 0): f"B-233 K-233 sect233k1 sect233r1 {_WTLS}10 {_WTLS}11",
    (283, 12, 7, 5, 0): "B-283 K-283 sect283k1 sect283r1",
    (409, 87, 0): "B-409 K-409 sect409k1 sect409r1",
    (571, 10, 5, 2, 0): "B-571 K-571 sect571k1 sect571r1",
    # ANSI X9.62
    (163, 8, 2, 1, 0): f"c2pnb163v1 c2pnb163v2 c2pnb163v3 {_WTLS}5",
    (176, 43, 2, 1, 0): "c2pnb176v1 c2pnb176w1",
    (191, 9, 0): "c2tnb191v1 c2tnb191v2 c2tnb191v3",
    (208, 83, 2, 1, 0): "c2pnb208w1",
    (239, 36, 0): "c2tnb239v1 c2tnb239v2 c2tnb239v3",
    (272, 56, 3, 1, 0): "c2pnb272w1",
    (304, 11, 2, 1, 0): "c2pnb304w1",
    (359, 68, 0): "c2tnb359v1",
    (368, 85, 2, 1, 0): "c2pnb368w1",
    (431, 120, 0): "c2tnb431r1",
    # SEC 2
    (113, 9, 0): f"sect113r1 sect113r2 {_WTLS}1 {_WTLS}4",
    (131, 8, 3, 2, 0): "sect131r1 sect131r2",
    (193, 15, 0): "sect193r1 sect193r2",
    (239, 158, 0): "sect239k1",
}
# Modulo x^n + 1, by q and n.
_NEGACYCLIC = {
    (3329, 256): "ML-KEM Kyber ML-KEM-512 ML-KEM-768 ML-KEM-1024 Kyber512 Kyber768 Kyber1024",
    (8380417, 256): "ML-DSA Dilithium ML-DSA-44 ML-DSA-65 ML-DSA-87",
    (12289, 512): "Falcon-512",
    (12289, 1024): "Falcon-1024",
}

NAMED_QUOTIENTS: dict[Quotient, list[str]] = {
    **{BinaryField(polynomial_of(terms)): names.split() for terms, names in _BINARY.items()},
    **{
        ring: [each.name for each in PARAMETER_SETS if each.ring == ring]
        for ring in (each.ring for each in PARAMETER_SETS)
    },
    **{PolynomialRing(q, n, ((0, -1),)): names.split() for (q, n), names in _NEGACYCLIC.items()},
}


def default_binary_field(m: int) -> BinaryField:
    """GF(2^m) with a standard's polynomial, or else with the one of lowest weight."""
    named = (each for each in NAMED_QUOTIENTS if isinstance(each, BinaryField) and each.bits == m)
    return next(named, None) or lowest_weight_field(m)
