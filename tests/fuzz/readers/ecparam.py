"""A FIELD in the forms that `openssl ecparam` prints."""

import base64

from limbsmith.fields.parser import parse_any


def _pem(der):
    body = base64.b64encode(bytes.fromhex(der)).decode()
    return f"-----BEGIN EC PARAMETERS-----\n{body}\n-----END EC PARAMETERS-----\n"


SEEDS = (
    "Field Type: prime-field\nPrime:\n    00:ff:ff:\n    ff:fb\nA:   0\nB:    7 (0x7)\n",
    "ASN1 OID: prime256v1\nNIST CURVE: P-256\n" + _pem("06082a8648ce3d030107"),
    _pem("3014 020101 300f 06072a8648ce3d0101 02047fffffff"),
    "Field Type: characteristic-two-field\nBasis Type: ppBasis\nPolynomial:\n    01:1b\nA:   0\n",
    "ASN1 OID: sect233r1\nNIST CURVE: B-233\n" + _pem("06052b8104001b"),
    _pem(
        "302a 020101 3025 06072a8648ce3d0102 301a 020200a3 06092a8648ce3d01020303"
        "3009 020103 020106 020107"
    ),
)
TOKENS = ("Prime:", "Polynomial:", "ASN1 OID: ", " A:", "ff:", "-----", "=", "/", "MI", "AAAA")
read = parse_any
