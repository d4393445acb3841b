"""Schemes by hand, and Programs run on plain integers."""

from limbsmith.arith.carries import chain_named
from limbsmith.arith.layout import Layout
from limbsmith.arith.scheme import Scheme
from limbsmith.fields.prime import PrimeField
from limbsmith.formulas.lowering import lower
from limbsmith.formulas.operations import operations
from limbsmith.ir.interpreter import run_program
from limbsmith.ir.ops import signed
from limbsmith.targets import TARGETS

P25519 = 2**255 - 19


def scheme(
    target,
    count,
    reduction,
    carries="sequential",
    *,
    p=P25519,
    span=None,
    sign=False,
    product="schoolbook",
):
    field = PrimeField(p)
    layout = Layout(field, count, span or field.bits, sign)
    return Scheme(TARGETS.get(target, target), layout, product, reduction, chain_named(carries))


RADIX_51 = scheme("portable64", 5, "fold-factors")
RADIX_25_5 = scheme("avx2", 10, "fold-factors", "2-way")
SIGNED_25_5 = scheme("portable32", 10, "fold-factors", "2-way", sign=True)
RADIX_52 = scheme("avx512ifma", 5, "fold-chained", "sequential-from-top", span=260)
CLASSICS = {s.target.name: s for s in (RADIX_51, RADIX_25_5, SIGNED_25_5, RADIX_52)}


def lowered(name, of):
    return lower(operations(of.layout.field)[name], of)


def worth(limbs, shape):
    return sum(x << limb.position for x, limb in zip(limbs, shape, strict=True))


def outputs_of(program, claim, inputs):
    """The limbs at each output, read with the sign that the claim gives them."""
    widths = {op.out: op.width for op in program.ops}
    results = run_program(program, inputs)
    return {
        port.name: [
            signed(x, widths[word]) if limb.lo < 0 else x
            for x, word, limb in zip(
                results[port.name], port.words, claim.outputs[port.name].shape, strict=True
            )
        ]
        for port in program.outputs
    }


def in_range(limbs, shape):
    return all(limb.lo <= x <= limb.hi for x, limb in zip(limbs, shape, strict=True))
