"""Lanes in NEON's 128-bit vectors, as both Armv7 and AArch64 spell them.

Only AArch64 has vectors of doubles.
"""

from limbsmith.targets.units.doubles import barrier, fused_ops
from limbsmith.targets.units.scalar import SINGLE_LANES
from limbsmith.targets.units.unit import Lanes, Unit, reversal, weighing, zips


def _wrapping(name: str, *args: str) -> str:
    """gcc's signed intrinsics are C operators, for which an overflow is undefined."""
    unsigned = ", ".join(f"vreinterpretq_u16_s16({arg})" for arg in args)
    return f"vreinterpretq_s16_u16({name}_u16({unsigned}))"


def _divided(digit: str) -> str:
    """The multiplier doubles its product, and the subtraction halves it again."""
    return f"vhsubq_s16(vqdmulhq_s16(a, b), vqdmulhq_s16({digit}, d))"


def _spelled(name: str, x: str, y: str) -> str:
    if name == "mulhrs":
        return f"vqrdmulhq_s16({x}, {y})"
    return _wrapping(f"v{name[:3]}q", x, y)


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
        "weigh": weighing(_spelled),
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
_PLAIN = {
    **{kind: f"v{kind}q_f64({{0}}, {{1}})" for kind in ("add", "sub", "mul")},
    "madd": "vfmaq_f64({2}, {0}, {1})",
    "msub": "vfmsq_f64({2}, {0}, {1})",
}
_WORDS = "vmovn_s64(vcvtq_s64_f64(b))"
_DOUBLES = Lanes(
    word="f64",
    count=2,
    c_type="float64x2_t",
    ops=fused_ops(_PLAIN, "vrndnq_f64({0})", "vdupq_n_f64({0})"),
    const="vdupq_n_f64(a)",
    loads={
        "f64": "vld1q_f64(a)",
        "i32": "vcvtq_f64_s64(vmovl_s32(vld1_s32(a)))",
        "i16": "vcvtq_f64_s64(vmovl_s32(vset_lane_s32(a[1], vdup_n_s32(a[0]), 1)))",
    },
    stores={
        "f64": "vst1q_f64(a, b)",
        "i32": f"vst1_s32(a, {_WORDS})",
        "i16": ", ".join(f"a[{i}] = (int16_t)vget_lane_s32({_WORDS}, {i})" for i in (0, 1)),
    },
    spread="vld1q_dup_f64(a)",
    picks={
        sources: (name, f"vzip{i}q_f64(a, b)")
        for i, name, sources in zip((1, 2), ("zip_lo", "zip_hi"), zips(2, 2), strict=True)
    },
    block=2,
    helpers=barrier("float64x2_t", "w"),
)
NEON = Unit("neon", 32, (_HALFWORDS, _DOUBLES, *SINGLE_LANES))
ARMV7_NEON = Unit("neon", 16, (_HALFWORDS, *SINGLE_LANES))
