"""The cores that issue in order. For them every Program becomes assembly, and their back ends count
its cycles exactly. No run overlaps the next."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from limbsmith.ir.program import Program
from limbsmith.schedule.armv7 import listing as armv7
from limbsmith.schedule.armv7.cores import CORES, cycles_of
from limbsmith.schedule.back_ends import assemble, listing_of
from limbsmith.schedule.mips import listing as mips
from limbsmith.schedule.mips.core import NAME
from limbsmith.targets.target import Target

# The 4Km's instruction cache has at most 16 KiB.
_CACHED_ON_THE_4KM = 4000


@dataclass(frozen=True)
class InOrder:
    """`cycles` gives those on each core, and the spills. `frame` is the bytes of stack."""

    cycles: Callable[[Program, Target], tuple[dict[str, int], int]]
    frame: Callable[[Program, Target], int]
    fits_the_cache: Callable[[Program, Target], bool]


def _on_armv7(program: Program, _target: Target) -> tuple[dict[str, int], int]:
    listing = armv7.assemble(program)
    return {core.name: cycles_of(listing.instructions, core) for core in CORES}, listing.spills


def _on_the_4km(program: Program, target: Target) -> tuple[dict[str, int], int]:
    listing = listing_of(program, target)
    return {NAME: mips.call_cycles(listing)}, listing.spills


_BY_BACK_END: Mapping[str, InOrder] = {
    armv7.BACK_END: InOrder(
        _on_armv7,
        lambda program, _: armv7.assemble(program).frame,
        lambda program, _: armv7.fits_the_cache(program),
    ),
    mips.BACK_END: InOrder(
        _on_the_4km,
        lambda program, target: assemble(program, target).frame,
        lambda program, target: len(listing_of(program, target).lines) <= _CACHED_ON_THE_4KM,
    ),
}


def in_order(target: Target) -> InOrder | None:
    return _BY_BACK_END.get(target.back_end)
