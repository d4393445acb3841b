"""Programs: straight-line word operations between named ports."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from limbsmith.ir.ops import Op, well_typed

PortKind = Literal["limbs", "bytes", "u32", "lanes", "blocks", "shared"]
# All the ports of blocks lie behind one pointer, one after another.
BLOCKS = "blocks"
_SAMPLED = 16


@dataclass(frozen=True)
class Port:
    """A parameter or a result.

    `limbs` is an element in memory; `bytes` a little-endian encoding for each lane, cut into whole
    words and a last part; `u32` one integer for all lanes; `lanes` one condition for each lane.
    `blocks` is a block of whole words for each lane, in the order in which the target loads them.
    `shared` is one encoding, padded with zeros to whole 64-bit words: every lane reads it,
    and lane 0 writes it.
    """

    name: str
    kind: PortKind
    words: tuple[int, ...]


@dataclass(frozen=True)
class Program:
    """Operations in the order in which they run. Each word is defined once, and keeps its number
    when the operations are reordered. An `assembly` Program has its registers allocated by us."""

    name: str
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    ops: tuple[Op, ...]
    assembly: bool = False

    def __hash__(self) -> int:
        """Programs are the keys of caches, and a sample of their operations tells them apart."""
        return hash((self.name, len(self.ops), self.ops[::_SAMPLED]))


def group_of(program: Program, port: Port) -> int:
    """How many ports of blocks come before this one."""
    return [each for each in program.inputs if each.kind == "blocks"].index(port)


def fed_back(program: Program) -> dict[int, int]:
    """For each word of a port that is both read and written, the word that replaces it."""
    read = {port.name: port.words for port in program.inputs}
    return {
        word: result
        for port in program.outputs
        for word, result in zip(read.get(port.name, ()), port.words, strict=False)
    }


def first_malformed(ops: Iterable[Op]) -> Op | None:
    """The first operation that redefines a word, uses one too early or mixes widths."""
    widths: dict[int, int] = {}
    for op in ops:
        if op.out in widths or any(arg not in widths for arg in op.args):
            return op
        if not well_typed(op, [widths[arg] for arg in op.args]):
            return op
        widths[op.out] = op.width
    return None


def needed_for(ops: Sequence[Op], words: Iterable[int]) -> set[int]:
    """The given words, and all that they are computed from."""
    needed = set(words)
    for op in reversed(ops):
        if op.out in needed:
            needed.update(op.args)
    return needed
