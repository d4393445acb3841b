"""Reads a statically linked MIPS32 ELF file, of either byte order, trusting nothing in it."""

import struct
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Literal

from limbsmith.errors import InputError

MAX_FILE_BYTES = 64 << 20
_MAX_SEGMENTS = 64
_MAX_NAME_BYTES = 200
_HEADER, _SEGMENT, _SECTION, _SYMBOL = "16xHHIIIIIHHHHHH", "8I", "10I", "IIIBBH"
_ET_EXEC, _EM_MIPS, _SHT_SYMTAB = 2, 8, 2
_PT_LOAD, _PT_INTERP = 1, 3
_PF_X, _PF_W = 1, 2
_STT_NOTYPE, _STT_OBJECT, _STT_FUNC = 0, 1, 2
_OTHER_TYPES = {1: "an object file", 3: "position-independent or a shared library"}
# Bits of e_flags that name code which this core would misread.
_OTHER_CODE = {0x20: "the n32 ABI", 0x02000000: "microMIPS", 0x04000000: "MIPS16"}
_RELEASE_6 = (9, 10)

ByteOrder = Literal["little", "big"]


@dataclass(frozen=True)
class Segment:
    """`size` bytes of memory, which start as `data` and then zeros."""

    start: int
    size: int
    data: bytes | memoryview = b""
    writable: bool = True
    executable: bool = False

    @property
    def end(self) -> int:
        return self.start + self.size


@dataclass(frozen=True)
class Function:
    name: str
    start: int
    end: int


@dataclass(frozen=True)
class Executable:
    """A program. Its names are printable ASCII, whatever the file held.

    Attributes:
        symbols: the address of each function, variable and label.
        sizes: the bytes of each variable.
        functions: sorted by address, without overlaps.
        headers: the address and number of the program headers, which a C library asks for.
    """

    byte_order: ByteOrder
    entry: int
    segments: tuple[Segment, ...]
    symbols: Mapping[str, int] = field(default_factory=dict)
    sizes: Mapping[str, int] = field(default_factory=dict)
    functions: tuple[Function, ...] = ()
    headers: tuple[int, int] = (0, 0)

    def address(self, symbol: str) -> int:
        if symbol not in self.symbols:
            raise InputError(f"the program has no symbol {symbol!a}")
        return self.symbols[symbol]

    def function_at(self, address: int) -> Function:
        """The function that holds the address, or else the gap around it, named "?"."""
        index = bisect_right(self.functions, address, key=lambda function: function.start)
        if index and address < self.functions[index - 1].end:
            return self.functions[index - 1]
        start = self.functions[index - 1].end if index else 0
        end = self.functions[index].start if index < len(self.functions) else 1 << 32
        return Function("?", start, end)

    def place(self, address: int) -> str:
        """Such as `0x00400120 (main+0x10)`."""
        function = self.function_at(address)
        within = "" if function.name == "?" else f" ({function.name}+{address - function.start:#x})"
        return f"{address:#010x}{within}"


def read_elf(path: Path) -> Executable:
    try:
        with path.open("rb") as file:
            return parse_elf(file.read(MAX_FILE_BYTES + 1))
    except OSError as error:
        raise InputError(f"cannot read {str(path)!r}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"cannot run {str(path)!r}: {error}") from None


def parse_elf(data: bytes) -> Executable:
    file = _File(data)
    (header,) = file.table("header", _HEADER, 0, 1)
    kind, machine, _, entry, segments_at, sections_at, flags, _ = header[:8]
    segment_bytes, segment_count, section_bytes, section_count = header[8:12]
    _check_kind(kind, machine, flags)
    if segment_count > _MAX_SEGMENTS:
        raise InputError(f"it has {segment_count} program headers; the limit is {_MAX_SEGMENTS}")
    rows = file.table("program headers", _SEGMENT, segments_at, segment_count, segment_bytes)
    if any(row[0] == _PT_INTERP for row in rows):
        raise InputError("it is linked dynamically; link it with -static")
    loaded = [row for row in rows if row[0] == _PT_LOAD and row[5]]
    segments = _segments(file, loaded)
    sections = file.table("section headers", _SECTION, sections_at, section_count, section_bytes)
    symbols = sorted(_symbols(file, sections), key=lambda symbol: symbol.rank)
    headers = (
        start + segments_at - offset
        for _, offset, start, _, stored, *_ in loaded
        if offset <= segments_at < offset + stored
    )
    return Executable(
        file.byte_order,
        entry,
        segments,
        {symbol.name: symbol.address for symbol in symbols},
        {symbol.name: symbol.size for symbol in symbols if symbol.kind == _STT_OBJECT},
        _functions(symbols, segments),
        (next(headers, 0), segment_count),
    )


class _File:
    def __init__(self, data: bytes) -> None:
        if not data.startswith(b"\x7fELF"):
            raise InputError("it is not an ELF file")
        if len(data) > MAX_FILE_BYTES:
            raise InputError(f"it is larger than {MAX_FILE_BYTES >> 20} MiB")
        self._data = memoryview(data)
        word_size, order = self.part("header", 4, 2)
        if word_size != 1:
            raise InputError("it is not a 32-bit ELF file, so not for MIPS32")
        if order not in (1, 2):
            raise InputError("its header names no byte order")
        self.byte_order: ByteOrder = "little" if order == 1 else "big"

    def part(self, what: str, offset: int, size: int) -> memoryview:
        if size and offset + size > len(self._data):
            raise InputError(f"the file ends before the end of its {what}")
        return self._data[offset : offset + size]

    def table(
        self, what: str, layout: str, offset: int, count: int, stated_size: int | None = None
    ) -> list[tuple[int, ...]]:
        row = struct.Struct(("<" if self.byte_order == "little" else ">") + layout)
        if count and stated_size not in (None, row.size):
            raise InputError(f"its {what} have {stated_size} bytes each, not {row.size}")
        return list(row.iter_unpack(self.part(what, offset, count * row.size)))


def _check_kind(kind: int, machine: int, flags: int) -> None:
    if machine != _EM_MIPS:
        raise InputError(f"it is not for MIPS, but for ELF machine {machine}")
    if kind != _ET_EXEC:
        what = _OTHER_TYPES.get(kind, "not an executable")
        raise InputError(f"it is {what}; link a program with -static")
    others = [name for bit, name in _OTHER_CODE.items() if flags & bit]
    if others or flags >> 28 in _RELEASE_6:
        raise InputError(f"it is built for {[*others, 'release 6'][0]}; use -march=mips32 -mabi=32")


def _segments(file: _File, rows: list[tuple[int, ...]]) -> tuple[Segment, ...]:
    segments = []
    for _, offset, start, _, stored, size, flags, _ in sorted(rows, key=lambda row: row[2]):
        if stored > size:
            raise InputError(f"the segment at {start:#010x} stores more bytes than it holds")
        if start + size > 1 << 32:
            raise InputError(f"the segment at {start:#010x} runs past the end of memory")
        data = file.part("segments", offset, stored)
        segments.append(Segment(start, size, data, bool(flags & _PF_W), bool(flags & _PF_X)))
    if not segments:
        raise InputError("it has no segment to load")
    for first, second in pairwise(segments):
        if first.end > second.start:
            raise InputError(f"its segments overlap at {second.start:#010x}")
    return tuple(segments)


@dataclass(frozen=True)
class _Symbol:
    name: str
    address: int
    size: int
    kind: int
    is_global: bool

    @property
    def rank(self) -> tuple[bool, bool, bool, int]:
        """Of several at one address or with one name, the highest counts."""
        is_own = self.name != "_ftext"  # The linker's mark for the start of all code.
        return self.kind == _STT_FUNC, self.is_global, is_own, -len(self.name)


def _symbols(file: _File, sections: list[tuple[int, ...]]) -> Iterator[_Symbol]:
    table = next((section for section in sections if section[1] == _SHT_SYMTAB), None)
    if table is None:
        return
    offset, size, link, _, _, row_bytes = table[4:]
    if link >= len(sections):
        raise InputError("its symbols have no table of names")
    names = file.part("symbols' names", *sections[link][4:6])
    for at, address, length, info, _, section in file.table(
        "symbols", _SYMBOL, offset, size // struct.calcsize(_SYMBOL), row_bytes
    ):
        raw = bytes(names[at : at + _MAX_NAME_BYTES]).partition(b"\0")[0]
        if raw and section and info & 15 in (_STT_NOTYPE, _STT_OBJECT, _STT_FUNC):
            name = raw.decode("latin-1").encode("unicode_escape").decode("ascii")
            yield _Symbol(name, address, length, info & 15, info >> 4 != 0)


def _functions(symbols: list[_Symbol], segments: tuple[Segment, ...]) -> tuple[Function, ...]:
    """Hand-written assembly often states no type or size: a global label runs to the next one."""
    functions: list[Function] = []
    starts = {
        symbol.address: symbol
        for symbol in symbols
        if symbol.kind == _STT_FUNC or (symbol.kind == _STT_NOTYPE and symbol.is_global)
    }
    for start, following in pairwise([*sorted(starts), 1 << 32]):
        symbol = starts[start]
        for segment in segments:
            if segment.executable and segment.start <= start < segment.end:
                end = min(following, start + symbol.size if symbol.size else segment.end)
                functions.append(Function(symbol.name, start, end))
    return tuple(functions)
