"""Products that are not split any further, or only within a Stage."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from limbsmith.arith.rings.elements import padded
from limbsmith.arith.rings.folding import repeated
from limbsmith.arith.rings.lives import with_short_lives
from limbsmith.arith.rings.parts import WORK, Arithmetic, Factors, Part, Result
from limbsmith.arith.rings.splits import Split, multiplied
from limbsmith.ir.arrays.ops import RANGES, Word
from limbsmith.ir.arrays.procedures import Array, Call, Place, Statement, looped

# Adds a Procedure for a whole product in that word, and gives its name and its bound.
Callee = Callable[[Factors, Word], tuple[str, int]]


def straight(arithmetic: Arithmetic, splits: Sequence[Split], f: Factors, to: Result) -> Part:
    """One Stage, in which each lane has a product of its own."""
    b = arithmetic.builder()
    x, y = (
        [b.load(Place(name, i * f.batch), bound) for i in range(f.n)]
        for name, bound in zip(f.names, f.bounds, strict=True)
    )
    values = [to.kept(b, value) for value in (*multiplied(b, splits, x, y), b.const(0))]
    for k, value in enumerate(values):
        b.store(Place(to.array, k * f.batch), value)
    note = f"Products of {f.n} coefficients, one to a lane."
    return Part([with_short_lives(b.stage(note))], [], max(value.bound for value in values))


def sliding(arithmetic: Arithmetic, f: Factors, to: Result) -> Part:
    """Each coefficient of one factor fills a vector, and multiplies windows on the other. That
    takes n (n / lanes + 1) products of vectors."""
    lanes, b = arithmetic.lanes, arithmetic.builder()
    width, count = lanes.count, f.n // lanes.count
    x, y = Array("x", lanes.word, f.n), Array("y", lanes.word, f.n + 2 * width)
    factor, _ = b.multiplier(f.bounds[1])
    bounds = []
    for name, bound, by, place in zip(
        f.names, f.bounds, (1, factor), (Place("x"), Place("y", width)), strict=True
    ):
        value = b.operand(b.scaled(b.load(arithmetic.along(Place(name), count), bound), by))
        b.store(arithmetic.along(place, count), value)
        bounds.append(value.bound)
    body = [repeated(b.stage(""), count)]
    for end in (0, width + f.n):
        body += arithmetic.zeroed(Place("y", end), width)

    b = arithmetic.builder()
    _, times = b.multiplier(f.bounds[1])
    sums = [b.const(0)] * (2 * count)
    for shift in range(width):
        for i in range(count):
            each = b.op("spread", bounds[0], imm=(1,), place=Place("x", i * width + shift))
            for j in range(count + (shift > 0)):
                window = b.load(Place("y", (j + 1) * width - shift), bounds[1])
                sums[i + j] = b.total([(1, sums[i + j]), (1, times(each, window))])
    sums = [to.kept(b, value) for value in sums]
    for k, value in enumerate(sums):
        b.store(Place(to.array, k * width), value)
    body.append(b.stage(f"A schoolbook product of {f.n} coefficients."))
    return Part(body, [x, y], max(value.bound for value in sums))


def by_blocks(arithmetic: Arithmetic, f: Factors, to: Result, size: int, callee: Callee) -> Part:
    """Adds up the products of every two blocks of `size` coefficients."""
    word, width, block = arithmetic.lanes.word, arithmetic.lanes.count, size * f.batch
    length = padded(f.length, block)
    count = length // block
    body: list[Statement] = []
    scratch = [Array("p", word, 2 * block)]
    if length > f.length:
        for name, bound in zip(f.names, f.bounds, strict=True):
            scratch.append(Array(f"{name}_blocks", f.word, length))
            copy = Place(scratch[-1].name)
            body.append(arithmetic.copied(copy, Place(name), f.length, bound))
            body += arithmetic.zeroed(copy + f.length, length - f.length)
        f = replace(f, names=(scratch[1].name, scratch[2].name))
    name, each = callee(Factors(size, f.word, f.bounds, f.batch), word)

    b, most = arithmetic.builder(), RANGES[to.word][1]
    place = Place(WORK).by(s=block, t=block, i=width)
    term = b.load(Place("p").by(i=width), each)
    if 2 * count * each <= most:
        total = b.add(b.load(place, (2 * count - 1) * each), term)
    else:
        held = min(most, b.loose)
        total = b.within(b.plus(b.load(place, held), term), held)
    b.store(place, total)
    factors = Place(f.names[0]).by(s=block), Place(f.names[1]).by(t=block)
    adding = looped(b.stage("Add a product of blocks."), i=2 * block // width)
    body += arithmetic.zeroed(Place(WORK), 2 * length)
    body.append(looped(Call(name, (Place("p"), *factors)), adding, s=count, t=count))
    if to.array != WORK:
        body.append(arithmetic.copied(Place(to.array), Place(WORK), 2 * f.length, total.bound))
    return Part(body, [*scratch, Array(WORK, to.word, 2 * length)], total.bound)
