"""Prints the body of a Program whose registers we allocate, as one statement of inline assembly.

Encodings pass through arrays of words. Blocks and shared ports are whole words, used in place by
the little-endian CPUs that load from any address.
"""

from collections.abc import Iterator

from limbsmith.arith.scheme import AnyScheme
from limbsmith.emit.assembly import a64, mips, x86
from limbsmith.emit.assembly.dialect import Dialect
from limbsmith.emit.encodings import places_of
from limbsmith.ir.program import BLOCKS, Port, Program
from limbsmith.schedule.back_ends import assemble
from limbsmith.schedule.registers import Listing

_DIALECTS = {
    "a64": a64.DIALECT,
    "mips": mips.DIALECT,
    "x86": x86.DIALECT,
}


def assembly_lines(program: Program, scheme: AnyScheme, state: tuple[str, ...]) -> Iterator[str]:
    listing = assemble(program, scheme.target, state)
    dialect = _DIALECTS[scheme.target.back_end]
    size = scheme.layout.field.byte_length

    def places(port: Port) -> list[str]:
        return [places_of(program, port, i, scheme.target, size)[0] for i in range(len(port.words))]

    values = {name: f"(uintptr_t){name}" for name in listing.parameters}
    copied = ("bytes", "blocks", "shared") if dialect.needs_alignment else ("bytes",)
    arrays: dict[str, list[str]] = {}
    for port in program.inputs:
        if port.kind in copied:
            name = BLOCKS if port.kind == "blocks" else port.name
            arrays.setdefault(name, []).extend(f"@_read({place})" for place in places(port))
        elif port.kind == "lanes":
            values[port.name] = f"{port.name} & 1u"
    counts = {name: len(reads) for name, reads in arrays.items()}
    counts |= {port.name: len(port.words) for port in program.outputs if port.kind in copied}
    for name, count in counts.items():
        initial = ", ".join(arrays.get(name, "0"))
        yield f"uint{scheme.target.word_bits}_t {name}_words[{count}] = {{{initial}}};"
        values[name] = f"(uintptr_t){name}_words"
    operands = []
    for name, register in listing.parameters.items():
        variable = register.replace("$", "register_")
        yield f"{_bound(variable, register, dialect)} = {values[name]};"
        operands.append(f'"+r"({variable})')
    returns = any(port.kind == "lanes" for port in program.outputs)
    if returns:
        constraint, plain = dialect.result_constraint, f"{dialect.register_type} condition"
        yield f"{plain if constraint else _bound('condition', dialect.result, dialect)};"
        operands.append(f'"=&{constraint or "r"}"(condition)')
    given = {*listing.parameters.values(), *[dialect.result] * returns}
    spoilt = [name for name in dialect.registers if name in listing.registers() - given]
    yield f"__asm__ volatile({dialect.macro}("
    yield from (f"    {line}" for line in _text(listing, dialect))
    yield f"    ) : {', '.join(operands)}"
    spoilt += [*dialect.always_spoilt, "memory"]
    yield "    : : " + ", ".join(f'"{name}"' for name in spoilt) + ");"
    for port in program.outputs:
        if port.kind in copied:
            for index, place in enumerate(places(port)):
                yield f"@_write({place}, {port.name}_words[{index}]);"
    if returns:
        yield "return (unsigned)condition;"


def _bound(variable: str, register: str, dialect: Dialect) -> str:
    return f'register {dialect.register_type} {variable} __asm__("{register}")'


def _text(listing: Listing, dialect: Dialect) -> Iterator[str]:
    opening, closing = dialect.frame(listing.frame) if listing.frame else ((), ())
    yield from (f'"{text}\\n"' for text in opening)
    phase = ""
    for line in listing.lines:
        if line.phase != phase:
            phase = line.phase
            yield f"/* {phase} */"
        yield f'"{dialect.instruction(line)}\\n"'
    yield from (f'"{text}\\n"' for text in closing)
