"""What each stage of a step on bit slices computes.

A polynomial over GF(3) is two arrays: one has the bits that say nonzero, and the other, negative.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import product

from limbsmith.ir.arrays.procedures import Statement
from limbsmith.prove.arrays.inverse.bits import ONE, WIDTH, Bit, Row, constant, run_bits, symbol
from limbsmith.prove.arrays.inverse.outline import Outline, Part, require

# Where each bit of an array comes from, counting through its words. None is a zero.
Sources = tuple[int | None, ...]


def planes(*names: str) -> list[str]:
    return [plane for name in names for plane in (name, f"{name}_sign")]


def symbols(array: str, words: int) -> list[Row]:
    return [tuple(symbol((array, WIDTH * k + i)) for i in range(WIDTH)) for k in range(words)]


def check_leading(outline: Outline, part: Part) -> None:
    """g0 and sign are masks, for -g0 / f0."""
    given = {name: symbols(name, part.stage.lanes) for name in ("g", "f_sign", "g_sign")}
    memory = run_bits([part.stage], outline.arrays, given)
    g, f_sign, g_sign = (rows[0][0] for rows in given.values())
    for name, bit in (("g0", g), ("sign", ONE ^ f_sign ^ g_sign)):
        require(set(memory[name]) == {(bit,) * WIDTH}, f"{name} is not that of -g0 / f0")


def check_sweep(outline: Outline, part: Part, first: str, second: str) -> None:
    """Each bit of the first is selected. Each of the second but a word's last is the next of the
    sum. No lane takes from another, so one stands for all."""
    names, stage = planes(first, second), replace(part.stage, lanes=1)
    require(
        not any(op.kind in ("spread", "pick") or (op.place and op.place.offset) for op in stage.ops)
        and len({replace(part.bases[name], array="") for name in names}) == 1,
        f"the slices of {first} and {second} are not in line",
    )
    given = {name: symbols(name, 1) for name in names}
    for g0, sign, swap in product((0, 1), repeat=3):
        masks = {x: [constant(-v)] for x, v in (("g0", g0), ("sign", sign), ("swap", swap))}
        memory = run_bits([stage], outline.arrays, given | masks)
        for name, source in zip(names[:2], names[2:] if swap else names[:2], strict=True):
            require(memory[name][:1] == given[source], f"{name} is not selected by the swap")
        nonzero, negative = (memory[name][0] or () for name in names[2:])
        for i in range(WIDTH - 1):
            local: dict[Hashable, int] = {(name, i + 1): at for at, name in enumerate(names)}
            bits = _renamed(nonzero[i], local), _renamed(negative[i], local)
            require(_adds(*bits, g0 * (1 - 2 * sign)), f"{second} is not the sum over x")


def _renamed(bit: Bit, names: Mapping[Hashable, int]) -> frozenset[int]:
    """Each product becomes a set of the four inputs, as bits of a number."""
    require(all(name in names for term in bit for name in term), "a sum mixes coefficients")
    return frozenset(sum(1 << names[name] for name in term) for term in bit)


@cache
def _adds(nonzero: frozenset[int], negative: frozenset[int], factor: int) -> bool:
    def residue(magnitude: int, sign: int) -> int:
        return (magnitude & 1) * (1 - 2 * (sign & 1))

    for row in range(16):
        found = residue(*(sum(term & row == term for term in bit) for bit in (nonzero, negative)))
        if (residue(row >> 2, row >> 3) + factor * residue(row, row >> 1) - found) % 3:
            return False
    return True


def sources_of(outline: Outline, move: Statement, names: Sequence[str]) -> Sources:
    """It must only move bits within each of these arrays, and all alike."""
    given = {name: symbols(name, outline.arrays[name].length) for name in names}
    memory, found = run_bits([move], outline.arrays, given), set()
    for name in names:
        bits = (bit for row in given[name] for bit in row)
        positions: dict[Bit, int] = {bit: position for position, bit in enumerate(bits)}
        moved = [bit for row in memory[name] for bit in row or ()]
        require(all(bit in positions for bit in moved if bit), f"{name} is not only moved")
        found.add(tuple(map(positions.get, moved)))
    require(len(found) == 1, f"{names} do not move alike")
    return found.pop()
