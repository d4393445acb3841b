"""The description of a unit that runs lane operations."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

from limbsmith.ir.arrays.ops import ENCODED, Word

ELEMENTS: dict[Word, str] = {
    **dict.fromkeys(ENCODED.values(), "uint8_t"),
    "i16": "int16_t",
    "i32": "int32_t",
    "i64": "int64_t",
    "f64": "double",
    "b64": "int64_t",
}
Sources = tuple[int, ...]


@dataclass(frozen=True)
class Lanes:
    """One kind of word in one kind of register. Each spelling is a C expression.

    Attributes:
        ops: for each operation on offer, over its arguments `a`, `b`, `c` and so on.
        const: over the element `a`.
        loads, stores: by the word in memory, over the pointer `a` and the value `b`.
        spread: repeats `period` elements from the pointer `a`.
        broadcast: repeats one element, where the period is longer.
        picks: a name and a spelling, over `a` and `b`, for each choice of lanes on offer.
        block: `zips` interleave within blocks of this many lanes, and `swaps` move whole blocks.
        features, supported: as for a Unit, but needed only by code that uses these lanes.
        helpers: the C functions that the spellings and `supported` call, by name.
    """

    word: Word
    count: int
    c_type: str
    ops: Mapping[str, str]
    const: str
    loads: Mapping[Word, str]
    stores: Mapping[Word, str]
    spread: str
    period: int = 1
    picks: Mapping[Sources, tuple[str, str]] = field(default_factory=dict)
    block: int = 1
    broadcast: str = ""
    features: tuple[str, ...] = ()
    supported: str = "1"
    helpers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Unit:
    """The widest lanes of a word come first. `features` are the compiler's names for extensions
    that it needs beyond its target's, and `supported` is a C expression that tests for them."""

    name: str
    registers: int
    all_lanes: tuple[Lanes, ...]
    features: tuple[str, ...] = ()
    supported: str = "1"

    def lanes(self, word: Word, count: int | None = None) -> Lanes:
        return next(x for x in self.all_lanes if x.word == word and count in (None, x.count))


def weighing(spelled: Callable[[str, str, str], str]) -> str:
    """`weigh`, from a spelling of add, sub, mullo and mulhrs. They must all wrap."""

    def total(term: Callable[[str, str], str]) -> str:
        return spelled("add", spelled("add", term("a", "b"), term("c", "d")), term("e", "f"))

    def quotient(x: str, weight: str) -> str:
        return spelled("mulhrs", x, spelled("mulhrs", spelled("mullo", weight, "g"), "h"))

    return spelled("sub", total(partial(spelled, "mullo")), spelled("mullo", total(quotient), "i"))


def zips(count: int, block: int) -> tuple[Sources, Sources]:
    """Interleave the low halves of each block of two vectors, and the high halves."""
    low, high = (
        tuple(
            lane - lane % block + half + lane % block // 2 + lane % 2 * count
            for lane in range(count)
        )
        for half in (0, block // 2)
    )
    return low, high


def swaps(count: int, size: int) -> tuple[Sources, Sources]:
    """Exchange the odd runs of `size` lanes in one vector with the even runs in another."""
    low = tuple(lane + count - size if lane & size else lane for lane in range(count))
    return low, tuple(source + size for source in low)


def doubled(count: int) -> tuple[Sources, Sources]:
    """The first of each two lanes in both, and the second."""
    return tuple(lane & ~1 for lane in range(count)), tuple(lane | 1 for lane in range(count))


def slid(count: int, by: int) -> Sources:
    """The lanes that start so far into one vector, and go on into another."""
    return tuple(range(by, by + count))


def reversal(count: int) -> Sources:
    return tuple(reversed(range(count)))
