import pytest
from flint import nmod_poly
from hypothesis import given
from hypothesis import strategies as st

from limbsmith.errors import InputError
from limbsmith.fields.binary import BinaryField
from limbsmith.fields.parser import parse_any, parse_field
from limbsmith.fields.prime import PrimeField
from limbsmith.fields.rings import PolynomialRing

F191 = BinaryField(2**191 + 2**9 + 1)
AES = BinaryField(0x11B)
SNTRUP761 = PolynomialRing(4591, 761, ((1, 1), (0, 1)))

FORMS = {
    F191: [
        *("GF(2^191)/(t^191+t^9+1)", "x^191 + x^9 + 1 over GF(2)", "GF(2^191)", "gf(2**191)"),
        *("GF(2)[x]/(x^191 + x^9 + 1)", "F2[z]/(z^191+z^9+1)", "Z_2[X]/<X^191 + X^9 + 1>"),
        *("1 + u^9 + u^191 mod 2", "x^191 - x^9 - 1 (mod 2)", "f(t) = t^191 + t^9 + 1"),
        *("𝔽₂[𝑥]/⟨𝑥¹⁹¹ + 𝑥⁹ + 1⟩", "GF(2¹⁹¹)", "𝔽₂¹⁹¹", "F_2^191", "GF(1 << 191)", "GF(2, 191)"),
        r"$\mathbb{F}_{2^{191}} = \mathbb{F}_2[t]/\langle t^{191} + t^9 + 1 \rangle$.",
        r"\mathbb{F}_{2^{191}} \cong \mathbb{F}_2[\alpha]/(\alpha^{191}+\alpha^{9}+1)",
        "GF(2<sup>191</sup>) with <i>x</i><sup>191</sup> + <i>x</i><sup>9</sup> + 1",
        "K.<a> = GF(2^191, modulus=x^191 + x^9 + 1)  # Sage",
        "sage: K = GF(2**191, name='a', modulus=x**191 + x**9 + 1)",
        "R.<x> = GF(2)[]\nK.<a> = GF(2^191, 'a', modulus=x^191+x^9+1)",
        "P<x> := PolynomialRing(GF(2)); F<z> := ext<GF(2) | x^191 + x^9 + 1>;",
        "GF(2^m), m = 191, f(x) = x^191 + x^9 + 1",
        "GF(2^191) with the reduction polynomial p(t) = t^191 + t^9 + 1",
        "F_2[x]/(f(x)), where f(x) = x^191 + x^9 + 1",
        "GF(2^191) [191, 9, 0]",
        *("c2tnb191v1", "X9.62 c2tnb191v1", "curve: C2TNB191V1", "GF(2^191) (c2tnb191v1)"),
        "\ufeff“GF(2^191) / (t^191 +\r\n t^9\u00a0+ 1)”;\r\n",
    ],
    AES: [
        *("AES", "the AES field", "Rijndael's finite field", "GF(256)", "GF256", "GF(2^8)"),
        *("GF(2^8)/0x11b", "GF(2^8) mod 0x11B", "galois.GF(2**8, irreducible_poly=283)"),
        *(
            "F_2[a]/<a^8+a^4+a^3+a+1>",
            "GF(2^8)[x]/(x^8+x^4+x^3+x+1)",
            "AES: m(x) = x^8+x^4+x^3+x+1",
        ),
        'galois.GF(2**8, irreducible_poly="x^8 + x^4 + x^3 + x + 1")',
    ],
    BinaryField(0x11D): ["GF(2^8)/0x11d", "GF(256) modulo x^8+x^4+x^3+x^2+1"],
    BinaryField(2**128 + 0x87): ["GHASH", "AES-GCM", "GF(2^128)", "1 + α + α^2 + α^7 + α^128"],
    BinaryField(2**233 + 2**74 + 1): ["GF(2^233)", "NIST B-233", "b233", "nistk233", "sect233r1"],
    BinaryField(2**239 + 2**158 + 1): ["sect239k1", "GF(2^239), sect239k1"],
    BinaryField(2**163 + 0xC9): ["K-163", "GF(2^163), B-163", "GF(2^163) (163, 7, 6, 3, 0) K-163"],
    BinaryField(0b111): ["GF(4)", "GF(2^2)"],
    SNTRUP761: [
        *("GF(4591)[x]/(x^761-x-1)", "(Z/4591)[x]/(x^761 − x − 1)", "x^761 - x - 1 mod 4591"),
        *("Z_4591[X]/<X^761 - X - 1>", "(Z/4591Z)[y]/(y**761 - y - 1)", "F4591[x]/(x^761-x-1)"),
        *("Z[x]/(4591, x^761-x-1)", "Z[x]/(x^761-x-1, 4591)", "x^761 + 4590x + 4590 (mod 4591)"),
        *("1 + x - x^761 over GF(4591)", "2*x^761 - 2 x - 2 modulo 4591", "ℤ₄₅₉₁[x]/(x⁷⁶¹−x−1)"),
        *("GF(4591^761)", "GF(4591^761)/(x^761-x-1)", "sntrup761", "SNTRUP4591761"),
        "GF(4,591)[x]/(x^761-x-1)",
        r"$\mathcal{R}/q = (\mathbb{Z}/4591)[x]/(x^{761}-x-1)$",
        r"R_q = \mathbb{Z}_{4591}[x] \big/ \left\langle x^{761} - x - 1 \right\rangle",
        r"x^{761} - x - 1 \pmod{4591}",
        "F_q[x]/<x^p - x - 1>, p = 761, q = 4591",
        "p = 761; q = 4591; (Z/q)[x]/(x^p-x-1)",
        "Zq[x]/(x^761-x-1) with q = 4591",
        "R.<x> = PolynomialRing(GF(4591)); S.<y> = R.quotient(x^761 - x - 1)",
        "PolynomialRing(Zmod(4591), 'x').quotient(x^761 - x - 1)",
        "GF(4591)['x'].quo(x^761 - x - 1)",
        "P<x> := PolynomialRing(GF(4591));\nR<y> := quo<P | x^761 - x - 1>;",
    ],
    PolynomialRing(2**31 - 1, 6, ((0, 7),)): [
        *("GF(2^31-1)[x]/(x^6-7)", "x^6 - 7 mod 2^31 - 1", "GF((1 << 31) - 1)[x]/(x^6 - 7)"),
        *("GF((2^31-1)^6)/(x^6-7)", "GF(0x7fffffff)[w]/(w^6 + (2^31 - 8))"),
        *("M31[x]/(x^6-7)", "x^6 - 7 over Mersenne31", "GF(M31)[x]/(x^6-7)"),
        r"\mathbb{F}_{2^{31}-1}[x]/(x^6-7)",
        "GF(p)[x]/(x^6 - 7), p = 2^31 - 1",
        "GF(2^31-1)[x]/(x^6 + 2^31 - 8)",
    ],
    PolynomialRing(3329, 256, ((0, -1),)): ["ML-KEM", "Z_3329[X]/(X^256+1)", "kyber768"],
    PolynomialRing(3, 761, ((1, 1), (0, 1))): ["(Z/3)[x]/(x^761-x-1)"],
    PolynomialRing(7, 2, ()): ["GF(7)[x]/(x^2)", "GF(7)[x]/(3x^2 + 7x + 14)"],
    PolynomialRing(2**32 - 5, 1280, ((0, 2),)): ["GF(2^32-5)[x]/(x^1280-2)"],
    PrimeField(2**61 - 1): ["GF(2^61 - 1)", "2n**61n - 1n", "M61", "F_(2^61-1)", "F_64 = 2^61 - 1"],
}


@pytest.mark.parametrize(("text", "field"), [(t, f) for f, texts in FORMS.items() for t in texts])
def test_reads_the_ways_people_type_a_binary_field_or_ring(text, field):
    assert parse_any(text) == field


REFUSALS = {
    "reducible over GF.2., with a factor of degree 1": ["x^191 + x^9 over GF(2)", "x^8 + 1"],
    "factor of degree 2": ["GF(2)[x]/(x^4+x^2+1)", "GF(2^5)/(t^5+t+1)"],
    "reducible mod 7, with a factor of degree 1": ["GF(7^2)/(x^2-1)"],
    "m from 2 to 571": [
        *("GF(2^572)", "GF(2^99999999999)", "x^1279 + x^216 + 1 mod 2", "GF(2)[x]/(x+1)"),
        "x^(2^4000) + 1 mod 2",
    ],
    "composite, not prime: it is divisible by 3": ["Z_9[x]/(x^2+1)", "x^761-x-1 mod 4593"],
    "is even": ["Z_2048[x]/(x^509-1)", "(Z/2^13)[x]/(x^256+1)", "x^8+x^4+x^3+x+1 mod 2^8"],
    "q = 1 is not prime": ["x^2 + 1 mod 1"],
    "at most 32 bits": ["GF(2^32+15)[x]/(x^2+1)", "GF((2^127-1)^2)"],
    "degrees from 2 to 1280": ["GF(7)[x]/(x^1281-2)", "GF(7)[x]/(x-2)", "GF(3^9999999)"],
    "has 9 terms": ["x^8+x^7+x^6+x^5+x^4+x^3+x^2+x+1 mod 7"],
    "leading coefficient is zero": ["7x^3 + x^2 + 1 mod 7", "2x^9 + x^2 + x + 1 over GF(2)"],
    r"such as GF\(2147483647\)\[x\]/\(x\^6 - 5\)": ["GF((2^31-1)^6)"],
    "ambiguous: give its polynomial": ["GF(3^97)", "GF(9)", "GF(4591^760)"],
    "has degree 191, but": ["GF(2^233)/(t^191+t^9+1)", "GF(2^233) c2tnb191v1"],
    "has degree 2, but": ["GF(2^8)[x]/(x^2+x+1)"],
    "are not mod 7": ["GF(7)[x] sntrup761"],
    "bit 8 as its highest": ["GF(2^8)/0x1b"],
    "exponents must fall": ["GF(2^4) [1, 0, 0, 1, 1]", "GF(2^8) (4, 3, 1, 0)"],
    "needs the modulus": ["x^761 - x - 1", "Z[x]/(x^761-x-1)", "Z[x]/(x^2+x+1)", "x^2+x+1 over ZZ"],
    "no polynomial": ["GF(4591)[x]"],
    "two variables": ["GF(7)[x]/(x^2+y)", "GF(7)[x]/(y^2+1)", "GF(7)[x]/(x^2+1)[y]"],
    "two terms of degree 9": ["x^191+x^9+x^9+1"],
    "two different": ["GF(7)[x]/(x^2+1) mod 11", "B-233 K-163", "AES: x^8+x^4+x^3+x^2+1"],
    "multiplied out": ["GF(7)[x]/((x^2+1)(x^2+2))", "GF(7)[x]/((x^2+1)(x))"],
    r"did you mean x\^761": ["GF(4591)[x]/(x761 − x − 1)"],
    "did you mean sntrup761": ["sntrup762"],
    "no group order": ["B-233 order", "order: B-233"],
    "unexpected": [
        *("GF(7)[x]/(x^2+1)^2", "GF(7)[x]/(x(x^2+1))", "x^2 + 1/2 mod 7"),
        *("GF(2^8, modulus='conway')", "GF(2^191) normal basis", "x^4 + ... + 1 mod 7"),
        *("GF(7)[x]/(x^2+1) */ int x;", "GF(7)[x,y]/(x^2+1)", "GF(7)[x]/(x^3+x 1)"),
    ],
}


@pytest.mark.parametrize(
    ("text", "cause"), [(t, cause) for cause, texts in REFUSALS.items() for t in texts]
)
def test_refuses_and_names_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_any(text)


@pytest.mark.parametrize(("text", "kind"), [("B-233", "binary field"), ("sntrup761", "ring")])
def test_a_caller_that_needs_a_prime_says_so(text, kind):
    with pytest.raises(InputError, match=f"{kind}, but a prime field is needed"):
        parse_field(text)


def factor_degrees(modulus):
    bits = [int(bit) for bit in reversed(f"{modulus:b}")]
    return [factor.degree() for factor, _ in nmod_poly(bits, 2).factor()[1]]


@given(st.integers(4, 2**12) | st.integers(4, 2**200))
def test_accepts_exactly_the_irreducible_polynomials(modulus):
    field, least = BinaryField(modulus), min(factor_degrees(modulus))
    if least == field.bits:
        assert parse_any(str(field)) == field
    else:
        with pytest.raises(InputError, match=f"factor of degree {least}$"):
            parse_any(str(field))


@pytest.mark.parametrize("m", range(2, 14))
def test_a_size_alone_takes_the_least_polynomial_of_lowest_weight(m):
    irreducible = (
        f
        for f in range(2**m + 1, 2 ** (m + 1), 2)
        if factor_degrees(f) == [m] and f.bit_count() <= 5
    )
    assert parse_any(f"GF(2^{m})").modulus == min(irreducible, key=lambda f: (f.bit_count(), f))


@given(
    st.sampled_from([3, 7, 4591, 2**31 - 1, 2**32 - 5]),
    st.dictionaries(st.integers(0, 40), st.integers(-(2**40), 2**40), max_size=7),
    st.integers(1, 2),
    st.sampled_from(["{c}*x^{e}", "{c}X^{{{e}}}", "{c} t**{e}", "{c}·z<sup>{e}</sup>"]),
)
def test_a_ring_has_the_monic_polynomial_and_reads_back(q, lower, leading, term):
    terms = lower | {41: leading}
    text = " ".join(term.format(c=f"{c:+}", e=e) for e, c in terms.items())
    ring = parse_any(f"{text} mod {q}")
    assert nmod_poly(ring.modulus, q) * leading == nmod_poly(
        [terms.get(e, 0) % q for e in range(42)], q
    )
    assert parse_any(str(ring)) == ring
