"""What a CPU may offer beyond a target, short of the next one. The library's C can ask for it."""

from dataclasses import dataclass, replace

from limbsmith.errors import InputError
from limbsmith.targets import target_named, x86
from limbsmith.targets.aarch64 import AARCH64
from limbsmith.targets.avx2 import AVX2
from limbsmith.targets.avx512ifma import AVX512IFMA
from limbsmith.targets.avx512ifma256 import AVX512IFMA256
from limbsmith.targets.pclmul import PCLMUL
from limbsmith.targets.pmull import PMULL
from limbsmith.targets.target import Target
from limbsmith.targets.x86_64 import X86_64


@dataclass(frozen=True)
class Feature:
    """It lies just above its base: a cap at the base or lower shuts it out.

    Attributes:
        target: the base with the feature, for kernels of the library. It is not a level.
    """

    base: Target
    target: Target


_WIDE = AVX512IFMA.syntax
_AVX512 = replace(
    AVX512IFMA,
    name="avx512",
    summary="x86-64 with AVX-512; 32 x 32 -> 64",
    level=AVX2.level,
    factor_bits=AVX2.factor_bits,
    cpu_flags=("avx2", "avx512f", "avx512dq", "avx512bw", "avx512vl"),
    syntax=replace(
        _WIDE,
        ops={
            **{key: op for key, op in _WIDE.ops.items() if key[0] not in ("mul", "madlo", "madhi")},
            ("mulu", 64): "_mm512_mul_epu32({0}, {1})",
            ("muls", 64): "_mm512_mul_epi32({0}, {1})",
        },
        features=("avx512f", "avx512dq"),
        supported=x86.supported(
            x86.AVX512F | x86.AVX512DQ | x86.AVX512BW | x86.AVX512VL, x86.ZMM_STATE
        ),
        pin='LIMBSMITH_HIDE("+v", {0});',
    ),
)
FEATURES = (
    Feature(X86_64, PCLMUL),
    Feature(AVX2, _AVX512),
    Feature(AVX2, AVX512IFMA256),
    Feature(AARCH64, PMULL),
)


def kernel_target(name: str) -> Target:
    """A target, or one with a feature."""
    return next((f.target for f in FEATURES if f.target.name == name), None) or target_named(name)


def prime_target(name: str) -> Target:
    """As `kernel_target`, where the multiplier must be one for integers."""
    target = kernel_target(name.strip().lower())
    if target in (PCLMUL, PMULL):
        raise InputError(f"{target.name} multiplies without carries: it is for binary fields only")
    return target
