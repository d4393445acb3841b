"""What each target offers to Procedures: lanes of coefficients, and how C spells them."""

from limbsmith.targets.target import Target
from limbsmith.targets.units.neon import ARMV7_NEON, NEON
from limbsmith.targets.units.scalar import SCALAR
from limbsmith.targets.units.unit import Unit
from limbsmith.targets.units.x86 import YMM, ZMM

# By kind of register.
_UNITS = {"ymm": YMM, "zmm": ZMM, "neon": NEON}


def unit_of(target: Target) -> Unit:
    """A target whose vectors have no spelling here gets plain C."""
    unit = _UNITS.get(target.unit, SCALAR)
    return ARMV7_NEON if unit is NEON and target.architecture != "aarch64" else unit
