"""The frame of a C function: its contract, its signature and its definition."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from limbsmith.arith.binary.scheme import BinaryScheme
from limbsmith.arith.scheme import AnyScheme
from limbsmith.emit.comments import comment, ranges
from limbsmith.ir.program import Port
from limbsmith.ir.routine import Variable
from limbsmith.prove.claim import Claim, Shape
from limbsmith.targets.target import Syntax, Target

_FEATURES = "@_features"
_PARAMETERS = {
    "limbs": "{const}@_t *",
    "bytes": "{const}uint8_t *",
    "u32": "uint32_t ",
    "lanes": "unsigned ",
}


@dataclass(frozen=True)
class Function:
    """A C function, with `@` for its module's prefix."""

    contract: str
    signature: str
    body: str
    attributes: tuple[str, ...] = ()


@dataclass(frozen=True)
class State:
    """The ports that are members of one structure, which is passed as the first parameter."""

    type_name: str = ""
    members: tuple[str, ...] = ()


NO_STATE = State()


def signature(
    name: str, inputs: Sequence[Port | Variable], outputs: Sequence[Port | Variable], state: State
) -> str:
    """Results come first among the parameters, and a condition is returned as a bit per lane."""
    written = {port.name for port in outputs}
    results = [port for port in outputs if port.kind != "lanes"]
    parameters = [
        _PARAMETERS[port.kind].format(const="const " * (port.name not in written)) + port.name
        for port in (*results, *(port for port in inputs if port.name not in written))
        if port.name not in state.members
    ]
    if state.members:
        const = "const " * written.isdisjoint(state.members)
        parameters.insert(0, f"{const}{state.type_name} *state")
    returns = "unsigned" if len(results) < len(outputs) else "void"
    return f"{returns} @_{name}({', '.join(parameters)})"


def contract(
    inputs: Sequence[Port | Variable],
    outputs: Sequence[Port | Variable],
    claim: Claim,
    scheme: AnyScheme,
) -> str:
    """The comment that gives a function's ranges. A binary field's have nothing to tell."""
    if isinstance(scheme, BinaryScheme):
        read, written = (", ".join(port.name for port in ports) for ports in (inputs, outputs))
        return comment(f"Reads {read or 'nothing'}; writes {written}.")

    def spelled(port: Port | Variable, shape: Shape) -> str:
        if port.kind != "limbs":
            return {"u32": "any value", "lanes": "a bit per lane"}.get(port.kind, "bytes")
        return "stored limbs" if shape == scheme.stored else ranges(shape)

    alike: dict[tuple[str, str], list[str]] = {}
    for port in inputs:
        alike.setdefault(("In ", spelled(port, claim.inputs[port.name])), []).append(port.name)
    for port in outputs:
        shape = claim.outputs[port.name].shape
        alike.setdefault(("Out", spelled(port, shape)), []).append(port.name)
    return comment(*(f"{way} {', '.join(names)}: {text}." for (way, text), names in alike.items()))


def indented(lines: Iterable[str]) -> str:
    return "".join(f"    {line}\n" for line in lines)


def aligned_element(target: Target) -> str:
    """The type of a local element. A vector that straddles two cache lines is slow."""
    return f"_Alignas({target.vector_bytes}) @_t" if target.lanes > 1 else "@_t"


def _target_attribute(syntax: Syntax) -> str:
    names = ",".join(syntax.features)
    return f"target({names})" if names.startswith("@") else f'target("{names}")'


def feature_helpers(syntax: Syntax) -> dict[str, str]:
    """The macro that `definition` uses where the extensions may be on already."""
    text = (
        comment("An attribute that named a lesser CPU than the flags do would forbid inlining.")
        + f"#if {syntax.enabled}\n#define {_FEATURES}\n"
        + f"#else\n#define {_FEATURES} {_target_attribute(syntax)}\n#endif\n"
    )
    return {_FEATURES: text} if syntax.enabled else {}


def definition(function: Function, *, public: bool, syntax: Syntax | None = None) -> str:
    """With a syntax, the function switches that target's extensions on."""
    attributes = list(function.attributes)
    if syntax and syntax.features:
        attributes.append(_FEATURES if syntax.enabled else _target_attribute(syntax))
    attribute = f"__attribute__(({', '.join(attributes)}))\n" if attributes else ""
    linkage = "" if public else "static "
    return f"{function.contract}{attribute}{linkage}{function.signature}\n{{\n{function.body}}}\n\n"
