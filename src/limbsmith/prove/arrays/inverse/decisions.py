"""Checks the stage that decides whether to swap, and moves delta."""

from collections.abc import Iterable

from limbsmith.prove.arrays.forms import Algebra
from limbsmith.prove.arrays.inverse.outline import Outline, Part, require

# Words that agree modulo this are equal.
INTEGERS = Algebra(2**127 - 1)


def signs(bound: int) -> list[tuple[int, int]]:
    """The ranges of the negative values, of zero and of the positive ones."""
    return [(-bound, -1), (0, 0), (1, bound)] if bound else [(0, 0)]


def endings(outline: Outline) -> list[tuple[int, int]]:
    """The ranges in which delta may end: below 1, at it, and above it."""
    return [(-outline.steps - 1, 0), (1, 1), (2, outline.steps + 1)]


def check_decision(
    outline: Outline,
    part: Part,
    cases: Iterable[tuple[int, int]],
    term: str = "g0",
    swap: str = "swap",
) -> None:
    """`cases` are ranges of the term, which each hold only zero or do not hold it."""
    delta, one = INTEGERS.given("delta", 0), INTEGERS.constant(1)
    require(part.reads["delta"] == part.writes["delta"], "a lane of delta is lost")
    for g0 in cases:
        for lo, hi in ((-outline.steps, 0), (1, outline.steps)):
            cells = {"delta": (lo, hi, delta), term: (*g0, None)}
            given = {name: dict.fromkeys(part.reads[name], cell) for name, cell in cells.items()}
            results, swaps = outline.results(part, INTEGERS, given), lo > 0 and g0 != (0, 0)
            expected = INTEGERS.plus(one, delta, -1 if swaps else 1)
            require(
                all(cell[:2] == (-swaps, -swaps) for cell in results[swap])
                and all(cell[2] == expected for cell in results["delta"]),
                f"the decision is wrong for delta in {lo}..{hi} and {term} in {g0[0]}..{g0[1]}",
            )
