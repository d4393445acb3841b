"""Evaluates integer arithmetic within limits of size and nesting. Nothing is run as code."""

import re

from limbsmith.errors import InputError
from limbsmith.fields.parser.numerals import LINE_DIGITS, SUFFIX, numeral
from limbsmith.fields.parser.refusals import limb_list, unreadable

MAX_VALUE_BITS = 4096
MAX_NESTING = 50

_TYPE = (
    r"(?:_?_?u?int(?:32|64|128|256)?(?:_t|_c)?|unsigned(?: long){0,2}|big(?:int)?|integer|zz|mpz)"
)
_REWRITES = (
    (r"\*\*", "^"),
    (r"//", "/"),
    (rf"\({_TYPE}\)|\b{_TYPE}(?=\()", ""),
    (r"(?<=[\d)])\sx\s(?=[\d(])|(?<=[1-9])x(?=2\^)", "*"),
)
_ONE_GROUP = r"0x[0-9a-f_']+|0[ob][0-9_']+|[0-9][0-9_']*"
_GROUPS = (
    rf"0x[0-9a-f]{{8,}}(?:\s[0-9a-f]+)+|[0-9]{{{LINE_DIGITS},}}(?:\s[0-9]+)+"
    r"|[0-9]{1,3}(?:[ ,][0-9]{3})+"
)
# An exponent or a base is one group, so that 2^216 3^137 is a product.
_TOKEN = re.compile(
    rf"(?<!\^)(?<!\^\s)(?:{_GROUPS})(?!\w|\s?\^)|(?:{_ONE_GROUP})(?:{SUFFIX})?|<<|[a-z]\w*|\S",
    re.IGNORECASE | re.ASCII,
)


def evaluate(text: str) -> int:
    """The value of integers joined by + - * / ^ << and brackets; `2(3 + 4)` multiplies."""
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    return _Reader(_TOKEN.findall(text)).whole()


def limited(value: int) -> int:
    if value.bit_length() > MAX_VALUE_BITS:
        raise _too_large()
    return value


def _too_large() -> InputError:
    return InputError(f"a value in the field is past the size limit of {MAX_VALUE_BITS} bits")


def _raised(base: int, exponent: int) -> int:
    if exponent < 0:
        raise unreadable("an exponent is negative")
    if exponent > MAX_VALUE_BITS or (base.bit_length() - 1) * exponent > MAX_VALUE_BITS:
        raise _too_large()
    return limited(int(base**exponent))


def _is_number(token: str) -> bool:
    return "0" <= token[:1] <= "9"


class _Reader:
    """Recursive descent. Each rule leaves the position after what it read."""

    def __init__(self, tokens: list[str]) -> None:
        self._tokens = tokens
        self._position = 0
        self._depth = 0

    def whole(self) -> int:
        value = self._shift()
        self._expect("")
        return value

    def _peek(self, ahead: int = 0) -> str:
        index = self._position + ahead
        return self._tokens[index] if index < len(self._tokens) else ""

    def _take(self, token: str) -> bool:
        found = self._peek() == token
        self._position += found
        return found

    def _expect(self, token: str) -> None:
        if not self._take(token):
            raise self._unexpected()

    def _unexpected(self) -> InputError:
        token = self._peek()
        if token == ",":
            return limb_list()
        return unreadable(f"unexpected {token[:20]!a}" if token else "it ends too early")

    def _shift(self) -> int:
        """A sum, or a shift. C and Go read `1 << 255 - 19` differently, so it is refused."""
        value, one_term = self._sum()
        if not self._take("<<"):
            return value
        count = self._power()
        if not one_term or self._peek() in ("+", "-", "*", "/"):
            raise InputError(
                "<< beside another operator is ambiguous: add brackets, as in (1 << 255) - 19"
            )
        return limited(value * _raised(2, count))

    def _sum(self) -> tuple[int, bool]:
        """The value, and whether it was a single term."""
        sign = -1 if self._peek() == "-" else 1
        self._position += self._peek() in ("+", "-")
        value, one_term = sign * self._product(), True
        while self._peek() in ("+", "-"):
            sign = -1 if self._peek() == "-" else 1
            self._position += 1
            value, one_term = limited(value + sign * self._product()), False
        return value, one_term

    def _product(self) -> int:
        value = self._power()
        while True:
            if self._take("/"):
                value = self._divided(value)
            elif self._take("*") or self._implies_product():
                value = limited(value * self._power())
            else:
                return value

    def _divided(self, value: int) -> int:
        divisor = self._power()
        if self._implies_product():
            raise InputError("a product after / is ambiguous: add brackets")
        if divisor == 0 or value % divisor:
            raise unreadable("a division is not exact")
        return value // divisor

    def _implies_product(self) -> bool:
        """Whether a factor follows without a sign: a bracket, or a power after a power."""
        if self._peek() == "(":
            if _is_number(self._peek(1)) and self._peek(2) == ")" and self._peek(3) != "^":
                raise InputError(
                    "a number alone in brackets is ambiguous: "
                    "write * for a factor, or drop an equation's number"
                )
            return True
        before = self._tokens[max(self._position - 2, 0) : self._position]
        after_power = before[0] == "^" or before[-1] == ")"
        return after_power and _is_number(self._peek()) and self._peek(1) == "^"

    def _power(self) -> int:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise InputError(f"the field is nested more than {MAX_NESTING} deep")
        value = self._atom()
        if self._take("^"):
            if self._peek() == "-":
                raise unreadable("an exponent is negative")
            value = _raised(value, self._power())
        self._depth -= 1
        return value

    def _atom(self) -> int:
        if self._take("pow"):
            self._expect("(")
            base = self._shift()
            self._expect(",")
            exponent = self._shift()
            self._expect(")")
            return _raised(base, exponent)
        if self._take("("):
            value = self._shift()
            self._expect(")")
            return value
        number = numeral(self._peek()) if _is_number(self._peek()) else None
        if number is None:
            raise self._unexpected()
        self._position += 1
        return limited(number)
