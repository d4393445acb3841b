"""A pick, taken apart into the moves that vector units have.

Two lanes or eight take any pick in one move. Four lanes are two pairs, and may take three, unless
the unit can permute two vectors at once.
"""

from dataclasses import dataclass
from functools import cache
from typing import Literal

MoveKind = Literal["blend", "shuffle", "cross"]
PRICES: dict[MoveKind, int] = {"blend": 3, "shuffle": 4, "cross": 5}
HALVES = ((0, 1), (2, 3), (4, 5), (6, 7))


@dataclass(frozen=True)
class Move:
    """A pick from two arguments, each another move or the number of an argument of the whole.

    A blend leaves every word in its lane, and a shuffle in its pair of lanes.
    """

    kind: MoveKind
    sources: tuple[int, ...]
    args: tuple["Move | int", "Move | int"]


def kinds_in(move: Move | int) -> list[MoveKind]:
    if isinstance(move, int):
        return []
    return [*(kind for arg in dict.fromkeys(move.args) for kind in kinds_in(arg)), move.kind]


def price_of(move: Move | int) -> int:
    """In quarters of an addition, roughly."""
    return sum(PRICES[kind] for kind in kinds_in(move))


@cache
def moves_for(sources: tuple[int, ...], *, at_once: bool = False) -> Move | int:
    lanes = len(sources)
    sides = [
        {lane: source % lanes for lane, source in enumerate(sources) if source // lanes == side}
        for side in range(2)
    ]
    if not all(sides):
        return _permuted(int(not sides[0]), sides[0] or sides[1], lanes)
    if lanes == 2:
        return Move("shuffle", sources, (0, 1))
    if all(source % lanes == lane for lane, source in enumerate(sources)):
        return Move("blend", sources, (0, 1))
    for first in range(2):
        ordered = tuple(source ^ lanes * first for source in sources)
        if all(x // 2 == (i + i % 2 * lanes) // 2 for i, x in enumerate(ordered)):
            return Move("shuffle", ordered, (first, 1 - first))
    if lanes > 4 or (sources[:2] in HALVES and sources[2:] in HALVES):
        return Move("cross", sources, (0, 1))
    moved = _permuted(0, sides[0], lanes), _permuted(1, sides[1], lanes)
    ways: list[Move | int] = [
        Move("blend", tuple(i + 4 * (i in sides[1]) for i in range(4)), moved)
    ]
    if set(sides[0].values()).isdisjoint(sides[1].values()):
        blend = Move("blend", tuple(i + 4 * (i + 4 in sources) for i in range(4)), (0, 1))
        ways.append(_permuted(blend, sides[0] | sides[1], lanes))
    best = min(ways, key=price_of)
    return Move("cross", sources, (0, 1)) if at_once and "cross" in kinds_in(best) else best


def _permuted(x: Move | int, wanted: dict[int, int], lanes: int) -> Move | int:
    if all(lane == source for lane, source in wanted.items()):
        return x
    sources = tuple(wanted.get(lane, lane) for lane in range(lanes))
    in_pairs = all(lane // 2 == source // 2 for lane, source in wanted.items())
    return Move("shuffle" if in_pairs else "cross", sources, (x, x))
