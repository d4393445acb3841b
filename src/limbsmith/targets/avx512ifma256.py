"""AVX-512 IFMA in vectors of 256 bits: four lanes, which is as many as a point has coordinates.

No CPU multiplies these more slowly than 512 bits, and some do so twice as often.
"""

import re
from dataclasses import replace

from limbsmith.targets import x86
from limbsmith.targets.avx2 import AVX2, spelled
from limbsmith.targets.avx512ifma import AVX512IFMA, permutation
from limbsmith.targets.permutations import HALVES, Move, moves_for

_WIDE, _NARROW = AVX512IFMA.syntax, AVX2.syntax
_FEATURES = (*_WIDE.features, "avx512vl")


def _narrowed(text: str) -> str:
    for wide, narrow in (("512i", "256i"), ("mm512", "mm256"), ("si512", "si256")):
        text = text.replace(wide, narrow)
    text = re.sub(r"(set[1r]_epi64)", r"\1x", text.replace(", e, f, g, h", ""))
    return re.sub(r'target\("[^"]*"', 'target("avx512f,avx512dq,avx512vl"', text)


def _pick(sources: tuple[int, ...]) -> str:
    """Those moves of AVX2 that need no indices, where they will do."""
    move = moves_for(sources[:4], at_once=True)
    mixes = isinstance(move, Move) and move.kind == "cross" and move.args == (0, 1)
    is_general = sources[4:] or (mixes and not {sources[:2], sources[2:]} <= {*HALVES})
    return permutation(sources, 4) if is_general else spelled(move)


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
        pick=_pick,
        blocks=_NARROW.blocks,
        load=_NARROW.load,
        store=_NARROW.store,
        splat=_NARROW.splat,
        from_lanes=_NARROW.from_lanes,
        from_condition="((unsigned){0} & 0xfu)",
        helpers={
            **_NARROW.helpers,
            **{name: _narrowed(_WIDE.helpers[name]) for name in ("@_blend", "@_lanes")},
        },
        features=_FEATURES,
        supported=x86.supported(x86.AVX512IFMA | x86.AVX512VL, x86.ZMM_STATE),
    ),
)
