"""Prints the header and the source file of a generated ring."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from limbsmith.emit import many
from limbsmith.emit.comments import comment
from limbsmith.emit.functions import Function, definition
from limbsmith.emit.headers import DOCS, flag_notes, guarded, header_text, refusal
from limbsmith.emit.rings import interface
from limbsmith.emit.rings.procedures import book_code, syntax_of
from limbsmith.emit.sections import supported_function, with_helpers
from limbsmith.plan.rings import SMALL, RingModule
from limbsmith.targets.target import Target

_PROVED = (
    "Proved of the stages and the loops around them, before printing: for all inputs in the stated "
    "ranges, no word overflows, no access leaves its array, and the results are right. Inversion "
    "also rests on Bernstein and Yang's theorem. Not proved: the printing, the functions that only "
    "move or compare words, and the C compiler. No outside audit has been made."
)
_RULES = (
    "Any result is a valid input to any function, and may be the same object as an input. "
    "No branch or address depends on an element, or on a `lanes` argument, of which bit 0 counts."
)
_DOCS = DOCS | {
    "set_u32": "r = v, a constant polynomial.",
    "from_bytes": "Reads and reduces an encoding. Returns 0 if every coefficient was below q.",
    "to_bytes": "Writes the canonical encoding.",
    "mul_u32": "r = a v.",
    "inv": "r = 1/a, or 0 where a has no inverse.",
    "is_zero": "1 if a = 0, and else 0.",
    "equal": "1 if a = b, and else 0.",
}
_KERNEL_DOCS = _DOCS | {
    "mul_small": f"r = a b, where every coefficient of b lies in -{SMALL}..{SMALL}.",
    "mul_ternary": "r = a b, where every coefficient of both lies in -1..1.",
    "inv": "r = 1/a, and returns 1; or where there is none, r = 0, and returns 0.",
}


def ring_files(name: str, modules: Sequence[RingModule], command: str) -> dict[str, str]:
    """NAME.h and NAME.c. The first module gives the whole interface, and the others serve only
    the functions over packed encodings."""
    first, ring = modules[0], modules[0].ring
    paths = [(module.target, f"{name}_{module.target.identifier}") for module in modules]
    paths[0] = (first.target, name)
    source = _opening(name, first, command) + refusal(first.target)
    for module, (target, prefix) in zip(modules, paths, strict=True):
        code = _with_helpers(_field_code(module, public=module is first), module).replace(
            "@", prefix
        )
        if module is not first:
            code = guarded(target, f"{comment(*_described(module))}\n{code}")
        source += code
    packed = {f"{op}_many": many.many_function(op, paths) for op in many.OPERANDS}
    source += "".join(definition(function, public=True) for function in packed.values())
    declared = {"supported": _supported(first), **interface.field_functions(first), **packed}
    parts = [
        comment(
            f"Bytes in an encoding: {ring.degree} coefficients from x^0 upward, each in "
            f"{ring.coefficient_bytes} little-endian."
        )
        + f"#define {name.upper()}_BYTES {ring.byte_length}\n"
        + f"/* Coefficients in an element. */\n#define {name.upper()}_DEGREE {ring.degree}\n"
        + f"/* Independent elements in one @_t. */\n#define {name.upper()}_LANES 1\n",
        comment(_RULES) + interface.element_type(first),
        _prototypes(declared, _DOCS),
    ]
    opening = _banner(first, command) + flag_notes([module.target for module in modules])
    return {
        f"{name}.h": header_text(name, opening, parts),
        f"{name}.c": source.replace("@", name).rstrip() + "\n",
    }


def ring_kernel_files(prefix: str, stem: str, module: RingModule, command: str) -> dict[str, str]:
    """STEM.h and STEM.c for the library, with functions on arrays of coefficients."""
    name, functions = f"{prefix}_{stem}", interface.kernel_functions(module)
    code = book_code(module.book, module.proofs, module.target)
    code += "".join(definition(function, public=True) for function in functions.values())
    code = guarded(module.target, _with_helpers(code, module).replace("@", name))
    ring, length = module.ring, interface.stored_array(module).length
    layout = comment(
        f"An element is {ring.degree} coefficients in -{ring.q // 2}..{ring.q // 2}, then zeros up "
        f"to {length}. A result may be the same array as an input."
    )
    parts = [layout + _prototypes(functions, _KERNEL_DOCS)]
    return {
        f"{stem}.h": header_text(name, _banner(module, command), parts),
        f"{stem}.c": (_opening(stem, module, command) + code).rstrip() + "\n",
    }


def _on_one_lane(module: RingModule) -> Target:
    """The target as it serves a ring, whose lanes all hold the one element."""
    return replace(module.target, lanes=1, syntax=syntax_of(module.target, module.book))


def _supported(module: RingModule) -> Function:
    return supported_function(_on_one_lane(module))


def _field_code(module: RingModule, *, public: bool) -> str:
    functions = interface.field_functions(module)
    code = "" if public else interface.element_type(module) + "\n"
    code += book_code(module.book, module.proofs, module.target)
    code += definition(_supported(module), public=public)
    # One element that has no inverse would spoil an inversion shared with others.
    sharing = interface.element_bytes(module) if module.ring.is_field else None
    drivers = many.drivers(_on_one_lane(module), module.ring.byte_length, sharing)
    for name, function in functions.items():
        if public or name in many.OPERANDS or f"@_{name}(" in drivers:
            code += definition(function, public=public)
    return code + drivers


def _with_helpers(code: str, module: RingModule) -> str:
    for name, text in reversed(interface.HELPERS.items()):
        code = text * (name in code) + code
    return with_helpers(code, _on_one_lane(module))


def _prototypes(functions: Mapping[str, Function], docs: Mapping[str, str]) -> str:
    return "".join(
        f"{comment(docs[key]) if key in docs else ''}{function.signature};\n"
        for key, function in functions.items()
    )


def _described(module: RingModule) -> Iterator[str]:
    yield f"Target {module.target.name}."
    for function, ranking in module.rankings.items():
        yield f"Plan of {function}: {ranking[0][0]}."


def _banner(module: RingModule, command: str) -> str:
    return comment(
        f"Arithmetic in {module.ring}, that is, modulo q = {module.ring.q} and a polynomial f.",
        f"Generated by `{command}`. Do not edit.",
        "",
        *_described(module),
        "",
        _PROVED,
    )


def _opening(name: str, module: RingModule, command: str) -> str:
    return f'{_banner(module, command)}#include "{name}.h"\n\n#include <string.h>\n\n'
