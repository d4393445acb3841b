"""The targets as binary fields see them: with a carry-less multiplier, or with plain C for one.

A target that offers `clmla` itself is taken as it is. One whose architecture has vectors for it
gets those. Any other gets a `clmul` that calls a proved function of integer products.
"""

from dataclasses import replace
from functools import cache

from limbsmith.ir.ops import TABLE_BITS
from limbsmith.targets.pclmul import PCLMUL, PCLMUL_AVX2, VPCLMUL
from limbsmith.targets.pmull import PMULL
from limbsmith.targets.portable import PORTABLE32, PORTABLE64
from limbsmith.targets.target import Target

_SOFTWARE = "@_clmul({0}, {1})"
# From the best down, each with the CPU flags of the targets that take it.
_VECTORS = {VPCLMUL: ("avx512f",), PCLMUL_AVX2: ("avx2",), PCLMUL: (), PMULL: ()}


def multiplies_in_software(target: Target) -> bool:
    return target.syntax.ops.get(("clmul", target.wide_bits)) == _SOFTWARE


@cache
def carryless_target(target: Target, *, multiplier: bool = True) -> Target:
    """What a binary field is built for, under the target's own name and level. Without
    `multiplier` it is on general registers, whatever else the target has."""
    if multiplier and target.offers("clmla", target.wide_bits):
        return target
    vectors = [
        vector
        for vector, flags in _VECTORS.items()
        if vector.architecture == target.architecture and set(flags) <= set(target.cpu_flags)
    ]
    if multiplier and vectors:
        return _named_as(vectors[0], target)
    # Those architectures have general registers of 64 bits, whatever the target's lanes are.
    is_narrow = target.word_bits == 32 and not vectors
    plain = PORTABLE32 if is_narrow else PORTABLE64
    if target.accumulator_bits:
        plain = replace(target, assembled=frozenset(), extensions=())
    ops = {
        **plain.syntax.ops,
        ("clmul", plain.wide_bits): _SOFTWARE,
        ("lookup", plain.word_bits): "{0}[{1}]",
        ("table", plain.word_bits << TABLE_BITS): "",
    }
    return _named_as(replace(plain, syntax=replace(plain.syntax, ops=ops)), target)


def _named_as(variant: Target, target: Target) -> Target:
    return replace(variant, name=target.name, level=target.level, architecture=target.architecture)
