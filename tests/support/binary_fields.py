"""Binary fields for tests, with FLINT's arithmetic as the reference."""

import random
from dataclasses import replace
from functools import cache

from flint import nmod_poly

from limbsmith.fields.binary import BinaryField, binary_field, polynomial_of
from limbsmith.fields.expressions import nodes_of
from limbsmith.ir.interpreter import run_program
from limbsmith.targets.portable import PORTABLE32
from limbsmith.workflows.check.comparison import extreme_limbs

# One 72-bit accumulator, and no operation on it but these.
ACCUMULATING = replace(
    PORTABLE32,
    name="accumulating",
    wide_bits=72,
    syntax=replace(
        PORTABLE32.syntax,
        ops={**PORTABLE32.syntax.ops, ("clmul", 72): "", ("clmla", 72): "", ("shr", 72): ""},
    ),
)


def field_of(*exponents):
    return binary_field(polynomial_of(exponents))


F191, F233 = field_of(191, 9, 0), field_of(233, 74, 0)


def poly(x):
    return nmod_poly([int(bit) for bit in reversed(f"{x:b}")], 2)


def number(f):
    return sum(int(k) << i for i, k in enumerate(f.coeffs()))


@cache
def dense_field(m):
    """A random irreducible polynomial of more than five terms."""
    rng = random.Random(m)
    while True:
        bits = 1 << m | rng.getrandbits(m) | 1
        if bits.bit_count() > 5 and poly(bits).factor()[1] == [(poly(bits), 1)]:
            return BinaryField(bits)


def inverse(x, f):
    return (x % f).xgcd(f)[1] if x % f else poly(0)


def worth(words, shape, f):
    """The polynomial, reduced, that words of this shape stand for."""
    least = min(0, *(limb.position for limb in shape))
    whole = sum(x << limb.position - least for x, limb in zip(words, shape, strict=True))
    return poly(whole) * _inverse_power(-least, number(f)) % f


@cache
def _inverse_power(exponent, modulus):
    return inverse(poly(1 << exponent), poly(modulus))


def evaluated(root, inputs, f):
    """`inputs` has the words and the shape of each."""
    values = {}
    for node in nodes_of([root]):
        x = [values[arg] for arg in node.args]
        match node.kind:
            case "input":
                value = worth(*inputs[node.name], f)
            case "constant":
                value = poly(abs(node.value))
            case "add" | "sub":
                value = x[0] + x[1]
            case "mul":
                value = x[0] * x[1]
            case "select":
                value = x[2] if x[0] else x[1]
            case "is_zero":
                value = poly(int(not x[0]))
            case "is_canonical":
                given = zip(*inputs[node.args[0].name], strict=True)
                value = poly(int(sum(w << at.position for w, at in given) >> f.degree() == 0))
        values[node] = value % f
    return values[root]


def operands(claim, rng):
    """Extreme words for every input. At times they are all equal, or spell the modulus itself."""
    given = {name: extreme_limbs(rng, shape) for name, shape in claim.inputs.items()}
    style = rng.randrange(8)
    for name, shape in claim.inputs.items():
        if style < 2 and len(shape) + shape[0].hi > 2:
            value = claim.modulus * style
            given[name] = [value >> x.position - shape[0].position & x.hi for x in shape]
    return given


def is_right(program, claim, given):
    f, results = poly(claim.modulus), run_program(program, given)
    inputs = {name: (given[name], shape) for name, shape in claim.inputs.items()}
    return all(
        worth(results[name], value.shape, f) == evaluated(value.expr, inputs, f)
        and all(x <= limb.hi for x, limb in zip(results[name], value.shape, strict=True))
        for name, value in claim.outputs.items()
    )
