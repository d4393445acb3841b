"""What inversion asks of a unit: masks, the first lane in every lane, and rows of bits.

A mask is made behind a barrier. A compiler that knew it for a mask might branch on it.
"""

from collections.abc import Sequence
from dataclasses import replace

from limbsmith.targets.units.unit import Lanes, Unit, slid

_REGISTERS = {"__m256i": "x", "__m512i": "v", "int16x8_t": "w", "int64x2_t": "w"}
_LOGIC = {"and": "&", "or": "|", "xor": "^"}


def with_masks(unit: Unit) -> Unit:
    spelled = tuple(map(_masking, unit.all_lanes))
    single = _masking(_single_rows(unit.lanes("i64", 1)))
    rows = _ROWS.get(unit.lanes("i16").c_type)
    return replace(unit, all_lanes=(*spelled, *([_holding(rows)] if rows else []), single))


def _holding(lanes: Lanes) -> Lanes:
    """With `held`, and with its masks hidden."""
    barrier = f'__asm__("" : "+{_REGISTERS[lanes.c_type]}"(a))'
    hidden = {
        "held": f"__extension__({{ {barrier}; a; }})",
        "negative": f"__extension__({{ a = {lanes.ops['negative']}; {barrier}; a; }})",
    }
    return replace(lanes, ops={**lanes.ops, **hidden})


def _masking(lanes: Lanes) -> Lanes:
    if lanes.count == 1 and lanes.word != "f64":
        ops = {
            "negative": f"({lanes.c_type})@_sign(a)",
            "select": f"({lanes.c_type})(c ^ (a & (b ^ c)))",
        }
        return replace(lanes, ops={**lanes.ops, **ops})
    if lanes.word != "i16" or lanes.c_type not in _HALFWORDS:
        return lanes
    negative, select = _HALFWORDS[lanes.c_type]
    return _holding(replace(lanes, ops={**lanes.ops, "negative": negative, "select": select}))


def _single_rows(integers: Lanes) -> Lanes:
    ops = {
        **{kind: integers.ops[kind] for kind in ("add", "sub")},
        **{kind: f"a {sign} b" for kind, sign in _LOGIC.items()},
        "left": "(int64_t)((uint64_t)a << b)",
        "right": "(int64_t)((uint64_t)a >> b)",
    }
    return replace(integers, word="b64", ops=ops)


def _x86_rows(bits: int, const: str, negative: str, select: str, slides: Sequence[str]) -> Lanes:
    """`slides` are by one lane, and by all but one."""
    mm, count = f"_mm{bits}", bits // 64
    names = {"add": "add", "sub": "sub", "left": "sllv", "right": "srlv"}
    return Lanes(
        word="b64",
        count=count,
        c_type=f"__m{bits}i",
        ops={
            **{kind: f"{mm}_{name}_epi64(a, b)" for kind, name in names.items()},
            **{kind: f"{mm}_{kind}_si{bits}(a, b)" for kind in _LOGIC},
            "negative": negative,
            "select": select,
        },
        const=f"{mm}_{const}(a)",
        loads={"b64": f"{mm}_loadu_si{bits}((const __m{bits}i *)a)"},
        stores={"b64": f"{mm}_storeu_si{bits}((__m{bits}i *)a, b)"},
        spread=f"{mm}_{const}(*a)",
        picks={
            (0,) * count: ("first", f"{mm}_broadcastq_epi64({mm}_castsi{bits}_si128(a))"),
            slid(count, 1): ("slide", slides[0]),
            slid(count, count - 1): ("slide_back", slides[1]),
        },
    )


_YMM_SELECT = "_mm256_blendv_epi8(c, b, a)"
# By C type: negative and select.
_HALFWORDS = {
    "__m256i": ("_mm256_srai_epi16(a, 15)", _YMM_SELECT),
    # The last argument may come straight from memory.
    "__m512i": ("_mm512_srai_epi16(a, 15)", "_mm512_ternarylogic_epi64(b, a, c, 0xe2)"),
    "int16x8_t": ("vshrq_n_s16(a, 15)", "vbslq_s16(vreinterpretq_u16_s16(a), b, c)"),
}
_NEON_NAMES = {"add": "add", "sub": "sub", "and": "and", "or": "orr", "xor": "eor", "left": "shl"}
_MIDDLE = "_mm256_permute2x128_si256(a, b, 0x21)"
_ROWS = {
    "__m256i": _x86_rows(
        256,
        "set1_epi64x",
        "_mm256_cmpgt_epi64(_mm256_setzero_si256(), a)",
        _YMM_SELECT,
        [f"_mm256_alignr_epi8({x}, 8)" for x in (f"{_MIDDLE}, a", f"b, {_MIDDLE}")],
    ),
    "__m512i": _x86_rows(
        512,
        "set1_epi64",
        "_mm512_srai_epi64(a, 63)",
        "_mm512_ternarylogic_epi32(c, b, a, 0xd8)",
        [f"_mm512_alignr_epi64(b, a, {by})" for by in (1, 7)],
    ),
    "int16x8_t": Lanes(
        word="b64",
        count=2,
        c_type="int64x2_t",
        ops={
            **{kind: f"v{name}q_s64(a, b)" for kind, name in _NEON_NAMES.items()},
            "right": "vreinterpretq_s64_u64("
            "vshlq_u64(vreinterpretq_u64_s64(a), vsubq_s64(vdupq_n_s64(0), b)))",
            "negative": "vshrq_n_s64(a, 63)",
            "select": "vbslq_s64(vreinterpretq_u64_s64(a), b, c)",
        },
        const="vdupq_n_s64(a)",
        loads={"b64": "vld1q_s64(a)"},
        stores={"b64": "vst1q_s64(a, b)"},
        spread="vld1q_dup_s64(a)",
        picks={
            (0, 0): ("first", "vdupq_lane_s64(vget_low_s64(a), 0)"),
            slid(2, 1): ("slide", "vextq_s64(a, b, 1)"),
        },
    ),
}
