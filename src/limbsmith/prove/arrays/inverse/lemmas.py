"""What each stage of a step on coefficients computes, for any values within given bounds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from limbsmith.prove.arrays.forms import Algebra, Form
from limbsmith.prove.arrays.inverse.decisions import check_decision, signs
from limbsmith.prove.arrays.inverse.outline import Outline, Part, require
from limbsmith.prove.arrays.rules import Cell

Bounds = Mapping[str, int]
# The form that a Part should write, from the array, the element, and a bit for each step's swap.
_Expected = Callable[[str, int, int], Form]
_MASKS = ("swap", "choices", "swaps")
_TWICE = ("quotients", "swaps")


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

    def leading(self, part: Part, bounds: Bounds, f: str, g: str) -> Lemma:
        """f0 and g0 are the first elements, in every lane."""
        sources = {"f0": f, "g0": g}
        return self._check(part, bounds, (f, g), lambda to, *_: self.algebra.given(sources[to]))

    def decision(self, part: Part, bounds: Bounds) -> Lemma:
        require(bounds["g0"] < self._outline.q, "g0 may be a multiple of q other than 0")
        check_decision(self._outline, part, signs(bounds["g0"]))
        return Lemma({"swap": 1, "delta": self._outline.steps})

    def crossed(self, part: Part, bounds: Bounds, f: str, g: str) -> Lemma:
        """One step, of some nonzero factor. A coefficient of g is one element later than f's."""
        given, times, plus = self.algebra.given, self.algebra.times, self.algebra.plus

        def expected(to: str, i: int, swaps: int) -> Form:
            x, y = given(f, i), given(g, i + 1)
            rest = plus(times(given("f0"), y), times(given("g0"), x), -1)
            return self.algebra.scaled(rest, factor) if to == g else (x, y)[swaps]

        factor = self._factor(part, bounds, (f, g), g, times(given("f0"), given(g, 1)))
        return Lemma(self._check(part, bounds, (f, g), expected).bounds, factor)

    def subtracted(self, part: Part, bounds: Bounds, f: str, g: str) -> Lemma:
        """Two steps, which each take some constant times their quotient."""
        given, times, plus = self.algebra.given, self.algebra.times, self.algebra.plus
        first, second = given("quotients", 0), given("quotients", 1)

        def expected(to: str, i: int, swaps: int) -> Form:
            x = given(g, i + 1) if swaps & 1 else given(f, i)
            y = plus(given(g, i + 2), times(first, given(f, i + 1)), -factor)
            return plus(y, times(second, x), -factor) if to == g else (x, y)[swaps >> 1]

        factor = -self._factor(part, bounds, (f, g), g, times(second, given(f))) % self._outline.q
        return Lemma(self._check(part, bounds, (f, g), expected).bounds, factor)

    def reduction(self, part: Part, bounds: Bounds) -> Lemma:
        return self._check(part, bounds, tuple(bounds), lambda to, i, _: self.algebra.given(to, i))

    def heads(self, part: Part, bounds: Bounds) -> Lemma:
        """Copies, with alpha = beta = 1."""
        sources = {"head_f": "f", "head_g": "g"}
        return self._check(
            part,
            bounds,
            ("f", "g"),
            lambda to, i, _: (
                self.algebra.given(sources[to], i) if to in sources else self.algebra.constant(1)
            ),
        )

    def fraction(self, part: Part, bounds: Bounds) -> Lemma:
        """g0 alpha over f0 beta, and what a crossed step of this factor makes of alpha and beta."""
        algebra = self.algebra
        f0, g0, alpha, beta = map(algebra.given, ("f0", "g0", "alpha", "beta"))
        factor = self._factor(part, bounds, (), "beta", algebra.times(f0, beta))
        above, below = (
            algebra.scaled(algebra.times(*x), factor) for x in ((g0, alpha), (f0, beta))
        )

        def expected(to: str, _: int, swaps: int) -> Form:
            kept = {"alpha": beta if swaps else alpha, "choices": algebra.constant(-swaps)}
            return {"above": above, "below": below, "beta": below, **kept}[to]

        return Lemma(self._check(part, bounds, (), expected).bounds, factor)

    def division(self, part: Part, bounds: Bounds) -> Lemma:
        """Lane by lane, by Fermat. The masks are loaded and stored, and no more."""
        algebra, logs, ops = self.algebra, ("above", "below"), part.stage.ops
        for op in ops:
            if op.place and op.place.array == "swaps":
                source = ops[op.args[0]]
                require(
                    source.kind == "load"
                    and source.place
                    and (source.place.array, source.place.offset) == ("choices", op.place.offset),
                    "the swaps are not those that were chosen",
                )

        def quotient(i: int) -> Form:
            power = algebra.given("below", i, self._outline.q - 2)
            return algebra.times(algebra.given("above", i), power)

        def expected(to: str, i: int, swaps: int) -> Form:
            return (
                algebra.constant(-swaps) if to == "swaps" else algebra.scaled(quotient(i), factor)
            )

        factor = self._factor(part, bounds, logs, "quotients", quotient(0))
        return Lemma(self._check(part, bounds, logs, expected).bounds, factor)

    def _results(
        self, part: Part, bounds: Bounds, varying: tuple[str, ...], swaps: int
    ) -> dict[str, list[Cell]]:
        """An array that is not `varying` has one value in all the elements that are read, or
        one in each half of them if it steers two steps."""

        def cell(name: str, i: int) -> Cell:
            step = 2 * i // len(part.reads[name]) if name in _TWICE else 0
            if name in _MASKS:
                mask = -(swaps >> step & 1)
                return mask, mask, self.algebra.constant(mask)
            bound = max(bounds[name], 1)
            return -bound, bound, self.algebra.given(name, i if name in varying else step)

        given = {name: {i: cell(name, i) for i in at} for name, at in part.reads.items()}
        return self._outline.results(part, self.algebra, given)

    def _factor(
        self, part: Part, bounds: Bounds, varying: tuple[str, ...], array: str, term: Form
    ) -> int:
        """Of a term, in the first element that is written to an array."""
        form = self._results(part, bounds, varying, swaps=0)[array][0][2] or {}
        (monomial,) = term
        require(monomial in form, f"[{part.stage.note}] does not compute {array}")
        return int(form[monomial])

    def _check(
        self, part: Part, bounds: Bounds, varying: tuple[str, ...], expected: _Expected
    ) -> Lemma:
        largest = dict.fromkeys(part.writes, 0)
        for swaps in range(
            4 if "swaps" in part.reads else 2 if set(_MASKS) & set(part.reads) else 1
        ):
            for name, cells in self._results(part, bounds, varying, swaps).items():
                for i, (lo, hi, form) in zip(part.writes[name], cells, strict=True):
                    require(
                        form == expected(name, i, swaps)
                        and (name not in _MASKS or lo == hi == -swaps),
                        f"[{part.stage.note}] does not compute {name}[{i}]",
                    )
                    largest[name] = max(largest[name], -lo, hi)
        return Lemma(largest)
