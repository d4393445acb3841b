"""Lanes in the vectors of AVX2 and AVX-512."""

from limbsmith.targets import x86
from limbsmith.targets.units.scalar import SINGLE_LANES
from limbsmith.targets.units.unit import Lanes, Sources, Unit, reversal, swaps, zips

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
        },
        const=f"{mm}_set1_epi16(a)",
        loads={"i16": f"{mm}_loadu_si{bits}((const __m{bits}i *)a)"},
        stores={"i16": f"{mm}_storeu_si{bits}((__m{bits}i *)a, b)"},
        # A load repeats 32 bits by itself, but needs a shuffle to repeat 16.
        spread=f"{mm}_broadcastd_epi32(_mm_loadu_si32(a))",
        period=2,
        picks=picks,
        block=8,
    )


YMM = Unit("ymm", 16, (_halfwords(256), *SINGLE_LANES))
ZMM = Unit(
    "zmm",
    32,
    (_halfwords(512), *SINGLE_LANES),
    features=("avx512bw",),
    supported=x86.supported(x86.AVX512BW, x86.ZMM_STATE),
)
