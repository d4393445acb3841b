"""Takes out of a loop's Program all that is the same in every pass."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from limbsmith.ir.program import Port, Program, needed_for

KEPT = "kept"


@dataclass(frozen=True)
class Hoisted:
    """`prelude` runs once, and passes words to each run of `body` through the port KEPT."""

    prelude: Program | None
    body: Program


def hoisted(program: Program, fixed: Collection[str], widest: int) -> Hoisted:
    """The `fixed` inputs never change. No word of more than `widest` bits is passed on."""
    steady = {word for port in program.inputs if port.name in fixed for word in port.words}
    steady |= {op.out for op in program.ops if op.kind == "const"}
    results = {word for port in program.outputs for word in port.words}
    for op in program.ops:
        if op.args and steady.issuperset(op.args) and op.width <= widest and op.out not in results:
            steady.add(op.out)
    varying = [op for op in program.ops if op.out not in steady]
    read = results.union(*(op.args for op in varying))
    kept = [op for op in program.ops if op.args and op.out in steady and op.out in read]
    if not kept:
        return Hoisted(None, program)
    port = Port(KEPT, "limbs", tuple(op.out for op in kept))
    early = needed_for(program.ops, port.words)
    before = tuple(op for op in program.ops if op.out in early)
    body = tuple(
        replace(op, kind="input", args=(), imm=0) if op.out in port.words else op
        for op in program.ops
        if op.out in read or op.out not in steady
    )

    def used(words: Collection[int]) -> tuple[Port, ...]:
        return tuple(each for each in program.inputs if any(w in words for w in each.words))

    return Hoisted(
        replace(program, inputs=used(early), outputs=(port,), ops=before),
        replace(program, inputs=(*used({op.out for op in body}), port), ops=body),
    )
