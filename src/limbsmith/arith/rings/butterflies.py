"""The cyclic transform of 2^k points, in place, and its transpose.

The transform is Cooley and Tukey's, and leaves its points in an order of its own. The transpose,
which is Gentleman and Sande's, takes them in that order and uses the same constants. So the two
together multiply by 2^k, and negate each index.

Layers between whole vectors come first. The last stage takes a group of vectors, and brings the
partners of each remaining layer into the same lane of two of them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from limbsmith.arith.rings.ceilings import Step, best_ceilings, unchanged
from limbsmith.arith.rings.residues import Residues
from limbsmith.arith.rings.stages import Constants, Value
from limbsmith.arith.rings.workshop import Workshop
from limbsmith.ir.arrays.procedures import Place, Statement, looped
from limbsmith.targets.units.unit import Lanes

# The vectors in a stage after the first.
_GROUP_BITS = 3

# Gives the value that a stage starts from, by its place in the row.
Source = Callable[[Residues, Place], Value]


@dataclass(frozen=True)
class Cycle:
    """`root` has order 2^bits modulo `modulus`."""

    shop: Workshop
    lanes: Lanes
    modulus: int
    bits: int
    root: int

    @property
    def lane_bits(self) -> int:
        return self.lanes.count.bit_length() - 1

    def builder(self) -> Residues:
        return Residues(self.shop, self.lanes, self.modulus)

    def twiddle(self, position: int, layer: int) -> int:
        """For the butterfly between a position and the one that differs from it in bit `layer`."""
        node = f"{position >> layer + 1:0{self.bits - 1}b}"
        return pow(self.root, int(node[::-1], 2), self.modulus)


@dataclass(frozen=True)
class _Pass:
    """One stage. Its vectors differ in `width` bits of position from bit `low`, and it does the
    layers from `top` - 1 down to `low`, or if it is the last, down to 0."""

    low: int
    width: int
    top: int
    is_last: bool


def least_bits(lanes: Lanes) -> int:
    """Of a cycle that fills a group of vectors."""
    return _GROUP_BITS + lanes.count.bit_length() - 1


def _passes(cycle: Cycle) -> list[_Pass]:
    """The first is as deep as the registers allow, since many of its constants are 1. If it takes
    the whole row, so does the last, which then has twice the butterflies to fill its waits."""
    floor, top = cycle.lane_bits, cycle.bits
    width = min(top - floor, _GROUP_BITS + (cycle.shop.unit.registers > 16))
    passes, last = [], max(width, _GROUP_BITS) if width == top - floor else _GROUP_BITS
    while True:
        passes.append(_Pass(top - width, width, top, is_last=False))
        top -= width
        if top - floor <= _GROUP_BITS:
            return [*passes, *[_Pass(floor, last, top, is_last=True)] * (top > 0)]
        width = min(_GROUP_BITS, top - floor - _GROUP_BITS)


def transform(
    cycle: Cycle, row: Place, bound: int, *, transposed: bool = False, source: Source | None = None
) -> tuple[list[Statement], int]:
    """The stages, and the bound on what they leave. They start from values up to `bound`."""
    order = -1 if transposed else 1
    passes = _passes(cycle)[::order]
    steps: list[list[Step]] = [
        [partial(step, transposed=transposed) for step in _steps(cycle, each)[::order]]
        for each in passes
    ]
    stages = [(1 << each.width, own) for each, own in zip(passes, steps, strict=True)]
    ceilings, body = iter(best_ceilings(cycle.builder(), stages, bound)), list[Statement]()
    for each, own in zip(passes, steps, strict=True):
        b = cycle.builder()
        counts = {
            "g": 1 << cycle.bits - each.low - each.width,
            "j": 1 << each.low - cycle.lane_bits,
        }
        counts = {index: count for index, count in counts.items() if count > 1}
        strides = {"g": 1 << each.low + each.width, "j": cycle.lanes.count}
        base = row.by(**{index: strides[index] for index in counts})
        places = [base + (i << each.low) for i in range(1 << each.width)]
        values = [source(b, at) if source and not body else b.load(at, bound) for at in places]
        for step in (*own, unchanged):
            ceiling = next(ceilings)
            values = step(b, [b.within(value, ceiling) for value in values])
        for place, value in zip(places, values, strict=True):
            b.store(place, value)
        bound = max(value.bound for value in values)
        note = (
            f"Layers {each.top - 1} to {0 if each.is_last else each.low}, modulo {cycle.modulus}."
        )
        body.append(looped(b.stage(note), **counts))
    return body, bound


# Takes a builder, the values, and whether the transform is `transposed`.
_Step = Callable[..., list[Value]]
# Which bit of the position each bit of the lane's number holds, and then of the vector's.
_Bits = list[int]


def _steps(cycle: Cycle, each: _Pass) -> list[_Step]:
    """In the order of the transform. Each move between lanes is its own inverse."""
    floor, block = cycle.lane_bits, cycle.lanes.block.bit_length() - 1
    held: _Bits = [*range(floor), *range(each.low, each.low + each.width)]
    steps = [_layer(cycle, each, held, layer) for layer in reversed(range(each.low, each.top))]
    for layer in reversed(range(floor) if each.is_last else ()):
        if layer >= block:
            held[layer], held[floor] = held[floor], held[layer]
            steps.append(_swap(1 << layer))
        elif layer == block - 1:
            held[:block], held[floor : floor + block] = held[floor : floor + block], held[:block]
            steps.append(lambda b, values, transposed: b.transposed_blocks(values))
        steps.append(_layer(cycle, each, held, layer))
    return steps


def _swap(size: int) -> _Step:
    return lambda b, values, transposed: [
        swapped
        for x, y in zip(values[::2], values[1::2], strict=True)
        for swapped in b.swapped(size, x, y)
    ]


def _layer(cycle: Cycle, each: _Pass, held: _Bits, layer: int) -> _Step:
    count, apart = cycle.lanes.count, 1 << held.index(layer) - cycle.lane_bits
    groups = range(0, 1 << cycle.bits, 1 << each.low + each.width)
    positions = [
        sum((slot >> i & 1) << bit for i, bit in enumerate(held))
        for slot in range(count << each.width)
    ]
    twiddles = {
        i: Constants(
            tuple(
                tuple(cycle.twiddle(group + at, layer) for at in positions[i * count :][:count])
                for group in groups
            ),
            "g",
        )
        for i in range(1 << each.width)
        if not i & apart
    }

    def step(b: Residues, given: Sequence[Value], transposed: bool) -> list[Value]:
        values = list(given)
        for i, twiddle in twiddles.items():
            x, y = values[i], values[i + apart]
            x, y = b.with_room(x, y if transposed else b.scaled(y, twiddle))
            values[i], y = b.add(x, y), b.sub(x, y)
            values[i + apart] = b.scaled(y, twiddle) if transposed else y
        return values

    return step
