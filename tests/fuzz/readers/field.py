"""The FIELD argument."""

from limbsmith.fields.parser import parse_any

SEEDS = (
    "2^255 - 19",
    "p = 15 * (1 << 27) + 1  # BabyBear",
    "const P: u64 = 0xFFFF_FFFF_0000_0001u64; // Goldilocks",
    'new BigInteger("7fffffff", 16);',
    "(2n ** 127n + 1n) / 3n",
    r"$\mathbb{F}_{2^{216} \cdot 3^{137} - 1}$",
    r"\frac{2^{127}+1}{3}",
    "GF(2²⁵⁵−19)",
    "<i>p</i> = 2<sup>130</sup>&nbsp;&minus; 5",
    "FFFFFFFF 00000001 = 2^64 - 2^32 + 1",
    "2,147,483,647",
    "00:ff:ff:ff:fb",
    "pow(2, 1024) - 105",
    "the order of NIST P-256 (secp256r1).",
    "GF(2^191)/(t^191+t^9+1)",
    "f(x) = x^163 + x^7 + x^6 + x^3 + 1 over GF(2)",
    "K.<a> = GF(2**8, name='a', modulus=0x11b)",
    "GF(2^113) [113, 9, 0] (sect113r1)",
    r"\mathbb{F}_{2^{31}-1}[x]/\langle x^{6} - 7 \rangle",
    "(Z/4591)[x]/(x⁷⁶¹ − x − 1)",
    "Z_q[x]/<x^p - x - 1>, p = 653, q = 4621",
    "P<x> := PolynomialRing(GF(7)); R<y> := quo<P | 3*x^4 + 2x - (2^5 - 1)>;",
    "GF(4591^761)",
)
TOKENS = (
    *("^", "**", "<<", "//", "/*", "*/", "#", "=", ":=", "0x", "0b", "0o", "_", "ULL", "_(16)"),
    *("pow(", "GF(", "Z/", "mod", "...", "scalar", "bn254", "x^", "²", "₂", "ﬀ", "２", "−", "$"),
    *(r"\frac{", r"\mathrm{", r"\,", r"\\", "<sup>", "</sup>", "<a", "&#", "&amp;", "```"),
    *("[x]", "/(", "+x", "-t^", " over ", "F_", "q=", ",p=9", "⟨", "B-233", "sntrup761", "AES"),
)


def read(text):
    field = parse_any(text)
    assert parse_any(str(field)) == field
