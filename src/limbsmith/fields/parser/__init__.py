"""Reads a field from text. The text is parsed, never evaluated as code."""

import re
from contextlib import suppress

from limbsmith.errors import InputError
from limbsmith.fields.binary import BinaryField
from limbsmith.fields.parser import statements
from limbsmith.fields.parser.arithmetic import evaluate, limited
from limbsmith.fields.parser.ecparam import ecparam_field, is_ecparam
from limbsmith.fields.parser.names import is_name, looks_like_name, named_modulus, named_quotient
from limbsmith.fields.parser.notation import plain_text
from limbsmith.fields.parser.numerals import numeral
from limbsmith.fields.parser.quotients import is_quotient, read_quotient
from limbsmith.fields.parser.refusals import EXAMPLE, agreed, limb_list, unreadable
from limbsmith.fields.prime import PrimeField, is_likely_supported, prime_field
from limbsmith.fields.quotient_catalogue import Quotient
from limbsmith.fields.rings import PolynomialRing
from limbsmith.fields.spelling import describe_number

MAX_CHARACTERS = 4000

_LIMBS = re.compile(r"\[\s?\w+\s?,|\(\s?\w+,\s\w+,|\b0x\w+\s0x", re.IGNORECASE)
_CALL = re.compile(r"(?:pow|big|bigint|u?int\w*|integer|mpz)\(", re.IGNORECASE)
_LOST_CARET = re.compile(r"(?<![\w,])2 ?([1-9][0-9]{1,3})(?=\s?[-+(])")


def parse_any(text: str) -> PrimeField | BinaryField | PolynomialRing:
    """The field or ring that the text names, or an InputError that names the cause."""
    read = _read(text)
    return _prime_field(read, text) if isinstance(read, int) else read


def parse_field(text: str) -> PrimeField:
    """As `parse_any`, where only a prime field will do."""
    return _prime_field(parse_modulus(text), text)


def parse_modulus(text: str) -> int:
    """The integer that the text spells or names, prime or not."""
    read = _read(text)
    if isinstance(read, int):
        return read
    kind = "binary field" if isinstance(read, BinaryField) else "polynomial ring"
    raise InputError(f"{read.brief} is a {kind}, but a prime field is needed here")


def _prime_field(modulus: int, text: str) -> PrimeField:
    meant = _with_carets(text)
    try:
        field = prime_field(modulus)
    except InputError as error:
        meant = meant or _as_hex(text)
        if meant is None:
            raise
        raise InputError(f"{error}; did you mean {meant}?") from None
    if meant:
        raise InputError(f"the field is ambiguous: its powers seem lost; did you mean {meant}?")
    return field


def _read(text: str) -> int | Quotient:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the field is {len(text)} characters long; the limit is {MAX_CHARACTERS}")
    text = plain_text(text)
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the field is over {MAX_CHARACTERS} characters long when written out")
    if is_ecparam(text):
        return ecparam_field(text)
    code = statements.bare(statements.without_comments(text))
    if is_quotient(code, _size):
        return read_quotient(code, _size)
    label, sides = _statement(text)
    if not label and sides == [""]:
        raise InputError(f"the field is empty: {EXAMPLE}")
    for side in sides:
        _refuse_other_objects(side)
    return agreed(_named(side, label) or _value(side, label) for side in sides)


def _named(text: str, label: str) -> Quotient | None:
    return named_quotient(_with_choice(statements.bare(text), label))


def _with_choice(name: str, label: str) -> str:
    """A label may choose the field, as in `order: secp256k1`."""
    chooses = re.search(r"order|scalar|\b(?:f?[nqr]|l)\b", label.replace("_", " ").lower())
    return f"{chooses[0]} {name}" if chooses else name


def _size(text: str) -> int:
    return _value(text, "")


def _statement(text: str) -> tuple[str, list[str]]:
    text = statements.bare(statements.without_comments(text))
    return statements.label_and_sides(statements.unbracketed(text))


def _refuse_other_objects(text: str) -> None:
    if re.search(r"\.\s?\.\s?\.", text):
        raise unreadable("an ellipsis leaves digits out")
    if _LIMBS.search(text):
        raise limb_list()


def _value(text: str, label: str) -> int:
    text = statements.bare(statements.unbracketed(statements.bare(text)))
    size = statements.field_size(text)
    return _number(statements.constructor_argument(text) if size is None else size, label)


def _number(text: str, label: str) -> int:
    number = None if is_name(text) else numeral(text)  # decaf448 is also hex
    if number is not None:
        return limited(number)
    if looks_like_name(text) and not _CALL.match(text):
        return named_modulus(_with_choice(text, label))
    # After // comes a divisor in Python, but in C a comment, which may restate the value.
    code, slashes, comment = text.partition("//")
    if slashes:
        with suppress(InputError):
            return agreed(
                _number(part.strip(), label) for part in (code, comment.replace("//", "/"))
            )
        if not code.rstrip().endswith(")"):
            raise InputError("// before a number is ambiguous: write / to divide, or # to comment")
    return evaluate(text)


def _with_carets(text: str) -> str | None:
    """The prime that the text spells if copying flattened its exponents, as in 2255 - 19."""
    _, (side, *_) = _statement(plain_text(text))
    restored = _LOST_CARET.sub(r"2^\1", side)
    if restored != side and not re.search(r"\^|\*\*|<<", side):
        with suppress(InputError):
            if is_likely_supported(value := _value(restored, "")):
                return describe_number(value)
    return None


def _as_hex(text: str) -> str | None:
    """The text with 0x before it, if it is decimal digits that are a prime only as hex."""
    _, (side, *_) = _statement(plain_text(text))
    digits = "".join(side.split())
    if re.fullmatch(r"[0-9]+", digits) and is_likely_supported(int(digits, 16)):
        return "hex, which needs 0x when it has no letter"
    return None
