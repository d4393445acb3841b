"""Takes the text of a binary field or ring apart: its sizes, its polynomials and its other words.

Papers, Sage, Magma and prose wrap the same two facts in many ways. So the facts are cut out, and
whatever is left must be punctuation or words that change nothing.
"""

import re
from dataclasses import dataclass

from limbsmith.errors import InputError
from limbsmith.fields.parser.polynomials import INTEGER, LETTER, Terms, take_polynomials
from limbsmith.fields.parser.refusals import needs_modulus, unreadable_quotient
from limbsmith.fields.parser.statements import unbracketed

_MARK = "\0"
_INSIDE = r"(?:[^()]|\((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+\))"
_ARGUMENT = rf"(?:(?!,(?!\d{{3}}\b)){_INSIDE})++"
_DEGREE = r"(?:\^(?P<degree>\d+|\(\d+\)))?"
_GALOIS = r"(?<![\w])(?:GF|FF?|FiniteField|GaloisField)"
_RESIDUES = r"(?<![\w])(?:ZZ?|Zmod|Integers|IntegerModRing|ResidueClassRing|IntegerRing)"
# The brackets of a call stay in the text, for they may hold more arguments.
_FIELDS = (
    re.compile(rf"{_GALOIS} ?\((?P<size>\d+), ?(?P<degree>\d+)(?=[,)])", re.IGNORECASE),
    re.compile(rf"{_GALOIS} ?\((?P<size>(?!{LETTER}\)=){_ARGUMENT})(?=,)", re.IGNORECASE),
    re.compile(rf"{_GALOIS} ?_?\((?P<size>(?!{LETTER}\)){_ARGUMENT})\){_DEGREE}", re.IGNORECASE),
    re.compile(rf"(?<!\w)(?:GF[_ ]?|F_|F(?=\d+[\[^])|(?<=over )F)(?P<size>\d++){_DEGREE}"),
)
_RESIDUE_RINGS = (
    re.compile(rf"{_RESIDUES} ?[_/]?\((?P<size>{_ARGUMENT})\)(?: ?ZZ?\b)?"),
    re.compile(rf"(?<!\w)ZZ?[_/]?(?P<size>{INTEGER})(?:[ *]?ZZ?\b)?"),
)
_MODULO = (
    re.compile(rf"\b(?:mod(?:ulo)?|characteristic) ?(?P<size>(?>{INTEGER}))(?![\w*^+-])", re.I),
    re.compile(rf"(?<=[(<])(?P<size>{INTEGER}), ?(?={_MARK})"),
    re.compile(rf"(?<={_MARK}), ?(?P<size>{INTEGER})(?=[)>])"),
    re.compile(r"(?<![\w-])(?!(?:ZZ?|\w)\[)(?P<size>[A-Za-z][\w-]++)(?=\[\w\])"),
    re.compile(r"(?<=\bover )(?:the )?(?!ZZ\b)(?P<size>[A-Za-z][\w-]++)"),
)
_BINDING = re.compile(
    rf"(?<![\w^*+-])({LETTER}) ?:?= ?((?>{INTEGER}))(?=$|[,;\n)]|\.(?!\d)| [A-Za-z]{{2}})"
)
_LABEL = re.compile(r"(?<![\w^*+-])([^\W\d]\w*+)(?:_?\(\w+\)|/\w+|\.?<\w+>|\.)? ?:?=")
_VARIABLE = re.compile(rf"""\[{LETTER}?\]|(?<=[,=\[]) ?(["']){LETTER}+\1|\b{LETTER}\({LETTER}\)""")
_FILLER = re.compile(
    r"the|an?|and|with|where|for|over|in|of|by|is|let|be|using|defined|mod(?:ulo|ulus)?|finite"
    r"|binary|galois|extension|ext|field|ring|basis|irreducible|reduction|reducing|primitive"
    r"|poly(?:nomials?)?|irreducible_poly|polynomialring|quo(?:tient)?(?:_?ring)?|ideal|names?"
    r"|coefficients|sage|var|gen",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Pieces:
    """`fields` are the sizes in `GF(q)`, and `moduli` those in `Z/q` or `mod q`."""

    fields: list[str]
    moduli: list[str]
    polynomials: list[Terms]
    rest: str


def has_polynomial(text: str) -> bool:
    power = r" ?(?:\^|\*\*) ?[\w(]"
    return bool(
        re.search(rf"(?<!\w){LETTER}{power}|\d[xXtz]{power}|\[{LETTER}\] ?/|\)\[{LETTER}?\]", text)
    )


def field_sizes(text: str) -> list[str]:
    """What stands for q in each `GF(q)` or `F_q`."""
    return _take_sizes(_normalised(text), _FIELDS)[0]


def base_and_exponent(size: str) -> tuple[str, str]:
    """Splits a size that is written as one power, whose value may be too large to work out."""
    power = re.fullmatch(rf"(\w+|\({_INSIDE}*+\))\^(\w+|\({_INSIDE}*+\))", size)
    return (power[1], power[2]) if power else (size, "1")


def pieces(text: str) -> Pieces:
    text = _normalised(text)
    if lost := re.search(r"(?<!\w)([xXtz])(\d+)(?=[-+])", text):
        raise InputError(
            f"the polynomial's powers seem lost; did you mean {lost[1]}^{lost[2][:20]}?"
        )
    fields, text = _take_sizes(text, _FIELDS)
    residues, text = _take_sizes(text, _RESIDUE_RINGS)
    moduli, text = _take_sizes(text, _MODULO[:1] if has_polynomial(text) else ())
    polynomials, text = take_polynomials(text, _MARK)
    others, text = _take_sizes(text, _MODULO[1:] if polynomials else ())
    rest = _rest(text, has_modulus=bool(moduli or others))
    return Pieces(fields, residues + moduli + others, polynomials, rest)


def _normalised(text: str) -> str:
    text = re.sub(r"\s?([-+*^/]|<<)\s?", r"\1", text.replace("**", "^"))
    text = re.sub(r"(?<=[(\[])\s|\s(?=[)\],\[])", "", text)
    text = re.sub(r"(?<![\w,])\d{1,3}(?:,\d{3})+(?=\)\[|$)", lambda m: m[0].replace(",", ""), text)
    text = re.sub(r"\b(GF|F|Z)([pq])\b", r"\1_\2", text)
    values = _BINDING.findall(text)
    if len(dict(values)) != len(set(values)):
        raise unreadable_quotient("a letter is given two values")
    bound = _BINDING.sub(" ", text)
    for letter, value in dict(values).items():
        number = value if value.isdigit() else f"({value})"
        bound, uses = re.subn(rf"(?<![^\W_]){letter}(?=Z?\b)", number, bound)
        if not uses or len(bound) > 2 * len(text) + 100:
            return text
    return bound


def _take_sizes(text: str, patterns: tuple[re.Pattern[str], ...]) -> tuple[list[str], str]:
    sizes = []

    def take(found: re.Match[str]) -> str:
        size, degree = unbracketed(found["size"].strip()), found.groupdict().get("degree")
        sizes.append(f"({size})^{degree}" if degree else size)
        return " "

    for pattern in patterns:
        text = pattern.sub(take, text)
    return sizes, text


def _rest(text: str, *, has_modulus: bool) -> str:
    """What is left without labels, variables, punctuation and words that change nothing."""
    if re.search(rf"{_MARK}\)? ?\(?(?:{_MARK}|{LETTER}\))", text):
        raise unreadable_quotient("the polynomial must be multiplied out")
    if not has_modulus and re.search(r"\bZZ?\b(?! ?=)", text):
        raise needs_modulus()
    labels = {*_LABEL.findall(text), "Z", "ZZ"}
    text = _VARIABLE.sub(" ", _LABEL.sub(" ", text))
    words = re.sub(rf"""[{_MARK}()\[\]<>|/.,;:="']""", " ", text).split()
    return " ".join(word for word in words if word not in labels and not _FILLER.fullmatch(word))
