import re
import subprocess
from math import isqrt

import pytest
from flint import fmpz

from limbsmith.errors import InputError
from limbsmith.fields.binary import BinaryField
from limbsmith.fields.catalogue import CATALOGUE, NAMED_PRIMES
from limbsmith.fields.parser import parse_any, parse_modulus
from limbsmith.fields.prime import MAX_BITS, MIN_BITS
from limbsmith.fields.quotient_catalogue import NAMED_QUOTIENTS
from support.tools import tool

# The catalogue derives these from their seeds. The digits are those of gnark-crypto and GmSSL.
PUBLISHED = {
    "bn254": "30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47",
    "bn254 fr": "30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001",
    "bls12-381": "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f624"
    "1eabfffeb153ffffb9feffffffffaaab",
    "bls12_381::Fr": "73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001",
    "bls12-377": "1ae3a4617c510eac63b05c06ca1493b1a22d9f300f5138f1ef3622fba0948001"
    "70b5d44300000008508c00000000001",
    "bls12-377 scalar field": "12ab655e9a2ca55660b44d1e5c37b00159aa76fed00000010a11800000000001",
    "bls24-315": "4c23a02b586d650d3f7498be97c5eafdec1d01aa27a1ae0421ee5da52bde5026fe802ff40300001",
    "bls24-315-r": "196deac24a9da12b25fc7ec9cf927a98c8c480ece644e36419d0c5fd00c00001",
    "bls24-317": "1058ca226f60892cf28fc5a0b7f9d039169a61e684c73446d6f339e43424bf7e8d512e565dab2aab",
    "bls24-317-r": "443f917ea68dafc2d0b097f28d83cd491cd1e79196bf0e7af000000000000001",
    "sm9": "b640000002a3a6f1d603ab4ff58ec74521f2934b1a7aeedbe56f9b27e351457d",
    "stark": "800000000000011000000000000000000000000000000000000000000000001",
    "babybear": "78000001",
    "koalabear": "7f000001",
}
OPENSSL_NAMES = [
    name
    for entry in CATALOGUE
    for name in entry.names
    if re.fullmatch(r"(secp|prime|brainpoolP)\d+[a-z]\d|SM2", name)
    and name not in ("secp192r1", "secp256r1")
]


def ecparam(name, *options):
    command = [tool("openssl"), "ecparam", "-name", name, *options]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return done.stdout or pytest.skip(f"this OpenSSL lacks {name}")


def printed(label, text):
    return int(re.sub(r"[\s:]", "", re.search(rf"{label}: *\n((?: +.*\n)+)", text)[1]), 16)


def test_every_named_number_is_a_prime_within_the_limits():
    for n in NAMED_PRIMES:
        assert MIN_BITS <= n.bit_length() <= MAX_BITS
        assert fmpz(n).is_probable_prime()


def test_every_name_gives_its_own_entry():
    for entry in CATALOGUE:
        for name in entry.names:
            for typed in (name, name.upper(), name.lower().replace("-", "_"), f"{name}-base"):
                assert parse_modulus(typed) == entry.modulus
            assert not entry.order or parse_modulus(f"{name}-scalar") == entry.order


def test_every_order_times_a_cofactor_lies_in_the_hasse_interval():
    for entry in filter(lambda entry: entry.order, CATALOGUE):
        trace = (entry.modulus + 1) % entry.order
        assert min(trace, entry.order - trace) <= 2 * isqrt(entry.modulus) + 1


@pytest.mark.parametrize("name", PUBLISHED)
def test_formulas_give_the_published_digits(name):
    assert parse_modulus(name) == int(PUBLISHED[name], 16)


@pytest.mark.parametrize("name", OPENSSL_NAMES)
def test_agrees_with_openssl_and_reads_what_it_prints(name):
    explicit = ecparam(name, "-param_enc", "explicit", "-text")
    prime = printed("Prime", explicit)
    assert parse_modulus(name) == prime
    assert parse_modulus(f"{name} order") == printed("Order", explicit)
    for output in (explicit, ecparam(name, "-text")):
        text, mark, block = output.partition("-----BEGIN")
        for pasted in (output, text, mark + block, " ".join(output.split())):
            assert parse_modulus(pasted) == prime


BINARY_CURVES = [
    name
    for names in NAMED_QUOTIENTS.values()
    for name in names
    if name.startswith(("sect", "c2", "wap")) and name != "c2pnb176w1"
]


@pytest.mark.parametrize("name", BINARY_CURVES)
def test_agrees_with_openssl_on_a_binary_curve_and_reads_what_it_prints(name):
    explicit = ecparam(name, "-param_enc", "explicit", "-text")
    field = BinaryField(printed("Polynomial", explicit))
    assert parse_any(name) == field
    for output in (explicit, ecparam(name, "-text")):
        text, mark, block = output.partition("-----BEGIN")
        for pasted in (output, text, mark + block, " ".join(output.split())):
            assert parse_any(pasted) == field


def test_refuses_openssl_output_that_is_damaged_or_of_two_curves():
    lines = ecparam("prime256v1", "-param_enc", "explicit").splitlines()
    with pytest.raises(InputError, match="damaged"):
        parse_modulus("\n".join(lines[:2] + lines[3:]))
    with pytest.raises(InputError, match="two different"):
        parse_modulus(ecparam("prime256v1") + ecparam("secp384r1"))
