"""Instruction sets: their lanes, the operations that they offer, and how C spells them."""

import difflib

from limbsmith.errors import InputError
from limbsmith.targets.aarch64 import AARCH64
from limbsmith.targets.aarch64_neon import AARCH64_NEON
from limbsmith.targets.armv7_neon import ARMV7_NEON
from limbsmith.targets.avx2 import AVX2
from limbsmith.targets.avx512ifma import AVX512IFMA
from limbsmith.targets.mips32 import MIPS32, MIPS32_ISE
from limbsmith.targets.portable import PORTABLE32, PORTABLE64
from limbsmith.targets.power9 import POWER9
from limbsmith.targets.target import Target
from limbsmith.targets.x86_64 import X86_64, X86_ADX
from limbsmith.targets.z14 import Z14

_ALL = (
    PORTABLE32,
    PORTABLE64,
    X86_64,
    X86_ADX,
    AVX2,
    AVX512IFMA,
    ARMV7_NEON,
    AARCH64,
    AARCH64_NEON,
    POWER9,
    Z14,
    MIPS32,
    MIPS32_ISE,
)
TARGETS = {target.name: target for target in sorted(_ALL, key=lambda target: target.level)}


def target_named(name: str) -> Target:
    key = name.strip().lower()
    if key not in TARGETS:
        near = difflib.get_close_matches(key[:40], TARGETS, n=1)
        guess = f" (did you mean {near[0]}?)" if near else ""
        raise InputError(
            f"unknown target {name[:40]!r}{guess}; the targets are {', '.join(TARGETS)} and native"
        )
    return TARGETS[key]
