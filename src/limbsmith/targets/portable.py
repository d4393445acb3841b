"""Plain C: one lane, with products in an integer type of twice the width."""

from limbsmith.ir.ops import Kind
from limbsmith.targets.target import Syntax, Target

_BARRIER = """\
/* Hides a mask from the optimiser, which might otherwise turn its use into a branch. */
static inline WORD @_barrier(WORD x)
{
#if defined(__GNUC__)
    __asm__("" : "+r"(x));
    return x;
#else
    volatile WORD hidden = x;
    return hidden;
#endif
}
"""
# In gcc and clang, these operators work on vectors too.
VECTOR_BITWISE: dict[tuple[Kind, int], str] = {
    ("xor", 128): "{0} ^ {1}",
    ("and", 128): "{0} & {1}",
    ("or", 128): "{0} | {1}",
}


def _syntax(bits: int, wide: str, signed_wide: str, guard: str, helpers: dict[str, str]) -> Syntax:
    word, signed_word = f"uint{bits}_t", f"int{bits}_t"
    ops: dict[tuple[Kind, int], str] = {
        ("zext", 2 * bits): f"({wide}){{0}}",
        ("sext", 2 * bits): f"({wide})({signed_word}){{0}}",
        ("trunc", bits): f"({word}){{0}}",
        ("mulu", 2 * bits): f"({wide}){{0}} * {{1}}",
        ("muls", 2 * bits): f"({wide})(({signed_wide})({signed_word}){{0}} * ({signed_word}){{1}})",
        ("is_zero", 1): f"@_barrier((({{0}} | (0 - {{0}})) >> {bits - 1}) - 1)",
        ("bit", 1): "@_barrier(0 - ({0} >> {imm} & 1))",
        ("and", 1): "{0} & {1}",
        ("select", bits): "{1} ^ ({0} & ({1} ^ {2}))",
    }
    for width, unsigned, signed in ((bits, word, signed_word), (2 * bits, wide, signed_wide)):
        ops |= {
            ("add", width): "{0} + {1}",
            ("sub", width): "{0} - {1}",
            ("mul", width): "{0} * {1}",
            ("and", width): "{0} & {1}",
            ("or", width): "{0} | {1}",
            ("xor", width): "{0} ^ {1}",
            ("shl", width): "{0} << {imm}",
            ("shr", width): "{0} >> {imm}",
            ("sar", width): f"({unsigned})(({signed}){{0}} >> {{imm}})",
        }
    return Syntax(
        types={1: word, bits: word, 2 * bits: wide},
        ops=ops,
        load="*({0})",
        store="*({0}) = {1}",
        splat="{0}",
        from_lanes="{0}",
        to_condition=f"@_barrier(0 - ({word})({{0}} & 1u))",
        from_condition="(unsigned)({0} & 1u)",
        helpers={"@_barrier": _BARRIER.replace("WORD", word), **helpers},
        guard=guard,
    )


PORTABLE32 = Target(
    name="portable32",
    summary="any C11 compiler; 32 x 32 -> 64",
    level=0,
    lanes=1,
    word_bits=32,
    wide_bits=64,
    factor_bits=32,
    registers=14,
    unit="scalar",
    syntax=_syntax(32, "uint64_t", "int64_t", "1", {}),
)

PORTABLE64 = Target(
    name="portable64",
    summary="gcc or clang on a 64-bit CPU; 64 x 64 -> 128",
    level=1,
    lanes=1,
    word_bits=64,
    wide_bits=128,
    factor_bits=64,
    registers=14,
    unit="scalar",
    syntax=_syntax(
        64,
        "@_u128",
        "@_i128",
        "defined(__SIZEOF_INT128__)",
        {
            "@_u128": "__extension__ typedef unsigned __int128 @_u128;\n",
            "@_i128": "__extension__ typedef __int128 @_i128;\n",
        },
    ),
)
