"""Reads one written number: its base, its groups of digits and its suffix."""

import re

from limbsmith.errors import InputError
from limbsmith.fields.catalogue import NAMED_PRIMES
from limbsmith.fields.parser.refusals import limb_list, unreadable

# A lone u before a power is the variable of a polynomial, as in 36u^4.
SUFFIX = (
    r"(?:_?(?:[ui](?:8|16|32|64|128|256|512|size)|ui64|u?wb|u?ll?|ll?u|u(?!\^)|n)"
    r"|_(?:cppui\d*|mpz))(?![a-z0-9])"
)
# No 64-bit limb is this long in decimal or hex, so such a group is a line of a wrapped number.
LINE_DIGITS = 21

_NUMERAL = re.compile(
    rf"""(?P<prefix> 0x | 0o | 0b(?=[01_'\s]+(?:{SUFFIX})?$) | \d+'h | 16\# )? [\s_]?
    (?P<digits> [0-9a-f]+ (?:(?:[_'\s]|\s?[,.:]\s?)[0-9a-f]+)* )
    (?: {SUFFIX} | (?P<h>h) | _\((?P<base>2|8|10|16)\) )?""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_PREFIXES = {"0o": 8, "0b": 2}


def is_bare_hex(text: str) -> bool:
    """Whether the text is enough hex digits to be a number rather than a word."""
    return bool(re.fullmatch(r"[0-9a-fA-F]{8,}", re.sub(r"[\s_:]", "", text)))


def numeral(text: str) -> int | None:
    """The value of a text that is one number, or None if it is something else."""
    found = _NUMERAL.fullmatch(text)
    if found is None:
        return None
    digits = re.sub(r"[\W_]", "", found["digits"])
    base = _stated_base(found)
    if base is None and not digits.isdigit() and not is_bare_hex(digits):
        return None
    unmarked = base is None
    base = base or (16 if ":" in found["digits"] or not digits.isdigit() else 10)
    if unmarked and base == 10 and int(digits, 16) in NAMED_PRIMES:
        base = 16
    _check_groups(found["digits"], base)
    if any(int(digit, 16) >= base for digit in digits):
        raise unreadable(f"{text[:20]!r} has a digit that base {base} lacks")
    if unmarked and base == 10:
        _check_surely_decimal(found["digits"])
    value = int(digits, base)
    if base == 16 and value not in NAMED_PRIMES and _reversed(digits) in NAMED_PRIMES:
        raise InputError("the bytes are a known prime in little-endian order: reverse them")
    return value


def _stated_base(found: re.Match[str]) -> int | None:
    bases = {16} if found["h"] else {int(found["base"])} if found["base"] else set()
    if found["prefix"]:
        bases.add(_PREFIXES.get(found["prefix"].lower(), 16))
    if len(bases) > 1:
        raise unreadable("a number is marked with two different bases")
    return bases.pop() if bases else None


def _reversed(digits: str) -> int:
    return 0 if len(digits) % 2 else int.from_bytes(bytes.fromhex(digits), "little")


def _check_surely_decimal(written: str) -> None:
    groups = written.split()
    if written[0] == "0" and len(written) > 1:
        raise InputError(
            f"the leading zero of {written[:20]!r} is ambiguous: "
            "drop it for decimal, or write 0x for hex or 0o for octal"
        )
    if len(groups) > 1 and {len(group) for group in groups} == {8}:
        raise InputError(
            "groups of eight digits are ambiguous: join them for decimal, or write 0x for hex"
        )


def _check_groups(written: str, base: int) -> None:
    """Refuses separators that might part several numbers, and not the digits of one."""
    if ":" in written:
        if not re.fullmatch(r"\w\w?(?:(?:\s?:\s?|\n)\w\w)+", written):
            raise unreadable("colons must part pairs of hex digits")
    elif "," in written:
        thousands = re.fullmatch(r"\d{1,3}(?:,\d{3})+", re.sub(r"\s", "", written))
        if base != 10 or not thousands or written.count(", ") == written.count(","):
            raise limb_list()
    elif "." in written:
        if base != 10 or not re.fullmatch(r"\d{1,3}(?:\.\s?\d{3}){2,}", written):
            raise unreadable("it has a decimal point")
    else:
        written = re.sub(r"[_']", "", written)
        *full_lines, _ = written.split("\n")
        wrapped = all(len(line) >= 8 for line in full_lines)
        if not (_regular(written, base) or (wrapped and _regular(written.replace("\n", ""), base))):
            raise InputError(
                "the groups of digits are uneven, like a list of limbs or a lost sign: "
                "write the number in one piece"
            )


def _regular(written: str, base: int) -> bool:
    """Whether the groups are lines, or of one width but for a shorter one at either end."""
    widths = [len(group) for group in written.split()]
    width, first, inner, last = max(widths), widths[0], widths[1:-1], widths[-1]
    if len(widths) == 1 or min(inner, default=width) >= LINE_DIGITS:
        return True
    if width < (3 if base == 10 else 2) or set(inner) - {width}:
        return False
    return last == width or (first == width and (bool(inner) or width >= 16))
