"""Prints the functions over packed encodings, which pick the best target at run time."""

from collections.abc import Sequence

from limbsmith.emit.functions import Function, aligned_element, indented
from limbsmith.targets.target import Target

OPERANDS = {"add": "ab", "sub": "ab", "mul": "ab", "sqr": "a", "inv": "a"}
NEEDED = ("from_bytes", "to_bytes", *OPERANDS)


def _parameters(operands: str) -> str:
    return f"uint8_t *r, {''.join(f'const uint8_t *{x}, ' for x in operands)}size_t n"


def drivers(target: Target, size: int) -> str:
    """For each number of operands, a loop that applies one function to whole groups of lanes."""
    lanes, text = target.lanes, ""
    for operands in ("a", "ab"):
        name = f"@_map{len(operands)}"
        elements = ", ".join(f"&x{x}" for x in operands)
        lines = [
            f"{aligned_element(target)} {', '.join(f'x{x}' for x in operands)};",
            "size_t at = 0;",
            f"for (; n >= {lanes}; n -= {lanes}, at += {lanes * size}) {{",
            *(f"    (void)@_from_bytes(&x{x}, {x} + at);" for x in operands),
            f"    function(&xa, {elements});",
            "    @_to_bytes(r + at, &xa);",
            "}",
        ]
        if lanes > 1:
            lines += [
                "if (n > 0) {",
                *(f"    uint8_t last_{x}[{lanes * size}] = {{0}};" for x in operands),
                *(f"    memcpy(last_{x}, {x} + at, n * {size});" for x in operands),
                f"    {name}(function, last_a, {''.join(f'last_{x}, ' for x in operands)}{lanes});",
                f"    memcpy(r + at, last_a, n * {size});",
                "}",
            ]
        pointer = f"void (*function)(@_t *{', const @_t *' * len(operands)})"
        body = indented(lines)
        text += f"static void {name}({pointer}, {_parameters(operands)})\n{{\n{body}}}\n\n"
    return text


def many_function(operation: str, paths: Sequence[tuple[Target, str]]) -> Function:
    """`paths` gives each target with its prefix. The first is the one that always compiles."""
    operands = OPERANDS[operation]

    def call(prefix: str) -> str:
        return f"{prefix}_map{len(operands)}({prefix}_{operation}, r, {', '.join(operands)}, n);"

    ranked = sorted(paths, key=lambda path: -path[0].level)
    body = ""
    for target, prefix in ranked[:-1] if ranked[-1] == paths[0] else ranked:
        body += (
            f"#if {target.syntax.guard}\n"
            f"    if ({prefix}_supported()) {{\n        {call(prefix)}\n        return;\n    }}\n"
            "#endif\n"
        )
    body += f"    {call(paths[0][1])}\n"
    return Function("", f"void @_{operation}_many({_parameters(operands)})", body)
