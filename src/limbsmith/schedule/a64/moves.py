"""How words get into and out of AArch64's registers: in pairs, and constants 16 bits at a time."""

from collections.abc import Sequence
from dataclasses import replace

from limbsmith.schedule.registers import Memory, Operand, RegisterFile
from limbsmith.schedule.steps import Step

ZERO = "xzr"
_WORD = 8
_MOST_PAIR_OFFSET = 504
# A word is loaded or stored with its neighbour if their steps are at most this far apart.
_NEAR = 24
_PIECE = 0xFFFF


def is_logical_immediate(k: int) -> bool:
    """Whether k is one run of ones, rotated, and repeated to fill the word."""
    bits = f"{k:064b}"
    period = (bits + bits).index(bits, 1)
    return (bits[:period] + bits[0]).count("01") == 1


def with_paired_stores(steps: Sequence[Step]) -> list[Step]:
    """A store waits for that of the neighbouring word, and the two become one step."""
    paired: dict[int, Step] = {}
    single: dict[tuple[int, int], int] = {}
    for index, step in enumerate(steps):
        paired[index] = step
        if step.kind != "store" or step.imm > _MOST_PAIR_OFFSET:
            continue
        pointer = step.args[-1]
        other = single.get((pointer, step.imm ^ _WORD))
        single[pointer, step.imm] = index
        if other is not None and index - other <= _NEAR:
            low, high = sorted((paired.pop(other), step), key=lambda each: each.imm)
            paired[index] = replace(low, args=(low.args[0], *high.args))
    return list(paired.values())


class MovingFile(RegisterFile):
    def load(self, value: int) -> str:
        source = self.locate(value)
        if isinstance(source, str):
            return source
        name = self.take(value)
        if not (isinstance(source, Memory) and self._load_pair(value, source, name)):
            self.move(source, name)
        return name

    def move(self, source: Operand, destination: str | Memory) -> None:
        if isinstance(destination, Memory):
            self.store([source], destination)
        elif isinstance(source, Memory):
            self.emit("ldr", (destination, source), "load", (source,), (destination,))
        elif isinstance(source, int):
            self._constant(source, destination)
        else:
            self.emit("mov", (destination, source), "alu", (source,), (destination,))

    def store(self, sources: Sequence[Operand], start: Memory) -> None:
        """One word, or two."""
        places = [Memory(start.base, start.offset + _WORD * i) for i in range(len(sources))]
        self.emit("stp" if sources[1:] else "str", (*sources, start), "store", sources, places)

    def _load_pair(self, value: int, source: Memory, name: str) -> bool:
        """Brings a neighbour too, if it is needed soon and displaces nothing that is."""
        for distance in (_WORD, -_WORD):
            other = self.beside(value, distance)
            places = [source, Memory(source.base, source.offset + distance)]
            if other is None or self.register_of(other) or source.offset > _MOST_PAIR_OFFSET:
                continue
            if (wait := self.wait_for(other)) <= _NEAR and self.has_room(wait):
                names = [name, self.take(other)]
                if distance < 0:
                    names, places = names[::-1], places[::-1]
                self.emit("ldp", (*names, places[0]), "load", places, names)
                return True
        return False

    def _constant(self, k: int, name: str) -> None:
        """One move sets a piece and fills the rest with zeros or with ones."""
        pieces = {shift: k >> shift & _PIECE for shift in range(0, 64, 16)}
        filling = max((0, _PIECE), key=list(pieces.values()).count)
        odd = [shift for shift, piece in pieces.items() if piece != filling]
        later = [] if is_logical_immediate(k) else odd[1:]
        first = sum((filling if at in later else piece) << at for at, piece in pieces.items())
        self.emit("mov", (name, first), "alu", (), (name,))
        for shift in later:
            self.emit("movk", (name, pieces[shift], f"lsl #{shift}"), "alu", (name,), (name,))
