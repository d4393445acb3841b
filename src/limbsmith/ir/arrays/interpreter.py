"""Runs a Procedure on concrete arrays."""

from collections.abc import Mapping, Sequence

from limbsmith.ir.arrays.ops import BITS, MEANINGS
from limbsmith.ir.arrays.procedures import Book, Call, Stage, unrolled

# Each array's storage, and where in that it starts.
_Memory = Mapping[str, tuple[list[int], int]]


def run_procedure(
    book: Book, name: str, given: Mapping[str, Sequence[int]]
) -> dict[str, list[int]]:
    """The outputs by name. A parameter that is short, or is not given, is filled with zeros."""
    procedure = book.procedures[name]
    arrays = {
        array.name: [*given.get(array.name, ()), *[0] * array.length][: array.length]
        for array in procedure.parameters
    }
    tables = {table.name: (list(table.values), 0) for table in book.tables}
    _run(book, name, tables, [(words, 0) for words in arrays.values()])
    return {array.name: arrays[array.name] for array in procedure.outputs}


def _run(
    book: Book, name: str, tables: _Memory, arguments: Sequence[tuple[list[int], int]]
) -> None:
    procedure = book.procedures[name]
    memory = {**tables, **{array.name: ([0] * array.length, 0) for array in procedure.scratch}}
    memory |= zip((array.name for array in procedure.parameters), arguments, strict=True)
    for statement, indices in unrolled(procedure.body):
        if isinstance(statement, Call):
            bases = ((*memory[place.array], place.at(indices)) for place in statement.arguments)
            passed = [(words, start + at) for words, start, at in bases]
            _run(book, statement.procedure, tables, passed)
        else:
            _run_stage(statement, memory, indices)


def _run_stage(stage: Stage, memory: _Memory, indices: Mapping[str, int]) -> None:
    values: list[list[int]] = []
    for op in stage.ops:
        args = [values[arg] for arg in op.args]
        if op.place:
            words, start = memory[op.place.array]
            start += op.place.at(indices)
            if op.kind == "store":
                words[start : start + stage.lanes] = args[0]
            period = op.imm[0] if op.kind == "spread" else stage.lanes
            values.append([words[start + lane % period] for lane in range(stage.lanes)])
        elif op.kind == "const":
            values.append([op.imm[0]] * stage.lanes)
        elif op.kind == "pick":
            both = args[0] + args[1]
            values.append([both[source] for source in op.imm])
        else:
            meaning, bits = MEANINGS[op.kind], BITS[stage.word]
            values.append([meaning(lane, bits) for lane in zip(*args, strict=True)])
