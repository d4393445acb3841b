import textwrap

import pytest
from flint import fmpz
from hypothesis import assume, given
from hypothesis import strategies as st

from limbsmith.errors import InputError
from limbsmith.fields.parser import parse_field, parse_modulus

P = 57896044618658097711785492504343953926634992332820282019728792003956564819949
P256 = 0xFFFFFFFF00000001000000000000000000000000FFFFFFFFFFFFFFFFFFFFFFFF
N256 = 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551
SEC_WORDS = "FFFFFFFF 00000001 00000000 00000000 00000000 FFFFFFFF\n  FFFFFFFF FFFFFFFF"
ORDER_TAIL = 27742317777372353535851937790883648493

FORMS = {
    P: [
        "2^255 - 19",
        "2**255-19",
        "(1 << 255) - 19",
        "p = 2^255-19  # Bernstein's",
        "p := 2^255 - 19;",
        "const P = 2n ** 255n - 19n; // the field",
        "export const P: bigint = (1n << 255n) - 19n;",
        "const P = BigInt(2) ** BigInt(255) - BigInt(19)",
        "def p : Nat := 2^255 - 19 -- the prime",
        "/* the\n prime */ 2^255 - /* c */ 19",
        "pow(2, 255) - 19",
        "F = GF(2^255-19)",
        "Let p be 2^255 - 19.",
        "the prime is 2^255 - 19",
        "the prime 2^255 - 19",
        "   p  2^255 - 19",
        "| p | 2^255 - 19 |",
        ">>> 2**255 - 19",
        "Curve25519: p = 2^255 - 19",
        f"int('{P:x}', base=16)",
        "mod 2^255 - 19",
        "Z/(2^255-19)Z",
        "2^255 - 19 (Curve25519)",
        "2^255 - 19 (255 bits)",
        "`2^255 - 19`",
        "**2^255 - 19**",
        "```python\np = 2**255 - 19\n```",
        "“2^255 - 19”,",
        "$2^{255} - 19$",
        "$p~=~2^{255}\\,-\\,19$.",
        r"\[ p_{25519} = 2^{255}{-}19, \]",
        r"{\displaystyle p=2^{255}-19}",
        r"\mathbb{F}_{2^{255}-19}",
        r"\mathbb F_{2^{255}-19}",
        r"\mathrm{GF}\left(2^{255}-19\right)",
        r"\mathbb{Z}/(2^{255}-19)\mathbb{Z}",
        r"\pmod{2^{255}-19}",
        r"2\textsuperscript{255} - 19",
        "GF(2²⁵⁵−19)",
        "𝔽_(2²⁵⁵ − 19)",
        "𝑝₂₅₅₁₉ = 2ˆ255 − 19",
        "２＾２５５　－　１９",
        "2\u200b^255\u00a0\u2011\u202f19",
        "2<sup>255</sup> – 19",
        '<span class="m"><i>p</i> = 2<SUP>255</SUP>&nbsp;&#x2212;&thinsp;19</span>',
        "<math><msup><mn>2</mn><mn>255</mn></msup><mo>&minus;</mo><mn>19</mn></math>",
        "\ufeff 2 ^ 255 - 0x13.\r\n",
        "2^128(2^127 − 1) + 2^128 − 19",
        f"p = 2^255 - 19 = {P}",
        f"{P:,}".replace(",", "{,}"),
        f"{P:,}".replace(",", r"\,"),
        f"{P:,}".replace(",", "."),
        f"{P:,}"[:42] + "\n" + f"{P:,}"[42:],
        f"{str(P)[:40]}\\\n{str(P)[40:]}",
        f"{P:x}".replace("ff", "ﬀ"),
        f"{P:X}₁₆",
        f"0{P:X}h",
        f"255'h{P:x}",
        f"16#{P:X}",
        f"0x{P:X}_cppui255",
        f"0x{P:x} // 2^255 - 19",
        f'"p": "0x{P:x}",',
        f'#[modulus = "{P}"]',
        f'static final BigInteger P = new BigInteger("{P:x}", 16);',
        f'var p, _ = new(big.Int).SetString("{P}", 10)',
        f'const P: U256 = U256::from_be_hex("{P:x}");',
        f'mpz_set_str(p, "{P}", 10);',
        f'const char *p = "{str(P)[:40]}"\n    "{str(P)[40:]}";',
        "Prime:\n    " + P.to_bytes(32, "big").hex(":"),
        "Curve25519",
        "curve 25519",
        "RFC 7748 X25519",
    ],
    P256: [
        *("P-256", "p256", "secp256r1", "PRIME256V1", "NIST P-256", "nistp256", "NIST P‑256."),
        *("ANSI X9.62 prime256v1", "SECG secp256r1", "SEC 2 secp256r1", "FIPS 186-4 P-256"),
        *(
            "NID_X9_62_prime256v1",
            "NIST curve P-256 (secp256r1)",
            "curve: P-256",
            "p = P-256",
            "P 256",
        ),
        SEC_WORDS,
        f"0x{SEC_WORDS}",
        f"p = {SEC_WORDS}\n = 2^224(2^32 − 1) + 2^192 + 2^96 − 1",
        f"{SEC_WORDS} = 2^256 - 2^224 +\n 2^192 + 2^96 - 1",
        "00:" + P256.to_bytes(32, "big").hex(":"),
    ],
    N256: ["P-256-scalar", "p256_order", "the group order of NIST P-256", "order: P-256"],
    2**64 - 2**32 + 1: [
        "0xFFFFFFFF00000001ULL",
        "#define P 0xFFFFFFFF00000001ull",
        "pub const P: u64 = 0xFFFF_FFFF_0000_0001_u64;",
        "(1u128 << 64) - (1u128 << 32) + 1",
        "((__uint128_t)1 << 64) - (UINT64_C(1) << 32) + 1",
        "constexpr auto p = 18'446'744'069'414'584'321UL;",
        "2^64 - 4,294,967,295",
        "18446744069414584321 (0xffffffff00000001)",
    ],
    2013265921: [
        *("15 * (1 << 27) + 1", "15·2²⁷ + 1", r"15 \times 2^{27} + 1", "15 x 2^27 + 1"),
        *("0x78000001u32", "2013265921L", "78000001", "Baby Bear", "GF(2013265921)"),
    ],
    2**216 * 3**137 - 1: ["2^{216}3^{137}-1", "2²¹⁶3¹³⁷ − 1", "2^216 3^137 - 1"],
    (2**127 + 1) // 3: ["(2^127 + 1)/3", "(2**127 + 1) // 3", r"\frac{2^{127}+1}{3}"],
    2**252 + ORDER_TAIL: [
        rf"\ell = 2^{{252}} + {ORDER_TAIL}",
        f"2^252 + {str(ORDER_TAIL)[:25]}\n{str(ORDER_TAIL)[25:]}",
    ],
    2**251 + 17 * 2**192 + 1: [f"{2**251 + 17 * 2**192 + 1:x}"],
    2**1024 - 105: ["2^1024 - 105"],
}


@pytest.mark.parametrize(("text", "prime"), [(t, p) for p, texts in FORMS.items() for t in texts])
def test_reads_the_ways_people_type_a_prime(text, prime):
    assert parse_modulus(text) == prime


@pytest.mark.parametrize("prime", FORMS, ids=lambda p: f"{p.bit_length()} bits")
def test_accepts_a_prime_of_any_shape(prime):
    assert parse_field(FORMS[prime][0]).modulus == prime


REFUSALS = {
    "composite": ["2^255-21", "3825123056546413051", "(2^521 - 1)(2^127 - 1)", "2^255"],
    "not prime": ["1", "0", "3 - 2^255"],
    r"did you mean 2\^255 - 19": ["2255 − 19", "p = 2 255 - 19"],
    r"did you mean 2\^256 - 2\^224 \+": ["2256 − 2224 + 2192 + 296 − 1"],
    r"did you mean 2\^252 \+": [f"2252 + {ORDER_TAIL}"],
    "did you mean hex": ["100000000007"],
    "did you mean Curve25519": ["curve2519"],
    "no field is named": ["P-257", "brainpoolP256r", "twist of P-256", "P-256 - 1", "NIST"],
    r"2\^64 - 2\^32 \+ 1 and 2\^448": ["goldilocks", "the Goldilocks prime"],
    "Vesta-base or Vesta-scalar": ["vesta Fp"],
    "which field": ["bn254 fq", "P-256 base order", "P-256 group"],
    "no group order": ["poly1305 scalar"],
    "two different": ["P-256 (secp256k1)", f"2^255 - 31 = {P}", "2^127 - 1 (Curve25519)"],
    "list of limbs": [
        *("[1, 2, 3]", "{0xffffffed, 0x7fffffff}", "[127,255,255,255]", "127, 255, 255, 255"),
        *("FFFFFFFF 1 0 0 0 FFFFFFFF", "0xffffffff 0x00000001", "4294967296 15"),
        "const P: [u64; 2] = [0xffffffffffffffff, 0x7fffffffffffffff];",
    ],
    "little-endian": [P.to_bytes(32, "little").hex(" ")],
    "ambiguous": [
        *("1 << 255 - 19", "1 << 27 * 15", "2^255 - 023", "2^255 - 19 (3)", "2^64/2(1 + 1)"),
        "10000000 00000061",
        "2^31 - 19 // 19",
    ],
    "size limit": ["2^2^2^2^2^2", "1 << 2^4000", "9" * 3000, "pow(9, 9^9)", "2^4000 * 2^4000"],
    "nested": ["(" * 999 + "7" + ")" * 999, "1^" * 999 + "1"],
    "limit is 4000": ["9" * 5000],
    "too large": ["2^1279 - 1", "2^1024 + 643"],
    "too small at 30 bits": ["2^30 - 35"],
    "a binary field, but a prime field is needed": [
        *("GF(2^191)/(t^191+t^9+1)", "x^191 + x^9 + 1 over GF(2)", "GF(2^233)", "F_{2^{233}}"),
        *("NIST B-233", "sect233r1", "c2tnb191v1"),
    ],
    "a polynomial ring, but a prime field is needed": [
        *("GF(4591)[x]/(x^761-x-1)", "(Z/4591)[x]/(x^761 − x − 1)", "x^761 - x - 1 mod 4591"),
        "sntrup761",
    ],
    "unexpected": [
        *("__import__('os').system('true')", "2^255 - 19 */ int x;", "2^255 19", "3 2^30 + 1"),
        *("2^255 - 19 [3]", "2^255 - ⑲", "2ⁿ - 1", "31# + 1", "p + 1 = 2^127 - 1", "$78000001"),
        *(
            "36u^4 + 1",
            "2^255 -\u202e 19",
            "p >= 2^127 - 1",
            "2^255 - 19\n2^127 - 1",
            "2^255 - 19\n765",
        ),
    ],
    "leaves digits out": ["0x7fff…ffed", "FFFFFFFF 00000001 ..."],
    "not exact": ["2^127/3", "1/0", "(2^127 - 1) // 3"],
    "base 10 lacks": ['new BigInteger("7fffffff", 10)'],
    "decimal point": ["2147483647.0"],
    "ends too early": ["2^255 -"],
    "negative": ["2^(0-1)", "2^-1"],
    "empty": ["", "\ufeff # nothing"],
}


@pytest.mark.parametrize(
    ("text", "cause"),
    [pytest.param(t, cause, id=t[:40]) for cause, texts in REFUSALS.items() for t in texts],
)
def test_refuses_and_names_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_field(text)


@st.composite
def written_numbers(draw):
    n = draw(st.integers(31, 1024).flatmap(lambda k: st.integers(2 ** (k - 1), 2**k - 1)))
    assume(not fmpz(n).is_perfect_power())
    forms = [
        *(f"{n}", f"{n:#x}", f"{n:#X}", f"{n:#o}", f"{n:#b}", f"{n:_}", f"{n:#_x}", f"{n:,}"),
        *(f"{n:,}".replace(",", separator) for separator in " '\u00a0\u2009"),
        *(f"{n:#x}{suffix}" for suffix in ("n", "L", "ULL", "u128", "_u64")),
        n.to_bytes(n.bit_length() // 8 + 1, "big").hex(":"),
        "\n  ".join(textwrap.wrap(str(n), draw(st.integers(9, 80)))),
        " ".join(textwrap.wrap(hex(n), draw(st.integers(24, 94)))),
    ]
    return n, draw(st.sampled_from(forms))


@given(
    written_numbers(),
    st.sampled_from(["{}", "p = {}", "GF({})", "${}$", '"{}"', "let p: Big = {}", "modulus: {}"]),
    st.sampled_from(["", "\ufeff", " \t"]),
    st.sampled_from(["", ".", ",", ";", "\r\n", "; // 1", "  # prime"]),
)
def test_a_number_reads_the_same_however_it_is_dressed(written, frame, before, after):
    n, text = written
    assert parse_modulus(before + frame.format(text) + after) == n


@given(
    st.lists(st.tuples(st.integers(-99, 99), st.integers(0, 1024)), min_size=1, max_size=6),
    st.sampled_from(["2^{}", "2**{}", "(1 << {})", "2^{{{}}}", "2<sup>{}</sup>", "(1n<<{}n)"]),
    st.sampled_from(["*", " × ", "·", r" \cdot "]),
    st.sampled_from(["-", " − ", "\u00a0–\u00a0", " &minus; "]),
)
def test_a_sum_of_powers_has_its_value_in_every_notation(terms, power, times, minus):
    text = "".join(f"{minus if c < 0 else '+'}{abs(c)}{times}{power.format(k)}" for c, k in terms)
    assert parse_modulus(text) == sum(c << k for c, k in terms)


@given(st.integers(2**30, 2**80))
def test_accepts_exactly_the_primes(n):
    try:
        accepted = parse_field(hex(n | 1)).modulus == n | 1
    except InputError:
        accepted = False
    assert accepted == bool(fmpz(n | 1).is_prime())


@given(st.text("0123456789xXaF^*+-<(){}²−,: \n_$\\/=#", max_size=30) | st.text(max_size=30))
def test_any_text_gives_an_integer_or_an_input_error(text):
    try:
        assert isinstance(parse_modulus(text), int)
    except InputError as error:
        assert str(error).isprintable()
