"""How one back end's listing is written in a statement of inline assembly."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from limbsmith.schedule.registers import Line


@dataclass(frozen=True)
class Dialect:
    """The spelling of an instruction set.

    Attributes:
        registers: all that a listing may write, in the order in which they are declared spoilt.
        register_type: the C type of a register that holds a parameter.
        result: the register in which a condition is returned.
        result_constraint: the constraint that names that register, if there is one.
        macro: the helper that the text passes through.
        instruction: the text of one line.
        frame: for so many bytes of stack, the instructions that claim them and give them back.
        always_spoilt: what any listing may change besides its registers and memory.
        needs_alignment: whether a word may be loaded only from a multiple of its size.
    """

    registers: Sequence[str]
    register_type: str
    result: str
    result_constraint: str
    macro: str
    instruction: Callable[[Line], str]
    frame: Callable[[int], tuple[Iterable[str], Iterable[str]]]
    always_spoilt: tuple[str, ...] = ("cc",)
    needs_alignment: bool = False
