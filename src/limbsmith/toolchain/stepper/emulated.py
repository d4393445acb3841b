"""Which AVX-512 instructions are emulated, and as which operation of avx512.h."""

import re
from dataclasses import dataclass
from functools import cache

_BYTES = {"b": 1, "w": 2, "d": 4, "q": 8, "ps": 4, "pd": 8, "ss": 4, "sd": 8}
_BYTES |= {str(8 * size): size for size in (1, 2, 4, 8)}
_SIZE = "(?P<size>[bwdq])"
_WIDE = "(?P<size>[dq]|p[sd])"
_BITS = "[if](?P<size>32|64)x[248]"
_RESIZED = "(?P<source>[bwdq])" + _SIZE
_HALVES = "(?P<size>[bwdq])(?:w|d|q|dq)"

# A pattern for the mnemonic names the size of an element of the result, and of the source if that
# differs; or the sizes follow it.
_ROWS: tuple[tuple[str, str] | tuple[str, str, int, int], ...] = (
    ("MOVE", "vmov[au](?P<size>p[sd])"),
    ("MOVE", "vmovdq[au](?P<size>8|16|32|64)"),
    ("MOVE", "vmov(?P<size>[dq])"),
    ("MOVE", f"vpmov(?:zx)?{_RESIZED}"),
    ("SIGN_EXTEND", f"vpmovsx{_RESIZED}"),
    ("AND", f"vp?and{_WIDE}"),
    ("AND_NOT", f"vp?andn{_WIDE}"),
    ("OR", f"vp?or{_WIDE}"),
    ("XOR", f"vp?xor{_WIDE}"),
    ("TERNARY", f"vpternlog{_SIZE}"),
    ("ADD", f"(?:vp|k)add{_SIZE}"),
    ("SUB", f"vpsub{_SIZE}"),
    ("ABS", f"vpabs{_SIZE}"),
    ("MIN", f"vpmins{_SIZE}"),
    ("MAX", f"vpmaxs{_SIZE}"),
    ("MIN_UNSIGNED", f"vpminu{_SIZE}"),
    ("MAX_UNSIGNED", f"vpmaxu{_SIZE}"),
    ("MUL", f"vpmull{_SIZE}"),
    ("MUL_HIGH", "vpmulh(?P<size>w)"),
    ("MUL_HIGH_UNSIGNED", "vpmulhu(?P<size>w)"),
    ("MUL_ROUNDED", "vpmulhrs(?P<size>w)"),
    ("MUL32", "vpmuld(?P<size>q)"),
    ("MUL32_UNSIGNED", "vpmulud(?P<size>q)"),
    ("MUL_PAIRS", "vpmaddw(?P<size>d)"),
    ("MAD_LOW", "vpmadd52lu(?P<size>q)"),
    ("MAD_HIGH", "vpmadd52hu(?P<size>q)"),
    ("MUL_CARRYLESS", "vpclmulqdq", 8, 8),
    ("SHL", f"(?:vpsll|kshiftl){_SIZE}"),
    ("SHR", f"(?:vpsrl|kshiftr){_SIZE}"),
    ("SAR", f"vpsra{_SIZE}"),
    ("SHL_EACH", f"vpsllv{_SIZE}"),
    ("SHR_EACH", f"vpsrlv{_SIZE}"),
    ("SAR_EACH", f"vpsrav{_SIZE}"),
    ("ROL", f"vprolv?{_SIZE}"),
    ("ROR", f"vprorv?{_SIZE}"),
    ("TO_DOUBLE", "vcvtdq2pd", 8, 4),
    ("TRUNCATE", "vcvttpd2dq", 4, 8),
    ("ROUND", "vrndscale(?P<size>pd)"),
    *((f"{name.upper()}_DOUBLES", f"v{name}(?P<size>pd)") for name in ("add", "sub", "mul")),
    *(
        (f"{name.upper()}{order}", f"v{name}{order}(?P<size>pd)")
        for name in ("fmadd", "fnmadd", "fmsub", "fnmsub")
        for order in (132, 213, 231)
    ),
    ("BLEND", "vp?blendm(?P<size>[bwdq]|p[sd])"),
    ("EQUAL", f"vpcmpeq{_SIZE}"),
    ("GREATER", f"vpcmpgt{_SIZE}"),
    ("COMPARE", f"vpcmp{_SIZE}"),
    ("COMPARE_UNSIGNED", f"vpcmpu{_SIZE}"),
    ("TEST", f"vptestm{_SIZE}"),
    ("TEST_NOT", f"vptestnm{_SIZE}"),
    ("SIGN", f"vpmov{_SIZE}2m"),
    ("SPREAD_MASK", f"vpmovm2{_SIZE}"),
    ("BROADCAST", "vp?broadcast(?P<size>[bwdq]|s[sd])"),
    ("BROADCAST", f"vbroadcast{_BITS}"),
    ("EXTRACT", f"vextract{_BITS}"),
    ("EXTRACT", f"vpextr{_SIZE}"),
    ("EXTRACT", "vextract(?P<size>ps)"),
    ("INSERT", f"vinsert{_BITS}"),
    ("INSERT", f"vpinsr{_SIZE}"),
    ("LOW_ELEMENT", "vmov(?P<size>s[sd])"),
    ("LOW_ELEMENT", "vmovlp[sd]", 8, 8),
    ("HIGH_HALF", "vmovhp[sd]", 8, 8),
    ("EVEN", "vmovddup", 8, 8),
    ("EVEN", "vmovsldup", 4, 4),
    ("ODD", "vmovshdup", 4, 4),
    ("UNPACK_LOW", f"vpunpckl{_HALVES}"),
    ("UNPACK_LOW", "vunpckl(?P<size>p[sd])"),
    ("UNPACK_LOW", "vmovlhps", 8, 8),
    ("UNPACK_HIGH", f"vpunpckh{_HALVES}"),
    ("UNPACK_HIGH", "vunpckh(?P<size>p[sd])"),
    ("PACK", f"vpackss{_RESIZED}"),
    ("PACK_UNSIGNED", f"vpackus{_RESIZED}"),
    ("SHUFFLE_BYTES", "vpshuf(?P<size>b)"),
    ("SHUFFLE", "(?:vpshuf|vpermil)(?P<size>d|p[sd])"),
    ("SHUFFLE_LOW", "vpshufl(?P<size>w)"),
    ("SHUFFLE_HIGH", "vpshufh(?P<size>w)"),
    ("SHUFFLE_TWO", "vshuf(?P<size>p[sd])"),
    ("SHUFFLE_LANES", f"vshuf{_BITS}"),
    ("PERMUTE", "vperm(?P<size>[bwdq]|p[sd])"),
    ("PERMUTE_OVER_INDICES", "vpermi2(?P<size>[bwdq]|p[sd])"),
    ("PERMUTE_OVER_TABLE", "vpermt2(?P<size>[bwdq]|p[sd])"),
    ("ALIGN", f"valign{_SIZE}"),
    ("ALIGN_BYTES", "vpalignr", 1, 1),
    ("BYTES_UP", "vpslldq", 1, 1),
    ("BYTES_DOWN", "vpsrldq", 1, 1),
    ("EXPAND", f"vp?expand{_WIDE}"),
    ("COMPRESS", f"vp?compress{_WIDE}"),
    ("GATHER", f"vp?gather[dq]{_WIDE}"),
    ("SCATTER", f"vp?scatter[dq]{_WIDE}"),
    ("MASK_MOVE", f"kmov{_SIZE}"),
    ("AND", f"kand{_SIZE}"),
    ("AND_NOT", f"kandn{_SIZE}"),
    ("OR", f"kor{_SIZE}"),
    ("XOR", f"kxor{_SIZE}"),
    ("XNOR", f"kxnor{_SIZE}"),
    ("NOT", f"knot{_SIZE}"),
    ("MASK_JOIN", f"kunpck{_RESIZED}"),
    ("MASK_TEST_OR", f"kortest{_SIZE}"),
    ("MASK_TEST_AND", f"ktest{_SIZE}"),
)


@dataclass(frozen=True)
class Emulation:
    operation: str
    element_bytes: int
    source_bytes: int


@cache
def emulation_of(mnemonic: str) -> Emulation | None:
    for operation, pattern, *sizes in _ROWS:
        if match := re.fullmatch(pattern, mnemonic):
            if sizes:
                return Emulation(operation, *sizes)
            source = match.groupdict().get("source", match["size"])
            return Emulation(operation, _BYTES[match["size"]], _BYTES[source])
    return None
