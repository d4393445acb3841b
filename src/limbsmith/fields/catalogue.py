"""Fields and curves that have names."""

from dataclasses import dataclass
from math import isqrt, prod


@dataclass(frozen=True)
class Entry:
    """A named prime. For a curve, `order` is that of its large prime subgroup, where listed.

    Libraries disagree on which field of an `embedded` curve is called Fp or Fr, because its base
    field is another curve's scalar field.
    """

    names: tuple[str, ...]
    modulus: int
    order: int | None = None
    embedded: bool = False


def _hex(*lines: str) -> int:
    return int("".join(lines), 16)


def _bn(x: int) -> tuple[int, int]:
    """The modulus and order of the Barreto-Naehrig curve with seed x."""
    order = 36 * x**4 + 36 * x**3 + 18 * x**2 + 6 * x + 1
    return order + 6 * x**2, order


def _bls(degree: int, x: int) -> tuple[int, int]:
    """The modulus and order of the Barreto-Lynn-Scott curve of degree 12 or 24 with seed x."""
    order = x ** (degree // 3) - x ** (degree // 6) + 1
    return (x - 1) ** 2 * order // 3 + x, order


def _odd_primes(last: int) -> list[int]:
    return [n for n in range(3, last + 1) if all(n % d for d in range(2, isqrt(n) + 1))]


_P25519 = 2**255 - 19
_BN254_P, _BN254_R = _bn(4965661367192848881)
_BLS12_381_P, _BLS12_381_R = _bls(12, -0xD201000000010000)
_BLS12_377_P, _BLS12_377_R = _bls(12, 0x8508C00000000001)
_PALLAS = 2**254 + 45560315531419706090280762371685220353
_VESTA = 2**254 + 45560315531506369815346746415080538113

CATALOGUE = (
    # Montgomery and Edwards curves
    Entry(
        ("Curve25519", "X25519", "Ed25519", "edwards25519", "ristretto255", "p25519"),
        _P25519,
        2**252 + 27742317777372353535851937790883648493,
    ),
    Entry(
        ("Curve448", "X448", "Ed448", "edwards448", "Ed448-Goldilocks", "decaf448", "p448"),
        2**448 - 2**224 - 1,
        2**446 - 0x8335DC163BB124B65129C96FDE933D8D723A70AADC873D6D54A7BB0D,
    ),
    Entry(("Curve41417",), 2**414 - 17),
    Entry(("Curve1174",), 2**251 - 9),
    Entry(("M-221",), 2**221 - 3),
    Entry(("E-222",), 2**222 - 117),
    Entry(("E-382",), 2**382 - 105),
    Entry(("M-383",), 2**383 - 187),
    Entry(("Curve383187",), 2**383 - 187),
    Entry(("M-511",), 2**511 - 187),
    Entry(("E-521",), 2**521 - 1),
    # NIST, SEC 2, ANSI X9.62, Brainpool and national standards
    Entry(
        ("P-192", "secp192r1", "prime192v1"),
        2**192 - 2**64 - 1,
        0xFFFFFFFFFFFFFFFFFFFFFFFF99DEF836146BC9B1B4D22831,
    ),
    Entry(
        ("P-224", "secp224r1"),
        2**224 - 2**96 + 1,
        0xFFFFFFFFFFFFFFFFFFFFFFFFFFFF16A2E0B8F03E13DD29455C5C2A3D,
    ),
    Entry(
        ("P-256", "secp256r1", "prime256v1"),
        2**256 - 2**224 + 2**192 + 2**96 - 1,
        0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551,
    ),
    Entry(
        ("P-384", "secp384r1"),
        2**384 - 2**128 - 2**96 + 2**32 - 1,
        _hex(
            "FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFC7634D81F4372DDF581A",
            "0DB248B0A77AECEC196ACCC52973",
        ),
    ),
    Entry(
        ("P-521", "secp521r1"),
        2**521 - 1,
        _hex(
            "1FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFA5",
            "1868783BF2F966B7FCC0148F709A5D03BB5C9B8899C47AEBB6FB71E91386409",
        ),
    ),
    Entry(("secp112r1",), (2**128 - 3) // 76439, 0xDB7C2ABF62E35E7628DFAC6561C5),
    Entry(("secp112r2",), (2**128 - 3) // 76439, 0x36DF0AAFD8B8D7597CA10520D04B),
    Entry(("secp128r1",), 2**128 - 2**97 - 1, 0xFFFFFFFE0000000075A30D1B9038A115),
    Entry(("secp128r2",), 2**128 - 2**97 - 1, 0x3FFFFFFF7FFFFFFFBE0024720613B5A3),
    Entry(("secp160k1",), 2**160 - 2**32 - 21389, 0x100000000000000000001B8FA16DFAB9ACA16B6B3),
    Entry(("secp160r1",), 2**160 - 2**31 - 1, 0x100000000000000000001F4C8F927AED3CA752257),
    Entry(("secp160r2",), 2**160 - 2**32 - 21389, 0x100000000000000000000351EE786A818F3A1A16B),
    Entry(
        ("secp192k1",), 2**192 - 2**32 - 4553, 0xFFFFFFFFFFFFFFFFFFFFFFFE26F2FC170F69466A74DEFD8D
    ),
    Entry(
        ("secp224k1",),
        2**224 - 2**32 - 6803,
        0x10000000000000000000000000001DCE8D2EC6184CAF0A971769FB1F7,
    ),
    Entry(
        ("secp256k1",),
        2**256 - 2**32 - 977,
        0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141,
    ),
    Entry(("prime192v2",), 2**192 - 2**64 - 1, 0xFFFFFFFFFFFFFFFFFFFFFFFE5FB1A724DC80418648D8DD31),
    Entry(("prime192v3",), 2**192 - 2**64 - 1, 0xFFFFFFFFFFFFFFFFFFFFFFFF7A62D031C83F4294F640EC13),
    Entry(
        ("prime239v1",),
        2**239 - 2**143 - 2**95 + 2**47 - 1,
        0x7FFFFFFFFFFFFFFFFFFFFFFF7FFFFF9E5E9A9F5D9071FBD1522688909D0B,
    ),
    Entry(
        ("prime239v2",),
        2**239 - 2**143 - 2**95 + 2**47 - 1,
        0x7FFFFFFFFFFFFFFFFFFFFFFF800000CFA7E8594377D414C03821BC582063,
    ),
    Entry(
        ("prime239v3",),
        2**239 - 2**143 - 2**95 + 2**47 - 1,
        0x7FFFFFFFFFFFFFFFFFFFFFFF7FFFFF975DEB41B3A6057C3C432146526551,
    ),
    Entry(
        ("brainpoolP160r1", "brainpoolP160t1", "brainpoolP160"),
        0xE95E4A5F737059DC60DFC7AD95B3D8139515620F,
        0xE95E4A5F737059DC60DF5991D45029409E60FC09,
    ),
    Entry(
        ("brainpoolP192r1", "brainpoolP192t1", "brainpoolP192"),
        0xC302F41D932A36CDA7A3463093D18DB78FCE476DE1A86297,
        0xC302F41D932A36CDA7A3462F9E9E916B5BE8F1029AC4ACC1,
    ),
    Entry(
        ("brainpoolP224r1", "brainpoolP224t1", "brainpoolP224"),
        0xD7C134AA264366862A18302575D1D787B09F075797DA89F57EC8C0FF,
        0xD7C134AA264366862A18302575D0FB98D116BC4B6DDEBCA3A5A7939F,
    ),
    Entry(
        ("brainpoolP256r1", "brainpoolP256t1", "brainpoolP256"),
        0xA9FB57DBA1EEA9BC3E660A909D838D726E3BF623D52620282013481D1F6E5377,
        0xA9FB57DBA1EEA9BC3E660A909D838D718C397AA3B561A6F7901E0E82974856A7,
    ),
    Entry(
        ("brainpoolP320r1", "brainpoolP320t1", "brainpoolP320"),
        0xD35E472036BC4FB7E13C785ED201E065F98FCFA6F6F40DEF4F92B9EC7893EC28FCD412B1F1B32E27,
        0xD35E472036BC4FB7E13C785ED201E065F98FCFA5B68F12A32D482EC7EE8658E98691555B44C59311,
    ),
    Entry(
        ("brainpoolP384r1", "brainpoolP384t1", "brainpoolP384"),
        _hex(
            "8CB91E82A3386D280F5D6F7E50E641DF152F7109ED5456B412B1DA197FB71123ACD3",
            "A729901D1A71874700133107EC53",
        ),
        _hex(
            "8CB91E82A3386D280F5D6F7E50E641DF152F7109ED5456B31F166E6CAC0425A7CF3A",
            "B6AF6B7FC3103B883202E9046565",
        ),
    ),
    Entry(
        ("brainpoolP512r1", "brainpoolP512t1", "brainpoolP512"),
        _hex(
            "AADD9DB8DBE9C48B3FD4E6AE33C9FC07CB308DB3B3C9D20ED6639CCA703308717D4D",
            "9B009BC66842AECDA12AE6A380E62881FF2F2D82C68528AA6056583A48F3",
        ),
        _hex(
            "AADD9DB8DBE9C48B3FD4E6AE33C9FC07CB308DB3B3C9D20ED6639CCA70330870553E",
            "5C414CA92619418661197FAC10471DB1D381085DDADDB58796829CA90069",
        ),
    ),
    Entry(
        ("SM2", "sm2p256v1", "curveSM2"),
        2**256 - 2**224 - 2**96 + 2**64 - 1,
        0xFFFFFFFEFFFFFFFFFFFFFFFFFFFFFFFF7203DF6B21C6052B53BBF40939D54123,
    ),
    Entry(("FRP256v1",), 0xF1FD178C0B3AD58F10126DE8CE42435B3961ADBCABC8CA6DE8FCF353D86E9C03),
    # Pairing curves
    Entry(("BN254", "alt_bn128", "bn128"), _BN254_P, _BN254_R),
    Entry(("BLS12-381",), _BLS12_381_P, _BLS12_381_R),
    Entry(("BLS12-377",), _BLS12_377_P, _BLS12_377_R),
    Entry(("BLS24-315",), *_bls(24, -3218079743)),
    Entry(("BLS24-317",), *_bls(24, 3640754176)),
    Entry(
        ("BW6-761",),
        _hex(
            "122E824FB83CE0AD187C94004FAFF3EB926186A81D14688528275EF8087BE41707BA",
            "638E584E91903CEBAFF25B423048689C8ED12F9FD9071DCD3DC73EBFF2E98A116C25",
            "667A8F8160CF8AEEAF0A437E6913E6870000082F49D00000000008B",
        ),
        _BLS12_377_P,
    ),
    Entry(("SM9",), *_bn(0x600000000058F98A)),
    # Proof systems
    Entry(("Pallas",), _PALLAS, _VESTA),
    Entry(("Vesta",), _VESTA, _PALLAS, embedded=True),
    Entry(("Grumpkin",), _BN254_R, _BN254_P, embedded=True),
    Entry(
        ("Jubjub",),
        _BLS12_381_R,
        0xE7DB4EA6533AFA906673B0101343B00A6682093CCC81082D0970E5ED6F72CB7,
        embedded=True,
    ),
    Entry(
        ("Bandersnatch",),
        _BLS12_381_R,
        0x1CFB69D4CA675F520CCE760202687600FF8F87007419047174FD06B52876E7E1,
        embedded=True,
    ),
    Entry(
        ("BabyJubjub",),
        _BN254_R,
        0x60C89CE5C263405370A08B6D0302B0BAB3EEDB83920EE0A677297DC392126F1,
        embedded=True,
    ),
    Entry(
        ("STARK", "Stark252", "Starknet", "felt252"),
        2**251 + 17 * 2**192 + 1,
        0x800000000000010FFFFFFFFFFFFFFFFB781126DCAE7B2321E66A241ADC64D2F,
    ),
    Entry(("Goldilocks64",), 2**64 - 2**32 + 1),
    Entry(("BabyBear",), 15 * 2**27 + 1),
    Entry(("KoalaBear",), 2**31 - 2**24 + 1),
    # Hashing, and Mersenne primes
    Entry(("Poly1305",), 2**130 - 5),
    *(Entry((f"Mersenne{k}", f"M{k}"), 2**k - 1) for k in (31, 61, 89, 107, 127, 521, 607)),
    # Isogenies
    Entry(("SIKEp434", "p434"), 2**216 * 3**137 - 1),
    Entry(("SIKEp503", "p503"), 2**250 * 3**159 - 1),
    Entry(("SIKEp610", "p610"), 2**305 * 3**192 - 1),
    Entry(("SIKEp751", "p751"), 2**372 * 3**239 - 1),
    Entry(("CSIDH-512",), 4 * prod(_odd_primes(373)) * 587 - 1),
)
NAMED_PRIMES = frozenset(n for entry in CATALOGUE for n in (entry.modulus, entry.order) if n)
AMBIGUOUS_NAMES = {
    "goldilocks": "2^64 - 2^32 + 1 and 2^448 - 2^224 - 1",
    "pasta": "Pallas and Vesta",
    "bn256": "BN254 and the 256-bit modulus of Go's bn256 package",
}


@dataclass(frozen=True)
class MontgomeryCurve:
    """The curve y^2 = x^3 + a x^2 + x."""

    modulus: int
    a: int

    @property
    def a24(self) -> int:
        """(a - 2) / 4, the constant of the ladder in RFC 7748."""
        return (self.a - 2) * pow(4, -1, self.modulus) % self.modulus


MONTGOMERY_CURVES = {
    "curve25519": MontgomeryCurve(_P25519, 486662),
    "curve448": MontgomeryCurve(2**448 - 2**224 - 1, 156326),
}
