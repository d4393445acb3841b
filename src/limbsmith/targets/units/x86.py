"""Lanes in the vectors of AVX2 and AVX-512."""

from dataclasses import replace

from limbsmith.targets import x86
from limbsmith.targets.units.doubles import barrier, fused_ops
from limbsmith.targets.units.scalar import SINGLE_LANES
from limbsmith.targets.units.unit import (
    Lanes,
    Sources,
    Unit,
    doubled,
    reversal,
    swaps,
    weighing,
    zips,
)

_REVERSED_BLOCK = "_mm_setr_epi8(14, 15, 12, 13, 10, 11, 8, 9, 6, 7, 4, 5, 2, 3, 0, 1)"
# For each size of vector: how to swap runs of so many bits, and to reverse 16-bit lanes.
_SWAPS = {
    256: {128: tuple(f"_mm256_permute2x128_si256(a, b, {imm})" for imm in ("0x20", "0x31"))},
    512: {
        256: tuple(f"_mm512_shuffle_i64x2(a, b, {imm})" for imm in ("0x44", "0xee")),
        128: tuple(
            f"_mm512_permutex2var_epi64(a, _mm512_setr_epi64{sources}, b)"
            for sources in swaps(8, 2)
        ),
    },
}
_AS_DOUBLES = {
    "permute2x128_si256": "permute2f128_pd",
    "shuffle_i64x2": "shuffle_f64x2",
    "permutex2var_epi64": "permutex2var_pd",
}
_REVERSALS = {
    256: "_mm256_permute4x64_epi64("
    f"_mm256_shuffle_epi8(a, _mm256_broadcastsi128_si256({_REVERSED_BLOCK})), 0x4e)",
    512: "_mm512_shuffle_epi8(_mm512_shuffle_i64x2(a, a, 0x1b), "
    f"_mm512_broadcast_i32x4({_REVERSED_BLOCK}))",
}


def _halfwords(bits: int) -> Lanes:
    count, mm = bits // 16, f"_mm{bits}"

    def op(name: str, x: str, y: str) -> str:
        return f"{mm}_{name}_epi16({x}, {y})"

    def divided(digit: str) -> str:
        return op("sub", op("mulhi", "a", "b"), op("mulhi", digit, "d"))

    picks: dict[Sources, tuple[str, str]] = {reversal(count): ("reverse", _REVERSALS[bits])}
    for sources, half in zip(zips(count, 8), ("lo", "hi"), strict=True):
        picks[sources] = f"zip_{half}", op(f"unpack{half}", "a", "b")
    repeated = {256: "_mm256_broadcastsi128_si256", 512: "_mm512_broadcast_i32x4"}[bits]
    for sources, name in zip(doubled(count), ("even", "odd"), strict=True):
        block = ", ".join(str(2 * source + byte) for source in sources[:8] for byte in (0, 1))
        picks[sources] = name, f"{mm}_shuffle_epi8(a, {repeated}(_mm_setr_epi8({block})))"
    for size, spellings in _SWAPS[bits].items():
        for sources, half, text in zip(
            swaps(count, size // 16), ("lo", "hi"), spellings, strict=True
        ):
            picks[sources] = f"swap{size}_{half}", text
    return Lanes(
        word="i16",
        count=count,
        c_type=f"__m{bits}i",
        ops={
            "add": op("add", "a", "b"),
            "sub": op("sub", "a", "b"),
            "mul": op("mullo", "a", "b"),
            "scale": divided(op("mullo", "a", "c")),
            "montgomery": divided(op("mullo", "a", op("mullo", "b", "c"))),
            "squeeze": op("sub", "a", op("mullo", op("mulhrs", "a", "b"), "c")),
            "freeze": op("sub", "a", op("mullo", op("mulhrs", op("mulhi", "a", "b"), "c"), "d")),
            "weigh": weighing(op),
        },
        const=f"{mm}_set1_epi16(a)",
        loads={"i16": f"{mm}_loadu_si{bits}((const __m{bits}i *)a)"},
        stores={"i16": f"{mm}_storeu_si{bits}((__m{bits}i *)a, b)"},
        # A load repeats 32 bits by itself, but needs a shuffle to repeat 16.
        spread=f"{mm}_broadcastd_epi32(_mm_loadu_si32(a))",
        period=2,
        picks=picks,
        block=8,
        broadcast=f"{mm}_set1_epi16(*a)",
    )


def _doubles(bits: int) -> Lanes:
    count, mm, vector = bits // 64, f"_mm{bits}", f"__m{bits}d"
    plain = {kind: f"{mm}_{kind}_pd({{0}}, {{1}})" for kind in ("add", "sub", "mul")}
    for kind, name in (("madd", "fmadd"), ("msub", "fnmadd")):
        plain[kind] = f"{mm}_{name}_pd({{0}}, {{1}}, {{2}})"
    picks: dict[Sources, tuple[str, str]] = {}
    for sources, half in zip(zips(count, 2), ("lo", "hi"), strict=True):
        picks[sources] = f"zip_{half}", f"{mm}_unpack{half}_pd(a, b)"
    for size, spellings in _SWAPS[bits].items():
        for sources, half, text in zip(
            swaps(count, size // 64), ("lo", "hi"), spellings, strict=True
        ):
            for integers, doubles in _AS_DOUBLES.items():
                text = text.replace(integers, doubles)
            picks[sources] = f"swap{size}_{half}", text
    # Integers pass through a vector of 32-bit lanes, half as long.
    words = f"{mm}_cvttpd_epi32(b)"
    if bits == 256:
        nearest, feature = "_mm256_round_pd({0}, 8)", "avx2"
        short, wide = "_mm_loadl_epi64((const __m128i *)a)", "_mm"
        narrowed = f"_mm_storel_epi64((__m128i *)a, _mm_packs_epi32({words}, _mm_setzero_si128()))"
    else:
        nearest, feature = "_mm512_maskz_roundscale_pd(0xff, {0}, 8)", "avx512f"
        short, wide = "_mm_loadu_si128((const __m128i *)a)", "_mm256"
        halves = f"_mm256_castsi256_si128({words}), _mm256_extracti128_si256({words}, 1)"
        narrowed = f"_mm_storeu_si128((__m128i *)a, _mm_packs_epi32({halves}))"
    half_bits = bits // 2
    return Lanes(
        word="f64",
        count=count,
        c_type=vector,
        ops=fused_ops(plain, nearest, f"{mm}_set1_pd({{0}})"),
        const=f"{mm}_set1_pd(a)",
        loads={
            "f64": f"{mm}_loadu_pd(a)",
            "i32": f"{mm}_cvtepi32_pd({wide}_loadu_si{half_bits}((const __m{half_bits}i *)a))",
            "i16": f"{mm}_cvtepi32_pd({wide}_cvtepi16_epi32({short}))",
        },
        stores={
            "f64": f"{mm}_storeu_pd(a, b)",
            "i32": f"{wide}_storeu_si{half_bits}((__m{half_bits}i *)a, {words})",
            "i16": narrowed,
        },
        spread=f"{mm}_set1_pd(*a)",
        picks=picks,
        block=2,
        helpers=barrier(vector, "v", f'__attribute__((target("{feature}")))\n'),
    )


def _with_fma(lanes: Lanes) -> Lanes:
    """AVX2 does not imply it."""
    helpers = {**lanes.helpers, **x86.CARRYLESS_HELPERS}
    return replace(lanes, features=("fma",), supported=x86.ecx_has(1, x86.FMA), helpers=helpers)


YMM = Unit("ymm", 16, (_halfwords(256), _with_fma(_doubles(256)), *SINGLE_LANES))
ZMM = Unit(
    "zmm",
    32,
    (_halfwords(512), _doubles(512), *SINGLE_LANES),
    features=("avx512bw",),
    supported=x86.supported(x86.AVX512BW, x86.ZMM_STATE),
)
