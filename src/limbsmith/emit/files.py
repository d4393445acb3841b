"""Prints the header and the source file of a generated field."""

from collections.abc import Mapping, Sequence

from limbsmith.arith.binary.scheme import LEAK, BinaryScheme
from limbsmith.emit import many, sections
from limbsmith.emit.comments import comment, describe
from limbsmith.emit.formulas import formula_declaration, formula_definition, with_users_names
from limbsmith.emit.functions import Function, definition
from limbsmith.emit.headers import DOCS, flag_notes, guarded, header_text, refusal
from limbsmith.emit.sections import with_helpers
from limbsmith.emit.shorthand import with_short_names
from limbsmith.fields.binary import BinaryField
from limbsmith.plan.module import Module

_PROVED = (
    "Proved of every sequence of word operations, before printing: for all inputs in the stated "
    "ranges, the results are right modulo p and lie in their stated ranges. Not proved: the "
    "printing, the loops over packed encodings, and the C compiler. No outside audit has been made."
)
_CONSTANT_TIME = "No branch or address depends on an element, or on a `lanes` argument."
_RULES = (
    "Any result is a valid input to any function, and may be the same object as an input. {} "
    "Bit i of a `lanes` argument or of an `unsigned` result speaks for lane i."
)
_BINARY_DOCS = DOCS | {
    "set_u32": "r = the polynomial whose coefficients are the bits of v, in every lane.",
    "from_bytes": "Reads and reduces one encoding for each lane: bit i is the coefficient of t^i. "
    "Returns 0 if all were reduced already.",
    "sub": "r = a - b, which is a + b.",
    "neg": "r = -a, which is a.",
    "mul_u32": "r = a v in every lane, with the bits of v as the coefficients of a polynomial.",
    "sqrt": "r = the square root of a. Every element has just one, so every lane's bit is set.",
    "trace": "r = a + a^2 + a^4 + ... + a^(2^(m-1)), which is 0 or 1.",
    "half_trace": "r = a + a^4 + ... + a^(2^(m-1)), so that r^2 + r = a + the trace of a.",
}


def field_files(
    name: str, modules: Sequence[Module], command: str, summaries: Mapping[str, str] | None = None
) -> dict[str, str]:
    """NAME.h and NAME.c. The first module gives the whole interface, and the others serve only
    the functions over packed encodings. `summaries` describe the first module's formulas."""
    first = modules[0]
    paths = [(m.scheme.target, f"{name}_{m.scheme.target.identifier}") for m in modules]
    paths[0] = (first.scheme.target, name)
    packed = {f"{op}_many": many.many_function(op, paths) for op in many.OPERANDS}
    supported = sections.supported_function(first.scheme.target)
    printed = sections.functions(first)
    public = {key: printed[key] for key in sections.exported(first)}

    source = _opening(name, first, command) + refusal(first.scheme.target)
    for module, (target, prefix) in zip(modules, paths, strict=True):
        code = definition(sections.supported_function(target), public=module is first)
        code += _definitions(module, public=module is first)
        stored = len(module.scheme.stored) * target.vector_bytes
        code += many.drivers(target, module.scheme.layout.field.byte_length, stored)
        if module is first:
            code += "".join(formula_definition(proof, first.scheme) for proof in first.formulas)
            source += with_helpers(code, target).replace("@", prefix)
            continue
        code = with_helpers(f"{sections.element_type(module)}\n{code}", target).replace("@", prefix)
        source += guarded(target, f"{comment(*describe(module.scheme))}\n{code}")
    source += "".join(definition(function, public=True) for function in packed.values())
    fused = {
        proof.name: formula_declaration(proof, (summaries or {}).get(proof.name, ""))
        for proof in first.formulas
    }
    declared = {"supported": supported, **public, **packed, **fused}
    header = _header(name, modules, command, declared, flag_notes([target for target, _ in paths]))
    source = with_users_names(source.replace("@", name), name, fused)
    return {f"{name}.h": with_users_names(header, name, ()), f"{name}.c": source.rstrip() + "\n"}


def kernel_files(prefix: str, stem: str, module: Module, command: str) -> dict[str, str]:
    """STEM.h and STEM.c for the library: just the module's own functions, in a source file that
    is empty wherever its target cannot be compiled."""
    target, name = module.scheme.target, f"{prefix}_{stem}" if prefix else stem
    printed = sections.functions(module)
    code = with_short_names(_definitions(module, public=True))
    code = with_helpers(code, target).replace("@", name)
    source = _opening(stem, module, command) + guarded(target, code).rstrip() + "\n"
    exported = {key: printed[key] for key in sections.exported(module)}
    multiplier = "/* How many bits of each factor the multiplier reads. */\n"
    multiplier += f"#define {name.upper()}_FACTOR_BITS {target.factor_bits}\n"
    roots = [f"#define {name.upper()}_HAS_INV_SQRT 1\n"] * ("inv_sqrt" in module.functions)
    header = _header(name, [module], command, exported, more=[multiplier, *roots])
    return {f"{stem}.h": header, f"{stem}.c": source}


def _definitions(module: Module, *, public: bool) -> str:
    exported = sections.exported(module) if public else []
    return "".join(
        definition(function, public=name in exported, syntax=module.scheme.target.syntax)
        for name, function in sections.functions(module).items()
    )


def _banner(module: Module, command: str) -> str:
    field = module.scheme.layout.field
    is_binary = isinstance(field, BinaryField)
    return comment(
        f"Arithmetic in {field}." if is_binary else f"Arithmetic modulo p = {field}.",
        f"Generated by `{command}`. Do not edit.",
        "",
        *describe(module.scheme),
        "",
        _PROVED.replace("modulo p", "in the field") if is_binary else _PROVED,
    )


def _opening(name: str, module: Module, command: str) -> str:
    libc = "#include <string.h>\n"
    if module.scheme.target.syntax.freestanding:
        libc = f"#if __STDC_HOSTED__\n{libc}#endif\n"
    return f'{_banner(module, command)}#include "{name}.h"\n\n{libc}\n'


def _header(
    name: str,
    modules: Sequence[Module],
    command: str,
    declared: dict[str, Function],
    notes: str = "",
    more: Sequence[str] = (),
) -> str:
    module = modules[0]
    macro, scheme = name.upper(), module.scheme
    docs = _BINARY_DOCS if isinstance(scheme, BinaryScheme) else DOCS
    leaks = any(isinstance(each.scheme, BinaryScheme) and each.scheme.leaks for each in modules)
    prototypes = "".join(
        f"{comment(docs[key]) if key in docs else function.contract}{function.signature};\n"
        for key, function in declared.items()
    )
    parts = [
        "/* Bytes in the little-endian encoding of one element. */\n"
        f"#define {macro}_BYTES {scheme.layout.field.byte_length}\n"
        "/* Independent elements in one @_t. */\n"
        f"#define {macro}_LANES {scheme.target.lanes}\n",
        *more,
        *(f"#define {macro}_HAS_{loop.name.upper()} 1\n" for loop in module.loops),
        comment(_RULES.format(LEAK if leaks else _CONSTANT_TIME)) + sections.element_type(module),
        *sections.state_types(module),
        prototypes,
    ]
    return header_text(name, _banner(module, command) + notes, parts)
