"""Checks a Procedure against its claim."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from flint import fmpz

from limbsmith.ir.arrays.procedures import Book, Procedure
from limbsmith.prove.arrays.blocks import Blocks
from limbsmith.prove.arrays.claims import (
    ArrayClaim,
    ArrayProof,
    ByBlocks,
    ByPoints,
    ByRemainders,
    Inverse,
    Linear,
    Multiple,
    Product,
    Tail,
)
from limbsmith.prove.arrays.execution import Execution, Frame, blank, check_span
from limbsmith.prove.arrays.forms import Algebra, Form, Remainders
from limbsmith.prove.arrays.inverse.theorem import check_inverse
from limbsmith.prove.arrays.points import Points
from limbsmith.prove.claim import ProofError

_T = TypeVar("_T")
_Run = Callable[[Algebra], Frame]


def prove_book(book: Book, claims: Mapping[str, ArrayClaim]) -> dict[str, ArrayProof]:
    """Proves each claim in the Book's order, so that a caller can stand on its callees."""
    lemmas: dict[str, ArrayProof] = {}
    for name, procedure in book.procedures.items():
        if name in claims:
            lemmas[name] = prove_procedure(book, procedure, claims[name], lemmas)
    return lemmas


def prove_procedure(
    book: Book, procedure: Procedure, claim: ArrayClaim, lemmas: Mapping[str, ArrayProof]
) -> ArrayProof:
    def run(algebra: Algebra) -> Frame:
        return execute(Execution(book, lemmas, algebra), algebra, procedure, claim)

    if isinstance(claim.value, Inverse):
        check_inverse(book, procedure, claim, claim.value)
    elif isinstance(claim.value, Linear):
        _check_linear(procedure, claim.value, run)
    elif isinstance(claim.value, Multiple):
        _check_multiple(procedure, claim, claim.value, run)
    else:
        _check_product(procedure, claim, claim.value, run)
    return ArrayProof(procedure, claim)


def execute(
    execution: Execution, algebra: Algebra, procedure: Procedure, claim: ArrayClaim
) -> Frame:
    """Runs it on any inputs in their spans, and checks the outputs' spans."""
    outputs = {array.name: blank(array) for array in procedure.outputs}
    inputs = {}
    for array in procedure.inputs:
        span = claim.spans[array.name]
        forms = [algebra.given(array.name, i) for i in range(span.live)]
        inputs[array.name] = execution.given(array, execution.spanned(array, span, forms))
        if claim.overlays:
            inputs[array.name].shadows.extend(view.cells for view in outputs.values())
    frame = execution.run(procedure, outputs | inputs)
    for name, view in outputs.items():
        try:
            check_span(view, claim.spans[name])
        except ProofError as error:
            raise ProofError(f"{procedure.name}: {error}") from None
    return frame | {name: replace(view, shadows=[]) for name, view in inputs.items()}


def _sum(algebra: Algebra, frame: Frame, terms: Sequence[tuple[str, int, int]]) -> Form:
    """Of (array, weight, index)."""
    total = algebra.constant(0)
    for array, weight, index in terms:
        total = algebra.plus(total, frame[array].read(index, 1)[0][2], weight)
    return total


def _require_zero(algebra: Algebra, form: Form, procedure: Procedure, what: str) -> None:
    if not algebra.is_zero(form):
        raise ProofError(f"{procedure.name}: {what} is not as claimed, modulo {algebra.modulus}")


def _check_linear(procedure: Procedure, linear: Linear, run: _Run) -> None:
    algebra = Algebra(linear.modulus)
    frame = run(algebra)
    for relation in linear.relations:
        for i in range(relation.count):
            terms = [(array, weight, by * i + at) for array, weight, by, at in relation.terms]
            what = f"{terms[0][0]}[{terms[0][2]}]"
            _require_zero(algebra, _sum(algebra, frame, terms), procedure, what)


def _check_multiple(procedure: Procedure, claim: ArrayClaim, value: Multiple, run: _Run) -> None:
    r, a, v = (array.name for array in procedure.parameters)
    algebra = Blocks(value.modulus, (a, v), claim.spans[a].live)
    for k, (_, _, form) in enumerate(run(algebra)[r].read(0, claim.spans[a].live)):
        expected = algebra.times(algebra.given(a, k), algebra.given(v, 0))
        _require_zero(algebra, algebra.plus(form, expected, -1), procedure, f"{r}[{k}]")


def _folded(values: list[_T], tail: Tail | None, plus: Callable[[_T, _T, int], _T]) -> list[_T]:
    """The coefficients of a whole product, reduced."""
    if tail is None:
        return values
    n = (len(values) + 1) // 2
    for k in reversed(range(n, len(values))):
        for exponent, coefficient in tail:
            to = k - n + exponent
            values[to] = plus(values[to], values[k], coefficient)
    return values[:n]


def _check_product(procedure: Procedure, claim: ArrayClaim, product: Product, run: _Run) -> None:
    (output,), names = procedure.outputs, [array.name for array in procedure.inputs]
    lengths = [claim.spans[array.name].live for array in procedure.parameters]
    n = lengths[1]
    exponents = [exponent for exponent, _ in product.tail or ()]
    if product.tail is None and isinstance(product.method, ByBlocks):
        is_shaped = lengths == [2 * n, n, n] and product.batch > 0 and n % product.batch == 0
    else:
        is_shaped = (
            lengths == [2 * n - 1 if product.tail is None else n, n, n] and product.batch == 1
        )
    if not (is_shaped and fmpz(product.modulus).is_prime() and all(0 <= e < n for e in exponents)):
        raise ProofError(f"{procedure.name}: the claim of a product is malformed")
    if isinstance(product.method, ByRemainders):
        _check_remainders(procedure, claim, product, product.method, run)
        return
    algebra: Points | Blocks = (
        Points(product.modulus, names, n)
        if isinstance(product.method, ByPoints)
        else Blocks(product.modulus, names, n, product.batch)
    )
    cells = run(algebra)[output.name].read(0, lengths[0])
    expected = _folded(algebra.product(), product.tail, algebra.plus)
    for k, (_, _, form) in enumerate(cells):
        difference = algebra.plus(form, expected[k], -1) if k < len(expected) else form
        _require_zero(algebra, difference, procedure, f"{output.name}[{k}]")


def _check_remainders(
    procedure: Procedure, claim: ArrayClaim, product: Product, method: ByRemainders, run: _Run
) -> None:
    """The digits agree with the product modulo each prime, and differ from it by less than all the
    primes multiplied. So they are the product."""
    (output,), names = procedure.outputs, [array.name for array in procedure.inputs]
    a, b = (claim.spans[name] for name in names)
    whole = [
        min(k + 1, 2 * a.live - 1 - k) * a.magnitude * b.magnitude for k in range(2 * a.live - 1)
    ]
    bounds = _folded(whole, product.tail, lambda x, y, c: x + abs(c) * y)
    digits = [[(array, weight, k) for array, weight in method.digits] for k in range(len(bounds))]
    for modulus in method.moduli:
        remainders = Remainders(replace(product, modulus=modulus), names, a.live)
        frame = run(remainders)
        for k, terms in enumerate(digits):
            difference = remainders.plus(
                _sum(remainders, frame, terms), remainders.coefficient(k), -1
            )
            _require_zero(remainders, difference, procedure, f"digit {k}")
    algebra = Algebra(product.modulus)
    frame, room = run(algebra), math.lcm(*method.moduli)
    for k, terms in enumerate(digits):
        cells = [(weight, frame[array].read(k, 1)[0]) for array, weight, _ in terms]
        if bounds[k] + sum(abs(weight) * max(-lo, hi) for weight, (lo, hi, _) in cells) >= room:
            raise ProofError(f"{procedure.name}: the primes are too few to tell coefficient {k}")
        difference = _sum(algebra, frame, [*terms, (output.name, -1, k)])
        _require_zero(algebra, difference, procedure, f"{output.name}[{k}]")
