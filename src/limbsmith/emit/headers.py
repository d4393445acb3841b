"""What the files of every generated field and ring have in common."""

from collections.abc import Sequence

from limbsmith.emit.comments import comment
from limbsmith.targets.target import Target

DOCS = {
    "supported": "Nonzero if this CPU can run the functions on @_t.",
    "set_u32": "r = v in every lane.",
    "from_bytes": "Reads and reduces one encoding for each lane. Returns 0 if all were below p.",
    "to_bytes": "Writes one canonical encoding for each lane.",
    "add": "r = a + b.",
    "sub": "r = a - b.",
    "neg": "r = -a.",
    "mul": "r = a b.",
    "sqr": "r = a^2.",
    "mul_u32": "r = a v in every lane.",
    "inv": "r = 1/a, or 0 where a is 0.",
    "sqrt": "r = the even square root of a; or 0, and a clear bit, where there is none.",
    "is_zero": "A set bit where a = 0.",
    "equal": "A set bit where a = b.",
    "select": "r = b where the bit is set, and a elsewhere.",
    "cswap": "Swaps a and b where the bit is set.",
    "add_many": "The functions below take n packed encodings, reduce them, and write n canonical "
    "ones. They use the best generated target that the CPU runs. r may be a or b.",
}


def header_text(name: str, opening: str, parts: Sequence[str]) -> str:
    """The parts, within what makes them a header of both C and C++."""
    lines = [
        f"{opening}#ifndef LIMBSMITH_FIELD_{name}_H\n#define LIMBSMITH_FIELD_{name}_H\n",
        "#include <stddef.h>\n#include <stdint.h>\n",
        '#ifdef __cplusplus\nextern "C" {\n#endif\n',
        *parts,
        "#ifdef __cplusplus\n}\n#endif\n",
        "#endif\n",
    ]
    return "\n".join(lines).replace("@", name)


def guarded(target: Target, code: str) -> str:
    """Empty wherever the target cannot be compiled."""
    return f"#if {target.syntax.guard}\n\n{code}#endif\n\n"


def refusal(target: Target) -> str:
    """Stops a compiler that cannot compile the target."""
    flags = f"; this compiler may need {' '.join(target.compiler_flags)}"
    needs = f"{target.name} needs {target.summary}{flags if target.compiler_flags else ''}"
    return f'#if !({target.syntax.guard})\n#error "{needs}"\n#endif\n\n'


def flag_notes(targets: Sequence[Target]) -> str:
    """The first target is refused without its flags, and a later one is left out."""
    return "".join(
        comment(
            f"Flags for {target.name}: {' '.join(target.compiler_flags)}",
            f"A compiler whose attributes cannot switch it on {outcome} without them. With them, "
            "it may use those instructions anywhere in the source file.",
        )
        for target in targets
        if target.compiler_flags
        for outcome in ["stops with an error" if target is targets[0] else "leaves it out"]
    )
