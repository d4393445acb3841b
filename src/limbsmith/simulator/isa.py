"""The instruction set: each operation's encoding, operands and meaning, stated once.

A meaning is a line of Python. Registers hold unsigned words, and `acc` the 72-bit accumulator.
`{s}` and `{t}` read the registers rs and rt; `{D}`, `{T}` and `{RA}` write rd, rt and $31.
`signed(x)` and `WORD` are expanded in place. The other fields are listed in `instructions.py`, and
the functions that a meaning may call are in `arithmetic.py`.
"""

from dataclasses import dataclass
from enum import Enum, auto


class Kind(Enum):
    """What the pipeline needs to know of an operation."""

    INTEGER = auto()
    LOAD = auto()
    STORE = auto()
    BRANCH = auto()
    LIKELY = auto()  # A branch that annuls its delay slot unless it is taken.
    SYSTEM = auto()  # May end the program.
    PRODUCT = auto()  # Passes through the multiplier into the accumulator.
    ACCUMULATE = auto()  # Changes the accumulator in one cycle.
    MOVE = auto()  # Reads the accumulator.
    MUL = auto()  # Passes through the multiplier into a register.
    DIVIDE = auto()


@dataclass(frozen=True)
class Operation:
    """Attributes:
    code: the encoding, with every operand zero. A bit outside the operands must match it.
    syntax: the operands, as an assembler takes them.
    """

    name: str
    code: int
    syntax: str
    meaning: str
    kind: Kind = Kind.INTEGER


# What a block of code returns is the next address, or that with one of these bits.
ANNULLED, HALTED = 1 << 32, 1 << 33

_REGIMM, _SPECIAL2, _SPECIAL3 = 1 << 26, 0x1C << 26, 0x1F << 26
_ACC = hex(2**72 - 1)
_DOUBLE = hex(2**64 - 1)


def _group(kind: Kind, syntax: str, *rows: tuple[str, int, str]) -> list[Operation]:
    return [Operation(name, code, syntax, meaning, kind) for name, code, meaning in rows]


_INTEGER = [
    *_group(
        Kind.INTEGER,
        "rd, rs, rt",
        ("movz", 0x0A, "if not {t}: {D} = {s}"),
        ("movn", 0x0B, "if {t}: {D} = {s}"),
        ("add", 0x20, "{D} = exact(signed({s}) + signed({t}))"),
        ("addu", 0x21, "{D} = {s} + {t} & WORD"),
        ("sub", 0x22, "{D} = exact(signed({s}) - signed({t}))"),
        ("subu", 0x23, "{D} = {s} - {t} & WORD"),
        ("and", 0x24, "{D} = {s} & {t}"),
        ("or", 0x25, "{D} = {s} | {t}"),
        ("xor", 0x26, "{D} = {s} ^ {t}"),
        ("nor", 0x27, "{D} = ({s} | {t}) ^ WORD"),
        ("slt", 0x2A, "{D} = 1 if signed({s}) < signed({t}) else 0"),
        ("sltu", 0x2B, "{D} = 1 if {s} < {t} else 0"),
    ),
    *_group(
        Kind.INTEGER,
        "rd, rt, sa",
        ("sll", 0x00, "{D} = {t} << {sa} & WORD"),
        ("srl", 0x02, "{D} = {t} >> {sa}"),
        ("rotr", 0x02 | 1 << 21, "{D} = {t} * 0x100000001 >> {sa} & WORD"),
        ("sra", 0x03, "{D} = signed({t}) >> {sa} & WORD"),
    ),
    *_group(
        Kind.INTEGER,
        "rd, rt, rs",
        ("sllv", 0x04, "{D} = {t} << ({s} & 31) & WORD"),
        ("srlv", 0x06, "{D} = {t} >> ({s} & 31)"),
        ("rotrv", 0x06 | 1 << 6, "{D} = {t} * 0x100000001 >> ({s} & 31) & WORD"),
        ("srav", 0x07, "{D} = signed({t}) >> ({s} & 31) & WORD"),
    ),
    *_group(
        Kind.INTEGER,
        "rt, rs, imm",
        ("addi", 0x08 << 26, "{T} = exact(signed({s}) + {imm})"),
        ("addiu", 0x09 << 26, "{T} = {s} + {imm} & WORD"),
        ("slti", 0x0A << 26, "{T} = 1 if signed({s}) < {imm} else 0"),
        ("sltiu", 0x0B << 26, "{T} = 1 if {s} < {imm} & WORD else 0"),
    ),
    *_group(
        Kind.INTEGER,
        "rt, rs, uimm",
        ("andi", 0x0C << 26, "{T} = {s} & {uimm}"),
        ("ori", 0x0D << 26, "{T} = {s} | {uimm}"),
        ("xori", 0x0E << 26, "{T} = {s} ^ {uimm}"),
    ),
    Operation("lui", 0x0F << 26, "rt, uimm", "{T} = {uimm} << 16"),
    *_group(
        Kind.INTEGER,
        "rd2, rs",
        ("clz", _SPECIAL2 | 0x20, "{D} = 32 - ({s}).bit_length()"),
        ("clo", _SPECIAL2 | 0x21, "{D} = 32 - ({s} ^ WORD).bit_length()"),
    ),
    *_group(
        Kind.INTEGER,
        "rd, rt",
        ("wsbh", _SPECIAL3 | 0x0A0, "{D} = ({t} & 0xFF00FF) << 8 | {t} >> 8 & 0xFF00FF"),
        ("seb", _SPECIAL3 | 0x420, "{D} = ({t} & 0xFF ^ 0x80) - 0x80 & WORD"),
        ("seh", _SPECIAL3 | 0x620, "{D} = ({t} & 0xFFFF ^ 0x8000) - 0x8000 & WORD"),
    ),
    Operation("ext", _SPECIAL3, "rt, rs, sa, size", "{T} = {s} >> {sa} & (1 << {size}) - 1"),
    Operation(
        "ins",
        _SPECIAL3 | 4,
        "rt, rs, sa, span",
        "{T} = {t} ^ ({t} ^ {s} << {sa}) & (1 << {span}) - 1 << {sa}",
    ),
    Operation("rdhwr", _SPECIAL3 | 29 << 11 | 0x3B, "rt, $29", "{T} = thread"),
    Operation("sync", 0x0F, "sa", "pass"),
    Operation("synci", _REGIMM | 0x1F << 16, "imm(rs)", "{s}"),
    Operation("pref", 0x33 << 26, "hint, imm(rs)", "{s}"),
]

# `byte` and `half` are the bit at which the part that the address names starts in its word.
# Clearing only bit 1 of a halfword's address leaves an odd one to be refused.
_AT = "at = {s} + {imm}; "
_BYTE = _AT + "byte = (at & 3 ^ {big} * 3) * 8; at &= -4; "
_HALF = _AT + "half = (at & 2 ^ {big} * 2) * 8; at &= -3; "
_MERGE = "old = words[at]; words[writable[at]] = old ^ "
_MEMORY = [
    *_group(
        Kind.LOAD,
        "rt, imm(rs)",
        ("lb", 0x20 << 26, _BYTE + "{T} = (words[at] >> byte & 0xFF ^ 0x80) - 0x80 & WORD"),
        ("lh", 0x21 << 26, _HALF + "{T} = (words[at] >> half & 0xFFFF ^ 0x8000) - 0x8000 & WORD"),
        ("lwl", 0x22 << 26, _BYTE + "{T} = words[at] << 24 - byte & WORD | {t} & 0xFFFFFF >> byte"),
        ("lw", 0x23 << 26, "{T} = words[{s} + {imm}]"),
        ("lbu", 0x24 << 26, _BYTE + "{T} = words[at] >> byte & 0xFF"),
        ("lhu", 0x25 << 26, _HALF + "{T} = words[at] >> half & 0xFFFF"),
        ("lwr", 0x26 << 26, _BYTE + "{T} = words[at] >> byte | {t} & ~(WORD >> byte)"),
        ("ll", 0x30 << 26, "{T} = words[{s} + {imm}]; linked = 1"),
        (
            "sc",
            0x38 << 26,
            "at = writable[{s} + {imm}]; words[at] = {t} if linked else words[at]; "
            "{T} = linked; linked = 0",
        ),
    ),
    *_group(
        Kind.STORE,
        "rt, imm(rs)",
        ("sb", 0x28 << 26, _BYTE + _MERGE + "(old ^ {t} << byte) & 0xFF << byte"),
        ("sh", 0x29 << 26, _HALF + _MERGE + "(old ^ {t} << half) & 0xFFFF << half"),
        ("swl", 0x2A << 26, _BYTE + _MERGE + "(old ^ {t} >> 24 - byte) & WORD >> 24 - byte"),
        ("sw", 0x2B << 26, "words[writable[{s} + {imm}]] = {t}"),
        ("swr", 0x2E << 26, _BYTE + _MERGE + "(old ^ {t} << byte) & WORD << byte & WORD"),
    ),
]

# The 4Km has no FPU. But a C library's `setjmp`, which runs before `main`, saves its registers,
# so they exist as storage. Each is 64 bits wide, as two words in the order of memory.
_FPU_STORAGE = [
    Operation(
        "ldc1",
        0x35 << 26,
        "ft, imm(rs)",
        _AT + "fpu[{ft}] = words[at], words[at + 4]",
        Kind.LOAD,
    ),
    Operation(
        "sdc1",
        0x3D << 26,
        "ft, imm(rs)",
        _AT + "words[writable[at]], words[writable[at + 4]] = fpu[{ft}]",
        Kind.STORE,
    ),
]

_NEGATIVE, _POSITIVE = "{s} > 0x7FFFFFFF", "0 < {s} <= 0x7FFFFFFF"
_LINK = "; {RA} = {after}"


def _branches(
    name: str, code: int, likely: int, syntax: str, condition: str, link: str = ""
) -> list[Operation]:
    jump = f"jump = {{target}} if {condition} else {{after}}"
    return [
        Operation(name, code, syntax, jump + link, Kind.BRANCH),
        Operation(f"{name}l", code | likely, syntax, f"{jump} | {ANNULLED}{link}", Kind.LIKELY),
    ]


def _traps(name: str, code: int, condition: str) -> list[Operation]:
    meaning = f"if {condition}: trap({{code}})"
    constant = meaning.replace("{t}", "({imm} & WORD)").replace("{code}", "0")
    with_constant = f"{name[:3]}i{name[3:]}"
    return [
        Operation(name, code, "rs, rt, code", meaning),
        Operation(with_constant, _REGIMM | code - 0x28 << 16, "rs, imm", constant),
    ]


_CONTROL = [
    *_branches("beq", 4 << 26, 0x10 << 26, "rs, rt, target", "{s} == {t}"),
    *_branches("bne", 5 << 26, 0x10 << 26, "rs, rt, target", "{s} != {t}"),
    *_branches("blez", 6 << 26, 0x10 << 26, "rs, target", f"not {_POSITIVE}"),
    *_branches("bgtz", 7 << 26, 0x10 << 26, "rs, target", _POSITIVE),
    *_branches("bltz", _REGIMM, 2 << 16, "rs, target", _NEGATIVE),
    *_branches("bgez", _REGIMM | 1 << 16, 2 << 16, "rs, target", f"not {_NEGATIVE}"),
    *_branches("bltzal", _REGIMM | 0x10 << 16, 2 << 16, "rs, target", _NEGATIVE, _LINK),
    *_branches("bgezal", _REGIMM | 0x11 << 16, 2 << 16, "rs, target", f"not {_NEGATIVE}", _LINK),
    Operation("j", 2 << 26, "far", "jump = {far}", Kind.BRANCH),
    Operation("jal", 3 << 26, "far", "jump = {far}" + _LINK, Kind.BRANCH),
    *_group(Kind.BRANCH, "rs", ("jr", 0x008, "jump = {s}"), ("jr.hb", 0x408, "jump = {s}")),
    *_group(
        Kind.BRANCH,
        "rd, rs",
        ("jalr", 0x009, "jump = {s}; {D} = {after}"),
        ("jalr.hb", 0x409, "jump = {s}; {D} = {after}"),
    ),
    *_traps("tge", 0x30, "signed({s}) >= signed({t})"),
    *_traps("tgeu", 0x31, "{s} >= {t}"),
    *_traps("tlt", 0x32, "signed({s}) < signed({t})"),
    *_traps("tltu", 0x33, "{s} < {t}"),
    *_traps("teq", 0x34, "{s} == {t}"),
    *_traps("tne", 0x36, "{s} != {t}"),
    Operation("syscall", 0x0C, "note, code", f"if system(): return {HALTED}", Kind.SYSTEM),
    Operation("break", 0x0D, "note, code", "trap({note})", Kind.SYSTEM),
]

_MULTIPLY = [
    *_group(
        Kind.PRODUCT,
        "rs, rt",
        ("mult", 0x18, "acc = signed({s}) * signed({t}) & " + _DOUBLE),
        ("multu", 0x19, "acc = {s} * {t}"),
        ("madd", _SPECIAL2 | 0x00, "acc = acc + signed({s}) * signed({t}) & " + _ACC),
        ("maddu", _SPECIAL2 | 0x01, "acc = acc + {s} * {t} & " + _ACC),
        ("msub", _SPECIAL2 | 0x04, "acc = acc - signed({s}) * signed({t}) & " + _ACC),
        ("msubu", _SPECIAL2 | 0x05, "acc = acc - {s} * {t} & " + _ACC),
        ("m2addu", _SPECIAL2 | 0x10, "acc = acc + 2 * {s} * {t} & " + _ACC),
        ("mulgf2", _SPECIAL2 | 0x13, "acc = carryless({s}, {t})"),
        ("maddgf2", _SPECIAL2 | 0x14, "acc ^= carryless({s}, {t})"),
    ),
    Operation(
        "addau", _SPECIAL2 | 0x11, "rs, rt", "acc = acc + {s} + {t} & " + _ACC, Kind.ACCUMULATE
    ),
    Operation("sha", _SPECIAL2 | 0x12, "", "acc >>= 32", Kind.ACCUMULATE),
    *_group(
        Kind.ACCUMULATE,
        "rs",
        ("mthi", 0x11, "acc = {s} << 32 | acc & WORD"),
        ("mtlo", 0x13, "acc = acc >> 32 << 32 | {s}"),
    ),
    *_group(
        Kind.MOVE,
        "rd",
        ("mfhi", 0x10, "{D} = acc >> 32 & WORD"),
        ("mflo", 0x12, "{D} = acc & WORD"),
    ),
    Operation("mul", _SPECIAL2 | 0x02, "rd, rs, rt", "{D} = {s} * {t} & WORD", Kind.MUL),
    *_group(
        Kind.DIVIDE,
        "rs, rt",
        ("div", 0x1A, "acc = divide(signed({s}), signed({t}))"),
        ("divu", 0x1B, "acc = divide({s}, {t})"),
    ),
]

OPERATIONS = {
    each.name: each for each in (*_INTEGER, *_MEMORY, *_FPU_STORAGE, *_CONTROL, *_MULTIPLY)
}
