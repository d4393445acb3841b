"""MIPS32, and the same with the five instructions of Großschädl and Savaş (2004).

Limbs are full words, and columns are summed in the HI/LO accumulator. There is no carry flag: a
carry is a comparison, in a general register. All arithmetic is printed as assembly.
"""

from collections.abc import Collection
from dataclasses import replace

from limbsmith.ir.ops import Kind
from limbsmith.targets.portable import PORTABLE32
from limbsmith.targets.target import Target

# The function field of each one's SPECIAL2 encoding.
EXTENSIONS = {"m2addu": 0x10, "addau": 0x11, "sha": 0x12, "mulgf2": 0x13, "maddgf2": 0x14}
# Release 6 has no accumulator, and the compressed instruction sets have other encodings.
_GUARD = (
    "defined(__mips__) && defined(__GNUC__) && _MIPS_SIM == _ABIO32 && __mips_isa_rev >= 1 && "
    "__mips_isa_rev < 6 && !defined(__mips16) && !defined(__mips_micromips)"
)
_WITHOUT_LIBC = {
    "@_read": """\
/* n bytes as a little-endian integer. */
static inline uint32_t @_read(const uint8_t *in, size_t n)
{
    uint32_t x = 0;
    while (n--)
        x = x << 8 | in[n];
    return x;
}
""",
    "@_write": """\
/* The low n bytes of x, little-endian. */
static inline void @_write(uint8_t *out, size_t n, uint32_t x)
{
    for (; n--; x >>= 8)
        *out++ = (uint8_t)x;
}
""",
}

MIPS32 = replace(
    PORTABLE32,
    name="mips32",
    summary="MIPS32, release 1 to 5; full words, a 64-bit accumulator",
    level=11,
    registers=25,
    unit="mips",
    architecture="mipsel",
    carry_flags=1,
    back_end="mips",
    accumulator_bits=64,
    assembled=frozenset({("mlau", 64)}),
    syntax=replace(
        PORTABLE32.syntax,
        guard=_GUARD,
        helpers={**PORTABLE32.syntax.helpers, **_WITHOUT_LIBC},
        freestanding=True,
    ),
)


def extended(instructions: Collection[str]) -> Target:
    """MIPS32 with some of the five. Only SHA can reach the bits above HI, so without it they do
    not count. Either carry-less instruction can stand in for the other, with some help."""
    bits = 72 if "sha" in instructions else 64
    kinds: dict[str, Kind] = {"m2addu": "mla2u", "addau": "addau"}
    offered: set[tuple[Kind, int]] = {("mlau", bits)}
    offered |= {(kind, bits) for name, kind in kinds.items() if name in instructions}
    if "mulgf2" in instructions or "maddgf2" in instructions:
        offered |= {("clmul", 64), ("clmla", 64)}
    return replace(
        MIPS32,
        name="mips32-ise",
        summary=f"MIPS32 with {', '.join(instructions).upper()}; a {bits}-bit accumulator",
        level=MIPS32.level + 1,
        accumulator_bits=bits,
        assembled=frozenset(offered),
        extensions=tuple(instructions),
    )


MIPS32_ISE = extended(EXTENSIONS)
