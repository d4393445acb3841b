import pytest
from hypothesis import given
from hypothesis import strategies as st

from limbsmith.errors import InputError
from limbsmith.fields.parser import parse_field, parse_modulus

P = 57896044618658097711785492504343953926634992332820282019728792003956564819949
P256 = 0xFFFFFFFF00000001000000000000000000000000FFFFFFFFFFFFFFFFFFFFFFFF


@pytest.mark.parametrize(
    "text",
    [
        "2^255 - 19",
        "2**255-19",
        "(1 << 255) - 19",
        "p = 2^255-19  # Bernstein's",
        "$2^{255} - 19$",
        r"\mathbb{F}_{2^{255}-19}",
        "GF(2²⁵⁵−19)",
        "2<sup>255</sup> – 19",
        "\ufeff 2 ^ 255 - 0x13.",
        "2^128(2^127 − 1) + 2^128 − 19",
        str(P),
        f"{P:,}",
        f"{P:_}",
        f"{str(P)[:40]}\n{str(P)[40:]}",
        hex(P),
        f"{P:X}",
        ":".join(f"{byte:02x}" for byte in P.to_bytes(32, "big")),
        "Curve25519",
        "X25519",
    ],
)
def test_reads_the_ways_people_type_a_prime(text):
    assert parse_field(text).modulus == P


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("P-256", P256),
        ("FFFFFFFF 00000001 00000000 00000000 00000000 FFFFFFFF FFFFFFFF FFFFFFFF", P256),
        ("2^224(2^32 − 1) + 2^192 + 2^96 − 1", P256),
        ("15 * (1 << 27) + 1", 2013265921),
        ("2^3^2", 512),
        ("-2^2 + 7", 3),
        ("bn254", 21888242871839275222246405745257275088696311157297823662689037894645226208583),
    ],
)
def test_reads_numbers_that_are_not_supported_fields(text, value):
    assert parse_modulus(text) == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2^255-21", "composite"),
        ("2255 − 19", r"did you mean 2\^255 - 19"),
        ("goldilocks", r"2\^64 - 2\^32 \+ 1 and 2\^448"),
        ("[1, 2, 3]", "list of limbs"),
        ("2^2^2^2^2^2", "size limit"),
        ("1 << 2^4000", "size limit"),
        ("1 << 255 - 19", "ambiguous"),
        ("(" * 999 + "7" + ")" * 999, "nested"),
        ("9" * 5000, "limit is 4000"),
        ("2^2203 - 1", "too large"),
        ("2^607 - 1", "607 bits is unsupported"),
        ("2^61 - 1", "61 bits is unsupported"),
        ("P-256", "shape is unsupported"),
        ("secp256k1", "shape is unsupported"),
        ("GF(2^191)/(t^191+t^9+1)", "binary fields and rings are unsupported"),
        ("curve2519", "did you mean curve25519"),
        ("__import__('os').system('true')", "unexpected"),
        ("2^255 - 19 */ int x;", "unexpected"),
        ("2^255 -", "ends too early"),
        ("2^(0-1)", "negative"),
        ("1", "not prime"),
        ("3 - 2^255", "not prime"),
        ("", "empty"),
    ],
)
def test_refuses_and_names_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_field(text)


@given(st.text("0123456789xXaF^*+-<(){}²−,: \n_$\\", max_size=30) | st.text(max_size=30))
def test_any_text_gives_an_integer_or_an_input_error(text):
    try:
        assert isinstance(parse_modulus(text), int)
    except InputError as error:
        assert "\n" not in str(error)
