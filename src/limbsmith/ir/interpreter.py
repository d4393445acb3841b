"""Runs Programs and Routines on concrete words."""

from collections.abc import Mapping, Sequence

from limbsmith.ir.ops import MEANINGS, low, steered
from limbsmith.ir.program import Program
from limbsmith.ir.routine import Routine, unrolled

Words = Sequence[int]


def run_program(program: Program, inputs: Mapping[str, Words]) -> dict[str, Words]:
    """The bit patterns at each output port. A negative input stands for its two's complement."""
    values = _given(program, inputs)
    widths: dict[int, int] = {}
    for op in program.ops:
        if op.kind == "pick":
            return run_lanes(program, [inputs])[0]
        if op.kind == "input":
            result = values[op.out]
        else:
            first_width = widths[op.args[0]] if op.args else 0
            result = MEANINGS[op.kind]([values[arg] for arg in op.args], op.imm, first_width)
        values[op.out] = result & ((1 << op.width) - 1)
        widths[op.out] = op.width
    return _results(program, values)


def run_lanes(program: Program, lanes: Sequence[Mapping[str, Words]]) -> list[dict[str, Words]]:
    """The same for all the lanes of a vector, which a Program with picks needs."""
    values = [_given(program, inputs) for inputs in lanes]
    widths: dict[int, int] = {}
    for op in program.ops:
        if op.kind == "input":
            results = [lane[op.out] for lane in values]
        elif op.kind == "pick":
            both = [lane[arg] for arg in op.args[:2] for lane in values]
            conditions = [lane[op.args[2]] if op.args[2:] else 0 for lane in values]
            results = [both[source] for source in steered(op.imm, conditions)]
        else:
            meaning, first_width = MEANINGS[op.kind], widths[op.args[0]] if op.args else 0
            results = [meaning([x[arg] for arg in op.args], op.imm, first_width) for x in values]
        for lane, result in zip(values, results, strict=True):
            lane[op.out] = low(result, op.width)
        widths[op.out] = op.width
    return [_results(program, lane) for lane in values]


def _given(program: Program, inputs: Mapping[str, Words]) -> dict[int, int]:
    return {
        word: value
        for port in program.inputs
        for word, value in zip(port.words, inputs[port.name], strict=True)
    }


def _results(program: Program, values: Mapping[int, int]) -> dict[str, Words]:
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
