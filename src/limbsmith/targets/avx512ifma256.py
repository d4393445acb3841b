"""AVX-512 IFMA in vectors of 256 bits: four lanes, which is as many as a point has coordinates.

No CPU multiplies these more slowly than 512 bits, and some do so twice as often.
"""

from dataclasses import replace

from limbsmith.targets import x86
from limbsmith.targets.avx2 import AVX2, spelled
from limbsmith.targets.avx512ifma import AVX512IFMA
from limbsmith.targets.permutations import moves_for

_WIDE, _NARROW = AVX512IFMA.syntax, AVX2.syntax
_FEATURES = (*_WIDE.features, "avx512vl")

_PERMUTE = """\
/* With indices that the compiler cannot see, a permutation stays the one instruction. */
__attribute__((target("avx512f,avx512vl"))) static inline __m256i @_hidden(__m256i indices)
{
    __asm__("" : "+v"(indices));
    return indices;
}
#define @_permute(x, y, a, b, c, d) \\
    _mm256_permutex2var_epi64(x, @_hidden(_mm256_setr_epi64x(a, b, c, d)), y)
"""


def _narrowed(text: str) -> str:
    for wide, narrow in (("512i", "256i"), ("mm512", "mm256"), ("si512", "si256")):
        text = text.replace(wide, narrow)
    return text.replace("set1_epi64", "set1_epi64x").replace("avx512dq", "avx512dq,avx512vl")


AVX512IFMA256 = replace(
    AVX512IFMA,
    name="avx512ifma256",
    summary="x86-64 with AVX-512 IFMA, in 256 bits; 52 x 52 -> low and high 52",
    level=AVX2.level,
    lanes=4,
    unit="ymm-evex",
    cpu_flags=(*AVX512IFMA.cpu_flags, "avx512vl"),
    syntax=replace(
        _WIDE,
        types={width: _narrowed(name) for width, name in _WIDE.types.items()},
        ops={key: _narrowed(op) for key, op in _WIDE.ops.items()},
        pick=lambda sources: spelled(moves_for(sources, at_once=True)),
        blocks=_NARROW.blocks,
        load=_NARROW.load,
        store=_NARROW.store,
        splat=_NARROW.splat,
        from_lanes=_NARROW.from_lanes,
        from_condition="((unsigned){0} & 0xfu)",
        helpers={
            **_NARROW.helpers,
            "@_blend": _narrowed(_WIDE.helpers["@_blend"]),
            "@_permute": _PERMUTE,
        },
        features=_FEATURES,
        supported=x86.supported(x86.AVX512IFMA | x86.AVX512VL, x86.ZMM_STATE),
    ),
)
