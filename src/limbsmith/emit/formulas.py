"""Prints the formulas of a user's file as public functions, and keeps their names and text safe."""

import re
import textwrap
from collections.abc import Collection
from dataclasses import replace

from limbsmith.arith.scheme import AnyScheme
from limbsmith.emit.comments import comment
from limbsmith.emit.functions import NO_STATE, Function, State, definition, indented, signature
from limbsmith.emit.programs import program_function
from limbsmith.ir.program import Program
from limbsmith.prove.claim import Proof

# Stands for the prefix where the rest of a name is the user's, until `with_users_names`.
_USERS = "$$"
# The fewest parameters that any back end for full words takes in registers.
_IN_REGISTERS = 12
_MAX_SUMMARY = 600


def formula_declaration(proof: Proof, summary: str) -> Function:
    """With the comment for the header."""
    program = proof.program
    conditions = [port.name for port in program.inputs if port.kind == "lanes"]
    text = f"The formula {program.name}, fused."
    if conditions:
        text += f" A bit for each lane: {', '.join(conditions)}."
    if len(program.outputs) > 1:
        text += " Any result may be any input, but no two results may be the same object."
    own = [_printable(summary)] if summary.strip() else []
    return Function(comment(*own, text), _signature(program), "")


def formula_definition(proof: Proof, scheme: AnyScheme) -> str:
    program, syntax = proof.program, scheme.target.syntax
    ports = (*program.outputs, *program.inputs)
    if scheme.target.carry_flags and len(ports) > _IN_REGISTERS:
        return _through_a_structure(proof, scheme)
    function = program_function(proof, scheme)
    live = {op.out for op in program.ops}
    unused = (f"(void){port.name};" for port in program.inputs if live.isdisjoint(port.words))
    body = indented(unused) + function.body
    named = replace(function, signature=_signature(program), body=body)
    return definition(named, public=True, syntax=syntax)


def with_users_names(text: str, prefix: str, names: Collection[str]) -> str:
    """A private function or macro gives up its name to a formula that wants it."""
    for name in names:
        text = re.sub(rf"\b{prefix}_{name}\b", f"{prefix}__{name}", text)
    return text.replace(_USERS, f"{prefix}_")


def _signature(program: Program) -> str:
    declared = signature(program.name, program.inputs, program.outputs, NO_STATE)
    return declared.replace("@_", _USERS, 1)


def _through_a_structure(proof: Proof, scheme: AnyScheme) -> str:
    """The elements that get no register for their pointer are copied into one structure."""
    program = proof.program
    ports = (*program.outputs, *program.inputs)
    elements = [port.name for port in ports if port.kind == "limbs"]
    members = tuple(elements[_IN_REGISTERS - 1 - len(ports) :])
    inner, kind = (f"{_USERS}_{word}_{program.name}" for word in ("fused", "rest"))
    function = program_function(proof, scheme, State(kind, members))
    parameters = function.signature.partition("(")[2]
    direct = ", ".join(port.name for port in ports if port.name not in members)
    lines = [
        f"{kind} rest;",
        *(f"rest.{p.name} = *{p.name};" for p in program.inputs if p.name in members),
        f"{inner}(&rest, {direct});",
        *(f"*{p.name} = rest.{p.name};" for p in program.outputs if p.name in members),
    ]
    fused = replace(function, signature=f"void {inner}({parameters}")
    return (
        f"typedef struct {{\n    @_t {', '.join(members)};\n}} {kind};\n\n"
        + definition(fused, public=False, syntax=scheme.target.syntax)
        + definition(Function("", _signature(program), indented(lines)), public=True)
    )


def _printable(text: str) -> str:
    """ASCII without what could join lines, form a trigraph or be taken for one of our marks."""
    short = textwrap.shorten(text, _MAX_SUMMARY, placeholder=" ...")
    return re.sub(r"[^ -~]|[\\@$]|\?(?=\?)", lambda found: f"<U+{ord(found[0]):04X}>", short)
