"""A register file for straight-line assembly: where each value is, and what must make way.

The value that is needed furthest in the future leaves first (Belady's rule). Nothing here touches
the flags, so a spill or a reload may stand in the middle of a carry chain.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Self

from limbsmith.arith.builder import UnfitError
from limbsmith.schedule.spills import Instruction
from limbsmith.schedule.steps import Steps

# A constant that takes a long instruction goes to the stack, if it has more uses left than this.
_WORTH_A_SLOT = 2


@dataclass(frozen=True, slots=True)
class Memory:
    """At an offset from a register; or, with no base, from the foot of the stack frame."""

    base: str | None
    offset: int


Operand = str | Memory | int


@dataclass(frozen=True, slots=True)
class Line:
    """One instruction, as it is written. `reads` and `writes` name registers, flags and memory."""

    mnemonic: str
    operands: tuple[Operand, ...]
    work: str
    reads: tuple[Operand, ...]
    writes: tuple[Operand, ...]
    phase: str = ""


@dataclass
class Listing:
    """`parameters` gives the register in which each one arrives; `frame` is in bytes."""

    parameters: dict[str, str]
    lines: list[Line] = field(default_factory=list)
    frame: int = 0
    spills: int = 0

    def registers(self) -> set[str]:
        return {x for line in self.lines for x in line.writes if isinstance(x, str)}

    def stream(self) -> list[Instruction]:
        """For the cost model: each instruction with those whose results it waits for."""
        stream: list[Instruction] = []
        writers: dict[Operand, int] = {}
        for line in self.lines:
            args: list[int] = []
            for source in line.reads:
                waits = (writers[source],) if source in writers else ()
                if isinstance(source, Memory):
                    stream.append(Instruction("load", len(stream), waits))
                    waits = (len(stream) - 1,)
                args += waits
            if line.work != "load":
                stream.append(Instruction(line.work, len(stream), tuple(args)))
            writers |= dict.fromkeys(line.writes, len(stream) - 1)
        return stream


class RegisterFile:
    """Values are numbers. Each is a constant, a word behind a pointer value, or computed.

    `uses` lists for each value the steps that need it, in order.
    """

    slot_bytes = 8

    def __init__(
        self,
        listing: Listing,
        uses: Mapping[int, Sequence[int]],
        constants: Mapping[int, int],
        behind: Mapping[int, tuple[int, int]],
    ) -> None:
        self.listing = listing
        self.constants = constants
        self.order: Sequence[str] = ()
        self.phase = ""
        self.held: dict[str, int] = {}
        self._now = -1
        self._reserved = 0
        self._uses = {value: list(reversed(steps)) for value, steps in uses.items()}
        self._used_by: dict[int, list[int]] = {}
        for value, steps in uses.items():
            for step in steps:
                self._used_by.setdefault(step, []).append(value)
        self._behind = behind
        self._at = {place: value for value, place in behind.items()}
        self._slots: dict[int, Memory] = {}
        self._locked: set[str] = set()

    @classmethod
    def at_entry(cls, name: str, given: Steps, arrivals: Sequence[str]) -> Self:
        """The file before the first step, with the parameters in the first of `arrivals`."""
        if len(given.parameters) > len(arrivals):
            raise UnfitError(f"{name} has more than {len(arrivals)} parameters")
        uses: dict[int, list[int]] = {}
        for index, step in enumerate(given.steps):
            pointers = (given.behind[arg][0] for arg in step.args if arg in given.behind)
            for value in {*step.args, *pointers}:
                uses.setdefault(value, []).append(index)
        listing = Listing(dict(zip(given.parameters, arrivals, strict=False)))
        file = cls(listing, uses, given.constants, given.behind)
        file.held = dict(zip(arrivals, given.parameters.values(), strict=False))
        return file

    def reserve(self, size: int) -> None:
        """Keeps spills out of so many bytes at the foot of the frame."""
        self._reserved = self.listing.frame = size

    def begin(self, step: int) -> None:
        """Frees all that is not needed from this step on."""
        uses = self._uses
        for past in range(self._now, step):
            for value in self._used_by.get(past, ()):
                uses[value].pop()
                if not uses[value]:
                    self._slots.pop(value, None)
        self._now, self._locked = step, set()
        self.held = {name: value for name, value in self.held.items() if uses.get(value)}

    def outlives(self, value: int) -> bool:
        """Whether a later step needs the value."""
        uses = self._uses.get(value)
        return bool(uses and uses[0] > self._now)

    def register_of(self, value: int) -> str | None:
        return next((name for name, held in self.held.items() if held == value), None)

    def is_kept(self, value: int) -> bool:
        """Whether the value can be had again without its register."""
        return value in self.constants or value in self._behind or value in self._slots

    def beside(self, value: int, distance: int) -> int | None:
        """The value that is so many bytes further on in memory, if a step still needs it."""
        if value in self._slots:
            offset = self._slots[value].offset + distance
            return next((v for v, slot in self._slots.items() if slot.offset == offset), None)
        pointer, offset = self._behind[value]
        other = self._at.get((pointer, offset + distance))
        return other if other is not None and self.outlives(other) else None

    def wait_for(self, value: int) -> int:
        """How many steps it is until the value is next needed."""
        uses = reversed(self._uses.get(value, ()))
        return next((step - self._now for step in uses if step >= self._now), 0)

    def has_room(self, steps: int) -> bool:
        """Whether some register is not needed for more than so many steps."""
        free = (name for name in self.order if name not in self._locked)
        return any(n not in self.held or self.wait_for(self.held[n]) > steps for n in free)

    def emit(
        self,
        mnemonic: str,
        operands: Iterable[Operand],
        work: str,
        reads: Iterable[Operand],
        writes: Iterable[Operand],
    ) -> None:
        line = Line(mnemonic, tuple(operands), work, tuple(reads), tuple(writes), self.phase)
        self.listing.lines.append(line)

    def move(self, source: Operand, destination: str | Memory) -> None:
        work = {str: "copy", Memory: "load", int: "alu"}[type(source)]
        work = "store" if isinstance(destination, Memory) else work
        self.emit("mov", (source, destination), work, (source,), (destination,))

    def locate(self, value: int) -> Operand:
        """Where the value can be read during this step; a constant may be only a number."""
        name = self.register_of(value)
        if name:
            self._locked.add(name)
            return name
        if value in self._slots:
            self.listing.spills += 1
            return self._slots[value]
        if value in self.constants:
            return self.constants[value]
        pointer, offset = self._behind[value]
        return Memory(self.load(pointer), offset)

    def load(self, value: int) -> str:
        source = self.locate(value)
        if isinstance(source, str):
            return source
        name = self.take(value)
        self.move(source, name)
        return name

    def take(self, value: int) -> str:
        """A register for a new value, which no operand of this step is in."""
        free = [name for name in self.order if name not in self._locked]
        name = next((name for name in free if name not in self.held), None)
        if name is None:
            name = max(free, key=self._leeway)
            self._spill(name)
        return self.assign(name, value)

    def assign(self, name: str, value: int) -> str:
        self.held[name] = value
        self._locked.add(name)
        return name

    def release(self, values: Iterable[int]) -> None:
        """The registers of values that end here may take this step's results."""
        for value in values:
            name = self.register_of(value)
            if name and not self.outlives(value):
                del self.held[name]
                self._locked.discard(name)

    def vacate(self, *names: str) -> None:
        """Empties registers that an instruction insists on, and keeps others out of them."""
        self._locked.update(names)
        for name in names:
            if name in self.held and not self.is_kept(self.held[name]):
                others = [n for n in self.order if n not in self._locked]
                if all(n in self.held and self._leeway(n) <= self._leeway(name) for n in others):
                    self._spill(name)
                else:
                    other = self.take(self.held[name])
                    self.move(name, other)
            self.held.pop(name, None)

    def _leeway(self, name: str) -> int:
        value = self.held[name]
        return self.wait_for(value) * (1 + self.is_kept(value))

    def _spill(self, name: str) -> None:
        value = self.held.pop(name)
        wide = self.constants.get(value, 0) >> 32 and len(self._uses[value]) > _WORTH_A_SLOT
        if not self.is_kept(value) or (wide and value not in self._slots):
            taken = {slot.offset for slot in self._slots.values()}
            places = count(self._reserved, self.slot_bytes)
            offset = next(place for place in places if place not in taken)
            self._slots[value] = Memory(None, offset)
            self.listing.frame = max(self.listing.frame, offset + self.slot_bytes)
            self.listing.spills += 1
            self.move(name, self._slots[value])
