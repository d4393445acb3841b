"""Prints the body of a Program whose registers we allocate, as one statement of inline assembly.

Encodings pass through arrays of words. Blocks and shared ports are whole words, used in place:
these CPUs are little-endian.
"""

from collections.abc import Iterator

from limbsmith.arith.scheme import AnyScheme
from limbsmith.emit import a64, x86
from limbsmith.emit.dialect import Dialect
from limbsmith.emit.encodings import places_of
from limbsmith.ir.program import Port, Program
from limbsmith.schedule.back_ends import assemble
from limbsmith.schedule.registers import Listing

_DIALECTS = {
    "a64": a64.DIALECT,
    "x86": x86.DIALECT,
}


def assembly_lines(program: Program, scheme: AnyScheme, state: tuple[str, ...]) -> Iterator[str]:
    listing = assemble(program, scheme.target, state)
    dialect = _DIALECTS[scheme.target.back_end]
    size = scheme.layout.field.byte_length

    def places(port: Port) -> list[str]:
        return [places_of(program, port, i, scheme.target, size)[0] for i in range(len(port.words))]

    values = {name: f"(uintptr_t){name}" for name in listing.parameters}
    for port in (*program.inputs, *program.outputs):
        if port.kind == "bytes":
            reads = ", ".join(f"@_read({place})" for place in places(port))
            initial = f"{{{reads}}}" if port in program.inputs else "{0}"
            yield f"uint64_t {port.name}_words[{len(port.words)}] = {initial};"
            values[port.name] = f"(uintptr_t){port.name}_words"
        elif port.kind == "lanes" and port in program.inputs:
            values[port.name] = f"{port.name} & 1u"
    operands = []
    for name, register in listing.parameters.items():
        yield f"{_bound(register, register, dialect)} = {values[name]};"
        operands.append(f'"+r"({register})')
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
    yield "    : : " + ", ".join(f'"{name}"' for name in (*spoilt, "cc", "memory")) + ");"
    for port in program.outputs:
        if port.kind == "bytes":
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
