"""Finds and reads polynomials in one variable, written as sums of terms."""

import re

from limbsmith.errors import InputError
from limbsmith.fields.parser.arithmetic import evaluate
from limbsmith.fields.spelling import describe_number

# These patterns are for text with ^ for a power and no space beside an operator.
LETTER = r"[^\W\d_]"
_ATOM = r"(?:0[xX][0-9a-fA-F]++|\d++|\((?:[-+*^<\d]|\([-+*^<\d]++\))++\))"
_POWER = rf"{_ATOM}(?:\^{_ATOM})*+"
_PRODUCT = rf"{_POWER}(?:\*{_POWER})*+"
INTEGER = rf"{_PRODUCT}(?:[-+]{_PRODUCT})*+"
_TERM = rf"(?:(?:{_PRODUCT}[* ]?)?{LETTER}(?!\w)(?:\^{_POWER})?|{_PRODUCT})"
# B-233 is a curve's name.
_SUM = re.compile(rf"(?<![\w^*+-])(?![BKbk]-\d{{3}}\b)[-+]?{_TERM}(?:[-+]{_TERM})*+")
_PARTS = re.compile(
    rf"([-+]?)(?=[\w(])(?:({_PRODUCT})[* ]?)?(?:({LETTER})(?:\^({_POWER}))?)?",
)

Terms = dict[int, int]


def take_polynomials(text: str, mark: str) -> tuple[list[Terms], str]:
    """The coefficients of each polynomial by exponent, and the text with `mark` in its place."""
    found, variables = [], re.findall(rf"\[({LETTER})\]", text)

    def take(candidate: re.Match[str]) -> str:
        parts = _PARTS.findall(candidate[0])
        if not any(exponent or (letter and len(parts) > 1) for _, _, letter, exponent in parts):
            return candidate[0]
        variables.extend(letter for _, _, letter, _ in parts if letter)
        found.append(_terms(parts))
        return mark

    rest = _SUM.sub(take, text)
    if len(set(variables)) > 1:
        first, second, *_ = dict.fromkeys(variables)
        raise InputError(f"the polynomial has two variables, {first!a} and {second!a}")
    return found, rest


def _terms(parts: list[tuple[str, str, str, str]]) -> Terms:
    terms: Terms = {}
    for sign, coefficient, letter, power in parts:
        exponent = evaluate(power or "1") if letter else 0
        if exponent < 0:
            raise InputError("the polynomial has a negative exponent")
        if letter and exponent in terms:
            raise InputError(f"the polynomial has two terms of degree {describe_number(exponent)}")
        terms[exponent] = terms.get(exponent, 0) + evaluate(sign + (coefficient or "1"))
    return terms
