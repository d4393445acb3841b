"""What each target offers to Procedures: lanes of coefficients, and how C spells them."""

from limbsmith.targets import target_named
from limbsmith.targets.features import FEATURES
from limbsmith.targets.target import Target
from limbsmith.targets.units.masks import with_masks
from limbsmith.targets.units.neon import ARMV7_NEON, NEON
from limbsmith.targets.units.scalar import SCALAR
from limbsmith.targets.units.unit import Unit
from limbsmith.targets.units.x86 import YMM, ZMM

# By kind of register.
_UNITS = {unit.name: with_masks(unit) for unit in (YMM, ZMM, NEON, SCALAR)}
_ARMV7_NEON = with_masks(ARMV7_NEON)


def unit_of(target: Target) -> Unit:
    """A target whose vectors have no spelling here gets plain C."""
    if target.unit == NEON.name and target.architecture != "aarch64":
        return _ARMV7_NEON
    return _UNITS.get(target.unit, _UNITS[SCALAR.name])


# AVX-512 serves a ring just as well without IFMA.
RING_FEATURES = tuple(
    each.target
    for each in FEATURES
    if unit_of(each.target) is not unit_of(each.base) and each.target.unit in _UNITS
)


def ring_target(name: str) -> Target:
    named = (each for each in RING_FEATURES if each.name == name.strip().lower())
    return next(named, None) or target_named(name)
