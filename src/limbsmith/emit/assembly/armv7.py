"""Prints the body of a Program as one statement of NEON assembly, for Arm and Thumb-2 state alike.

The compiler chooses the integer registers. Whatever is not an element passes through the frame.
"""

from collections.abc import Iterator

from limbsmith.arith.scheme import AnyScheme
from limbsmith.emit.encodings import places_of
from limbsmith.ir.program import Port, Program
from limbsmith.schedule.armv7.instructions import (
    CONSTANTS,
    DOUBLE_BYTES,
    FRAME,
    Instruction,
    register_name,
)
from limbsmith.schedule.armv7.listing import CURSOR, POINTERS, Listing, assemble

_LANES, _LANE_BYTES = 2, 4


def neon_lines(program: Program, scheme: AnyScheme, state: tuple[str, ...]) -> Iterator[str]:
    listing = assemble(program)

    def pointer(base: str) -> str:
        return f"&state->{base}" if base in state else base

    if listing.constants:
        entries = ", ".join(f"{entry:#x}u" for entry in listing.constants)
        yield f"static const uint64_t {CONSTANTS}[] = {{{entries}}};"
    if listing.frame:
        yield f"_Alignas({DOUBLE_BYTES}) uint32_t {FRAME}[{listing.frame // _LANE_BYTES}];"
    if listing.tabled:
        yield f"const void *{POINTERS}[] = {{{', '.join(map(pointer, listing.tabled))}}};"
    for port in program.inputs:
        for cell, lane, piece in _cells(program, port, listing, scheme, is_output=False):
            values = {
                "u32": port.name,
                "lanes": f"0u - ({port.name} >> {lane} & 1u)",
            }
            yield f"{cell} = {values.get(port.kind, f'(uint32_t)@_read({piece})')};"
    bases = _bases(program, listing)
    for port in program.inputs:
        if port.kind == "limbs" and port.name not in (*bases, *listing.tabled, *state):
            yield f"(void){port.name};"
    yield from _statement(listing, {base: pointer(base) for base in bases})
    conditions = []
    for port in program.outputs:
        for cell, lane, piece in _cells(program, port, listing, scheme, is_output=True):
            if port.kind == "lanes":
                conditions.append(f"({cell} & {1 << lane}u)")
            elif port.kind == "bytes" or lane == 0:
                yield f"@_write({piece}, {cell});"
    if conditions:
        yield f"return ({' | '.join(conditions)});"


def _cells(
    program: Program, port: Port, listing: Listing, scheme: AnyScheme, *, is_output: bool
) -> Iterator[tuple[str, int, str]]:
    """For a port that passes through the frame: each lane of each word there, the lane's number,
    and the address and length of its bytes if the port is an encoding."""
    if port.kind == "limbs":
        return
    first = listing.passed[port.name, is_output] // _LANE_BYTES
    for index in range(len(port.words)):
        places = places_of(program, port, index, scheme.target, scheme.layout.field.byte_length)
        for lane in range(_LANES):
            piece = places[lane % len(places)]
            yield f"{FRAME}[{first + index * _LANES + lane}]", lane, piece


def _bases(program: Program, listing: Listing) -> list[str]:
    """The pointers that the assembly is given in registers."""
    elements = (port.name for port in (*program.outputs, *program.inputs) if port.kind == "limbs")
    used = {each.place.base for each in listing.instructions if each.place}
    tables = {FRAME: listing.frame, CONSTANTS: listing.constants, POINTERS: listing.tabled}
    return [
        *(name for name in dict.fromkeys(elements) if name in used),
        *(name for name, contents in tables.items() if contents),
    ]


def _statement(listing: Listing, pointers: dict[str, str]) -> Iterator[str]:
    far = any(each.work == "address" for each in listing.instructions)
    if far:
        yield f"uintptr_t {CURSOR};"
    yield "__asm__ volatile(LIMBSMITH_VERBATIM("
    announced = {""}
    for instruction in listing.instructions:
        if instruction.phase not in announced:
            announced.add(instruction.phase)
            yield f"    /* {instruction.phase} */"
        yield f'    "{_spelled(instruction)}\\n"'
    yield "    ) :" + f' [{CURSOR}] "=&r"({CURSOR})' * far
    yield "    : " + ", ".join(f'[{name}] "r"({value})' for name, value in pointers.items())
    spoilt = (*map(register_name, listing.written()), "memory")
    yield "    : " + ", ".join(f'"{name}"' for name in spoilt) + ");"


def _spelled(instruction: Instruction) -> str:
    text = instruction.text.format(*map(register_name, (*instruction.outs, *instruction.args)))
    if instruction.place is None:
        return text
    return f"{text}, [%[{instruction.place.base}], #{instruction.place.offset}]"
