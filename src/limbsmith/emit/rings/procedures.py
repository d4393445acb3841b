"""Prints a Book: its tables, a small function for each lane operation, and its Procedures."""

import re
import textwrap
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from limbsmith.emit.comments import comment
from limbsmith.emit.functions import Function, definition, indented
from limbsmith.emit.rings.tables import tables_text
from limbsmith.ir.arrays.ops import ENCODED, Word
from limbsmith.ir.arrays.procedures import (
    Array,
    Book,
    Call,
    LaneOp,
    Loop,
    Place,
    Procedure,
    Stage,
    Statement,
    lanes_in,
)
from limbsmith.prove.arrays.claims import ArrayClaim, ArrayProof, Product
from limbsmith.targets.target import Syntax, Target
from limbsmith.targets.units import unit_of
from limbsmith.targets.units.unit import ELEMENTS, Lanes, Unit

# Each is printed where it is used.
_HELPERS = {
    "@_sign": """\
/* All ones if x is negative. The optimiser must not see that, or it might branch. */
static inline int64_t @_sign(int64_t x)
{
#if defined(__GNUC__)
    int32_t mask = (int32_t)(x >> 63);
    __asm__("" : "+r"(mask));
#else
    volatile int32_t mask = (int32_t)(x >> 63);
#endif
    return mask;
}

""",
    "@_hidden": """\
/* A compiler that sees a table's values builds them in registers, which is slower than a load. One
 * that sees the same loads in each pass of a loop copies more than the registers hold to the stack.
 */
static inline const void *@_hidden(const void *table)
{
#if defined(__GNUC__)
    __asm__ __volatile__("" : "+r"(table));
#endif
    return table;
}

""",
}
_MANY = 4
_WIDTH = 108
_BYTES = {word: size for size, word in ENCODED.items()}


def syntax_of(target: Target, book: Book | None = None) -> Syntax:
    """The target's, with the extensions that its unit adds: for this Book, or else for any."""
    unit, syntax = unit_of(target), target.syntax
    lanes = [x for x in unit.all_lanes if book is None or (x.word, x.count) in lanes_in(book)]
    needs: list[Syntax | Unit | Lanes] = [syntax, unit, *lanes]
    test = " && ".join(each.supported for each in needs if each.supported != "1") or "1"
    features = tuple(dict.fromkeys(name for each in needs for name in each.features))
    helpers = {name: text for x in lanes for name, text in x.helpers.items() if name in test}
    return replace(syntax, features=features, supported=test, helpers={**syntax.helpers, **helpers})


def signature_of(procedure: Procedure) -> str:
    parameters = (
        f"{'const ' * (array in procedure.inputs)}{ELEMENTS[array.word]} *{array.name}"
        for array in procedure.parameters
    )
    return f"void @_{procedure.name}({', '.join(parameters)})"


def contract_of(procedure: Procedure, claim: ArrayClaim) -> str:
    def spelled(array: Array) -> str:
        span, side = claim.spans[array.name], "In " if array in procedure.inputs else "Out"
        zeros = f", then {array.length - span.live} zeros" * (array.length > span.live)
        return f"{side} {array.name}: {span.live} in {span.lo}..{span.hi}{zeros}."

    value, names = claim.value, [array.name for array in procedure.parameters]
    lines = [spelled(array) for array in (*procedure.inputs, *procedure.outputs)]
    if isinstance(value, Product):
        ring = " and f" * (value.tail is not None)
        lines.insert(0, "{} = {} {} modulo ".format(*names) + f"{value.modulus}{ring}.")
    return comment(*lines)


def book_code(
    book: Book, proofs: Mapping[str, ArrayProof], target: Target, public: Collection[str] = ()
) -> str:
    """Each Procedure NAME becomes the function @_NAME."""
    printer, syntax = _Printer(book, target), syntax_of(target, book)
    code = ""
    for name, procedure in book.procedures.items():
        contract = contract_of(procedure, proofs[name].claim) if name in proofs else ""
        function = Function(contract, signature_of(procedure), printer.body(procedure))
        code += definition(function, public=name in public, syntax=syntax)
    operations = "".join(
        definition(function, public=False, syntax=syntax).rstrip()
        + f"\n#define {m} @_{m.lower()}\n"
        for m, function in sorted(printer.operations.items())
    )
    undefined = "".join(f"#undef {macro}\n" for macro in sorted(printer.operations))
    tables = tables_text(book.tables)
    known = _HELPERS | {k: v for x in unit_of(target).all_lanes for k, v in x.helpers.items()}
    helpers = "".join(text for name, text in known.items() if name in operations + code)
    return f"{tables}{helpers}{operations}\n{code}{undefined}\n"


def _address(place: Place, word: Word) -> str:
    size = _BYTES.get(word, 1)
    place = Place(
        place.array, place.offset * size, tuple((i, by * size) for i, by in place.strides)
    )
    terms = [
        *(
            index if stride == 1 else f"{stride} * {index}"
            for index, stride in place.strides
            if stride
        ),
        *[str(place.offset)] * bool(place.offset),
    ]
    inner = " + ".join(terms).replace("+ -", "- ")
    # The index is summed first, so that no pointer ever leaves its array.
    if "-" in inner:
        return f"{place.array} + ({inner})"
    return f"{place.array} + {inner}" if inner else place.array


def _opening(loop: Loop) -> Iterator[str]:
    i = loop.index
    start, condition = f"{i} = 0", f"{i} < {loop.count}"
    if loop.limit:
        size, terms = loop.limit.size, (f"{by} * {index}" for index, by in loop.limit.strides)
        end = " + ".join((str(loop.limit.start), *terms)).replace("+ -", "- ")
        end, most = re.sub(r"^0 \+ |\b1 \* ", "", end), size * loop.count
        start += f", {i}_end = {end} < {most} ? {end} : {most}"
        condition = f"{size} * " * (size > 1) + f"{i} < {i}_end"
    if loop.unrolling == "whole":
        yield f"#pragma GCC unroll {loop.count}"
    elif loop.unrolling == "twice":
        # clang counts a loop in one register, and only loses by this.
        yield from ("#if !defined(__clang__)", "#pragma GCC unroll 2", "#endif")
    yield f"for (ptrdiff_t {start}; {condition}; {i}++) {{"


class _Printer:
    """Notes the lane operations that it prints. Each is a function, and not a macro, so that
    an unoptimised build needs little stack."""

    def __init__(self, book: Book, target: Target) -> None:
        self.operations: dict[str, Function] = {}
        self._book, self._unit = book, unit_of(target)
        self._words = {table.name: table.word for table in book.tables}

    def body(self, procedure: Procedure) -> str:
        self._words |= {a.name: a.word for a in (*procedure.parameters, *procedure.scratch)}
        lines = list(self._statements(procedure.body, alone=False))
        text = "\n".join(lines)
        tables = (
            f"const {ELEMENTS[table.word]} *{table.name} = @_hidden(@_{table.name});"
            for table in self._book.tables
            if re.search(rf"\b{table.name}\b", text)
        )
        scratch = (
            f"_Alignas(64) {ELEMENTS[a.word]} {a.name}[{a.length}];" for a in procedure.scratch
        )
        return indented([*tables, *scratch, *lines])

    def _statements(self, body: Sequence[Statement], *, alone: bool) -> Iterator[str]:
        for statement in body:
            if isinstance(statement, Call):
                passed = (
                    _address(place, self._words[place.array]) for place in statement.arguments
                )
                yield f"@_{statement.procedure}({', '.join(passed)});"
            elif isinstance(statement, Loop):
                inner = statement.body
                yield from _opening(statement)
                yield from (f"    {x}" for x in self._statements(inner, alone=len(inner) == 1))
                yield "}"
            elif alone:
                yield from self._stage(statement)
            else:
                yield from ("{", *(f"    {line}" for line in self._stage(statement)), "}")

    def _stage(self, stage: Stage) -> list[str]:
        """A variable is used again once its value is dead. A load or a constant with one use
        stands in that place, if no store comes between."""
        lanes = self._unit.lanes(stage.word, stage.lanes)
        users: dict[int, list[int]] = {}
        for position, op in enumerate(stage.ops):
            for arg in op.args:
                users.setdefault(arg, []).append(position)
        names: dict[int, str] = {}
        lines, free, count = [], [], 0
        pointers, ops = self._with_pointers(stage.ops)
        for position, op in enumerate(ops):
            text = self._call(op, lanes, [names[arg] for arg in op.args])
            dead = (arg for arg in dict.fromkeys(op.args) if users[arg][-1] == position)
            free += [names[arg] for arg in dead if names[arg].isidentifier()]
            uses = users.get(position, [])
            if not uses:
                lines.append(f"{text};")
            elif not op.args and len(uses) == 1 and not _is_overwritten(stage, position, uses[0]):
                names[position] = text
            else:
                count += not free
                names[position] = free.pop() if free else f"v{count - 1}"
                lines.append(f"{names[position]} = {text};")
        variables = ", ".join(f"v{i}" for i in range(count))
        declared = textwrap.wrap(f"{lanes.c_type} {variables};", 88) if count else []
        note = comment(stage.note).splitlines() if stage.note else []
        return [*note, *pointers, *declared, *_packed(lines)]

    def _with_pointers(self, ops: Sequence[LaneOp]) -> tuple[list[str], list[LaneOp]]:
        """Where many places move together, a pointer to the first stands for them."""
        groups: dict[Place, list[int]] = {}
        for place in filter(None, (op.place for op in ops)):
            groups.setdefault(replace(place, offset=0), []).append(place.offset)
        lines, moved = list[str](), dict[Place, Place]()
        for base, offsets in groups.items():
            if len(offsets) >= _MANY and len(_address(base, "i16")) > _MANY:
                name, word, first = f"p{len(lines)}", self._words[base.array], min(offsets)
                self._words[name] = word
                stores = (op.place for op in ops if op.kind == "store" and op.place)
                const = "const " * all(place.array != base.array for place in stores)
                address = _address(base + first, word)
                is_fixed = base.array.startswith("table") and not base.strides
                if is_fixed and len(offsets) > self._unit.registers:
                    address = f"@_hidden({address})"
                lines.append(f"{const}{ELEMENTS[word]} *{name} = {address};")
                moved |= {base + offset: Place(name, offset - first) for offset in offsets}
        return lines, [replace(op, place=op.place and moved.get(op.place, op.place)) for op in ops]

    def _call(self, op: LaneOp, lanes: Lanes, args: list[str]) -> str:
        name, types, result = op.kind, [f"{lanes.c_type} "] * len(args), lanes.c_type
        if op.place:
            word = self._words[op.place.array]
            name += f"_{word}" * (word != lanes.word)
            spellings = {"load": lanes.loads, "store": lanes.stores}
            spelling = spellings.get(op.kind, {lanes.word: lanes.spread})[word]
            if op.kind == "spread" and op.imm[0] < lanes.period:
                name, spelling = "broadcast", lanes.broadcast
            result = "void" if op.kind == "store" else result
            types.insert(0, f"{'const ' * (op.kind != 'store')}{ELEMENTS[word]} *")
            args.insert(0, _address(op.place, word))
        elif op.kind == "const":
            spelling, types, args = lanes.const, [f"{ELEMENTS[lanes.word]} "], [str(op.imm[0])]
        elif op.kind == "pick":
            name, spelling = lanes.picks[op.imm]
            if max(op.imm) < lanes.count:
                types, args = types[:1], args[:1]
        else:
            spelling = lanes.ops[op.kind]
        # The unit's first lanes need no suffix.
        if lanes is not self._unit.all_lanes[0]:
            name += f"_{lanes.word}x{lanes.count}"
        macro = f"V{name.upper()}"
        parameters = ", ".join(f"{kind}{x}" for kind, x in zip(types, "abcdefghi", strict=False))
        body = f"    {'return ' * (result != 'void')}{spelling};\n"
        self.operations[macro] = Function(
            "", f"inline {result} @_{macro.lower()}({parameters})", body
        )
        return f"{macro}({', '.join(args)})"


def _packed(statements: Sequence[str]) -> list[str]:
    lines: list[str] = []
    for statement in statements:
        if lines and len(lines[-1]) + len(statement) < _WIDTH:
            lines[-1] += f" {statement}"
        else:
            lines.append(statement)
    return lines


def _is_overwritten(stage: Stage, position: int, use: int) -> bool:
    """Arrays may be the same memory, so any store counts; but none writes a table."""
    place = stage.ops[position].place
    if place is None or place.array.startswith("table"):
        return False
    return any(op.kind == "store" for op in stage.ops[position:use])
