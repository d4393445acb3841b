"""Prints a proved inversion by divsteps: its type of signed limbs, its stages and its Routine."""

from collections.abc import Mapping
from dataclasses import replace

from limbsmith.arith.scheme import Scheme
from limbsmith.emit.comments import comment
from limbsmith.emit.functions import NO_STATE, Function, indented, signature
from limbsmith.emit.programs import program_body
from limbsmith.emit.routines import routine_lines
from limbsmith.prove.claim import Proof
from limbsmith.prove.divsteps import DivstepProof

_TYPE = "@_signed_t"
# Inlined, gcc spends three multiplications on each of their signed products. Only a target that has
# assembly is sure to have a compiler that takes the attribute.
_APART = ("inv_apply_fg", "inv_apply_de")
_CONTRACTS = {
    "inv_enter": "delta = 1/2, f = p, g = x, d = 0 and e = 2^{n} modulo p, for a canonical x.",
    "inv_begin": "Begins a batch: the low {n} bits of f and g, and the identity matrix.",
    "inv_pack": "Begins a round: (F - 1) / 2 and G, where F and G are {k} bits of f and g, each "
    "under a 1 that becomes a row of the round's matrix.",
    "inv_step": "One divstep on F and G, with zeta = -delta - 1/2.",
    "inv_unpack": "Ends a round: applies its matrix to the low bits and to the batch's matrix.",
    "inv_apply_fg": "(f, g) = matrix (f, g) / 2^{n}, exactly. They stay within -p..p.",
    "inv_apply_de": "(d, e) = matrix (d, e) / 2^{n} modulo p. The larger magnitude grows by at "
    "most p.",
    "inv_scale": "d = f d / 2^{n} modulo p for f = 1 or -1, strictly between -p and p.",
    "inv_leave": "The canonical encoding of d, which lies strictly between -p and p.",
}


def divstep_functions(
    proof: DivstepProof, codecs: Mapping[str, Proof], scheme: Scheme
) -> dict[str, Function]:
    """Every function by its name, callees first."""
    k, n, routine = proof.steps, proof.rounds * proof.steps, proof.routine
    printed = {
        name: Function(
            comment(_CONTRACTS[name].format(k=k, n=n)),
            signature(name, stage.inputs, stage.outputs, NO_STATE).replace("@_t *", f"{_TYPE} *"),
            program_body(stage, scheme),
            ("noinline",) if scheme.target.carry_flags and name in _APART else (),
        )
        for name, stage in proof.stages.items()
    }
    name, first = next(iter(printed.items()))
    printed[name] = replace(first, contract=_type_definition(proof, scheme) + first.contract)
    callees = {name: codec.program for name, codec in codecs.items()} | dict(proof.stages)
    printed[routine.name] = Function(
        comment(
            f"The inverse of a, by {proof.batches} batches of {n} divsteps. In and out: stored "
            "limbs. That so many steps reach g = 0 is a published theorem."
        ),
        signature(routine.name, routine.inputs, routine.outputs, NO_STATE),
        indented(routine_lines(routine, callees, scheme, NO_STATE, _TYPE)),
    )
    return printed


def _type_definition(proof: DivstepProof, scheme: Scheme) -> str:
    target = scheme.target
    ports = (port for stage in proof.stages.values() for port in stage.outputs)
    words = max(len(port.words) for port in ports if port.kind == "limbs") * target.lanes
    return (
        comment(
            f"An integer in digits of {proof.rounds * proof.steps} bits under a signed top limb; "
            "or a few signed words."
        )
        + f"typedef struct {{\n    uint{target.word_bits}_t opaque[{words}];\n}} {_TYPE};\n\n"
    )
