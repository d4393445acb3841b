"""Short macros for what a function would otherwise spell out on every line.

They stand ahead of one module's code and are undefined after it, so the table of a target's
spellings is in one place and modules can share a file.
"""

import re
from collections import Counter

from limbsmith.ir.ops import Kind
from limbsmith.targets.target import Target

HELD, AGAIN, LOAD, STORE = "HELD", "AGAIN", "LOAD", "STORE"
_LONG_SPELLING = 24
_OFTEN, _SEVERAL = 16, 4
_CALL = r"@_(\w+)\("
_PARAMETERS = ("x", "y", "z")


def abbreviated(name: str, spelling: str) -> str:
    """A format over the same fields as the spelling: a call of the macro, if that is worth it."""
    if len(spelling) <= _LONG_SPELLING:
        return spelling
    return f"{name}({', '.join(_fields(spelling))})"


def macro_for(kind: Kind, width: int) -> str:
    return f"{kind.upper()}_{width}"


def with_shorthand(code: str, target: Target) -> str:
    syntax = target.syntax
    spellings = {macro_for(*key): text for key, text in syntax.ops.items()}
    spellings |= {LOAD: syntax.load, STORE: syntax.store}
    macros = {
        name: (abbreviated(name, text) + " " + text).format(*_PARAMETERS, imm="n")
        for name, text in spellings.items()
        if abbreviated(name, text) != text
    }
    macros[HELD] = f"{HELD}(t, x) {syntax.types[target.word_bits]} t = x; "
    macros[HELD] += syntax.pin.format("t").removesuffix(";")
    # Through a pointer that it cannot recognise, the compiler must really load again.
    macros[AGAIN] = f'{AGAIN}(t, pointer, x) LIMBSMITH_HIDE("+r", pointer); t = x'
    macros = {name: text for name, text in macros.items() if f"{name}(" in code}
    for name, count in Counter(re.findall(r"@_\w+", code)).items():
        if count >= _OFTEN and name.startswith(("@_read", "@_write", *syntax.helpers)):
            short = f"{name.removeprefix('@_')}_"
            macros[short] = f"{short} {name}"
            code = re.sub(rf"{name}\b", short, code)
    if target.offers("clmul", target.wide_bits):
        code = _with_short_calls(code, macros)
    if not macros:
        return code
    defined = "".join(f"#define {text}\n" for text in macros.values())
    return f"{defined}\n{code}" + "".join(f"#undef {name}\n" for name in macros) + "\n"


def _with_short_calls(code: str, macros: dict[str, str]) -> str:
    """A binary field's code is in large part calls. Those in the bodies lose their prefix."""
    lines = code.splitlines(keepends=True)
    bodies = "".join(line for line in lines if line.startswith("    "))
    names = [name for name, n in Counter(re.findall(_CALL, bodies)).items() if n >= _SEVERAL]
    macros |= {f"{name}_": f"{name}_ @_{name}" for name in names}

    def short(call: re.Match[str]) -> str:
        return f"{call[1]}_(" if call[1] in names else call[0]

    return "".join(re.sub(_CALL, short, x) if x.startswith("    ") else x for x in lines)


def _fields(spelling: str) -> list[str]:
    return sorted(set(re.findall(r"\{(?:\d|imm)\}", spelling)))
