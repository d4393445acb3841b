"""Rewrites typeset text (Unicode, HTML, LaTeX, Markdown) as plain characters.

A superscript becomes `^(...)` and a subscript `_(...)`. What has no sure meaning is left in
place, for a later stage to refuse.
"""

import html
import re
import unicodedata
from itertools import groupby

_SIGNS = str.maketrans(
    dict.fromkeys("\u02d7\u2010\u2011\u2012\u2013\u2014\u2015\u2212\u2796\ufe58\ufe63", "-")
    | dict.fromkeys("\u00b7\u00d7\u2022\u2062\u2217\u2219\u22c5\u2715\u2a2f", "*")
    | dict.fromkeys("\u02c6\u2191\u2227\u2303", "^")
    | dict.fromkeys("\u2018\u2019\u02bc", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u00ab\u00bb", '"')
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\u2061\ufeff", "")
    | dict.fromkeys("\u2026\u22ef", "...")
    | dict.fromkeys("\u2254\u225c\u225d", "=")
    | dict.fromkeys("\u27e8\u2329\u3008", "(")
    | dict.fromkeys("\u27e9\u232a\u3009", ")")
    | dict.fromkeys("\u2245\u2243", "=")
    | {"\u226a": "<<", "\u2215": "/", "\u3002": ".", "\u3001": ",", "\u2795": "+"}
)
# Other compatibility forms, such as circled digits and fractions, would turn into wrong digits.
_SAME_MEANING = ("<wide>", "<font>", "<small>", "<super>", "<sub>")
_SCRIPTS = {"<super>": "^", "<sub>": "_"}

_TAGS = "a|b|i|p|em|strong|span|div|code|pre|tt|var|td|wbr|math|mrow|m[nio]"
_HTML = (
    (r"<msup>\s?<mn>(\d+)</mn>\s?<mn>(\d+)</mn>\s?</msup>", r"\1^(\2)"),
    (rf"</?(?:{_TAGS})\b(?! ?[-+*^|])[^<>]*>", ""),
    (r"<br ?/?>", "\n"),
    (r"<sup\b[^<>]*>([^<>]*)</sup>", r"^(\1)"),
    (r"<sub\b[^<>]*>([^<>]*)</sub>", r"_(\1)"),
)
_FONTS = r"math(?:bb|bf|rm|tt|sf|it|cal)|text(?:tt|rm|bf|sf|it)?|operatorname|ensuremath|mbox|num"
_LATEX = (
    (r"\\\\(?:\s?&)?|\\\n", "\n"),
    (r"\\(?:begin|end)\{(?:equation|align|aligned|math|displaymath|split|multline)\*?\}", " "),
    (r"\\(?:left|right|[bB]igg?[lr]?|displaystyle|textstyle|allowbreak|rm|bf|tt)(?![a-zA-Z])", ""),
    (r"\\[,;:> ]|\\[()\[\]]|\\q?quad\b|&(?=\s?=)", " "),
    (r"\\!|\{\}", ""),
    (r"\\(?:cdot|times|ast)(?![a-zA-Z])", "*"),
    (r"\\[lc]?dots", "..."),
    (r"\\ll(?![a-zA-Z])", "<<"),
    (r"\\ell(?![a-zA-Z])", "l"),
    (r"\\(?:coloneqq?|cong|simeq)", "="),
    (r"\\langle", "("),
    (r"\\rangle", ")"),
    (r"\\(alpha|beta|gamma|zeta|theta|xi|omega)(?![a-zA-Z])", "x"),
    (r"\\_", "_"),
    (r"\\[bp]?mod(?![a-zA-Z])", " mod "),
    (r"\\textsuperscript", "^"),
    (r"\{([,+=-])\}", r"\1"),
    (rf"\\(?:{_FONTS})\s?\{{([^{{}}]*)\}}", r"\1"),
    (rf"\\(?:{_FONTS})(?![a-zA-Z])|\\(?=(?:GF|FF?|ZZ?)(?![a-zA-Z]))", ""),
    (r"\\[dt]?frac\s?(\{(?:[^{}]|\{[^{}]*\})*\})\s?(\{(?:[^{}]|\{[^{}]*\})*\})", r"(\1/\2)"),
    (r"\$\$?([^$]+)\$\$?", r"\1"),
)
_MARKDOWN = (
    (r"^```[\w+]*\n|`", ""),
    (r"^>{1,3} ", ""),
    (r"^\| ?([^|]+)\|([^|]+)\|$", r"\1=\2"),
    (r"^(\*\*?|__)(?=\S)(.*\S)\1([.,;]?)$", r"\2\3"),
)


def plain_text(text: str) -> str:
    """The text without markup, each run of white space being one space or one line break."""
    text = _rewritten(_plain_characters(text), _HTML)
    text = _plain_characters(re.sub(r"&#?\w{1,16};", lambda m: html.unescape(m[0]), text))
    if re.search(r"[$\\]|\^\{", text):
        text = text.replace("~", " ")
    text = _rewritten(_rewritten(text, _LATEX), _MARKDOWN)
    return tidy(text.replace("{", "(").replace("}", ")"))


def tidy(text: str) -> str:
    """Shrinks white space, which also keeps the patterns of later stages from backtracking."""
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


def _rewritten(text: str, rules: tuple[tuple[str, str], ...]) -> str:
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE if rules is _HTML else 0)
    return tidy(text)


def _form(character: str) -> str:
    return unicodedata.decomposition(character).partition(" ")[0]


def _plain_characters(text: str) -> str:
    pieces = []
    for script, run in groupby(text.translate(_SIGNS), lambda c: _SCRIPTS.get(_form(c))):
        plain = "".join(map(_plain_character, run))
        pieces.append(f"{script}({plain})" if script else plain)
    return tidy("".join(pieces).translate(_SIGNS))


def _plain_character(character: str) -> str:
    if character.isdecimal():
        return str(int(character))
    ligature = "\ufb00" <= character <= "\ufb04"  # a PDF sets the ff of a hex number as one
    if ligature or _form(character) in _SAME_MEANING:
        return unicodedata.normalize("NFKC", character)
    return character
