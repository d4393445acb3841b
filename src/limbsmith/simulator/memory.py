"""The program's memory, as dictionaries of words.

Only a legal address is ever a key, so translated code checks nothing: any other address, and any
word touched for the first time, takes the slow path of a missing key.
"""

from collections.abc import Iterable

from limbsmith.simulator.elf import ByteOrder, Segment
from limbsmith.simulator.faults import AccessError, TrapError
from limbsmith.simulator.memo import Memo

# A word of data costs the host some 200 bytes, and a translated one ten times that.
MAX_TOUCHED_BYTES = 16 << 20
MAX_CODE_BYTES = 2 << 20
_MASK = 0xFFFFFFFF


class Memory:
    """A load is `words[address]`, and a store is `words[writable[address]] = value`."""

    def __init__(self, byte_order: ByteOrder, segments: tuple[Segment, ...]) -> None:
        self.byte_order = byte_order
        self.segments = list(segments)
        self.words: dict[int, int] = _Words(self)
        self.writable: dict[int, int] = Memo(self._admit_store)
        self._code: set[int] = set()

    def is_free(self, start: int, size: int) -> bool:
        return not any(start < each.end and each.start < start + size for each in self.segments)

    def fetch(self, address: int) -> int:
        """An instruction, which from now on may not change."""
        if not any(segment.executable for segment in self._holders(address)):
            raise AccessError("is not executable")
        if 4 * len(self._code) >= MAX_CODE_BYTES:
            raise TrapError(f"the program runs more than {MAX_CODE_BYTES >> 20} MiB of code")
        self._code.add(address)
        self.writable.pop(address, None)
        return self.words[address]

    def read(self, address: int, size: int) -> bytes:
        words = (self.words[at] for at in _span(address, size))
        data = b"".join(word.to_bytes(4, self.byte_order) for word in words)
        return data[address % 4 :][:size]

    def write(self, address: int, data: bytes) -> None:
        span = _span(address, len(data))
        merged = bytearray(self.read(span.start, 4 * len(span)))
        merged[address % 4 : address % 4 + len(data)] = data
        for index, at in enumerate(span):
            word = merged[4 * index : 4 * index + 4]
            self.words[self.writable[at]] = int.from_bytes(word, self.byte_order)

    def read_words(self, address: int, count: int) -> list[int]:
        return [self.words[address + 4 * index] for index in range(count)]

    def write_words(self, address: int, words: Iterable[int]) -> None:
        for index, word in enumerate(words):
            self.words[self.writable[address + 4 * index]] = word & _MASK

    def zero(self, start: int, end: int) -> None:
        """Clears the whole words between two addresses of a segment that has no data."""
        if start < end:
            self.words.update({at: 0 for at in self.words if start <= at < end})

    def initial_word(self, address: int) -> int:
        data = bytearray(4)
        for segment in self._holders(address):
            skipped = max(segment.start - address, 0)
            part = segment.data[address + skipped - segment.start : address + 4 - segment.start]
            data[skipped : skipped + len(part)] = part
        return int.from_bytes(data, self.byte_order)

    def _holders(self, address: int) -> list[Segment]:
        if address % 4:
            raise AccessError("is unaligned")
        found = [each for each in self.segments if each.start - 4 < address < each.end]
        if not found:
            raise AccessError("is outside the program's memory")
        return found

    def _admit_store(self, address: int) -> int:
        address &= _MASK
        if not any(segment.writable for segment in self._holders(address)):
            raise AccessError("is read-only")
        if address in self._code:
            raise AccessError("holds code in use, and code that changes itself is not simulated")
        self.words[address]  # Counts it as touched.
        return address


class _Words(dict[int, int]):
    def __init__(self, memory: Memory) -> None:
        self._memory = memory

    def __missing__(self, address: int) -> int:
        if address != address & _MASK:
            return self[address & _MASK]
        if 4 * len(self) >= MAX_TOUCHED_BYTES:
            raise TrapError(f"the program touches more than {MAX_TOUCHED_BYTES >> 20} MiB")
        word = self[address] = self._memory.initial_word(address)
        return word


def _span(address: int, size: int) -> range:
    """The addresses of the words that hold these bytes."""
    return range(address & -4, address + size if size else 0, 4)
