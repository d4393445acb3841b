"""What both NEON targets share: two lanes of 32 bits, multiplied and accumulated in 64."""

from limbsmith.ir.ops import Kind
from limbsmith.targets.target import BlockLoad, Syntax

_LANE_BITS = "vcreate_u32(0x200000001u)"
_ZIPPED = "vzipq_u32(vreinterpretq_u32_u8(vld1q_u8({0})), vreinterpretq_u32_u8(vld1q_u8({0} + 16)))"


def _signed(argument: str, quad: str = "", bits: int = 32) -> str:
    return f"vreinterpret{quad}_s{bits}_u{bits}({argument})"


def _pick(sources: tuple[int, ...]) -> str:
    """Any two of the four lanes take one permutation, or two."""
    first, second = sources
    x, y = f"{{{first // 2}}}", f"{{{second // 2}}}"
    if (first % 2, second % 2) == (1, 0):
        return f"vext_u32({x}, {y}, 1)"
    if first % 2 == second % 2:
        return f"vtrn_u32({x}, {y}).val[{first % 2}]"
    return x if x == y else f"vset_lane_u32(vget_lane_u32({y}, 1), {x}, 1)"


def _ops() -> dict[tuple[Kind, int], str]:
    x, y, z = (_signed(f"{{{i}}}") for i in range(3))
    wide = _signed("{0}", "q", 64)
    ops: dict[tuple[Kind, int], str] = {
        ("mul", 32): "vmul_u32({0}, {1})",
        ("sar", 32): f"vreinterpret_u32_s32(vshr_n_s32({x}, {{imm}}))",
        ("sar", 64): f"vreinterpretq_u64_s64(vshrq_n_s64({wide}, {{imm}}))",
        ("zext", 64): "vmovl_u32({0})",
        ("sext", 64): f"vreinterpretq_u64_s64(vmovl_s32({x}))",
        ("trunc", 32): "vmovn_u64({0})",
        ("mulu", 64): "vmull_u32({0}, {1})",
        ("muls", 64): f"vreinterpretq_u64_s64(vmull_s32({x}, {y}))",
        ("mlau", 64): "vmlal_u32({0}, {1}, {2})",
        ("mlas", 64): f"vreinterpretq_u64_s64(vmlal_s32({wide}, {y}, {z}))",
        ("is_zero", 1): "vceq_u32({0}, vdup_n_u32(0))",
        ("bit", 1): "vtst_u32({0}, vdup_n_u32(1u << {imm}))",
        ("and", 1): "vand_u32({0}, {1})",
        ("select", 32): "vbsl_u32({0}, {2}, {1})",
    }
    for quad, bits in (("", 32), ("q", 64)):
        ops |= {
            ("add", bits): f"vadd{quad}_u{bits}({{0}}, {{1}})",
            ("sub", bits): f"vsub{quad}_u{bits}({{0}}, {{1}})",
            ("and", bits): f"vand{quad}_u{bits}({{0}}, {{1}})",
            ("or", bits): f"vorr{quad}_u{bits}({{0}}, {{1}})",
            ("shl", bits): f"vshl{quad}_n_u{bits}({{0}}, {{imm}})",
            ("shr", bits): f"vshr{quad}_n_u{bits}({{0}}, {{imm}})",
        }
    return ops


SYNTAX = Syntax(
    types={1: "uint32x2_t", 32: "uint32x2_t", 64: "uint64x2_t"},
    ops=_ops(),
    pick=_pick,
    blocks=BlockLoad(
        tuple(f"vget_{half}_u32({_ZIPPED}.val[{i}])" for i in range(2) for half in ("low", "high")),
        order=(0, 1),
    ),
    load="vld1_u32({0})",
    store="vst1_u32({0}, {1})",
    splat="vdup_n_u32({0})",
    wide_splat="vdupq_n_u64({0})",
    from_lanes="@_from_lanes({0})",
    to_condition=f"vtst_u32(vdup_n_u32({{0}}), {_LANE_BITS})",
    from_condition="((vget_lane_u32({0}, 0) & 1u) | (vget_lane_u32({0}, 1) & 2u))",
    helpers={
        "@_from_lanes": (
            "#define @_from_lanes(x, y) vcreate_u32((uint32_t)(x) | (uint64_t)(y) << 32)\n"
        )
    },
    includes=("arm_neon.h",),
)
