"""Lanes in NEON's 128-bit vectors, as both Armv7 and AArch64 spell them."""

from limbsmith.targets.units.scalar import SINGLE_LANES
from limbsmith.targets.units.unit import Lanes, Unit, reversal, zips


def _wrapping(name: str, *args: str) -> str:
    """gcc's signed intrinsics are C operators, for which an overflow is undefined."""
    unsigned = ", ".join(f"vreinterpretq_u16_s16({arg})" for arg in args)
    return f"vreinterpretq_s16_u16({name}_u16({unsigned}))"


def _divided(digit: str) -> str:
    """The multiplier doubles its product, and the subtraction halves it again."""
    return f"vhsubq_s16(vqdmulhq_s16(a, b), vqdmulhq_s16({digit}, d))"


_LOW, _HIGH = zips(8, 8)
_HALFWORDS = Lanes(
    word="i16",
    count=8,
    c_type="int16x8_t",
    ops={
        "add": "vaddq_s16(a, b)",
        "sub": "vsubq_s16(a, b)",
        "mul": "vmulq_s16(a, b)",
        "scale": _divided(_wrapping("vmulq", "a", "c")),
        "montgomery": _divided(_wrapping("vmulq", "a", _wrapping("vmulq", "b", "c"))),
        "squeeze": _wrapping("vmlsq", "a", "vqrdmulhq_s16(a, b)", "c"),
        "freeze": _wrapping(
            "vmlsq", "a", "vqrdmulhq_s16(vshrq_n_s16(vqdmulhq_s16(a, b), 1), c)", "d"
        ),
    },
    const="vdupq_n_s16(a)",
    loads={"i16": "vld1q_s16(a)"},
    stores={"i16": "vst1q_s16(a, b)"},
    spread="vld1q_dup_s16(a)",
    picks={
        _LOW: ("zip_lo", "vzipq_s16(a, b).val[0]"),
        _HIGH: ("zip_hi", "vzipq_s16(a, b).val[1]"),
        reversal(8): ("reverse", "vrev64q_s16(vextq_s16(a, a, 4))"),
    },
    block=8,
)
NEON = Unit("neon", 32, (_HALFWORDS, *SINGLE_LANES))
