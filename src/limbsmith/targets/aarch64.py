"""Scalar AArch64: full words and one carry flag, which `mul` and `umulh` leave alone.

What needs no flags is plain C, as on portable64.
"""

from dataclasses import replace

from limbsmith.targets.portable import PORTABLE64

AARCH64 = replace(
    PORTABLE64,
    name="aarch64",
    summary="little-endian AArch64; full words, one carry flag",
    level=7,
    registers=28,
    unit="a64",
    architecture="aarch64",
    carry_flags=1,
    products_spare_flags=True,
    slow_products=True,
    back_end="a64",
    syntax=replace(
        PORTABLE64.syntax,
        guard="defined(__AARCH64EL__) && defined(__GNUC__) && !defined(__ILP32__)",
    ),
)
