"""Takes out of a loop's Program all that is the same in every pass."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from limbsmith.ir.ops import Op, picked
from limbsmith.ir.program import Port, Program, needed_for

KEPT, ROWS = "kept", "rows"


@dataclass(frozen=True)
class Hoisted:
    """`prelude` runs once, and passes words to each run of `body` through the port KEPT.

    It may pass more through ROWS, of which `body` reads single lanes, each into all of its own. The
    `imm` of such an input counts the lanes from the start of the port.
    """

    prelude: Program | None
    body: Program


def hoisted(program: Program, fixed: Collection[str], widest: int, lanes: int = 1) -> Hoisted:
    """The `fixed` inputs never change. No word of more than `widest` bits is passed on."""
    steady = {word for port in program.inputs if port.name in fixed for word in port.words}
    steady |= {op.out for op in program.ops if op.kind == "const"}
    results = {word for port in program.outputs for word in port.words}
    for op in program.ops:
        if op.args and steady.issuperset(op.args) and op.width <= widest and op.out not in results:
            steady.add(op.out)
    varying = [op for op in program.ops if op.out not in steady]
    read = results.union(*(op.args for op in varying))
    passed = [op.out for op in program.ops if op.args and op.out in steady and op.out in read]
    if not passed:
        return Hoisted(None, program)
    places, on_rows = _in_rows(program, steady, lanes)
    kept = tuple(word for word in passed if word not in places)
    spread = tuple(word for word in passed if word in places)
    rows = tuple(dict.fromkeys(places[word][0] for word in spread))
    cells = {word: rows.index(places[word][0]) * lanes + places[word][1] for word in spread}
    ops = (*program.ops, *on_rows)
    early = needed_for(ops, (*kept, *rows))
    before = tuple(op for op in ops if op.out in early)
    body = tuple(
        replace(op, kind="input", args=(), imm=cells.get(op.out, 0)) if op.out in passed else op
        for op in program.ops
        if op.out in read or op.out not in steady
    )

    def used(words: Collection[int]) -> tuple[Port, ...]:
        return tuple(each for each in program.inputs if any(w in words for w in each.words))

    def ports(*words: tuple[int, ...]) -> tuple[Port, ...]:
        return tuple(Port(n, "limbs", x) for n, x in zip((KEPT, ROWS), words, strict=True) if x)

    return Hoisted(
        replace(program, inputs=used(early), outputs=ports(kept, rows), ops=before),
        replace(program, inputs=(*used({op.out for op in body}), *ports(kept, spread)), ops=body),
    )


def _in_rows(
    program: Program, steady: Collection[int], lanes: int
) -> tuple[dict[int, tuple[int, int]], list[Op]]:
    """For each steady word that is one lane of a row in all its lanes, that row and the lane; and
    the operations that make new rows. What is done to a lane is done to its whole row, once."""
    constants = {op.out for op in program.ops if op.kind == "const"}
    # The numbers between are left to the scheduler, for the words that it adds to the body.
    first = 2 * (1 + max(op.out for op in program.ops))
    places: dict[int, tuple[int, int]] = {}
    made: dict[Op, int] = {}
    for op in (op for op in program.ops if op.args and op.out in steady):
        if op.kind == "pick":
            lane, *others = set(picked(op.imm, lanes))
            if not others and lane < lanes:
                places[op.out] = op.args[0], lane
        elif all(arg in places or arg in constants for arg in op.args):
            taken = {places[arg][1] for arg in op.args if arg in places}
            if len(taken) == 1:
                args = tuple(places[arg][0] if arg in places else arg for arg in op.args)
                row = made.setdefault(replace(op, out=0, args=args), first + len(made))
                places[op.out] = row, taken.pop()
    return places, [replace(op, out=row) for op, row in made.items()]
