"""PCLMULQDQ and VPCLMULQDQ. A word of 128 bits holds two limbs of a binary field, so an element
never leaves the vector registers."""

from dataclasses import replace

from limbsmith.ir.ops import CLMULS, Kind
from limbsmith.targets import x86
from limbsmith.targets.portable import VECTOR_BITWISE
from limbsmith.targets.target import Syntax, Target
from limbsmith.targets.x86_64 import X86_64


def _x86_ops(mm: str) -> dict[tuple[Kind, int], str]:
    product, by_bytes = (
        ("_mm_clmulepi64_si128", "_mm_s{}li_si128")
        if mm == "_mm"
        else (f"{mm}_clmulepi64_epi128", f"{mm}_bs{{}}li_epi128")
    )
    return {
        **VECTOR_BITWISE,
        **{
            (kind, 128): f"{product}({{0}}, {{1}}, {i + 16 * j:#04x})"
            for kind, (i, j) in CLMULS.items()
        },
        ("shl2", 128): f"{mm}_slli_epi64({{0}}, {{imm}})",
        ("shr2", 128): f"{mm}_srli_epi64({{0}}, {{imm}})",
        ("shl", 128): by_bytes.format("l") + "({0}, {imm} / 8)",
        ("shr", 128): by_bytes.format("r") + "({0}, {imm} / 8)",
        ("join00", 128): f"{mm}_unpacklo_epi64({{0}}, {{1}})",
        ("join11", 128): f"{mm}_unpackhi_epi64({{0}}, {{1}})",
        ("join10", 128): f"{mm}_alignr_epi8({{1}}, {{0}}, 8)",
        ("is_zero", 1): "@_zero_mask({0})",
        ("select", 128): "{1} ^ ({0} & ({1} ^ {2}))",
    }


_XMM_HELPERS = {
    "@_halves": "#define @_halves(x, y) _mm_set_epi64x((long long)(y), (long long)(x))\n",
    "@_mask": """\
/* Bit 0 in every place. The optimiser must not see that, or it might branch on it. */
static inline __m128i @_mask(unsigned bit)
{
    __m128i mask = _mm_set1_epi32(-(int)(bit & 1u));
    __asm__("" : "+x"(mask));
    return mask;
}
""",
    "@_zero_mask": """\
static inline __m128i @_zero_mask(__m128i x)
{
    x = _mm_cmpeq_epi32(x, _mm_setzero_si128());
    x = _mm_and_si128(x, _mm_shuffle_epi32(x, 0xb1));
    return _mm_and_si128(x, _mm_shuffle_epi32(x, 0x4e));
}
""",
}
_HAS_PCLMUL = x86.ecx_has(1, x86.PCLMULQDQ | x86.SSSE3)

PCLMUL = Target(
    name="pclmul",
    summary="x86-64 with PCLMULQDQ; 64 x 64 -> 127, carry-less",
    level=X86_64.level,
    lanes=1,
    word_bits=128,
    wide_bits=128,
    factor_bits=64,
    registers=16,
    unit="pclmul",
    architecture=x86.ARCHITECTURE,
    cpu_flags=("pclmulqdq", "ssse3"),
    syntax=Syntax(
        types={1: "__m128i", 128: "__m128i"},
        ops=_x86_ops("_mm"),
        load="_mm_loadu_si128((const __m128i *)({0}))",
        store="_mm_storeu_si128((__m128i *)({0}), {1})",
        splat="@_halves({0}, 0)",
        wide_splat="@_halves({0}, {1})",
        from_lanes="@_halves({0})",
        to_condition="@_mask({0})",
        from_condition="((unsigned)_mm_cvtsi128_si32({0}) & 1u)",
        helpers={**_XMM_HELPERS, **x86.CARRYLESS_HELPERS},
        includes=x86.INCLUDES,
        guard=x86.GUARD,
        features=("pclmul", "ssse3"),
        supported=_HAS_PCLMUL,
    ),
)

# The same instructions with three operands, which saves the copies between registers.
PCLMUL_AVX2 = replace(
    PCLMUL,
    summary="x86-64 with AVX2 and PCLMULQDQ; 64 x 64 -> 127, carry-less",
    cpu_flags=("avx2", *PCLMUL.cpu_flags),
    syntax=replace(
        PCLMUL.syntax,
        helpers={**PCLMUL.syntax.helpers, **x86.HELPERS},
        features=("avx2", "pclmul"),
        supported=f"{x86.supported(x86.AVX2, x86.YMM_STATE)} && {_HAS_PCLMUL}",
    ),
)

_ZMM_HELPERS = {
    "@_cells": (
        "#define @_cells(a, b, c, d, e, f, g, h) _mm512_set_epi64(h, g, f, e, d, c, b, a)\n"
    ),
    "@_halves": (
        "#define @_halves(x, y) "
        "_mm512_set4_epi64((long long)(y), (long long)(x), (long long)(y), (long long)(x))\n"
    ),
    "@_mask": """\
/* Bit i all over lane i. A mask register would let the compiler make a load depend on it. */
__attribute__((target("avx512f"))) static inline __m512i @_mask(unsigned lanes)
{
    const __m512i counts = _mm512_set_epi64(60, 60, 61, 61, 62, 62, 63, 63);
    __m512i mask = _mm512_srai_epi64(_mm512_sllv_epi64(_mm512_set1_epi64(lanes), counts), 63);
    __asm__("" : "+v"(mask));
    return mask;
}
""",
    "@_zero_mask": """\
__attribute__((target("avx512f,avx512bw"))) static inline __m512i @_zero_mask(__m512i x)
{
    x |= _mm512_alignr_epi8(x, x, 8);
    x = ~_mm512_srai_epi64(x | _mm512_sub_epi64(_mm512_setzero_si512(), x), 63);
    __asm__("" : "+v"(x));
    return x;
}
""",
    "@_lanes_of": """\
__attribute__((target("avx512f,avx512dq"))) static inline unsigned @_lanes_of(__m512i mask)
{
    unsigned halves = _mm512_movepi64_mask(mask) & 0x55u;
    halves = (halves | halves >> 1) & 0x33u;
    return (halves | halves >> 2) & 15u;
}
""",
}
_AVX512 = x86.supported(x86.AVX512F | x86.AVX512DQ | x86.AVX512BW | x86.AVX512VL, x86.ZMM_STATE)

VPCLMUL = replace(
    PCLMUL,
    summary="x86-64 with AVX-512 and VPCLMULQDQ; 64 x 64 -> 127, carry-less",
    lanes=4,
    registers=32,
    unit="vpclmul",
    cpu_flags=("avx2", "avx512f", "avx512dq", "avx512bw", "avx512vl", "vpclmulqdq"),
    syntax=replace(
        PCLMUL.syntax,
        types={1: "__m512i", 128: "__m512i"},
        ops=_x86_ops("_mm512"),
        load="_mm512_loadu_si512({0})",
        store="_mm512_storeu_si512({0}, {1})",
        from_lanes="@_cells({0})",
        from_condition="@_lanes_of({0})",
        helpers={**_ZMM_HELPERS, **x86.HELPERS, **x86.CARRYLESS_HELPERS},
        features=("avx512f", "avx512dq", "avx512bw", "vpclmulqdq"),
        supported=f"{_AVX512} && {x86.ecx_has(7, x86.VPCLMULQDQ)}",
    ),
)
