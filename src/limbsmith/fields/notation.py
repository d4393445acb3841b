"""Rewrites the ways people type a modulus (code, LaTeX, HTML, Unicode) as plain arithmetic."""

import re
import unicodedata

_SUPERSCRIPTS = "\u2070\u00b9\u00b2\u00b3\u2074\u2075\u2076\u2077\u2078\u2079"
_SIGNS = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u00b7\u00d7\u2217\u22c5", "*")
    | dict.fromkeys("\ufeff\u200b$`", "")
)
_MARKUP = (
    (r"<sup>([^<]*)</sup>", r"^(\1)"),
    (r"&minus;|&ndash;", "-"),
    (r"\\(?:cdot|times)", "*"),
    (r"&nbsp;|\\[,;! ]|\\[()\[\]]|\\left|\\right", " "),
    (r"\\(?:mathbb|mathbf|mathrm|text|operatorname)\s*\{\s*(\w+)\s*\}", r"\1"),
    (r"\*\*", "^"),
    (r"\{", "("),
    (r"\}", ")"),
)
_FIELD_OF = re.compile(r"(?:GF|F)\s*_?\s*(\(.*\))", re.IGNORECASE | re.DOTALL)


def plain_text(text: str) -> str:
    """The text without markup, comments, a leading `p =` or a surrounding `GF(...)`."""
    text = re.sub(f"[{_SUPERSCRIPTS}]+", r"^(\g<0>)", text)
    text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    text = re.sub(r"#.*", "", text)
    for pattern, replacement in _MARKUP:
        text = re.sub(pattern, replacement, text)
    text = re.sub(r"^\s*[A-Za-z]\w*\s*:?=", "", text).strip()
    text = re.sub(r"[.,;]$", "", text).strip()
    wrapped = _FIELD_OF.fullmatch(text)
    return wrapped[1] if wrapped else text


def plain_number(text: str) -> int | None:
    """The value of a text that is one number: decimal or hex, perhaps wrapped or in groups."""
    if re.fullmatch(r"[0-9]{1,3}(,\s*[0-9]{3})+", text):
        text = text.replace(",", "")
    digits = re.sub(r"[\s_:]", "", text)
    if re.fullmatch(r"[0-9]+", digits) and ":" not in text:
        return int(digits)
    if re.fullmatch(r"0[xX][0-9a-fA-F]+|[0-9a-fA-F]{8,}", digits):
        return int(digits, 16)
    return None
