"""What a CPU may offer beyond a target, short of the next one. Hand-written C can ask for it."""

from dataclasses import dataclass

from limbsmith.targets import x86
from limbsmith.targets.avx2 import AVX2
from limbsmith.targets.target import Target


@dataclass(frozen=True)
class Feature:
    """It lies just above its base: a cap at the base or lower shuts it out.

    Attributes:
        supported: a C expression over the base's helpers, nonzero if it can run here.
    """

    identifier: str
    base: Target
    supported: str


FEATURES = (
    Feature(
        "avx512", AVX2, x86.supported(x86.AVX512F | x86.AVX512BW | x86.AVX512VL, x86.ZMM_STATE)
    ),
)
