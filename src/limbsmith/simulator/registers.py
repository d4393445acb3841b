"""The program's registers, kept where translated code reaches them fastest."""

from types import CellType

from limbsmith.simulator.instructions import REGISTERS


class Registers:
    """Each is a closure cell that all blocks share, so a block loads and saves nothing.

    Besides the general registers there are `acc`, the 72-bit accumulator; `thread`, which RDHWR
    reads; and `linked`, which LL sets for SC.
    """

    def __init__(self) -> None:
        general = {f"r{number}": CellType(0) for number in range(len(REGISTERS))}
        special = {name: CellType(0) for name in ("acc", "thread", "linked")}
        self.cells = general | special
        self._named = dict(zip(REGISTERS, general.values(), strict=True)) | special

    def __getitem__(self, name: str) -> int:
        value: int = self._named[name].cell_contents
        return value

    def __setitem__(self, name: str, value: int) -> None:
        self._named[name].cell_contents = value & 0xFFFFFFFF

    def clear(self) -> None:
        for name in (*REGISTERS, "acc", "linked"):
            self[name] = 0
