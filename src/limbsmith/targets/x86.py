"""What the x86-64 targets share: the compiler that they need, and CPU detection."""

ARCHITECTURE = "x86_64"
GUARD = "defined(__x86_64__) && defined(__GNUC__)"
# A compiler takes about a second over the intrinsics, so detection does without their header.
DETECTION_INCLUDES = ("cpuid.h",)
INCLUDES = (*DETECTION_INCLUDES, "immintrin.h")

# Bits of EBX in CPUID leaf 7, and the register state in XCR0 that the system must save.
AVX2, AVX512F, AVX512DQ, AVX512IFMA = 1 << 5, 1 << 16, 1 << 17, 1 << 21
AVX512BW, AVX512VL = 1 << 30, 1 << 31
BMI2, ADX = 1 << 8, 1 << 19
YMM_STATE, ZMM_STATE = 0x06, 0xE6
# Bits of ECX in leaf 1, and in leaf 7.
PCLMULQDQ, SSSE3, VPCLMULQDQ = 1 << 1, 1 << 9, 1 << 10
FMA = 1 << 12

HELPERS = {
    "@_x86_has": """\
/* Whether the CPU has these leaf 7 features, and the system saves the registers that they use. */
__attribute__((target("xsave"))) static inline int @_x86_has(unsigned features, unsigned state)
{
    const unsigned osxsave_and_avx = 3u << 27;
    unsigned a, b, c, d;
    if (state != 0) {
        if (!__get_cpuid_count(1, 0, &a, &b, &c, &d) || (c & osxsave_and_avx) != osxsave_and_avx)
            return 0;
        if (((unsigned)__builtin_ia32_xgetbv(0) & state) != state)
            return 0;
    }
    return __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & features) == features;
}
"""
}

CARRYLESS_HELPERS = {
    "@_x86_ecx_has": """\
/* Whether the CPU has these features in ECX of the leaf. */
static inline int @_x86_ecx_has(unsigned leaf, unsigned features)
{
    unsigned a, b, c, d;
    return __get_cpuid_count(leaf, 0, &a, &b, &c, &d) && (c & features) == features;
}
"""
}

FOUR_LANES = """\
/* Given one intrinsic for this, gcc stores the words, and waits to load them as a vector. */
__attribute__((target("avx2")))
static inline __m256i @_four_lanes(long long a, long long b, long long c, long long d)
{
    __m128i low = _mm_insert_epi64(_mm_cvtsi64_si128(a), b, 1);
    __m128i high = _mm_insert_epi64(_mm_cvtsi64_si128(c), d, 1);
    return _mm256_inserti128_si256(_mm256_castsi128_si256(low), high, 1);
}
"""


def supported(features: int, state: int) -> str:
    return f"@_x86_has({features:#x}, {state:#x})"


def ecx_has(leaf: int, features: int) -> str:
    return f"@_x86_ecx_has({leaf}, {features:#x})"
