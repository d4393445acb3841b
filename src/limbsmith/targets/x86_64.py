"""Scalar x86-64: full words and the carry flag, with `mul`, or with `mulx`, `adcx` and `adox`.

What needs no flags is plain C, as on portable64.
"""

from dataclasses import replace

from limbsmith.targets import x86
from limbsmith.targets.portable import PORTABLE64

_SYNTAX = replace(PORTABLE64.syntax, guard=f"{x86.GUARD} && !defined(__ILP32__)")

X86_64 = replace(
    PORTABLE64,
    name="x86-64",
    summary="any x86-64; full words, one carry flag",
    level=2,
    architecture=x86.ARCHITECTURE,
    carry_flags=1,
    back_end="x86",
    syntax=_SYNTAX,
)

X86_ADX = replace(
    X86_64,
    name="x86-adx",
    summary="x86-64 with BMI2 and ADX; full words, two carry flags",
    level=3,
    cpu_flags=("bmi2", "adx"),
    carry_flags=2,
    products_spare_flags=True,
    syntax=replace(
        _SYNTAX,
        helpers={**_SYNTAX.helpers, **x86.HELPERS},
        includes=x86.DETECTION_INCLUDES,
        supported=x86.supported(x86.BMI2 | x86.ADX, 0),
    ),
)
