"""Prints a proved Routine as a C function that calls the printed Programs."""

from collections.abc import Iterator, Mapping, Sequence

from limbsmith.arith.scheme import AnyScheme
from limbsmith.emit.comments import comment
from limbsmith.emit.functions import (
    NO_STATE,
    Function,
    State,
    aligned_element,
    contract,
    indented,
    signature,
)
from limbsmith.ir.program import Program
from limbsmith.ir.routine import Call, Routine, Statement, by_turns, calls_in
from limbsmith.prove.claim import Proof, RoutineProof, StagedProof


def routine_function(
    proof: RoutineProof, callees: Mapping[str, Proof], scheme: AnyScheme, *, twice: bool = False
) -> Function:
    routine = by_turns(proof.routine) if twice else proof.routine
    given = " and of ".join(variable.name for variable in routine.inputs)
    return Function(
        comment(
            f"The {proof.claim.computes.replace('_', ' ')} of {given}. In and out: stored limbs."
        ),
        signature(routine.name, routine.inputs, routine.outputs, NO_STATE),
        indented(routine_lines(routine, _programs(callees), scheme, NO_STATE)),
    )


def staged_function(proof: StagedProof, scheme: AnyScheme, state: State) -> Function:
    routine = proof.routine
    return Function(
        contract(routine.inputs, routine.outputs, proof.claim, scheme),
        signature(routine.name, routine.inputs, routine.outputs, state),
        indented(routine_lines(routine, _programs(proof.stages), scheme, state)),
    )


def routine_lines(
    routine: Routine,
    callees: Mapping[str, Program],
    scheme: AnyScheme,
    state: State,
    local_type: str = "@_t",
) -> Iterator[str]:
    """The body of the function. Locals that hold limbs have the given type."""
    calls, target = list(calls_in(routine.body)), scheme.target
    kinds = {
        name: port.kind
        for call in calls
        for name, port in zip(call.outputs, callees[call.program].outputs, strict=True)
    }
    ports = {variable.name for variable in (*routine.inputs, *routine.outputs)}
    used = ports.union(*(call.inputs for call in calls))
    elements = [name for name, kind in kinds.items() if kind == "limbs" and name not in ports]
    buffers = [name for name, kind in kinds.items() if kind == "bytes" and name not in ports]
    conditions = [name for name, kind in kinds.items() if kind == "lanes"]
    spelled = {name: f"&{name}" for name in elements} | {m: f"&state->{m}" for m in state.members}

    def spell(call: Call) -> str:
        program = callees[call.program]
        # A port that is both read and written is one parameter.
        written = {port.name for port in program.outputs}
        read = zip(program.inputs, call.inputs, strict=True)
        names = [name for name in call.outputs if name not in conditions]
        names += [name for port, name in read if port.name not in written]
        returned = "".join(
            f"{name} = " if name in used else "(void)"
            for name in call.outputs
            if name in conditions
        )
        return f"{returned}@_{call.program}({', '.join(spelled.get(x, x) for x in names)});"

    def statements(body: Sequence[Statement], depth: int) -> Iterator[str]:
        for statement in body:
            if isinstance(statement, Call):
                yield spell(statement)
            else:
                less = f" - {statement.fewer} * i{depth - 1}" if statement.fewer and depth else ""
                yield f"for (int i{depth} = 0; i{depth} < {statement.count}{less}; i{depth}++) {{"
                yield from (f"    {line}" for line in statements(statement.body, depth + 1))
                yield "}"

    if elements:
        yield f"{aligned_element(target).replace('@_t', local_type)} {', '.join(elements)};"
    size = target.lanes * scheme.layout.field.byte_length
    yield from (f"uint8_t {name}[{size}];" for name in buffers)
    yield from (f"unsigned {name};" for name in conditions if name in used)
    touched = {name for call in calls for name in (*call.inputs, *call.outputs)}
    yield from ["(void)state;"] if state.members and touched.isdisjoint(state.members) else ()
    yield from (f"(void){name};" for name in sorted(ports - touched - set(state.members)))
    yield from statements(routine.body, 0)
    yield from (f"return {output.name};" for output in routine.outputs if output.kind == "lanes")


def _programs(proofs: Mapping[str, Proof]) -> dict[str, Program]:
    return {name: proof.program for name, proof in proofs.items()}
