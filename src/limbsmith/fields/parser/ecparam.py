"""Reads the field from the output of `openssl ecparam`: its text, its PEM block, or both."""

import base64
import re

from limbsmith.errors import InputError
from limbsmith.fields.binary import BinaryField, binary_field, check_degree, polynomial_of
from limbsmith.fields.parser.arithmetic import limited
from limbsmith.fields.parser.names import named_modulus, named_quotient
from limbsmith.fields.parser.refusals import agreed, unreadable
from limbsmith.fields.quotient_catalogue import Quotient

_MARK = re.compile(
    r"Field Type:|ASN1 OID:|NIST CURVE:|-----BEGIN |\b(?:Prime|Polynomial):\s[\w:\s]*\sA:"
)
_MODULUS = re.compile(r"\b(Prime|Polynomial):\s?((?:[0-9a-f]{2}:\s?)+[0-9a-f]{2})(?=\sA:|$)")
_NAME = re.compile(r"(?:ASN1 OID|NIST CURVE): (\S+)")
_PEM = re.compile(r"-----BEGIN (?:EC|SM2) PARAMETERS-----([^-]*)-----END ")

_INTEGER, _OID, _SEQUENCE = 0x02, 0x06, 0x30
_X9_62, _SECG, _BRAINPOOL = "2a8648ce3d", "2b810400", "2b24030302080101"
_PRIME_FIELD = f"{_X9_62}0101"
_BINARY_FIELD = f"{_X9_62}0102"
_TRINOMIAL, _PENTANOMIAL = f"{_BINARY_FIELD}0302", f"{_BINARY_FIELD}0303"
_CURVES = {
    f"{arc}{number:02x}": name
    for arc, first, names in (
        (f"{_X9_62}0301", 1, [f"prime{bits}v{n}" for bits in (192, 239) for n in (1, 2, 3)]),
        (f"{_X9_62}0301", 7, ["prime256v1"]),
        (_SECG, 6, ["secp112r1", "secp112r2", "secp160r1", "secp160k1", "secp256k1"]),
        (_SECG, 28, ["secp128r1", "secp128r2", "secp160r2", "secp192k1", "secp224k1"]),
        (_SECG, 33, ["secp224r1", "secp384r1", "secp521r1"]),
        (
            _BRAINPOOL,
            1,
            [f"brainpoolP{n}{kind}1" for n in (160, 192, 224, 256, 320, 384, 512) for kind in "rt"],
        ),
        ("2a811ccf550182", 45, ["SM2"]),
        (_SECG, 1, ["sect163k1", "sect163r1", "sect239k1", "sect113r1", "sect113r2"]),
        (_SECG, 15, ["sect163r2", "sect283k1", "sect283r1"]),
        (_SECG, 22, ["sect131r1", "sect131r2", "sect193r1", "sect193r2", "sect233k1", "sect233r1"]),
        (_SECG, 36, ["sect409k1", "sect409r1", "sect571k1", "sect571r1"]),
        (f"{_X9_62}0300", 1, ["c2pnb163v1", "c2pnb163v2", "c2pnb163v3", "c2pnb176v1"]),
        (f"{_X9_62}0300", 5, ["c2tnb191v1", "c2tnb191v2", "c2tnb191v3"]),
        (f"{_X9_62}0300", 10, ["c2pnb208w1", "c2tnb239v1", "c2tnb239v2", "c2tnb239v3"]),
        (f"{_X9_62}0300", 16, ["c2pnb272w1", "c2pnb304w1", "c2tnb359v1", "c2pnb368w1"]),
        (f"{_X9_62}0300", 20, ["c2tnb431r1"]),
        *(("672b0104", n, [f"wap-wsg-idm-ecid-wtls{n}"]) for n in (1, 3, 4, 5, 10, 11)),
    )
    for number, name in enumerate(names, first)
}


def is_ecparam(text: str) -> bool:
    return bool(_MARK.search(text))


def ecparam_field(text: str) -> int | Quotient:
    """The curve's base field, or its prime. Every place that gives it must agree."""
    values: list[int | Quotient] = []
    for kind, digits in _MODULUS.findall(text):
        modulus = limited(int(re.sub(r"[\s:]", "", digits), 16))
        values.append(modulus if kind == "Prime" else binary_field(modulus))
    values += map(_named, _NAME.findall(text))
    values += map(_pem_field, _PEM.findall(text))
    if not values:
        raise unreadable(
            "the OpenSSL output has no whole Prime, Polynomial, ASN1 OID or EC PARAMETERS"
        )
    return agreed(values)


def _named(name: str) -> int | Quotient:
    return named_quotient(name) or named_modulus(name)


def _pem_field(body: str) -> int | Quotient:
    """ECParameters of SEC 1: a curve's OID, or a sequence of a version, the field and more."""
    try:
        der = base64.b64decode("".join(body.split()), validate=True)
    except ValueError:
        raise _damaged() from None
    if der[:1] == bytes([_OID]):
        name = _CURVES.get(_element(der, _OID)[0].hex())
        if name is None:
            raise InputError(
                "the EC PARAMETERS name no curve in the catalogue: "
                "give openssl ecparam the option -param_enc explicit"
            )
        return _named(name)
    _, rest = _element(_element(der, _SEQUENCE)[0], _INTEGER)
    kind, rest = _element(_element(rest, _SEQUENCE)[0], _OID)
    if kind.hex() == _BINARY_FIELD:
        return _binary_field(_element(rest, _SEQUENCE)[0])
    if kind.hex() != _PRIME_FIELD:
        raise _damaged()
    return limited(_integer(rest)[0])


def _binary_field(der: bytes) -> BinaryField:
    """The degree, the kind of basis, and the exponents of the polynomial's middle terms."""
    m, rest = _integer(der)
    check_degree(m)
    basis, rest = _element(rest, _OID)
    count = {_TRINOMIAL: 1, _PENTANOMIAL: 3}.get(basis.hex())
    if count is None:
        raise InputError("the EC PARAMETERS have no polynomial basis, the only kind supported")
    rest = rest if count == 1 else _element(rest, _SEQUENCE)[0]
    middle = set()
    for _ in range(count):
        exponent, rest = _integer(rest)
        if not 0 < exponent < m or exponent in middle:
            raise _damaged()
        middle.add(exponent)
    return binary_field(polynomial_of((m, *middle, 0)))


def _integer(der: bytes) -> tuple[int, bytes]:
    digits, rest = _element(der, _INTEGER)
    return int.from_bytes(digits, "big", signed=True), rest


def _element(der: bytes, tag: int) -> tuple[bytes, bytes]:
    """The contents of the first DER element, which must have this tag, and what follows it."""
    if len(der) < 2 or der[0] != tag:
        raise _damaged()
    start = 2 + max(der[1] - 0x80, 0)
    end = start + (der[1] if der[1] < 0x80 else int.from_bytes(der[2:start], "big"))
    if end > len(der):
        raise _damaged()
    return der[start:end], der[end:]


def _damaged() -> InputError:
    return InputError("cannot read the field: the EC PARAMETERS block is damaged")
