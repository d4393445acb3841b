"""Prints one module: its types, and every function of it for its target."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from limbsmith.arith.scheme import Scheme
from limbsmith.emit import programs
from limbsmith.emit.divsteps import divstep_functions
from limbsmith.emit.functions import Function, State, feature_helpers
from limbsmith.emit.programs import program_function, word_function
from limbsmith.emit.routines import routine_function, staged_function
from limbsmith.emit.runs import run_functions, run_name
from limbsmith.emit.shorthand import with_shorthand
from limbsmith.plan.module import TWO_ROOTS, Module
from limbsmith.prove.claim import StagedProof
from limbsmith.targets.target import Target

_CACHED = """\
    /* Asking the CPU is slow in a virtual machine. Threads that race here store the same answer. */
    static int answer;
    int known = __atomic_load_n(&answer, __ATOMIC_RELAXED);
    if (known == 0) {{
        known = {} ? 1 : -1;
        __atomic_store_n(&answer, known, __ATOMIC_RELAXED);
    }}
    return known > 0;
"""


def element_type(module: Module) -> str:
    target = module.scheme.target
    cells = 8 * len(module.scheme.stored) * target.vector_bytes // target.cell_bits
    return f"typedef struct {{\n    uint{target.cell_bits}_t opaque[{cells}];\n}} @_t;\n"


def state_types(module: Module) -> Iterator[str]:
    for loop in module.loops:
        members = list(loop.enter.claim.outputs)
        yield f"typedef struct {{\n    @_t {', '.join(members)};\n}} @_{loop.name}_t;\n"
        for part, run in loop.parts.items():
            start, name = members.index(run[0]), f"@_{loop.name}_{part}"
            if tuple(members[start : start + len(run)]) != run:
                raise ValueError(f"the members of {part} are not side by side in {loop.name}")
            yield (
                f"typedef struct {{\n    @_t {', '.join(run)};\n}} {name}_t;\n"
                f"/* Where those members are in a state, to copy them out or back. */\n"
                f"#define {name}_in(state) ((uint8_t *)(state) + {start} * sizeof(@_t))\n"
            )


def supported_function(target: Target) -> Function:
    test = target.syntax.supported
    body = "    return 1;\n" if test == "1" else _CACHED.format(test)
    return Function("", "int @_supported(void)", body)


def functions(module: Module) -> dict[str, Function]:
    """Every function by its name without the prefix, callees first."""
    scheme = module.scheme
    # A back end puts the helpers in line.
    helpers = () if scheme.target.carry_flags else module.helpers
    printed = {proof.name: word_function(proof, scheme.target) for proof in helpers}
    printed |= {name: program_function(proof, scheme) for name, proof in module.programs.items()}
    if "from_bytes" in printed:
        printed["from_bytes"] = _as_status(printed["from_bytes"], scheme.target)
    if module.divsteps and isinstance(scheme, Scheme):
        printed |= divstep_functions(module.divsteps, module.programs, scheme)
    for name, routine in module.routines.items():
        printed[name] = routine_function(routine, module.programs, scheme, twice=name == TWO_ROOTS)
    for loop in module.loops:
        state = State(f"@_{loop.name}_t", tuple(loop.enter.claim.outputs))
        for proof in loop.proofs:
            if isinstance(proof, StagedProof):
                printed |= {name: program_function(s, scheme) for name, s in proof.stages.items()}
                printed[proof.name] = staged_function(proof, scheme, state)
            else:
                printed[proof.name] = program_function(proof, scheme, state)
            if proof.name in loop.in_runs:
                printed |= run_functions(proof, printed.pop(proof.name), scheme, state)
    return printed


def exported(module: Module) -> list[str]:
    steps = (
        run_name(proof.name) if proof.name in loop.in_runs else proof.name
        for loop in module.loops
        for proof in loop.proofs
    )
    return [*module.functions, *steps]


def with_helpers(code: str, target: Target) -> str:
    """The code, after the headers and just those helpers that it uses, the target's own first."""
    own = {**feature_helpers(target.syntax), **target.syntax.helpers}
    helpers: Mapping[str, str] = {**own, **programs.HELPERS, **own}
    includes = "".join(f"#include <{header}>\n" for header in target.syntax.includes)
    code = with_shorthand(code, target)
    used = [text for name, text in helpers.items() if name in code]
    return "\n".join([includes, *used, code] if includes else [*used, code])


def _as_status(function: Function, target: Target) -> Function:
    """The Program tells which lanes were canonical; the interface returns 0 if all were."""
    body, _, canonical = function.body.removesuffix(";\n").rpartition("return ")
    return replace(
        function,
        signature=function.signature.replace("unsigned", "int", 1),
        body=f"{body}return (int)({canonical} ^ {(1 << target.lanes) - 1:#x}u);\n",
    )
