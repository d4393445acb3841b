"""A ring's product by splits: which of them share a pass, and where the lanes are transposed.

Each level is a Procedure for a whole product, with a claim of its own that the next one stands on.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from limbsmith.arith.builder import UnfitError
from limbsmith.arith.rings.elements import element, padded, stored, word_of
from limbsmith.arith.rings.folding import Whole, fold
from limbsmith.arith.rings.methods import Splitting
from limbsmith.arith.rings.parts import WORK, Arithmetic, Factors, Part, Result
from limbsmith.arith.rings.passes import Pass, block_size
from limbsmith.arith.rings.schoolbook import by_blocks, sliding, straight
from limbsmith.arith.rings.splits import Split, multiplied, products_of, ways_of
from limbsmith.arith.rings.workshop import Workshop
from limbsmith.fields.rings import PolynomialRing
from limbsmith.ir.arrays.ops import BITS, Word
from limbsmith.ir.arrays.procedures import Array, Place, Procedure, Statement
from limbsmith.prove.arrays.claims import ArrayClaim, ByBlocks, Product, centred

_Splits = tuple[Split, ...]

# The most multiplications in one Stage: with a product to a lane, and with windows.
_STRAIGHT, _SLIDING = 200, 330
# A schoolbook product that is too long for one Stage has blocks of at most this size.
_BLOCK = 12
# The most products of blocks in a pass of several splits: one by one, and in batches.
_CALLED, _BATCHED = 11, 64
# Of a factor once it is transposed.
_BATCH_BYTES = 2048
# Up to this degree, vectors of integers would be mostly empty.
_SHORT = 8
# The most doubles in a vector.
_WIDEST = 8


def split_product(
    shop: Workshop, ring: PolynomialRing, method: Splitting, name: str, bound: int
) -> str:
    """r = a b, where the coefficients of b are at most `bound`."""
    n, splits = ring.degree, method.splits
    if splits and ways_of(splits[:-1]) >= n:
        raise UnfitError(f"{n} coefficients are too few for {len(splits)} levels of splits")
    single = Arithmetic(shop, shop.unit.lanes("i64", 1), ring.q, word_of(ring))
    integers = single
    if word_of(ring) == "i16" and shop.unit.lanes("i16").count > 1 and n > _SHORT:
        integers = replace(single, lanes=shop.unit.lanes("i16"))
    arithmetic = integers
    if method.in_doubles:
        if all(lanes.word != "f64" for lanes in shop.unit.all_lanes):
            raise UnfitError("this target's vectors do not hold doubles")
        arithmetic = replace(single, lanes=shop.unit.lanes("f64"))
    r, a, b = (element(ring, shop.unit, array) for array in "rab")
    factors = Factors(n, a.word, (ring.q // 2, bound))
    if arithmetic.lanes.count == 1 and _multiplications(n, splits) <= _STRAIGHT:
        part = _in_one_stage(arithmetic, ring, splits, factors, r)
    else:
        whole = _whole(arithmetic, single, splits, factors, a.length)
        part = _folded(integers, single, ring, whole, r)
    claim = ArrayClaim(
        {"r": stored(ring), "a": stored(ring), "b": centred(bound, n)},
        Product(ring.q, ring.tail, ByBlocks()),
        overlays=True,
    )
    return shop.add(Procedure(name, (r,), (a, b), tuple(part.scratch), tuple(part.body)), claim)


def _in_one_stage(
    arithmetic: Arithmetic, ring: PolynomialRing, splits: _Splits, f: Factors, r: Array
) -> Part:
    """The upper coefficients are folded before the lower ones are reduced at all."""
    b = arithmetic.builder()
    x, y = (
        [b.load(Place(name, i), bound) for i in range(f.n)]
        for name, bound in zip(f.names, f.bounds, strict=True)
    )
    values = list(multiplied(b, splits, x, y))
    while len(values) > f.n:
        top = values.pop()
        for exponent, c in ring.tail:
            to = len(values) - f.n + exponent
            values[to] = b.total([(1, values[to]), (c, top)])
    for k, value in enumerate(values):
        b.store(Place(r.name, k), b.canonical(value))
    zeros = arithmetic.zeroed(Place(r.name, f.n), r.length - f.n)
    return Part([b.stage("Multiply, and fold."), *zeros], [], ring.q // 2)


def _whole(
    arithmetic: Arithmetic, single: Arithmetic, splits: _Splits, f: Factors, length: int
) -> Part:
    """Into WORK. Elements whose `length` is not of whole vectors are copied first."""
    width = arithmetic.lanes.count
    f = replace(f, n=padded(f.n, width))
    # Taking in the element's zeros spares the loops their ragged ends, if the blocks do not grow.
    if length % width == 0 and len({block_size(n, splits[:1], width) for n in (f.n, length)}) == 1:
        f = replace(f, n=length)
    body: list[Statement] = []
    copies = [Array(f"{name}_padded", f.word, f.n) for name in f.names if f.n > length]
    for name, bound, copy in zip(f.names, f.bounds, copies, strict=False):
        body.append(single.copied(Place(copy.name), Place(name), length, bound))
        body += single.zeroed(Place(copy.name, length), f.n - length)
    if copies:
        f = replace(f, names=(copies[0].name, copies[1].name))
    part = _level(arithmetic, splits, f, Result(WORK, f.word))
    return Part([*body, *part.body], [*copies, *part.scratch], part.bound)


def _folded(
    integers: Arithmetic, single: Arithmetic, ring: PolynomialRing, whole: Part, r: Array
) -> Part:
    n, width = ring.degree, integers.lanes.count
    declared = (array.length for array in whole.scratch if array.name == WORK)
    work = Array(
        WORK, r.word, max((2 * padded(max(n, r.length), _WIDEST), 2 * n + width, *declared))
    )
    past = integers.zeroed(Place(WORK, 2 * n - 1), width)
    product = Whole(Place(WORK), n, max(whole.bound, ring.q // 2))
    builders = integers.builder, single.builder
    body, bound = fold(
        product, ring.tail, Place(r.name), r.length, builders, lambda b, x: b.canonical(x)
    )
    others = (array for array in whole.scratch if array.name != WORK)
    return Part([*whole.body, *past, *body], [work, *others], bound)


def _callee(arithmetic: Arithmetic, splits: _Splits, f: Factors, word: Word) -> tuple[str, int]:
    part = _level(arithmetic, splits, f, Result("r", word))
    r, inputs = Array("r", word, 2 * f.length), tuple(Array(x, f.word, f.length) for x in f.names)
    spans = {name: centred(bound, f.length) for name, bound in zip(f.names, f.bounds, strict=True)}
    claim = ArrayClaim(
        {"r": centred(part.bound, r.length), **spans},
        Product(arithmetic.q, None, ByBlocks(), f.batch),
    )
    name = f"whole_{f.n}" + f"x{f.batch}" * (f.batch > 1)
    procedure = Procedure(name, (r,), inputs, tuple(part.scratch), tuple(part.body))
    return arithmetic.shop.add(procedure, claim), part.bound


def _level(arithmetic: Arithmetic, splits: _Splits, f: Factors, to: Result) -> Part:
    lanes = arithmetic.lanes
    has_own_lane = f.batch == lanes.count
    if has_own_lane and _multiplications(f.n, splits) <= _STRAIGHT:
        return straight(arithmetic, splits, f, to)
    if not splits:
        size = -(-f.n // -(-f.n // _BLOCK)) if has_own_lane else _windows(f.n, lanes.count)[1]
        if size == f.n:
            return sliding(arithmetic, f, to)
        return by_blocks(arithmetic, f, to, size, partial(_callee, arithmetic, ()))
    if has_own_lane:
        count, transposes = _sharing(f.n, splits), False
    else:
        _, count, transposes = _grouping(f.n, splits, lanes.count, BITS[lanes.word] // 8)
    each = Pass(arithmetic, splits[:count], f, to, transposes)
    return each.part(partial(_callee, arithmetic, splits[count:]))


def _multiplications(n: int, splits: Sequence[Split]) -> int:
    return products_of(splits) * block_size(n, splits, 1) ** 2


def _sharing(n: int, splits: _Splits) -> int:
    """How many splits share a pass, where each product has its own lane."""
    for count in range(1, len(splits)):
        rest = _multiplications(block_size(n, splits[:count], 1), splits[count:])
        if rest <= _STRAIGHT or products_of(splits[: count + 1]) > _CALLED:
            return count
    return len(splits)


def _windows(n: int, width: int) -> tuple[int, int]:
    """The fewest multiplications for a schoolbook product by windows, and its size of block."""
    each = {size: size * (size // width + 1) for size in range(width, n + 1, width)}
    return min(
        ((-(-n // size)) ** 2 * count, size) for size, count in each.items() if count <= _SLIDING
    )


@cache
def _grouping(n: int, splits: _Splits, width: int, size_of_word: int) -> tuple[int, int, bool]:
    """Roughly the fewest instructions; for that, how many splits share the first pass, and whether
    it transposes. Batches waste their idle lanes, and windows their ends."""
    if not splits:
        return 3 * _windows(n, width)[0], 0, False
    choices = []
    for count in range(1, len(splits) + 1):
        products, rest = products_of(splits[:count]), splits[count:]
        size = block_size(n, splits[:count], width)
        passes = 10 * products * size // width
        if count == 1 or products <= _CALLED:
            below = _grouping(size, rest, width, size_of_word)[0]
            choices.append((passes + products * below, count, False))
        if products <= _BATCHED and size * width * size_of_word <= _BATCH_BYTES:
            batch = (3 + len(rest)) * _multiplications(size, rest) + 4 * size * width.bit_length()
            choices.append((passes + -(-products // width) * batch, count, True))
    return min(choices)
