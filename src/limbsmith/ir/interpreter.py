"""Runs Programs and Routines on one lane of concrete words."""

from collections.abc import Mapping, Sequence

from limbsmith.ir.ops import MEANINGS, low
from limbsmith.ir.program import Program
from limbsmith.ir.routine import Routine, unrolled

Words = Sequence[int]


def run_program(program: Program, inputs: Mapping[str, Words]) -> dict[str, Words]:
    """The bit patterns at each output port. A negative input stands for its two's complement."""
    given = {
        word: value
        for port in program.inputs
        for word, value in zip(port.words, inputs[port.name], strict=True)
    }
    values: dict[int, int] = {}
    widths: dict[int, int] = {}
    for op in program.ops:
        if op.kind == "input":
            result = given[op.out]
        else:
            first_width = widths[op.args[0]] if op.args else 0
            result = MEANINGS[op.kind]([values[arg] for arg in op.args], op.imm, first_width)
        values[op.out] = low(result, op.width)
        widths[op.out] = op.width
    return {port.name: [values[word] for word in port.words] for port in program.outputs}


def run_routine(
    routine: Routine, programs: Mapping[str, Program], inputs: Mapping[str, Words]
) -> dict[str, Words]:
    variables = dict(inputs)
    for call in unrolled(routine.body):
        program = programs[call.program]
        arguments = zip(program.inputs, call.inputs, strict=True)
        results = run_program(program, {port.name: variables[name] for port, name in arguments})
        for port, name in zip(program.outputs, call.outputs, strict=True):
            variables[name] = results[port.name]
    return {output.name: variables[output.name] for output in routine.outputs}
