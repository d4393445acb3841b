"""Reads a field from text. The text is parsed, never evaluated as code."""

import difflib
import re

from limbsmith.errors import InputError
from limbsmith.fields.catalogue import AMBIGUOUS_NAMES, NAMED_MODULI, name_key
from limbsmith.fields.notation import plain_number, plain_text
from limbsmith.fields.prime import SUPPORTED, PrimeField, prime_field

MAX_CHARACTERS = 4000
MAX_VALUE_BITS = 4096
MAX_NESTING = 50

_TOKEN = re.compile(r"0[xX][0-9a-fA-F_]*[0-9a-fA-F]|[0-9](?:_?[0-9])*|<<|\S")
_EXAMPLE = "write a prime such as 2^255 - 19, or a name such as curve25519"


def parse_field(text: str) -> PrimeField:
    """The field that the text names, or an InputError that names the cause."""
    modulus = parse_modulus(text)
    try:
        return prime_field(modulus)
    except InputError as error:
        lost_caret = re.fullmatch(r"2([0-9]{2,3})\s*-\s*([0-9]+)", plain_text(text))
        if lost_caret is None:
            raise
        raise InputError(f"{error}; did you mean 2^{lost_caret[1]} - {lost_caret[2]}?") from None


def parse_modulus(text: str) -> int:
    """The integer that the text spells or names, prime or not."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the field is {len(text)} characters long; the limit is {MAX_CHARACTERS}")
    text = plain_text(text)
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the field is over {MAX_CHARACTERS} characters long when written out")
    if not text:
        raise InputError(f"the field is empty: {_EXAMPLE}")
    key = name_key(text)
    if key in NAMED_MODULI:
        return NAMED_MODULI[key]
    if key in AMBIGUOUS_NAMES:
        meanings = " and ".join(AMBIGUOUS_NAMES[key])
        raise InputError(f"two primes go by the name {key}: {meanings}; write out the one you mean")
    number = plain_number(text)
    if number is not None:
        return _limited(number)
    if re.fullmatch(r"[a-z][a-z0-9]*", key):
        near = difflib.get_close_matches(key, NAMED_MODULI, n=1)
        advice = f"did you mean {near[0]}?" if near else _EXAMPLE
        raise InputError(f"no field is named {key[:40]!r}; {advice}")
    if "," in text:
        raise InputError(f"a list of limbs is ambiguous in its order: {_EXAMPLE}")
    if re.search(r"\b[xt]\s*\^|\[[xt]\]", text):
        raise InputError(f"binary fields and rings are unsupported: limbsmith supports {SUPPORTED}")
    return _Reader(text).whole()


def _too_large() -> InputError:
    return InputError(f"a value in the field is past the size limit of {MAX_VALUE_BITS} bits")


def _limited(value: int) -> int:
    if value.bit_length() > MAX_VALUE_BITS:
        raise _too_large()
    return value


class _Reader:
    """Recursive descent over integers, + - * ^ << and brackets; `2(3)` multiplies."""

    def __init__(self, text: str) -> None:
        self._tokens: list[str] = ["", *reversed(_TOKEN.findall(text))]
        self._depth = 0

    def whole(self) -> int:
        value = self._shift()
        self._expect("")
        return value

    def _take(self, token: str) -> bool:
        found = self._tokens[-1] == token
        if found and token:
            self._tokens.pop()
        return found

    def _expect(self, token: str) -> None:
        if not self._take(token):
            raise self._unexpected()

    def _unexpected(self) -> InputError:
        token = self._tokens[-1]
        what = f"unexpected {token[:20]!r}" if token else "it ends too early"
        return InputError(f"cannot read the field: {what}; {_EXAMPLE}")

    def _shift(self) -> int:
        """A sum, or one term shifted: C reads `1 << 255 - 19` as its author seldom meant."""
        value, plain = self._sum()
        if not self._take("<<"):
            return value
        count, plain_count = self._sum()
        if not (plain and plain_count):
            raise InputError("<< beside + or - is ambiguous: add brackets, as in (1 << 255) - 19")
        return _limited(value * self._raised(2, count))

    def _sum(self) -> tuple[int, bool]:
        """The value, and whether it was a single term."""
        value = -self._product() if self._take("-") else self._product()
        plain = True
        while self._tokens[-1] in ("+", "-"):
            sign = 1 if self._tokens.pop() == "+" else -1
            value = _limited(value + sign * self._product())
            plain = False
        return value, plain

    def _product(self) -> int:
        value = self._power()
        while self._take("*") or self._tokens[-1] == "(":
            value = _limited(value * self._power())
        return value

    def _power(self) -> int:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise InputError(f"the field is nested more than {MAX_NESTING} deep")
        value = self._atom()
        if self._take("^"):
            value = self._raised(value, self._power())
        self._depth -= 1
        return value

    def _atom(self) -> int:
        if self._take("("):
            value = self._shift()
            self._expect(")")
            return value
        if not re.match(r"[0-9]", self._tokens[-1]):
            raise self._unexpected()
        digits = self._tokens.pop().replace("_", "")
        return _limited(int(digits, 16 if digits[:2] in ("0x", "0X") else 10))

    @staticmethod
    def _raised(base: int, exponent: int) -> int:
        if exponent < 0:
            raise InputError("cannot read the field: an exponent is negative")
        if exponent > MAX_VALUE_BITS or (base.bit_length() - 1) * exponent > MAX_VALUE_BITS:
            raise _too_large()
        return _limited(int(base**exponent))
