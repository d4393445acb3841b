"""PMULL on AArch64. A word of 128 bits holds two limbs of a binary field, as with PCLMULQDQ."""

from limbsmith.targets import hwcap
from limbsmith.targets.aarch64 import AARCH64
from limbsmith.targets.portable import VECTOR_BITWISE
from limbsmith.targets.target import Syntax, Target

_PMULL = """\
/* As assembly, since compilers differ on the attribute and the flags that its intrinsic needs. */
static inline uint64x2_t @_NAME(uint64x2_t x, uint64x2_t y)
{
    uint64x2_t r;
    __asm__(".arch_extension crypto\\n\\tTEXT" : "=w"(r) : "w"(x), "w"(y));
    return r;
}
"""
_NEON_HELPERS = {
    **{
        f"@_{name}": _PMULL.replace("NAME", name).replace("TEXT", text)
        for name, text in (
            ("pmull_low", "pmull %0.1q, %1.1d, %2.1d"),
            ("pmull_high", "pmull2 %0.1q, %1.2d, %2.2d"),
        )
    },
    "@_halves": (
        "#define @_halves(x, y) "
        "vcombine_u64(vcreate_u64((uint64_t)(x)), vcreate_u64((uint64_t)(y)))\n"
    ),
    "@_mask": """\
/* Bit 0 in every place. The optimiser must not see that, or it might branch on it. */
static inline uint64x2_t @_mask(unsigned bit)
{
    uint64x2_t mask = vdupq_n_u64(0 - (uint64_t)(bit & 1u));
    __asm__("" : "+w"(mask));
    return mask;
}
""",
}

PMULL = Target(
    name="pmull",
    summary="little-endian AArch64 with PMULL; 64 x 64 -> 127, carry-less",
    level=AARCH64.level,
    lanes=1,
    word_bits=128,
    wide_bits=128,
    factor_bits=64,
    registers=32,
    unit="pmull",
    architecture=AARCH64.architecture,
    cpu_flags=("pmull",),
    syntax=Syntax(
        types={1: "uint64x2_t", 128: "uint64x2_t"},
        ops={
            **VECTOR_BITWISE,
            ("clmul", 128): "@_pmull_low({0}, {1})",
            ("clmul11", 128): "@_pmull_high({0}, {1})",
            ("shl2", 128): "vshlq_n_u64({0}, {imm})",
            ("shr2", 128): "vshrq_n_u64({0}, {imm})",
            ("shl", 128): "vextq_u64(vdupq_n_u64(0), {0}, {imm} / 64)",
            ("shr", 128): "vextq_u64({0}, vdupq_n_u64(0), {imm} / 64)",
            ("join00", 128): "vzip1q_u64({0}, {1})",
            ("join11", 128): "vzip2q_u64({0}, {1})",
            ("join10", 128): "vextq_u64({0}, {1}, 1)",
            ("is_zero", 1): "vceqzq_u64(vorrq_u64({0}, vextq_u64({0}, {0}, 1)))",
            ("select", 128): "vbslq_u64({0}, {2}, {1})",
        },
        load="vld1q_u64({0})",
        store="vst1q_u64({0}, {1})",
        splat="@_halves({0}, 0)",
        wide_splat="@_halves({0}, {1})",
        from_lanes="@_halves({0})",
        to_condition="@_mask({0})",
        from_condition="((unsigned)vgetq_lane_u64({0}, 0) & 1u)",
        helpers={**_NEON_HELPERS, **hwcap.HELPERS},
        includes=("arm_neon.h",),
        guard=f"{AARCH64.syntax.guard} && defined(__ARM_NEON)",
        supported=hwcap.supported(AARCH64.architecture, ("pmull",)),
    ),
)
