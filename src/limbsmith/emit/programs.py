"""Prints a proved Program as a C function, with its operations in their order."""

from collections import Counter
from collections.abc import Collection, Iterator

from limbsmith.arith.binary.scheme import BinaryScheme
from limbsmith.arith.scheme import AnyScheme
from limbsmith.emit.assembly import assembly_lines
from limbsmith.emit.assembly.armv7 import neon_lines
from limbsmith.emit.comments import comment
from limbsmith.emit.encodings import places_of
from limbsmith.emit.functions import NO_STATE, Function, State, contract, indented, signature
from limbsmith.emit.nesting import Nesting, side_by_side
from limbsmith.emit.shorthand import AGAIN, LOAD, SPLAT, STORE, abbreviated, held, macro_for
from limbsmith.ir.hoisting import KEPT, ROWS
from limbsmith.ir.ops import MULTIPLIES, Op, low, picked
from limbsmith.ir.program import Port, Program
from limbsmith.prove.claim import Proof
from limbsmith.schedule.armv7.listing import BACK_END
from limbsmith.schedule.spills import reloads
from limbsmith.targets.target import Target

HELPERS = {
    "@_read": """\
/* n bytes as a little-endian integer. */
static inline uint64_t @_read(const uint8_t *in, size_t n)
{
    uint64_t x = 0;
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    memcpy(&x, in, n);
#elif defined(__GNUC__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    memcpy(&x, in, n);
    x = __builtin_bswap64(x);
#else
    while (n--)
        x = x << 8 | in[n];
#endif
    return x;
}
""",
    "@_write": """\
/* The low n bytes of x, little-endian. */
static inline void @_write(uint8_t *out, size_t n, uint64_t x)
{
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    memcpy(out, &x, n);
#else
    for (; n--; x >>= 8)
        *out++ = (uint8_t)x;
#endif
}
""",
    "LIMBSMITH_ASSEMBLY": """\
/* Assembly that names its own registers. Read as Intel's syntax, it would mean something else. */
#define LIMBSMITH_ASSEMBLY(text) "{|.error \\"compile without -masm=intel\\"\\n}" text
#pragma GCC diagnostic ignored "-Woverlength-strings"
""",
    "LIMBSMITH_VERBATIM": """\
/* Assembly that names its own registers. */
#define LIMBSMITH_VERBATIM(text) text
#pragma GCC diagnostic ignored "-Woverlength-strings"
""",
    "LIMBSMITH_MIPS": """\
/* Assembly that names its own registers, among them the one that the assembler keeps. */
#define LIMBSMITH_MIPS(text) ".set push\\n.set noat\\n" text ".set pop"
#pragma GCC diagnostic ignored "-Woverlength-strings"
""",
    "LIMBSMITH_HOLD": """\
/* Demands a value in a register at this point, so that the compiler keeps the schedule. */
#define LIMBSMITH_HOLD(constraint, x) __asm__ volatile("" : : constraint(x))
""",
    "LIMBSMITH_HIDE": """\
/* Demands a value in a register at this point, and hides from the optimiser what it is. */
#define LIMBSMITH_HIDE(constraint, x) __asm__ volatile("" : constraint(x))
""",
    "LIMBSMITH_ALIGN_STACK": """\
/* Without an aligned local, clang spills vectors across cache lines. */
#define LIMBSMITH_ALIGN_STACK(n) _Alignas(n) char anchor; __asm__ volatile("" : "=m"(anchor))
""",
}


def program_function(proof: Proof, scheme: AnyScheme, state: State = NO_STATE) -> Function:
    program = proof.program
    return Function(
        contract(program.inputs, program.outputs, proof.claim, scheme),
        signature(program.name, program.inputs, program.outputs, state),
        program_body(program, scheme, state),
        attributes=("noinline",) * program.assembly,
    )


def word_function(proof: Proof, target: Target) -> Function:
    """A Program of single words, as a function that takes and returns them by value. It is how a
    target spells an operation for which it has no instruction."""
    program, types = proof.program, target.syntax.types
    widths = {op.out: op.width for op in program.ops}
    (result,), given = program.outputs[0].words, [port.words[0] for port in program.inputs]
    lines, nesting = [], Nesting(program, target)
    for op in (op for op in program.ops if op.kind != "input"):
        args = nesting.arguments(op)
        value = spelling(op, args, target) if args else _literal(op, types[op.width])
        if not nesting.defers(op, value):
            lines.append(f"{types[op.width]} t{op.out} = {value};")
    parameters = ", ".join(f"{types[widths[word]]} t{word}" for word in given)
    return Function(
        comment(f"Proved, for all words: {program.ops[-1].phase}."),
        f"inline {types[widths[result]]} @_{program.name}({parameters})",
        indented([*side_by_side(lines), f"return t{result};"]),
    )


def program_body(program: Program, scheme: AnyScheme, state: State = NO_STATE) -> str:
    if program.assembly:
        lines = neon_lines if scheme.target.back_end == BACK_END else assembly_lines
        return indented(lines(program, scheme, state.members))
    printed = _Printer(program, scheme, state.members).lines()
    return indented(side_by_side(printed) if isinstance(scheme, BinaryScheme) else printed)


def pass_lines(program: Program, scheme: AnyScheme, state: State) -> tuple[list[str], ...]:
    """What comes before, inside and after a loop over a Program in C. The words that it both reads
    and writes stay in variables meanwhile."""
    printer = _Printer(program, scheme, state.members, is_pass=True)
    before, after = printer.around_passes()
    return before, list(printer.lines()), after


def spelling(op: Op, args: list[str], target: Target) -> str:
    """The C expression for an operation that has arguments, with the macros of `shorthand`."""
    if op.kind in MULTIPLIES and op.imm != target.factor_bits:
        raise ValueError(f"the multiplier of {target.name} does not read {op.imm} bits")
    if op.kind == "pick" and target.syntax.pick:
        pick = (op.width == 1 and target.syntax.pick_condition) or target.syntax.pick
        return pick(tuple(picked(op.imm, target.lanes * (len(args) - 1)))).format(*args)
    if op.kind == "copy" or (op.kind in ("shl", "shr", "sar") and op.imm == 0):
        return args[0]
    text = abbreviated(macro_for(op.kind, op.width), target.syntax.ops[op.kind, op.width])
    return text.format(*args, imm=op.imm)


class _Printer:
    def __init__(
        self, program: Program, scheme: AnyScheme, state: Collection[str], *, is_pass: bool = False
    ) -> None:
        self._program = program
        self._target = scheme.target
        self._syntax = scheme.target.syntax
        self._size = scheme.layout.field.byte_length
        self._cells = 8 * scheme.target.vector_bytes // scheme.target.cell_bits
        self._state = state
        in_order = not isinstance(scheme, BinaryScheme)
        self._nesting = Nesting(program, scheme.target, in_order=in_order)
        self._sources = {
            word: (port, index) for port in program.inputs for index, word in enumerate(port.words)
        }
        written = {port.name for port in program.outputs if is_pass}
        self._passed = {port.name: port.words for port in program.inputs if port.name in written}
        self._variables = {word: f"s{word}" for words in self._passed.values() for word in words}
        self._constants = [op.out for op in program.ops if op.kind == "const"]
        self._pointers = dict.fromkeys(self._constants, "k") | {
            word: "state" if port.name in state else port.name
            for word, (port, _) in self._sources.items()
            if port.kind == "limbs" and word not in self._variables
        }
        self._masked_ors = _masked_ors(program, scheme.target)
        wanted = reloads(program, scheme.target) if self._syntax.pin else {}
        self._reloads = {
            user: [word for word in words if word in self._pointers]
            for user, words in wanted.items()
        }

    def around_passes(self) -> tuple[list[str], list[str]]:
        syntax, word = self._syntax, self._syntax.types[self._target.word_bits]
        load, store = abbreviated(LOAD, syntax.load), abbreviated(STORE, syntax.store)
        places = {name: self._address(*self._sources[x]) for x, name in self._variables.items()}
        return (
            [f"{word} {name} = {load.format(place)};" for name, place in places.items()],
            [f"{store.format(place, name)};" for name, place in places.items()],
        )

    def lines(self) -> Iterator[str]:
        ops = self._program.ops
        defined = {op.out: op for op in ops}
        stores = self._stores_after()
        if self._syntax.pin and sum(1 for op in ops if op.args) > self._target.registers:
            yield f"LIMBSMITH_ALIGN_STACK({self._target.vector_bytes});"
        if self._syntax.pin and self._constants:
            values = ", ".join(_literal(op) for op in ops if op.kind == "const")
            yield f"static const uint{self._target.word_bits}_t constants[] = {{{values}}};"
            # Loaded from memory, they cost no arithmetic port and cannot be strength-reduced.
            yield f"const uint{self._target.word_bits}_t *k = constants;"
            yield 'LIMBSMITH_HIDE("+r", k);'
        encodes = any(port.kind in ("bytes", "shared") for port in self._program.outputs)
        if self._cells > 1 and encodes:
            yield f"uint{self._target.cell_bits}_t lane[{self._cells}];"
        announced = {""}
        for index, op in enumerate(ops):
            if op.args and op.phase not in announced:
                announced.add(op.phase)
                yield f"/* {op.phase} */"
            for word in self._reloads.get(op.out, ()):
                yield f"{AGAIN}(t{word}, {self._pointers[word]}, {self._value(defined[word])});"
            yield from self._statement(op)
            for port, position in stores.get(index, ()):
                yield from self._store(port, position)
        for port in self._program.outputs:
            if port.kind == "lanes":
                yield f"return {self._syntax.from_condition.format(f't{port.words[0]}')};"

    def _statement(self, op: Op) -> Iterator[str]:
        types = self._syntax.types
        if op.out in self._masked_ors:
            return
        if op.kind == "table":
            entries = ", ".join(f"t{arg}" for arg in op.args)
            yield f"const {types[self._target.word_bits]} t{op.out}[] = {{{entries}}};"
        elif self._syntax.pin and op.args and op.width > 1:
            yield held(op, self._value(op))
        elif op.args and not self._syntax.pin:
            value = spelling(op, self._nesting.arguments(op), self._target)
            if not self._nesting.defers(op, value):
                yield f"{types[op.width]} t{op.out} = {value};"
        else:
            yield f"{types[op.width]} t{op.out} = {self._value(op)};"

    def _stores_after(self) -> dict[int, list[tuple[Port, int]]]:
        """A result is stored once it exists, and all that it may overwrite has been read."""
        places = {op.out: index for index, op in enumerate(self._program.ops)}
        loads = places | {
            word: places[user] for user, words in self._reloads.items() for word in words
        }
        stores: dict[int, list[tuple[Port, int]]] = {}
        for port in self._program.outputs:
            for position, word in enumerate(port.words if port.kind != "lanes" else ()):
                overwritten = [
                    loads[loaded]
                    for loaded, (source, index) in self._sources.items()
                    if loaded in places and self._may_overlap(port, position, source, index)
                ]
                stores.setdefault(max([places[word], *overwritten]), []).append((port, position))
        return stores

    def _may_overlap(self, result: Port, position: int, source: Port, index: int) -> bool:
        is_hoisted = {result.name, source.name} & {KEPT, ROWS}
        if source.kind in ("u32", "lanes", "blocks", "shared") or is_hoisted:
            return False
        if result.name in self._state and source.name in self._state:
            return result.name == source.name and position == index
        return result.kind != source.kind or position == index

    def _value(self, op: Op) -> str:
        syntax = self._syntax
        if op.args and op.args[0] in self._masked_ors and syntax.blocks:
            words = (*self._masked_ors[op.args[0]], op.args[1])
            return syntax.blocks.masked_or.format(*(f"t{word}" for word in words))
        if op.args:
            return spelling(op, [f"t{arg}" for arg in op.args], self._target)
        if op.kind == "const" and op.width == 1:
            return syntax.to_condition.format("~0u" if op.imm & 1 else "0u")
        if op.kind == "const" and syntax.pin:
            return abbreviated(SPLAT, syntax.splat).format(f"k[{self._constants.index(op.out)}]")
        has_cells = self._target.word_bits > self._target.cell_bits
        if op.kind == "const" and (has_cells or self._target.offers("pack", op.width)):
            high, rest = divmod(low(op.imm, op.width), 1 << op.width // 2)
            return syntax.wide_splat.format(f"{rest:#x}u", f"{high:#x}u")
        if op.kind == "const":
            splat = syntax.wide_splat if op.width > self._target.word_bits else ""
            return (splat or syntax.splat).format(_literal(op, syntax.types[op.width]))
        if op.out in self._variables:
            return self._variables[op.out]
        port, index = self._sources[op.out]
        if port.name == KEPT:
            return f"{KEPT}->t{op.out}"
        if port.name == ROWS:
            return abbreviated(SPLAT, syntax.splat).format(f"{ROWS}[{op.imm}]")
        if port.kind == "limbs":
            return abbreviated(LOAD, syntax.load).format(self._address(port, index))
        if port.kind in ("u32", "lanes"):
            return (syntax.splat if port.kind == "u32" else syntax.to_condition).format(port.name)
        return self._decoded(port, index)

    def _decoded(self, port: Port, index: int) -> str:
        target, syntax = self._target, self._syntax
        load = target.block_load(len(port.words) * target.word_bits)
        places = places_of(self._program, port, index, target, self._size)
        if port.kind == "blocks" and load:
            group = places_of(self._program, port, 0, target, self._size)[0]
            return load.words[index].format(group.partition(",")[0])
        if port.kind == "shared":
            return syntax.splat.format(f"(uint{target.word_bits}_t)@_read({places[0]})")
        cast = "long long" if self._cells > 1 else syntax.types[target.word_bits]
        cells = (f"({cast})@_read({x})" if x else "0" for x in places)
        return syntax.from_lanes.format(", ".join(cells))

    def _store(self, port: Port, index: int) -> Iterator[str]:
        word = f"t{port.words[index]}"
        store = abbreviated(STORE, self._syntax.store)
        if port.name == KEPT:
            yield f"{KEPT}->{word} = {word};"
            return
        if port.name in self._passed:
            yield f"{self._variables[self._passed[port.name][index]]} = {word};"
            return
        if port.kind == "limbs":
            yield f"{store.format(self._address(port, index), word)};"
            return
        places = places_of(self._program, port, index, self._target, self._size)
        if self._cells == 1:
            yield f"@_write({places[0]}, {word});"
            return
        yield f"{store.format('lane', word)};"
        # Left as a loop, these become a slow scatter.
        yield from (f"@_write({place}, lane[{i}]);" for i, place in enumerate(places) if place)

    def _address(self, port: Port, index: int) -> str:
        if port.name == ROWS:
            return f"{ROWS} + {index * self._cells}"
        element = f"state->{port.name}." if port.name in self._state else f"{port.name}->"
        return f"{element}opaque + {index * self._cells}"


def _masked_ors(program: Program, target: Target) -> dict[int, tuple[int, ...]]:
    """The arguments of each `or` that is printed within the mask which alone reads it."""
    load = target.syntax.blocks
    if not (load and load.masked_or and any(port.kind == "blocks" for port in program.inputs)):
        return {}
    reads = Counter(word for op in program.ops for word in op.args)
    reads.update(word for port in program.outputs for word in port.words)
    masked = {op.args[0] for op in program.ops if op.kind == "and" and reads[op.args[0]] == 1}
    return {op.out: op.args for op in program.ops if op.kind == "or" and op.out in masked}


def _literal(op: Op, type_name: str = "") -> str:
    value = low(op.imm, op.width)
    if value >> 64:
        return f"({type_name}){value >> 64:#x}u << 64 | {low(value, 64):#x}u"
    return str(value) if value < 1 << 20 else f"{value:#x}u"
