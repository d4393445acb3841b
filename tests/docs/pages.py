"""Reads a Markdown page: its fenced blocks, its links and its anchors."""

import re
import textwrap
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "hardware/README.md"])

_FENCE = re.compile(r"^( *)(`{3,}|~{3,})([^\n]*)\n(.*?)^\1\2 *$", re.MULTILINE | re.DOTALL)
_INFO = re.compile(r'(\w+)(?: title="([\w./-]+)")?')
_UNTITLED = {"sh", "python", "pycon", "c", "text"}
_TITLED = {"sh", "python", "c", "cpp", "cmake", "make", "ini", "json", "toml", "text"}
_SPAN = re.compile(r"`([^`]+)`")
_LINK = re.compile(r'\]\(([^)\s]+)\)|^\[[^\]]+\]: +(\S+)|(?:src|srcset)="([^"]+)"', re.MULTILINE)


class PageError(Exception):
    def __init__(self, page, line, message):
        super().__init__(f"{page.name}:{line}: {message}")


@dataclass(frozen=True)
class Block:
    line: int
    language: str
    title: str | None
    text: str


def _line_of(match):
    return match.string.count("\n", 0, match.start()) + 1


def prose(page):
    """The page with its blocks blanked, line for line."""
    return _FENCE.sub(lambda match: "\n" * match[0].count("\n"), page.read_text())


def blocks(page):
    """Refuses whatever looks like an example and would not be run."""
    if stray := re.search(r"^ *(```|~~~)|(?<=\n\n) {4}", prose(page), re.MULTILINE):
        raise PageError(page, _line_of(stray), "a block must be fenced at both ends")
    found = []
    for match in _FENCE.finditer(page.read_text()):
        info = _INFO.fullmatch(match[3].strip())
        if not info or info[1] not in (_TITLED if info[2] else _UNTITLED):
            raise PageError(page, _line_of(match), f"no way to run a block of {match[3]!r}")
        found.append(Block(_line_of(match), info[1], info[2], textwrap.dedent(match[4])))
    for index, block in enumerate(found):
        if block.title and not any(_uses(later, block.title) for later in found[index + 1 :]):
            raise PageError(page, block.line, f"no later block uses {block.title}")
    return found


def _uses(block, title):
    file = Path(title)
    implied = {"CMakeLists.txt": "cmake", "Makefile": "make"}.get(file.name)
    names = (file.name, implied or f"import {file.stem}", f"from {file.stem} ")
    return block.language != "text" and any(name in block.text for name in names)


def spans(page):
    """The code that stands inside sentences and tables."""
    return [" ".join(span.split()) for span in _SPAN.findall(prose(page))]


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ +(.+)$", prose(page), re.MULTILINE)
    plain = (re.sub(r"\]\([^)]*\)|[^\w -]", "", heading.lower()) for heading in headings)
    counts = Counter(text.replace(" ", "-") for text in plain)
    return {f"{name}-{i}" if i else name for name, count in counts.items() for i in range(count)}


def links(page):
    """The relative links, each as a file and an anchor that may be empty."""
    written = ("".join(groups) for groups in _LINK.findall(_SPAN.sub("", prose(page))))
    parts = (unquote(link).partition("#") for link in written if not re.match(r"\w+:", link))
    return [((page.parent / file).resolve() if file else page, anchor) for file, _, anchor in parts]


def broken_links(page):
    return [
        f"{file.name}#{anchor}" if anchor else file.name
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
