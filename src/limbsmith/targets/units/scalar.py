"""One lane, in plain C. Proofs rule out overflow; a right shift is taken to keep the sign."""

from limbsmith.ir.arrays.ops import BITS, ENCODED, Word
from limbsmith.targets.units.doubles import SCALE
from limbsmith.targets.units.unit import ELEMENTS, Lanes, Unit, weighing


def _in_halfwords(name: str, x: str, y: str) -> str:
    sign = {"add": "+", "sub": "-"}.get(name, "*")
    exact = f"(int32_t){x} {sign} {y}"
    return f"(int16_t)(({exact} + 16384) >> 15)" if name == "mulhrs" else f"(int16_t)({exact})"


def _lanes(word: Word, wide: str = "") -> Lanes:
    """`wide` holds the product of two words."""
    bits, own = BITS[word], ELEMENTS[word]
    ops = {"add": "a + b", "sub": "a - b", "mul": "a * b"}
    if wide:
        half = f"({wide}){1 << bits - 2}"

        def divided(digit: str) -> str:
            return f"(({wide})a * b - ({wide})({own})({digit}) * d) >> {bits}"

        ops |= {
            "scale": divided("(uint32_t)a * (uint32_t)c"),
            "montgomery": divided("(uint32_t)a * (uint32_t)b * (uint32_t)c"),
            "squeeze": f"a - c * ((({wide})a * b + {half}) >> {bits - 1})",
            "freeze": f"a - d * (((({wide})a * b >> {bits}) * c + {half}) >> {bits - 1})",
        }
        if word == "i16":
            ops["weigh"] = weighing(_in_halfwords)
    else:
        digit = "(int64_t)(int32_t)((uint32_t)a * (uint32_t)b)"
        ops |= {
            "halve": f"(a >> 32) - ({digit} * c >> 32)",
            "trim": "(uint64_t)a - (uint64_t)e * "
            "(uint64_t)(((a >> b) * c + ((int64_t)1 << (d - 1))) >> d)",
            "centre": "a - (b & @_sign((b >> 1) - a)) + (b & @_sign((b >> 1) + a))",
            "lift": "a + (b & @_sign(a))",
        }
    loads = dict.fromkeys(BITS, f"({own})*a")
    stores = {other: f"*a = ({ELEMENTS[other]})b" for other in BITS}
    for size, other in ENCODED.items():
        loads[other] = f"({own})({' | '.join(f'(uint32_t)a[{i}] << {8 * i}' for i in range(size))})"
        stores[other] = ", ".join(
            f"a[{i}] = (uint8_t)((uint32_t)b >> {8 * i})" for i in range(size)
        )
    return Lanes(
        word=word,
        count=1,
        c_type=own,
        ops={kind: f"({own})({spelling})" for kind, spelling in ops.items()},
        const="a",
        loads=loads,
        stores=stores,
        spread="*a",
    )


_NEAREST = """\
/* Doubles in software would take a time that depends on the secrets. */
#if !defined(__x86_64__) && !defined(__aarch64__) && !defined(__powerpc64__) && \\
    !defined(__s390x__)
#error "this product needs a 64-bit CPU"
#elif defined(_SOFT_FLOAT)
#error "this product needs doubles in hardware"
#endif
/* The integer nearest to x y, in any rounding mode. No option may regroup it. */
static inline int64_t @_nearest(double x, double y)
{
    volatile double product = x * y;
    return (int64_t)(2 * product) - (int64_t)product;
}

"""
# Plain C has no fused product that is sure to be an instruction, and so no `mulmod`.
_DOUBLE = Lanes(
    word="f64",
    count=1,
    c_type="double",
    ops={
        "add": "a + b",
        "sub": "a - b",
        "mul": "a * b",
        "madd": "c + a * b",
        "msub": "c - a * b",
        "reduce": f"(double)((int64_t)a - (int64_t)d * @_nearest(a, b * c * {SCALE}))",
    },
    const="a",
    loads=dict.fromkeys(BITS, "(double)*a"),
    stores={word: f"*a = ({ELEMENTS[word]})b" for word in BITS},
    spread="*a",
    helpers={"@_nearest": _NEAREST},
)
# Every unit has these too.
SINGLE_LANES = (_lanes("i16", "int32_t"), _lanes("i32", "int64_t"), _lanes("i64"))
SCALAR = Unit("scalar", 14, (*SINGLE_LANES, _DOUBLE))
