"""AVX-512 IFMA: eight lanes of 64 bits; the halves of a 52 x 52 product are added separately."""

from limbsmith.targets import x86
from limbsmith.targets.permutations import Move, moves_for
from limbsmith.targets.target import BlockLoad, Syntax, Target

_BLEND = """\
/* On registers alone. Given the intrinsic, a compiler may merge the blend into a load or a store,
 * and a secret mask would then decide which memory is touched. */
__attribute__((target("avx512f,avx512dq")))
static inline __m512i @_blend(__mmask8 mask, __m512i a, __m512i b)
{
    __m512i r;
    __asm__("vpblendmq {%2, %1, %0%{%3%}|%0%{%3%}, %1, %2}" : "=v"(r) : "v"(a), "v"(b), "Yk"(mask));
    return r;
}
"""

_EIGHT_LANES = """
__attribute__((target("avx512f")))
static inline __m512i @_eight_lanes(long long a, long long b, long long c, long long d,
                                    long long e, long long f, long long g, long long h)
{
    __m512i low = _mm512_castsi256_si512(@_four_lanes(a, b, c, d));
    return _mm512_inserti64x4(low, @_four_lanes(e, f, g, h), 1);
}
"""

_LANES = """\
/* Indices that the compiler cannot see, so that a permutation stays the one instruction. */
__attribute__((target("avx512f"))) static inline __m512i @_hidden(__m512i indices)
{
    __asm__("" : "+v"(indices));
    return indices;
}
#define @_lanes(a, b, c, d, e, f, g, h) @_hidden(_mm512_setr_epi64(a, b, c, d, e, f, g, h))
#define @_permute(x, lanes) _mm512_permutexvar_epi64(lanes, x)
#define @_permute_two(x, y, lanes) _mm512_permutex2var_epi64(x, lanes, y)
"""

_SHUFFLE = """\
/* Given the intrinsic, clang prefers a slower permutation. */
#define @_shuffle(x, y, odd) __extension__({ __m512i r_; \\
    __asm__("vshufpd {%3, %2, %1, %0|%0, %1, %2, %3}" : "=v"(r_) : "v"(x), "v"(y), "n"(odd)); r_; })
"""

_BOTH_LOADS = "_mm512_loadu_si512({0}), _mm512_loadu_si512({0} + 64)"


def _pick(sources: tuple[int, ...]) -> str:
    move = moves_for(sources[:8])
    if sources[8:] or (isinstance(move, Move) and move.kind == "cross"):
        return permutation(sources, 8)
    if isinstance(move, int) or move.kind == "blend":
        mask = sum(source // 8 << lane for lane, source in enumerate(sources))
        return f"@_blend({mask:#x}, {{0}}, {{1}})"
    odd = sum(source % 2 << lane for lane, source in enumerate(sources))
    return f"@_shuffle({{{move.args[0]}}}, {{{move.args[1]}}}, {odd:#x})"


def permutation(sources: tuple[int, ...], lanes: int) -> str:
    """Any pick, steered or not. Its time does not depend on the indices."""
    rows = [sources[at : at + lanes] for at in range(0, len(sources), lanes)]
    indices = ", ".join(f"@_lanes({', '.join(map(str, row))})" for row in rows)
    indices = f"@_blend({{2}}, {indices})" if rows[1:] else indices
    if len({source // lanes for source in sources}) == 1:
        return f"@_permute({{{sources[0] // lanes}}}, {indices})"
    return f"@_permute_two({{0}}, {{1}}, {indices})"


def _pick_condition(sources: tuple[int, ...]) -> str:
    """Each bit that is wanted is spread over an integer, and masked to the lanes that want it."""
    lanes = len(sources)
    terms = (
        f"((0u - ((unsigned){{{source // lanes}}} >> {source % lanes} & 1u)) & "
        f"{sum(1 << lane for lane, each in enumerate(sources) if each == source):#x}u)"
        for source in sorted(set(sources))
    )
    return f"(__mmask8)({' | '.join(terms)})"


AVX512IFMA = Target(
    name="avx512ifma",
    summary="x86-64 with AVX-512 IFMA; 52 x 52 -> low and high 52",
    level=5,
    lanes=8,
    word_bits=64,
    wide_bits=64,
    factor_bits=52,
    registers=32,
    unit="zmm",
    permutes_at_once=True,
    architecture=x86.ARCHITECTURE,
    cpu_flags=("avx2", "avx512f", "avx512dq", "avx512ifma"),
    syntax=Syntax(
        types={1: "__mmask8", 64: "__m512i"},
        ops={
            ("add", 64): "_mm512_add_epi64({0}, {1})",
            ("sub", 64): "_mm512_sub_epi64({0}, {1})",
            ("mul", 64): "_mm512_mullo_epi64({0}, {1})",
            ("and", 64): "_mm512_and_si512({0}, {1})",
            ("or", 64): "_mm512_or_si512({0}, {1})",
            ("shl", 64): "_mm512_slli_epi64({0}, {imm})",
            ("shr", 64): "_mm512_srli_epi64({0}, {imm})",
            ("sar", 64): "_mm512_srai_epi64({0}, {imm})",
            ("madlo", 64): "_mm512_madd52lo_epu64({0}, {1}, {2})",
            ("madhi", 64): "_mm512_madd52hi_epu64({0}, {1}, {2})",
            ("is_zero", 1): "_mm512_testn_epi64_mask({0}, {0})",
            (
                "bit",
                1,
            ): "_mm512_test_epi64_mask({0}, _mm512_set1_epi64((long long)(1ull << {imm})))",
            ("select", 64): "@_blend({0}, {1}, {2})",
        },
        pick=_pick,
        pick_condition=_pick_condition,
        blocks=BlockLoad(
            tuple(f"_mm512_unpack{half}_epi64({_BOTH_LOADS})" for half in ("lo", "hi")),
            order=(0, 4, 1, 5, 2, 6, 3, 7),
            masked_or="_mm512_ternarylogic_epi64({0}, {1}, {2}, 0xa8)",
        ),
        load="_mm512_loadu_si512({0})",
        store="_mm512_storeu_si512({0}, {1})",
        splat="_mm512_set1_epi64((long long){0})",
        from_lanes="@_eight_lanes({0})",
        to_condition="(__mmask8){0}",
        from_condition="(unsigned){0}",
        helpers={
            **x86.HELPERS,
            "@_blend": _BLEND,
            "@_lanes": _LANES,
            "@_shuffle": _SHUFFLE,
            "@_eight_lanes": x86.FOUR_LANES + _EIGHT_LANES,
        },
        includes=x86.INCLUDES,
        guard=x86.GUARD,
        features=("avx512f", "avx512dq", "avx512ifma"),
        supported=x86.supported(
            x86.AVX2 | x86.AVX512F | x86.AVX512DQ | x86.AVX512IFMA, x86.ZMM_STATE
        ),
        pin='LIMBSMITH_HOLD("v", {0});',
    ),
)
