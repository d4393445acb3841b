"""Short macros for what a function would otherwise spell out on every line.

They stand ahead of one module's code and are undefined after it, so the table of a target's
spellings is in one place and modules can share a file.
"""

import re
from collections import Counter

from limbsmith.ir.ops import Kind, Op
from limbsmith.targets.target import Target

HELD, AGAIN, LOAD, STORE, SPLAT = "HELD", "AGAIN", "LOAD", "STORE", "SPLAT"
_DECLARATION = re.compile(r"\buint\w+_t(?= t\d)")
_OWN_NAMES = (
    (r"(?<=    )@_(\w+)\((?=&)", r"CALL(\1, ", "CALL", "(name, ...) @_##name(__VA_ARGS__)"),
    (r"@_t\b", "element_", "element_", " @_t"),
)
_LIMB = re.compile(r"(?<= )\*\(([\w.>-]+opaque) \+ (\d+)\)")
_LONG_SPELLING = 24
_OFTEN = 4
_PARAMETERS = ("x", "y", "z")


def abbreviated(name: str, spelling: str) -> str:
    """A format over the same fields as the spelling: a call of the macro, if that is worth it."""
    if len(spelling) <= _LONG_SPELLING:
        return spelling
    return f"{name}({', '.join(_fields(spelling))})"


def macro_for(kind: Kind, width: int) -> str:
    return f"{kind.upper()}_{width}"


def held(op: Op, value: str) -> str:
    """A statement that defines the operation's word, and keeps it at its place in the schedule."""
    arguments = value.removeprefix(f"{macro_for(op.kind, op.width)}(")
    if arguments == value:
        return f"{HELD}(t{op.out}, {value});"
    return f"{op.kind.upper()}(t{op.out}, {arguments};"


def with_shorthand(code: str, target: Target) -> str:
    syntax = target.syntax
    spellings = {macro_for(*key): text for key, text in syntax.ops.items()}
    spellings |= {LOAD: syntax.load, STORE: syntax.store, SPLAT: syntax.splat}
    macros = {
        name: f"{abbreviated(name, text)} {body}".format(*_PARAMETERS, imm="n")
        for name, text in spellings.items()
        if abbreviated(name, text) != text
        for body in [text if name in (LOAD, STORE, SPLAT) else f"({text})"]
    }
    macros[HELD] = f"{HELD}(t, x) {syntax.types[target.word_bits]} t = x; "
    macros[HELD] += syntax.pin.format("t").removesuffix(";")
    # Through a pointer that it cannot recognise, the compiler must really load again.
    macros[AGAIN] = f'{AGAIN}(t, pointer, x) LIMBSMITH_HIDE("+r", pointer); t = x'
    kinds = (kind for kind, width in syntax.ops if width == target.word_bits)
    whole = {
        name: f"{name}(t, ...) {HELD}(t, {macro_for(kind, target.word_bits)}(__VA_ARGS__))"
        for kind in kinds
        if f" {(name := kind.upper())}(t" in code
    }
    text = " ".join((code, *whole.values()))
    macros = {name: own for name, own in macros.items() if f"{name}(" in text} | whole
    for name, count in Counter(re.findall(r"@_\w+", code)).items():
        if count >= _OFTEN and name.startswith(("@_read", "@_write", *syntax.helpers)):
            short = f"{name.removeprefix('@_')}_"
            macros[short] = f"{short} {name}"
            code = re.sub(rf"{name}\b", short, code)
    for name, count in Counter(_DECLARATION.findall(code)).items():
        if count >= _OFTEN:
            short = f"u{name.removeprefix('uint').removesuffix('t')}"
            macros[short] = f"{short} {name}"
            code = re.sub(rf"\b{name}(?= t\d)", short, code)
    code = _LIMB.sub(r"\1[\2]", code)
    if not macros:
        return code
    defined = "".join(f"#define {text}\n" for text in macros.values())
    return f"{defined}\n{code}" + "".join(f"#undef {name}\n" for name in macros) + "\n"


def with_short_names(code: str) -> str:
    """For the library, where the prefix is the longer part of a function's or a type's name."""
    for pattern, short, name, definition in _OWN_NAMES:
        shorter, count = re.subn(pattern, short, code)
        if count >= _OFTEN:
            code = f"#define {name}{definition}\n\n{shorter}#undef {name}\n"
    return code


def with_tabs(text: str) -> str:
    """Indented by spaces, a tenth of the library's generated text would be indentation."""
    return re.sub(r"(?m)^(?:    )+", lambda indent: "\t" * (len(indent[0]) // 4), text)


def _fields(spelling: str) -> list[str]:
    return sorted(set(re.findall(r"\{(?:\d|imm)\}", spelling)))
