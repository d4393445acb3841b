"""Proves what proved Programs compute when a Routine or a loop runs them one after another."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TypeVar

from limbsmith.fields.expressions import Expr, evaluate, nodes_of
from limbsmith.ir.routine import Call, Repeat, Routine, Statement, calls_in, unrolled
from limbsmith.prove.claim import (
    Claim,
    LoopProof,
    Proof,
    ProofError,
    RoutineClaim,
    RoutineProof,
    Shape,
    StagedProof,
    blaming,
    within,
)
from limbsmith.prove.powers import Abstract, Group, Power, Zero, is_set

_T = TypeVar("_T")


def prove_loop(
    name: str,
    enter: Proof | StagedProof,
    steps: Sequence[Proof | StagedProof],
    leave: Proof | StagedProof,
) -> LoopProof:
    """Checks that whatever is written to the state is valid wherever it is read. The state is what
    `enter` sets, and the caller answers for any other port."""
    state = enter.claim.outputs.keys()
    for writer in (enter, *steps):
        for reader in (*steps, leave):
            for port in sorted(state & writer.claim.outputs.keys() & reader.claim.inputs.keys()):
                if not within(writer.claim.outputs[port].shape, reader.claim.inputs[port]):
                    raise ProofError(
                        f"{name}: range: {writer.name} leaves {port} "
                        f"outside the range that {reader.name} reads"
                    )
    updated = {port for step in steps for port in step.claim.outputs.keys() & step.claim.inputs}
    if not updated | leave.claim.inputs.keys() <= state:
        raise ProofError(f"{name}: {enter.name} does not set the whole state")
    for proof in (enter, *steps, leave):
        if isinstance(proof, StagedProof):
            _check_aliasing(proof.routine, state)
    return LoopProof(name, enter, tuple(steps), leave)


def _check_aliasing(routine: Routine, state: Collection[str]) -> None:
    """Outside the state, a result may be the same object as any input."""
    sources = {x.name for x in routine.inputs if x.kind == "limbs" and x.name not in state}
    results = {x.name for x in routine.outputs if x.kind == "limbs" and x.name not in state}
    spoilt: set[str] = set()
    for call in unrolled(routine.body):
        if spoilt.intersection(call.inputs):
            raise ProofError(f"{call.program} is wrong when the result overwrites the input")
        if results.intersection(call.outputs):
            spoilt = (spoilt | sources) - results.intersection(call.outputs)
            sources -= set(call.outputs)


def prove_stages(routine: Routine, claim: Claim, stages: Mapping[str, Proof]) -> StagedProof:
    """Checks that the stages, put together, are node for node the claimed expressions."""
    numbers: dict[tuple[str, int, tuple[int, ...]], int] = {}

    def number(root: Expr, inputs: Mapping[str, int]) -> int:
        found: dict[Expr, int] = {}
        for node in nodes_of([root]):
            if node.kind == "is_canonical":
                raise ProofError("a stage looks at more than the value of an element")
            args = [found[arg] for arg in node.args]
            key = (node.kind, node.value, tuple(sorted(args) if node.kind == "mul" else args))
            is_input = node.kind == "input"
            found[node] = inputs[node.name] if is_input else numbers.setdefault(key, len(numbers))
        return found[root]

    with blaming(routine.name):
        shapes = _shapes_after(routine, claim.modulus, claim.inputs, stages)
        given = {name: -1 - index for index, name in enumerate(claim.inputs)}
        results = followed(routine, stages, given, number)
        if sorted(output.name for output in routine.outputs) != sorted(claim.outputs):
            raise ProofError("the claim and the routine have different outputs")
        for output, result in zip(routine.outputs, results, strict=True):
            value = claim.outputs[output.name]
            if value.canonical or not within(shapes[output.name], value.shape):
                raise ProofError(f"range: {output.name} is too wide")
            if result != number(value.expr, given):
                raise ProofError(f"value: the calls do not compute {output.name}")
    return StagedProof(routine, claim, stages)


def prove_routine(
    routine: Routine, claim: RoutineClaim, callees: Mapping[str, Proof]
) -> RoutineProof:
    """A RoutineProof, or a ProofError. Zero, the squares and the non-squares are three cases."""
    with blaming(routine.name):
        check_ranges(routine, claim, callees)
        p, source = claim.modulus, routine.inputs[0].name
        at_zero = followed(
            routine,
            callees,
            {source: 0},
            lambda expr, x: evaluate(expr, x, p),
            lambda x, times: pow(x, 1 << times, p),
        )
        if at_zero != ([0, 1] if claim.computes == "square_root" else [0]):
            raise ProofError("value: the result for 0 is wrong")
        group = Group(p, claim.root_of_unity)
        for square in (True, False):
            a: Abstract = group.element(square=square)
            results = followed(routine, callees, {source: a}, group.evaluate, group.squared)
            if not _is_right(claim, group, a, results, square=square):
                case = "squares" if square else "non-squares"
                raise ProofError(f"value: the result for {case} is not the {claim.computes}")
    return RoutineProof(routine, claim)


def _is_right(
    claim: RoutineClaim, group: Group, a: Abstract, results: list[Abstract], *, square: bool
) -> bool:
    r = results[0]
    if claim.computes == "inverse":
        return group.same(group.mul(r, a), group.constant(1))
    if claim.computes == "inverse_square_root":
        return not square or group.same(group.mul(group.mul(r, r), a), group.constant(1))
    if not square:
        return all(isinstance(result, Zero) for result in results)
    return isinstance(r, Power) and r.even and group.same(group.mul(r, r), a) and is_set(results[1])


def check_ranges(routine: Routine, claim: RoutineClaim, callees: Mapping[str, Proof]) -> None:
    source, result = routine.inputs[0].name, routine.outputs[0].name
    shapes = _shapes_after(routine, claim.modulus, {source: claim.shape}, callees)
    if not within(shapes[result], claim.shape):
        raise ProofError(f"range: {result} is too wide")
    written = False
    for statement in routine.body:
        # Within a loop, any call may follow any other.
        calls = list(calls_in([statement]))
        writes = any(result in call.outputs for call in calls)
        written |= writes and isinstance(statement, Repeat)
        for call in calls:
            if source in call.outputs or (written and source in call.inputs):
                raise ProofError(f"{call.program} is wrong when the result overwrites the input")
        written |= writes


def _shapes_after(
    routine: Routine, modulus: int, inputs: Mapping[str, Shape], callees: Mapping[str, Proof]
) -> dict[str, Shape]:
    """Checks the ranges at every call, and returns those of the variables at the end."""
    shapes = dict(inputs)

    def check_call(call: Call) -> None:
        proof = callees.get(call.program)
        if proof is None or proof.claim.modulus != modulus:
            raise ProofError(f"{call.program} is not proved for this field")
        if len(set(call.outputs)) != len(call.outputs):
            raise ProofError(f"{call.program} writes one variable twice")
        for port, name in zip(proof.program.inputs, call.inputs, strict=True):
            if name not in shapes or not within(shapes[name], proof.claim.inputs[port.name]):
                raise ProofError(f"range: {name} is unset, or too wide for {call.program}")
        for port, name in zip(proof.program.outputs, call.outputs, strict=True):
            shapes[name] = proof.claim.outputs[port.name].shape

    def check(body: Sequence[Statement]) -> None:
        for statement in body:
            if isinstance(statement, Call):
                check_call(statement)
                continue
            before = dict(shapes)
            check(statement.body)
            if (statement.fewer or statement.count < 1) and shapes != before:
                raise ProofError("range: a loop that may not run sets a variable or its range")
            # A call's ranges do not depend on its arguments, so later passes are like the second.
            check(statement.body)

    check(routine.body)
    if any(output.name not in shapes for output in routine.outputs):
        raise ProofError("an output is never set")
    return shapes


def followed(
    routine: Routine,
    callees: Mapping[str, Proof],
    arguments: Mapping[str, _T],
    value_of: Callable[[Expr, Mapping[str, _T]], _T],
    squared: Callable[[_T, int], _T] | None = None,
) -> list[_T]:
    """The outputs, with each call replaced by what is proved of it. `squared` takes a whole loop
    of squarings at once."""
    variables = dict(arguments)

    def run(body: Sequence[Statement], outer_pass: int) -> None:
        for statement in body:
            if isinstance(statement, Call):
                proof = callees[statement.program]
                passed = zip(proof.program.inputs, statement.inputs, strict=True)
                inputs = {port.name: variables[name] for port, name in passed}
                for port, name in zip(proof.program.outputs, statement.outputs, strict=True):
                    variables[name] = value_of(proof.claim.outputs[port.name].expr, inputs)
                continue
            passes = statement.passes(outer_pass)
            if squared and passes and (subject := _squared_in_place(statement, callees)):
                variables[subject] = squared(variables[subject], passes)
            else:
                for index in range(passes):
                    run(statement.body, index)

    run(routine.body, 0)
    return [variables[output.name] for output in routine.outputs]


def _squared_in_place(loop: Repeat, callees: Mapping[str, Proof]) -> str | None:
    """The variable, if all that the loop does is to square it."""
    match loop.body:
        case (Call(program, (result,), (source,)),) if result == source:
            (value,) = callees[program].claim.outputs.values()
            if value.expr.kind == "mul" and all(arg.kind == "input" for arg in value.expr.args):
                return result
    return None
