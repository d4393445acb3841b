"""Schemes by hand, and Programs run on plain integers."""

from limbsmith.arith.carries import chain_named
from limbsmith.arith.layout import Layout
from limbsmith.arith.methods import MONTGOMERY
from limbsmith.arith.scheme import Scheme
from limbsmith.fields.prime import PrimeField
from limbsmith.formulas.lowering import lower
from limbsmith.formulas.operations import operations
from limbsmith.ir.interpreter import run_program
from limbsmith.ir.ops import signed
from limbsmith.targets import TARGETS
from limbsmith.targets.features import kernel_target
from support.primes import PRIMES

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
    product="scheduled",
):
    field = PrimeField(p)
    layout = Layout(field, count, span or field.bits, sign, reduction in MONTGOMERY)
    return Scheme(TARGETS.get(target, target), layout, product, reduction, chain_named(carries))


RADIX_51 = scheme("portable64", 5, "fold-factors")
RADIX_25_5 = scheme("avx2", 10, "fold-factors", "2-way")
SIGNED_25_5 = scheme("portable32", 10, "fold-factors", "2-way", sign=True)
RADIX_52 = scheme("avx512ifma", 5, "fold-chained", "sequential-from-top", span=260)
RADIX_52_IN_FOUR_LANES = scheme(kernel_target("avx512ifma256"), 5, "fold-carried", span=260)
WITH_LANES = {TARGETS[x].lanes: TARGETS[x] for x in ("aarch64-neon", "avx2", "avx512ifma")}
IN_LIMBS = {s.target.name: s for s in (RADIX_51, RADIX_25_5, SIGNED_25_5, RADIX_52)}
IN_LIMBS |= {name: scheme(name, 5, "fold-factors") for name in ("power9", "z14")}
IN_LIMBS |= {
    name: scheme(name, 10, "fold-factors", "2-way", sign=True)
    for name in ("armv7-neon", "aarch64-neon")
}
CLASSICS = IN_LIMBS | {
    name: scheme(name, 4, "fold-words", span=256, product="schoolbook")
    for name in ("x86-64", "x86-adx", "aarch64")
}
CLASSICS |= {
    name: scheme(name, 10, "fold-factors", "2-way", sign=True)
    for name in ("armv7-neon", "aarch64-neon")
}
CLASSICS |= {
    name: scheme(name, 8, "fold-words", span=256, product="comba")
    for name in ("mips32", "mips32-ise")
}
# The other reductions and products.
SHAPED = {
    name: scheme(target, count, reduction, p=PRIMES[name.split()[0]], span=span, product=product)
    for name, target, count, span, reduction, product in (
        ("2^127-1", "x86-64", 2, 128, "fold-bits", "scheduled"),
        ("secp256k1", "x86-64", 4, 256, "fold-words", "karatsuba-refined"),
        ("P-192", "x86-adx", 3, 192, "solinas", "comba"),
        ("P-256 by rows", "x86-adx", 4, 256, "montgomery-operand", "schoolbook"),
        ("bn254 by columns", "x86-64", 4, 256, "montgomery-product", "comba"),
        ("P-256 by shifts", "aarch64", 4, 256, "montgomery-operand", "karatsuba"),
        ("bn254 in limbs", "portable64", 5, 280, "montgomery-operand", "karatsuba"),
        ("P-256 in halves", "avx512ifma", 5, 260, "montgomery-product", "scheduled"),
        ("bn254 in pairs", "z14", 5, 280, "montgomery-product", "scheduled"),
        ("P-224", "avx2", 8, 224, "solinas", "recursive"),
    )
}


def lowered(name, of):
    return lower(operations(of.layout.field)[name], of)


def worth(limbs, shape, p=None):
    """Exactly; or modulo p, in Montgomery's form."""
    modulus = p if shape[0].position < 0 else None
    return sum(x * pow(2, limb.position, modulus) for x, limb in zip(limbs, shape, strict=True))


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
    pairs = list(zip(limbs, shape, strict=True))
    whole = sum(x << (limb.position - shape[0].position) for x, limb in pairs)
    capped = shape[-1].total is None or whole <= shape[-1].total
    return capped and all(limb.lo <= x <= limb.hi for x, limb in pairs)
