"""What each stage of a step on coefficients computes, for any values within given bounds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from limbsmith.prove.arrays.forms import Algebra, Form
from limbsmith.prove.arrays.inverse.decisions import check_decision, signs
from limbsmith.prove.arrays.inverse.outline import Outline, Part, require
from limbsmith.prove.arrays.rules import Cell

Bounds = Mapping[str, int]
# The form that a Part should write, from the array, the element, and a bit for each step's swap.
_Expected = Callable[[str, int, int], Form]
# The choices of a step, and of the one after it.
_MASKS = ("swap", "late_swap")
# What a pair of steps multiplies by: g / x^2, f / x^2, and the f between them over x.
WEIGHTS = ("by_g", "by_f", "by_e")


class Polynomials(Algebra):
    """An atom of a form is a monomial: a set of symbols, each with its exponent."""

    def unknown(self) -> Form:
        return None

    def constant(self, value: int) -> Form:
        return self.scaled({frozenset(): 1}, value)

    def given(self, array: str, index: int = 0, exponent: int = 1) -> Form:
        return {frozenset({((array, index), exponent)}): 1}

    def times(self, x: Form, y: Form) -> Form:
        if x is None or y is None:
            return None
        total: Form = {}
        for left, c in x.items():
            for right, d in y.items():
                exponents = dict(left)
                for symbol, exponent in right:
                    exponents[symbol] = exponents.get(symbol, 0) + exponent
                total = self.plus(total, {frozenset(exponents.items()): c}, d)
        return total


@dataclass(frozen=True)
class Lemma:
    """The bounds on what a Part writes, and the constant factor that it brings in."""

    bounds: Bounds
    factor: int = 1


class Lemmas:
    """Each method takes a Part, and the bounds on the arrays that it reads."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self.algebra = Polynomials(outline.q)

    def leading(self, part: Part, bounds: Bounds) -> Lemma:
        """f0 and f1 are the first elements that it reads of f, in every lane; and so for g."""
        return self._check(
            part, bounds, ("f", "g"), lambda to, *_: self.algebra.given(to[0], int(to[1]))
        )

    def decision(self, part: Part, bounds: Bounds, term: str, swap: str) -> Lemma:
        require(bounds[term] < self._outline.q, f"{term} may be a multiple of q other than 0")
        check_decision(self._outline, part, signs(bounds[term]), term, swap)
        return Lemma({swap: 1, "delta": self._outline.steps})

    def crossed(self, part: Part, bounds: Bounds, f: str, g: str) -> Lemma:
        """One step, of some nonzero factor. A coefficient of g is one element later than f's."""
        given, times, plus = self.algebra.given, self.algebra.times, self.algebra.plus

        def expected(to: str, i: int, swaps: int) -> Form:
            x, y = given(f, i), given(g, i + 1)
            rest = plus(times(given("f0"), y), times(given("g0"), x), -1)
            return self.algebra.scaled(rest, factor) if to == g else (x, y)[swaps]

        factor = self._factor(part, bounds, (f, g), g, times(given("f0"), given(g, 1)))
        return Lemma(self._check(part, bounds, (f, g), expected).bounds, factor)

    def weights(self, part: Part, bounds: Bounds) -> Lemma:
        """Of two steps, times some nonzero factor. e0 and h0 are the constant terms in between."""
        algebra, times = self.algebra, self.algebra.times
        f0, f1, g0, g1 = map(algebra.given, ("f0", "f1", "g0", "g1"))
        factor = self._factor(part, bounds, (), "by_g", times(f0, f0))
        h0 = algebra.plus(times(f0, g1), times(g0, f1), -1)

        def expected(to: str, _: int, swaps: int) -> Form:
            e0 = g0 if swaps else f0
            if to == "by_g":
                return algebra.scaled(times(e0, f0), factor)
            return algebra.scaled({"by_f": times(e0, g0), "by_e": h0}[to], -factor)

        return Lemma(self._check(part, bounds, (), expected).bounds, factor)

    def paired(self, part: Part, bounds: Bounds, f: str, g: str) -> Lemma:
        """Two steps, by their weights."""
        given, times, plus = self.algebra.given, self.algebra.times, self.algebra.plus

        def expected(to: str, i: int, swaps: int) -> Form:
            e = given(g, i + 1) if swaps & 1 else given(f, i)
            if to == f:
                return given(g, i + 2) if swaps & 2 else e
            x, y, z = map(times, map(given, WEIGHTS), (given(g, i + 2), given(f, i + 1), e))
            return plus(plus(x, y), z)

        return self._check(part, bounds, (f, g), expected)

    def _results(
        self, part: Part, bounds: Bounds, varying: Sequence[str], swaps: int
    ) -> dict[str, list[Cell]]:
        """An array that is not `varying` has one value in all the elements that are read."""

        def cell(name: str, i: int) -> Cell:
            if name in _MASKS:
                mask = -(swaps >> _MASKS.index(name) & 1)
                return mask, mask, self.algebra.constant(mask)
            bound = max(bounds[name], 1)
            return -bound, bound, self.algebra.given(name, i if name in varying else 0)

        given = {name: {i: cell(name, i) for i in at} for name, at in part.reads.items()}
        return self._outline.results(part, self.algebra, given)

    def _factor(
        self, part: Part, bounds: Bounds, varying: Sequence[str], array: str, term: Form
    ) -> int:
        """Of a term, in the first element that is written to an array."""
        form = self._results(part, bounds, varying, swaps=0)[array][0][2] or {}
        (monomial,) = term
        require(monomial in form, f"[{part.stage.note}] does not compute {array}")
        return int(form[monomial])

    def _check(
        self, part: Part, bounds: Bounds, varying: Sequence[str], expected: _Expected
    ) -> Lemma:
        largest = dict.fromkeys(part.writes, 0)
        for swaps in range(4 if "late_swap" in part.reads else 2 if "swap" in part.reads else 1):
            for name, cells in self._results(part, bounds, varying, swaps).items():
                for i, (lo, hi, form) in zip(part.writes[name], cells, strict=True):
                    require(
                        form == expected(name, i, swaps),
                        f"[{part.stage.note}] does not compute {name}[{i}]",
                    )
                    largest[name] = max(largest[name], -lo, hi)
        return Lemma(largest)
