"""Finds what a unit or a shared header declares at file scope, and what it mentions."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from amalgamate.files import File, Library, tokens
from amalgamate.macros import Macros

_DECORATIONS = ("__attribute__", "__asm__", "_Alignas", "_Pragma", "_Static_assert")
_TAGGED = ("struct", "union", "enum")
_CLOSING = {"(": ")", "[": "]", "{": "}"}
# Most of the library is the bodies of generated functions and tables, which use no other file.
_GENERATED_BODY = re.compile(r"(^| = )\{\n(?:[^}\n].*\n|\n)*\}", re.MULTILINE)


@dataclass
class Names:
    """`private` has no linkage or an internal one; a tag among them is written "tag NAME".
    `defined` has external linkage, as have `prototypes` and `variables`, which are only declared.
    `mentioned` is whatever is used and not defined."""

    private: set[str] = field(default_factory=set)
    defined: set[str] = field(default_factory=set)
    prototypes: set[str] = field(default_factory=set)
    variables: set[str] = field(default_factory=set)
    mentioned: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class _Group:
    """What stands between two brackets."""

    bracket: str
    items: list[str | _Group]


@cache
def scan(library: Library, root: File) -> Names:
    """For every architecture at once. The shared headers that it includes do not count."""
    macros, names, code = Macros(), Names(), []
    for file, piece in library.flatten(root):
        macros.follow(piece)
        if not piece.directive and (file is root or not library.is_shared(file)):
            is_generated = file.name.startswith("generated/")
            written = tokens(
                _GENERATED_BODY.sub(r"\1{}", piece.text) if is_generated else piece.text
            )
            names.mentioned.update(written)
            code += macros.expand(written)
    for declaration in _declarations(_nest(iter(code))):
        _note(declaration, names)
    counts, declared = Counter(code), names.prototypes | names.variables
    names.mentioned.update(counts)
    names.mentioned -= names.defined | {name for name in declared if counts[name] == 1}
    return names


def _nest(code: Iterator[str], closing: str = "") -> list[str | _Group]:
    items: list[str | _Group] = []
    for token in code:
        if token == closing:
            break
        item = _Group(token, _nest(code, _CLOSING[token])) if token in _CLOSING else token
        if token == "(" and items and items[-1] in _DECORATIONS:
            items.pop()
        elif isinstance(item, _Group) and items[-2:] == ["extern", '"C"']:
            items[-2:] = item.items
        else:
            items.append(item)
    return items


def _opens(item: str | _Group, brackets: str) -> bool:
    return isinstance(item, _Group) and item.bracket in brackets


def _split(items: list[str | _Group], separator: str) -> Iterator[list[str | _Group]]:
    ends = [i for i, item in enumerate(items) if item == separator]
    for start, end in zip([-1, *ends], [*ends, len(items)], strict=True):
        if end > start + 1:
            yield items[start + 1 : end]


def _declarations(items: list[str | _Group]) -> Iterator[list[str | _Group]]:
    """A function's definition comes with `=` for its body."""
    ended: list[str | _Group] = []
    for item in items:
        is_body = _opens(item, "{") and _opens(ended[-1], "(")
        ended += ["=", ";"] if is_body else [item]
    return _split(ended, ";")


def _note_types(items: list[str | _Group], names: Names) -> list[str | _Group]:
    """Returns the rest of the declaration."""
    start = next((i for i, item in enumerate(items) if item in _TAGGED), None)
    if start is None or "=" in items[:start]:
        return items
    end = start + 1 + isinstance(items[start + 1], str)
    body = items[end] if end < len(items) else ""
    if not (isinstance(body, _Group) and body.bracket == "{"):
        return items[:start] + items[end:]
    names.private.update(f"tag {tag}" for tag in items[start + 1 : end])
    if items[start] == "enum":
        names.private.update(str(constant[0]) for constant in _split(body.items, ","))
    else:
        for member in _split(body.items, ";"):
            _note_types(member, names)
    return items[:start] + items[end + 1 :]


def _declared(items: list[str | _Group]) -> tuple[str, bool]:
    """The name in a declarator, and whether it is a function's."""
    for i, item in enumerate(items):
        if isinstance(item, _Group) and item.bracket == "(" and item.items[:1] == ["*"]:
            return _declared(item.items)
        if item == "=" or isinstance(item, _Group):
            return str(items[i - 1]), _opens(item, "(")
    return str(items[-1]), False


def _note(declaration: list[str | _Group], names: Names) -> None:
    rest = _note_types(declaration, names)
    for declarator in _split(rest, ","):
        name, is_function = _declared(declarator)
        if "static" in rest or "typedef" in rest:
            names.private.add(name)
        elif is_function and "=" not in declarator:
            names.prototypes.add(name)
        else:
            (names.variables if "extern" in rest else names.defined).add(name)
