"""Decodes a word into an Instruction, which can be printed as assembly or as Python."""

import re
from dataclasses import dataclass
from functools import cache

from limbsmith.simulator.isa import OPERATIONS, Kind, Operation

REGISTERS = (
    *("zero", "at", "v0", "v1", "a0", "a1", "a2", "a3"),
    *(f"t{index}" for index in range(8)),
    *(f"s{index}" for index in range(8)),
    *("t8", "t9", "k0", "k1", "gp", "sp", "s8", "ra"),
)
# The lowest bit and the width of each operand. `rd2` is rd, repeated in the place of rt.
_FIELDS = {
    "rs": (21, 5),
    **dict.fromkeys(("rt", "ft", "hint"), (16, 5)),
    **dict.fromkeys(("rd", "size", "span"), (11, 5)),
    "rd2": (11, 10),
    "sa": (6, 5),
    "code": (6, 10),
    "note": (16, 10),
    **dict.fromkeys(("imm", "uimm", "target"), (0, 16)),
    "far": (0, 26),
}
_OPERAND = re.compile(r"[a-z]\w*")
_WORD = 0xFFFFFFFF
# Each operator costs Python a new integer. Moves need none, and a step mostly needs no mask.
_SHORTCUTS = tuple(
    (re.compile(pattern), shorter)
    for pattern, shorter in (
        (r"^(r\d+ = r\d+) (\| 0|\+ 0 & 0xffffffff)$", r"\1"),
        (r" \+ 0\]", "]"),
        (r"= (r\d+ \+ -\d+) & 0xffffffff$", r"= x if (x := \1) >= 0 else x & 0xffffffff"),
        (r"= (r\d+ \+ \d+) & 0xffffffff$", r"= x if (x := \1) < 0x3fffffff else x & 0xffffffff"),
    )
)


@dataclass(frozen=True)
class Instruction:
    """Attributes:
    fields: the value of each operand in the operation's syntax.
    reads: the numbers of the registers that it reads.
    writes: the number of the one that it writes, or 0.
    """

    pc: int
    word: int
    operation: Operation
    fields: dict[str, int]
    reads: tuple[int, ...] = ()
    writes: int = 0

    @property
    def name(self) -> str:
        return self.operation.name

    @property
    def kind(self) -> Kind:
        return self.operation.kind

    def address(self, base: int) -> int | None:
        """What a load or a store accesses, if rs holds `base`."""
        return base + self.fields["imm"] & _WORD if self.kind in (Kind.LOAD, Kind.STORE) else None

    def python(self, *, big_endian: bool) -> str:
        """Its meaning, in terms of the variables r1 to r31."""
        rs, rt = self.fields.get("rs"), self.fields.get("rt")
        written = f"r{self.writes}" if self.writes else "_"
        line = _template(self.operation.meaning).format(
            s=f"r{rs}" if rs else 0,
            t=f"r{rt}" if rt else 0,
            **dict.fromkeys(("D", "T", "RA"), written),
            after=self.pc + 8 & _WORD,
            big=int(big_endian),
            **self.fields,
        )
        for pattern, shorter in _SHORTCUTS:
            line = pattern.sub(shorter, line)
        return line

    def __str__(self) -> str:
        operands = _OPERAND.sub(lambda name: self._operand(name[0]), self.operation.syntax)
        return f"{self.name} {operands}".strip() if self.word else "nop"

    def _operand(self, name: str) -> str:
        value = self.fields[name]
        if name in ("rs", "rt", "rd", "rd2"):
            return REGISTERS[value & 31]
        if name == "ft":
            return f"$f{value}"
        return hex(value) if name in ("uimm", "target", "far") else str(value)


def decode(pc: int, word: int) -> Instruction | None:
    """None if the word is no instruction."""
    for mask, operations in _by_mask().items():
        if operation := operations.get(word & mask):
            return _with_operands(pc, word, operation)
    return None


def encode(name: str, **fields: int) -> int:
    """The word for an operation, from the raw bits of its operands. Those not given are zero."""
    operation = OPERATIONS[name]
    places = _operands(operation.syntax)
    word = operation.code
    for operand, value in fields.items():
        low, width = places[operand]
        word |= (value & (1 << width) - 1) << low
    return word


@cache
def _operands(syntax: str) -> dict[str, tuple[int, int]]:
    """The lowest bit and the width of each."""
    return {name: _FIELDS[name] for name in _OPERAND.findall(syntax)}


@cache
def _by_mask() -> dict[int, dict[int, Operation]]:
    tables: dict[int, dict[int, Operation]] = {}
    for operation in OPERATIONS.values():
        free = sum((1 << width) - 1 << low for low, width in _operands(operation.syntax).values())
        tables.setdefault(_WORD ^ free, {})[operation.code] = operation
    return tables


def _with_operands(pc: int, word: int, operation: Operation) -> Instruction | None:
    fields = {
        name: word >> low & (1 << width) - 1
        for name, (low, width) in _operands(operation.syntax).items()
    }
    offset = (word & 0xFFFF ^ 0x8000) - 0x8000
    rs, rt, rd, sa = (word >> low & 31 for low in (21, 16, 11, 6))
    derived = {
        "imm": offset,
        "target": pc + 4 + 4 * offset & _WORD,
        "far": pc + 4 & 0xF0000000 | word << 2 & 0x0FFFFFFF,
        "size": rd + 1,
        "span": rd + 1 - sa,
    }
    fields |= {name: value for name, value in derived.items() if name in fields}
    if fields.get("span", 1) < 1 or sa + fields.get("size", 0) > 32:
        return None
    meaning = operation.meaning
    reads = tuple(number for number, mark in ((rs, "{s}"), (rt, "{t}")) if mark in meaning)
    writes = rd if "{D}" in meaning else rt if "{T}" in meaning else 31 * ("{RA}" in meaning)
    return Instruction(pc, word, operation, fields, reads, writes)


@cache
def _template(meaning: str) -> str:
    signed = re.sub(r"signed\((\{.\}|\(.*?\))\)", r"((\1 ^ 0x80000000) - 0x80000000)", meaning)
    return signed.replace("WORD", hex(_WORD))
