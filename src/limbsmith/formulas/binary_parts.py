"""The functions of a binary field that no formula expresses.

    mul_wide(wide, a, b)        sqr_wide(wide, a)        reduce(r, wide)

are the two halves of a product, to be measured apart. `wide` is the unreduced product. It has up to
twice the words of an element, so C passes an array of two elements, which must not overlap another
argument. Montgomery's `reduce` divides by t^span too.

    root(r, a)        trace(r, a)

are linear maps. Their Claims spell out the squarings that the Programs do without.
"""

from itertools import accumulate

from limbsmith.arith.binary.linear import trace, unreduced_root
from limbsmith.arith.binary.scheme import BinaryScheme, shape_of
from limbsmith.fields.expressions import variable
from limbsmith.formulas.binary_elements import BinaryElements, Element
from limbsmith.ir.program import Program
from limbsmith.prove.claim import Claim

LINEAR_MAPS = ("root", "trace")
PARTS = ("mul_wide", "sqr_wide", "reduce", *LINEAR_MAPS)


def lower_part(name: str, scheme: BinaryScheme) -> tuple[Program, Claim]:
    if name in LINEAR_MAPS:
        return _linear_map(name, scheme)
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


def _linear_map(name: str, scheme: BinaryScheme) -> tuple[Program, Claim]:
    elements, layout = BinaryElements(scheme, hinted=False), scheme.layout
    builder = elements.builder
    builder.phase = name
    a = elements.input(variable("a"), "a", "limbs", scheme.stored)
    powers = list(accumulate(range(layout.field.bits - 1), lambda x, _: x * x, initial=a.node))
    if name == "trace":
        x = Element(sum(powers[1:], a.node), trace(builder, scheme, a.words), layout.offset)
    else:
        x = Element(powers[-1], unreduced_root(builder, scheme, a.words), 2 * layout.offset)
    return elements.finished(name, {"r": ("limbs", elements.stored(x), scheme.stored)})
