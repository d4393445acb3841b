"""Finds the value in a line of source code or prose: no comments, label, quotes or constructor."""

import re

from limbsmith.fields.parser.names import is_name, looks_like_name
from limbsmith.fields.parser.notation import tidy
from limbsmith.fields.parser.numerals import is_bare_hex

_COMMENT = re.compile(
    r"""/\*(?s:.*?)\*/ | \(\*\ (?s:.*?)\*\)
    | (?<![\d)])\#.* | \#\ ?[A-Za-z].*                # 31# + 1 is a primorial
    | (?:^|(?<=[;,]))\ ?//.* | //(?!\ ?[\d(]).*
    | //(?=.*\b[A-Za-z]{3}).*                         # // 3 may divide
    | (?<!\S)(?:--|%)\ ?[A-Za-z]{3}.*""",
    re.VERBOSE | re.MULTILINE,
)
_LABEL = re.compile(
    r"""(?:[^\W\d]|["'])"""
    r"""(?:[\w\s.,:&()\[\]"']|<\w+>|;(?= \d+\])|(?<=\ )\*|\*(?=\ [A-Za-z]))*"""
)
_COLON_LABEL = re.compile(r"""(?![0-9a-fA-F]{2}:)["']?([^\W\d][\w ()-]*)["']? ?:(?!:)\s?(?=\S)""")
_PROSE_LABEL = re.compile(
    r"""([a-z][a-z ]*?) (?: \ (?:is|be|equals)\s
    | (?:(?<=prime)|(?<=modulus)|(?<=order)|(?<=\bp)) \s (?=0x|\d+\s?(?:\^|\*\*)|\d{9}) )""",
    re.VERBOSE | re.IGNORECASE,
)
_CONSTRUCTOR = re.compile(
    r"""(?:new\ |new\(big\.Int\)\.)? (?:\w+(?:\.|::))*
    (?P<name> big_?int(?:eger)? | bn | int | integer | zz | mpz(?:_class|_(?:init_)?set_str)?
        | (?:set|from)_?(?:string|str|dec_str|str_radix) | parse(?:_bytes)? | gmp_init | montfp
        | bn_(?:hex|dec)2bn | (?:big_?)?from_?(?:be_)?hex | hex )
    !? \( \s? (?:&?\w+,\s?)? b?["'] (?P<digits>[^"']*) ["'] \s?
    (?:,\s?(?:base=)?(?P<base>\d\d?)\s?)? \)
    (?:\.unwrap\(\))?""",
    re.VERBOSE | re.IGNORECASE,
)
_FIELD_OF = re.compile(
    r"""(?:GF|FF?|FiniteField|ZZ?|Zmod|Integers) \s?_?\s? (?P<a>\(.*\))
    | (?:GF|F|Z)_ (?P<b>\d+)
    | Z\s?/\s? (?P<c>\(.*\)|\d+) \s?Z?
    | (?:the\ )?(?:integers\ )?mod(?:ulo)?\b\s? (?P<d>.+)""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)


def without_comments(text: str) -> str:
    text = re.sub(r"^# ?define (\w+)\s", r"\1 = ", text, flags=re.MULTILINE)
    text = re.sub(r"^#\[(.*)\]$", r"\1", text, flags=re.MULTILINE)
    return tidy(_COMMENT.sub(" ", text))


def label_and_sides(text: str) -> tuple[str, list[str]]:
    """Splits `p = a = b` into its label, which may be empty, and the sides that claim its value."""
    text = re.sub(r"\s?\(\d+[ -]bits?\)", "", bare(text))
    text = re.sub(r"(?<!\S)(\d+) \((0x[0-9a-f]+)\)$", r"\1 = \2", text)
    remark = re.search(r"(?<=[\d)])\s\(([^()]*)\)$", text)
    if remark and is_name(remark[1]) and not looks_like_name(text):
        text = f"{text[: remark.start()]} = {remark[1]}"
    heading, colon, rest = text.partition(": ")
    if colon and is_name(heading) and "=" in rest:
        text = rest
    first, *others = (side.strip() for side in re.split(r":=|==?(?!\d\d?\)$)|<-", text))
    if others and not is_bare_hex(first) and _LABEL.fullmatch(first) and not is_name(first):
        return first, others
    # p256 = ... names a variable, and it need not hold the prime of P-256.
    if others and is_name(first) and first.isidentifier() and not is_name(others[0]):
        return "", others
    labelled = _COLON_LABEL.match(first) or _PROSE_LABEL.match(first)
    if labelled and not re.search(r"\b[a-z] ?- ?1\b", labelled[1]):
        return labelled[1], [first[labelled.end() :], *others]
    return "", [first, *others]


def bare(text: str) -> str:
    """The text without a final stop, or quotes around the whole of it."""
    text = re.sub(r"(?<![.,;])[.,;]$", "", text.strip()).strip()
    text = re.sub(r"""(?<=\w)(["'])\s?\+?\s?\1(?=\w)""", "\n", text)
    quoted = re.fullmatch(r"""("{3}|["'])(.*)\1""", text, re.DOTALL)
    if quoted and quoted[1] not in quoted[2]:
        text = re.sub(r"(?<![.,;])[.,;]$", "", quoted[2].strip())
    return text.strip()


def unbracketed(text: str) -> str:
    """The text without one pair of brackets around the whole of it."""
    depth = 0
    for position, character in enumerate(text):
        depth += (character == "(") - (character == ")")
        if depth <= 0:
            whole = position == len(text) - 1 and text[0] == "("
            return text[1:-1].strip() if whole else text
    return text


def constructor_argument(text: str) -> str:
    """The digits in a call such as `new BigInteger("7f", 16)`, their base as a subscript."""
    call = _CONSTRUCTOR.fullmatch(text)
    if call is None:
        return text
    base = int(call["base"] or (16 if "hex" in call["name"].lower() else 0))
    return f"{call['digits'].strip()}_({base})" if base else call["digits"].strip()


def field_size(text: str) -> str | None:
    """What stands for q in `GF(q)`, `F_q`, `Z/qZ` or `mod q`."""
    wrapped = _FIELD_OF.fullmatch(text)
    return unbracketed(next(filter(None, wrapped.groups()))) if wrapped else None
