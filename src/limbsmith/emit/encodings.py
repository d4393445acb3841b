"""Where the words of a port lie among bytes."""

from limbsmith.ir.program import BLOCKS, Port, Program, group_of
from limbsmith.targets.target import Target


def places_of(program: Program, port: Port, index: int, target: Target, size: int) -> list[str]:
    """The address and the length of a word in each lane, or just once if the lanes share it.
    `size` is the bytes of an element. A word of two cells has two places in each lane, and that
    of a cell beyond the encoding is empty."""
    step = target.word_bits // 8
    start = index * step
    if port.kind == "blocks":
        block = len(port.words) * step
        first = group_of(program, port) * target.lanes
        return [f"{BLOCKS} + {(first + i) * block + start}, {step}" for i in range(target.lanes)]
    lanes = 1 if port.kind == "shared" else target.lanes
    cell = target.cell_bits // 8
    if port.kind == "shared" and port in program.outputs:
        # With its padding, since a load must wait long for a narrower store.
        size += -size % cell
    return [
        f"{port.name} + {lane * size + at}, {min(cell, size - at)}" if at < size else ""
        for lane in range(lanes)
        for at in range(start, start + step, cell)
    ]
