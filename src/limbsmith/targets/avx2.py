"""AVX2: four lanes of 64 bits, multiplied 32 x 32 -> 64. It has no 64-bit arithmetic shift."""

from collections.abc import Sequence

from limbsmith.targets import x86
from limbsmith.targets.permutations import Move, moves_for
from limbsmith.targets.target import BlockLoad, Syntax, Target

_LANE_BITS = "_mm256_setr_epi64x(1, 2, 4, 8)"
_LOAD = "_mm256_loadu_si256((const __m256i *)({0}))"
_BOTH_LOADS = f"{_LOAD}, {_LOAD.format('{0} + 32')}"
_SHUFFLE = """\
#define @_shuffle(x, y, odd) \\
    _mm256_castpd_si256(_mm256_shuffle_pd(_mm256_castsi256_pd(x), _mm256_castsi256_pd(y), odd))
"""


def spelled(move: Move | int) -> str:
    if isinstance(move, int):
        return f"{{{move}}}"
    (x, y), sources = map(spelled, move.args), move.sources
    if move.kind == "blend":
        return f"_mm256_blend_epi32({x}, {y}, {_fields([3 * (s // 4) for s in sources], 2)})"
    if move.kind == "cross" and x == y:
        return f"_mm256_permute4x64_epi64({x}, {_fields(sources, 2)})"
    odd = [source % 2 for source in sources]
    if move.kind == "cross":
        return f"_mm256_permute2x128_si256({x}, {y}, {_fields([s // 2 for s in sources[::2]], 4)})"
    if x == y and odd[:2] == odd[2:]:
        return f"_mm256_shuffle_epi32({x}, {_fields([0xE if i else 0x4 for i in odd[:2]], 4)})"
    return f"@_shuffle({x}, {y}, {_fields(odd, 1)})"


def _fields(values: Sequence[int], bits: int) -> str:
    return hex(sum(value << bits * i for i, value in enumerate(values)))


def _pick(sources: tuple[int, ...]) -> str:
    return spelled(moves_for(sources))


AVX2 = Target(
    name="avx2",
    summary="x86-64 with AVX2; 32 x 32 -> 64",
    level=4,
    lanes=4,
    word_bits=64,
    wide_bits=64,
    factor_bits=32,
    registers=16,
    unit="ymm",
    architecture=x86.ARCHITECTURE,
    cpu_flags=("avx2",),
    syntax=Syntax(
        types={1: "__m256i", 64: "__m256i"},
        ops={
            ("add", 64): "_mm256_add_epi64({0}, {1})",
            ("sub", 64): "_mm256_sub_epi64({0}, {1})",
            ("and", 64): "_mm256_and_si256({0}, {1})",
            ("or", 64): "_mm256_or_si256({0}, {1})",
            ("shl", 64): "_mm256_slli_epi64({0}, {imm})",
            ("shr", 64): "_mm256_srli_epi64({0}, {imm})",
            ("mulu", 64): "_mm256_mul_epu32({0}, {1})",
            ("muls", 64): "_mm256_mul_epi32({0}, {1})",
            ("is_zero", 1): "_mm256_cmpeq_epi64({0}, _mm256_setzero_si256())",
            ("bit", 1): (
                "_mm256_cmpgt_epi64(_mm256_setzero_si256(), _mm256_slli_epi64({0}, 63 - {imm}))"
            ),
            ("and", 1): "_mm256_and_si256({0}, {1})",
            ("select", 64): "_mm256_blendv_epi8({1}, {2}, {0})",
        },
        pick=_pick,
        blocks=BlockLoad(
            tuple(f"_mm256_unpack{half}_epi64({_BOTH_LOADS})" for half in ("lo", "hi")),
            order=(0, 2, 1, 3),
        ),
        load=_LOAD,
        store="_mm256_storeu_si256((__m256i *)({0}), {1})",
        splat="_mm256_set1_epi64x((long long){0})",
        from_lanes="@_four_lanes({0})",
        to_condition=(
            f"_mm256_cmpeq_epi64(_mm256_and_si256(_mm256_set1_epi64x({{0}}), {_LANE_BITS}), "
            f"{_LANE_BITS})"
        ),
        from_condition="(unsigned)_mm256_movemask_pd(_mm256_castsi256_pd({0}))",
        helpers={**x86.HELPERS, "@_four_lanes": x86.FOUR_LANES, "@_shuffle": _SHUFFLE},
        includes=x86.INCLUDES,
        guard=x86.GUARD,
        features=("avx2",),
        supported=x86.supported(x86.AVX2, x86.YMM_STATE),
        # Where clang can see that a factor is masked, it may drop the mask and multiply 64 bits.
        pin='LIMBSMITH_HIDE("+x", {0});',
    ),
)
