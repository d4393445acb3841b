"""The two halves of a binary field's product as functions of their own, to be measured apart.

    mul_wide(wide, a, b)        sqr_wide(wide, a)        reduce(r, wide)

`wide` is the unreduced product. It has up to twice the words of an element, so C passes an array of
two elements, which must not overlap another argument. Montgomery's `reduce` divides by t^span too.
"""

from limbsmith.arith.binary.scheme import BinaryScheme, shape_of
from limbsmith.fields.expressions import variable
from limbsmith.formulas.binary_elements import BinaryElements
from limbsmith.ir.program import Program
from limbsmith.prove.claim import Claim

PARTS = ("mul_wide", "sqr_wide", "reduce")


def lower_part(name: str, scheme: BinaryScheme) -> tuple[Program, Claim]:
    elements, layout = BinaryElements(scheme), scheme.layout
    elements.builder.phase = name
    wide = shape_of(2 * layout.degree - 1, scheme.target.word_bits, 2 * layout.offset)
    if name == "reduce":
        x = elements.stored(elements.input(variable("wide"), "wide", "limbs", wide))
        return elements.finished(name, {"r": ("limbs", x, scheme.stored)})
    ports = "ab" if name == "mul_wide" else "a"
    factors = [elements.input(variable(port), port, "limbs", scheme.stored) for port in ports]
    a, b = factors[0], factors[-1]
    product = elements.product(a.node * b.node, a, b, whole=True)
    return elements.finished(name, {"wide": ("limbs", product, wide)})
