"""Prints a loop's step as a run of passes, with a byte of each condition for each pass.

Where one pass waits for the last, a state in memory would add a store and a load to every wait.
"""

from limbsmith.arith.scheme import AnyScheme
from limbsmith.emit.comments import comment
from limbsmith.emit.functions import Function, State, indented
from limbsmith.emit.programs import pass_lines
from limbsmith.prove.claim import Proof, StagedProof


def run_name(step: str) -> str:
    return f"{step}s"


def run_functions(
    proof: Proof | StagedProof, once: Function, scheme: AnyScheme, state: State
) -> dict[str, Function]:
    """The run, after the function for one pass if it calls that."""
    conditions = [name for name in proof.claim.inputs if name not in state.members]
    if isinstance(proof, Proof) and not proof.program.assembly:
        callees = {}
        before, inside, after = pass_lines(proof.program, scheme, state)
    else:
        callees = {proof.name: once}
        before, inside, after = [], [f"@_{proof.name}({', '.join(['state', *conditions])});"], []
    taken = (f"const unsigned {name} = each_{name}[pass];" for name in conditions)
    parameters = "".join(f"const uint8_t *each_{name}, " for name in conditions)
    run = Function(
        once.contract + comment("Runs the step `count` times, with the next byte of each array."),
        f"void @_{run_name(proof.name)}({state.type_name} *state, {parameters}size_t count)",
        indented(
            [
                *before,
                "for (size_t pass = 0; pass < count; pass++) {",
                *(f"    {line}" for line in (*taken, *inside)),
                "}",
                *after,
            ]
        ),
    )
    return {**callees, run_name(proof.name): run}
