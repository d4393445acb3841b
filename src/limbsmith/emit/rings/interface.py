"""Prints the functions of a ring's interface, which call its Procedures or only move words."""

from collections.abc import Mapping

from limbsmith.arith.rings.elements import element
from limbsmith.emit.functions import Function, indented
from limbsmith.ir.arrays.ops import BITS
from limbsmith.ir.arrays.procedures import Array
from limbsmith.plan.rings import INTERFACE, RingModule
from limbsmith.targets.units import unit_of
from limbsmith.targets.units.unit import ELEMENTS

# A helper may use an earlier one.
HELPERS = {
    "@_unseen": """\
/* Hides a value from the optimiser, which might otherwise turn its use into a branch. */
static inline uint32_t @_unseen(uint32_t x)
{
#if defined(__GNUC__)
    __asm__("" : "+r"(x));
    return x;
#else
    volatile uint32_t hidden = x;
    return hidden;
#endif
}

""",
    "@_differ": """\
/* 1 if n bytes differ anywhere, and else 0. */
static unsigned @_differ(const void *a, const void *b, size_t n)
{
    uint8_t any = 0;
    for (size_t i = 0; i < n; i++)
        any |= (uint8_t)(((const uint8_t *)a)[i] ^ ((const uint8_t *)b)[i]);
    return (unsigned)((0u - @_unseen(any)) >> 31);
}

""",
}
_INTEGER = f"const uint8_t bytes[] = {{{', '.join(f'(uint8_t)(v >> {8 * i})' for i in range(4))}}};"


def stored_array(module: RingModule) -> Array:
    return element(module.ring, unit_of(module.target), "opaque")


def element_bytes(module: RingModule) -> int:
    return stored_array(module).length * BITS[stored_array(module).word] // 8


def element_type(module: RingModule) -> str:
    array = stored_array(module)
    return f"typedef struct {{\n    {ELEMENTS[array.word]} opaque[{array.length}];\n}} @_t;\n"


def _functions(bodies: Mapping[str, list[str]]) -> dict[str, Function]:
    return {
        signature[signature.index("@_") + 2 : signature.index("(")]: Function(
            "", signature, indented(lines)
        )
        for signature, lines in bodies.items()
    }


def field_functions(module: RingModule) -> dict[str, Function]:
    """On @_t, as every generated field has them."""
    array, size = stored_array(module), module.ring.byte_length
    word, call = ELEMENTS[array.word], {x: f"@_{module.functions.get(x)}" for x in INTERFACE}
    r, a, b = (f"{x}->opaque" for x in "rab")
    masked = [
        f"const {word} mask = ({word})@_unseen(0u - (lanes & 1u));",
        f"for (size_t i = 0; i < {array.length}; i++) {{",
        f"    const {word} change = ({word})(mask & ({a}[i] ^ {b}[i]));",
    ]
    return _functions(
        {
            "void @_set_u32(@_t *r, uint32_t v)": [_INTEGER, f"{call['set_u32']}({r}, bytes);"],
            "void @_to_bytes(uint8_t *out, const @_t *a)": [
                f"uint8_t bytes[{size}];",
                f"{call['to_bytes']}(bytes, {a});",
                "memcpy(out, bytes, sizeof bytes);",
            ],
            "int @_from_bytes(@_t *r, const uint8_t *in)": [
                f"uint8_t given[{size}], canonical[{size}];",
                "memcpy(given, in, sizeof given);",
                f"{call['from_bytes']}({r}, given);",
                f"{call['to_bytes']}(canonical, {r});",
                "return (int)@_differ(given, canonical, sizeof given);",
            ],
            **{
                f"void @_{name}(@_t *r, const @_t *a, const @_t *b)": [
                    f"{call[name]}({r}, {a}, {b});"
                ]
                for name in ("add", "sub", "mul")
            },
            "void @_neg(@_t *r, const @_t *a)": [f"{call['neg']}({r}, {a});"],
            "void @_sqr(@_t *r, const @_t *a)": [f"{call['mul']}({r}, {a}, {a});"],
            "void @_mul_u32(@_t *r, const @_t *a, uint32_t v)": [
                _INTEGER,
                f"{call['mul_u32']}({r}, {a}, bytes);",
            ],
            "void @_inv(@_t *r, const @_t *a)": [f"{word} ok;", f"{call['inv']}({r}, &ok, {a});"],
            "unsigned @_is_zero(const @_t *a)": [
                "const @_t zero = {{0}};",
                "return 1u - @_differ(a, &zero, sizeof zero);",
            ],
            "unsigned @_equal(const @_t *a, const @_t *b)": [
                "return 1u - @_differ(a, b, sizeof *a);"
            ],
            "void @_select(@_t *r, const @_t *a, const @_t *b, unsigned lanes)": [
                *masked,
                f"    {r}[i] = ({word})({a}[i] ^ change);",
                "}",
            ],
            "void @_cswap(@_t *a, @_t *b, unsigned lanes)": [
                *masked,
                *(f"    {x}[i] = ({word})({x}[i] ^ change);" for x in (a, b)),
                "}",
            ],
        }
    )


def kernel_functions(module: RingModule) -> dict[str, Function]:
    """On arrays of coefficients, for the library."""
    word, bodies = ELEMENTS[stored_array(module).word], {}
    for name, procedure in module.functions.items():
        operands = f"{word} *r, const {word} *a"
        if name == "inv":
            lines = [f"{word} ok;", f"@_{procedure}(r, &ok, a);", "return (unsigned)ok;"]
            bodies[f"unsigned @_inv({operands})"] = lines
        else:
            bodies[f"void @_{name}({operands}, const {word} *b)"] = [f"@_{procedure}(r, a, b);"]
    return _functions(bodies)
