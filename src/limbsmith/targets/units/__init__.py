"""What each target offers to Procedures: lanes of coefficients, and how C spells them."""

from limbsmith.targets.target import Target
from limbsmith.targets.units.neon import NEON
from limbsmith.targets.units.scalar import SCALAR
from limbsmith.targets.units.unit import Unit
from limbsmith.targets.units.x86 import YMM, ZMM

# By kind of register.
_UNITS = {"ymm": YMM, "zmm": ZMM, "neon": NEON}


def unit_of(target: Target) -> Unit:
    """A target whose vectors have no spelling here gets plain C."""
    return _UNITS.get(target.unit, SCALAR)
