"""Prints the functions over packed encodings, which pick the best target at run time."""

from collections.abc import Sequence

from limbsmith.emit.comments import comment
from limbsmith.emit.functions import Function, aligned_element, indented
from limbsmith.targets.target import Target

OPERANDS = {"add": "ab", "sub": "ab", "mul": "ab", "sqr": "a", "inv": "a"}
NEEDED = ("from_bytes", "to_bytes", "set_u32", "is_zero", "select", *OPERANDS)
# The stack that the running products of one shared inversion may take.
_PRODUCT_BYTES = 16384


def _parameters(operands: str) -> str:
    return f"uint8_t *r, {''.join(f'const uint8_t *{x}, ' for x in operands)}size_t n"


def drivers(target: Target, size: int, element_bytes: int | None) -> str:
    """The loops that the functions over encodings of this size run on one target. Inversions are
    shared only if it is known how much room an element takes."""
    if element_bytes is None:
        each = "    @_map1(@_inv, r, a, n);\n"
        return (
            f"{_maps(target, size)}static void @_inv_chunks({_parameters('a')})\n{{\n{each}}}\n\n"
        )
    return _maps(target, size) + _shared_inversion(target, size, element_bytes)


def _maps(target: Target, size: int) -> str:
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


def _shared_inversion(target: Target, size: int, element_bytes: int) -> str:
    """Montgomery's trick in each lane: one inversion for a chunk, and three products an element."""
    lanes, group = target.lanes, target.lanes * size
    groups = _PRODUCT_BYTES // (element_bytes + 4)
    source, result = (
        f"i < whole ? {x} + i * {group} : last" if lanes > 1 else f"{x} + i * {group}" for x in "ar"
    )
    chunk = [
        f"{aligned_element(target)} before[{groups}], all, x, y, zero, one;",
        f"unsigned zeros[{groups}];",
        "@_set_u32(&zero, 0);",
        "@_set_u32(&one, 1);",
        "all = one;",
        "for (size_t i = 0; i < groups; i++) {",
        f"    (void)@_from_bytes(&x, {source});",
        "    zeros[i] = @_is_zero(&x);",
        "    @_select(&x, &x, &one, zeros[i]);",
        "    before[i] = all;",
        "    @_mul(&all, &all, &x);",
        "}",
        "@_inv(&all, &all);",
        "for (size_t i = groups; i-- > 0;) {",
        f"    (void)@_from_bytes(&x, {source});",
        "    @_select(&x, &x, &one, zeros[i]);",
        "    @_mul(&y, &all, &before[i]);",
        "    @_mul(&all, &all, &x);",
        "    @_select(&y, &y, &zero, zeros[i]);",
        f"    @_to_bytes({result}, &y);",
        "}",
    ]
    if lanes > 1:
        rest = f"n % {lanes} * {size}"
        chunk = [
            f"size_t whole = n / {lanes}, groups = (n + {lanes - 1}) / {lanes};",
            f"uint8_t last[{group}] = {{0}};",
            f"memcpy(last, a + whole * {group}, {rest});",
            *chunk,
            f"memcpy(r + whole * {group}, last, {rest});",
        ]
    else:
        chunk.insert(0, "size_t groups = n;")
    most = groups * lanes
    whole_call = [
        f"for (; n > {most}; n -= {most}, r += {most * size}, a += {most * size})",
        f"    @_inv_chunk(r, a, {most});",
        "if (n > 0)",
        "    @_inv_chunk(r, a, n);",
    ]
    contract = comment(
        f"Inverts 1 to {most} encodings with one inversion, of the product of them all. "
        "A zero counts as 1 in that product, and gives 0."
    )
    return (
        f"{contract}static void @_inv_chunk({_parameters('a')})\n{{\n{indented(chunk)}}}\n\n"
        f"static void @_inv_chunks({_parameters('a')})\n{{\n{indented(whole_call)}}}\n\n"
    )


def many_function(operation: str, paths: Sequence[tuple[Target, str]]) -> Function:
    """`paths` gives each target with its prefix. The first is the one that always compiles."""
    operands = OPERANDS[operation]

    def call(prefix: str) -> str:
        if operation == "inv":
            return f"{prefix}_inv_chunks(r, a, n);"
        return f"{prefix}_map{len(operands)}({prefix}_{operation}, r, {', '.join(operands)}, n);"

    # A feature has the level of its base, and comes first if it has more lanes.
    ranked = sorted(paths, key=lambda path: (-path[0].level, -path[0].lanes))
    body = ""
    for target, prefix in ranked[:-1] if ranked[-1] == paths[0] else ranked:
        body += (
            f"#if {target.syntax.guard}\n"
            f"    if ({prefix}_supported()) {{\n        {call(prefix)}\n        return;\n    }}\n"
            "#endif\n"
        )
    body += f"    {call(paths[0][1])}\n"
    return Function("", f"void @_{operation}_many({_parameters(operands)})", body)
