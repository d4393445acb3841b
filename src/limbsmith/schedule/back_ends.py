"""The back ends, which choose instructions and registers, under the names that targets give."""

from collections.abc import Callable, Mapping
from functools import lru_cache

from limbsmith.ir.program import Program
from limbsmith.schedule import a64, x86
from limbsmith.schedule.mips import listing as mips
from limbsmith.schedule.registers import Listing
from limbsmith.targets.target import Target

# A Program with more elements than this is costed as if they were members of one structure.
_SEPARATE_ELEMENTS = 4
_BACK_ENDS: Mapping[str, Callable[[Program, Target, tuple[str, ...]], Listing]] = {
    "a64": a64.assemble,
    mips.BACK_END: mips.assemble,
    "x86": x86.assemble,
}


@lru_cache(maxsize=16)
def assemble(program: Program, target: Target, state: tuple[str, ...] = ()) -> Listing:
    """The ports in `state` are, in that order, the members of one structure."""
    return _BACK_ENDS[target.back_end](program, target, state)


def listing_of(program: Program, target: Target) -> Listing:
    """For costing, where it is not known which ports share a structure."""
    elements = [port.name for port in (*program.inputs, *program.outputs) if port.kind == "limbs"]
    shared = tuple(dict.fromkeys(elements)) if len(set(elements)) > _SEPARATE_ELEMENTS else ()
    return assemble(program, target, shared)
