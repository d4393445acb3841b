"""Puts the proved software product in the place of each carry-less one. A call would cost its
masks and its frame each time; here the products of one word share the parts of that word."""

from dataclasses import replace
from itertools import count

from limbsmith.arith.binary.software import word_product
from limbsmith.ir.ops import Op
from limbsmith.ir.program import Program
from limbsmith.targets.target import Target


def with_software_products(program: Program, target: Target) -> Program:
    helper = word_product(target)[0]
    inputs = (word for port in program.inputs for word in port.words)
    spare = count(1 + max((*inputs, *(op.out for op in program.ops))))
    ops: list[Op] = []
    for op in program.ops:
        if op.kind != "clmul":
            ops.append(op)
            continue
        words = {port.words[0]: arg for port, arg in zip(helper.inputs, op.args, strict=True)}
        words[helper.outputs[0].words[0]] = op.out
        for inner in (each for each in helper.ops if each.kind != "input"):
            out, args = words.setdefault(inner.out, next(spare)), map(words.__getitem__, inner.args)
            ops.append(replace(inner, out=out, args=tuple(args), phase=op.phase))
    return replace(program, ops=tuple(ops))
