"""Reads the library's C, and follows its includes down every branch of every conditional."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

COMMENT = r"/\*[\s\S]*?\*/|//[^\n]*"
LITERAL = r"\"(?:\\.|[^\"\\\n])*\"|'(?:\\.|[^'\\\n])*'"
CONDITIONALS = ("if", "ifdef", "ifndef", "elif", "else", "endif")
_DIRECTIVE = re.compile(
    rf"{COMMENT}|{LITERAL}|^[ \t]*#[ \t]*(\w+)((?:\\\n|{COMMENT}|{LITERAL}|.)*)\n", re.MULTILINE
)
_TOKEN = re.compile(rf"{COMMENT}|({LITERAL}|\w+|##|\.\.\.|[^\s\\])")
_INCLUDED_FROM = ("include", "src", "generated")


class AmalgamationError(Exception):
    """Its message is for the user."""


def tokens(text: str) -> list[str]:
    return [token for token in _TOKEN.findall(text) if token]


@dataclass(frozen=True)
class Piece:
    """One directive with what follows its name, or all the code between two."""

    text: str
    directive: str = ""
    argument: str = ""

    @property
    def subject(self) -> str:
        return tokens(self.argument)[0]


@dataclass(frozen=True, eq=False)
class File:
    """`name` is its path within the library."""

    name: str
    text: str

    @cached_property
    def pieces(self) -> list[Piece]:
        found, start = [], 0
        for match in _DIRECTIVE.finditer(self.text):
            if match[1]:
                found += [Piece(self.text[start : match.start()]), Piece(*match.group(0, 1, 2))]
                start = match.end()
        return [piece for piece in (*found, Piece(self.text[start:])) if piece.text]

    @cached_property
    def guard(self) -> tuple[Piece, ...]:
        """The three directives of its include guard, if it has one."""
        found = [piece for piece in self.pieces if piece.directive]
        if [piece.directive for piece in found[:2]] != ["ifndef", "define"]:
            return ()
        return (*found[:2], found[-1]) if found[0].subject == found[1].subject else ()

    @cached_property
    def body(self) -> list[Piece]:
        return [piece for piece in self.pieces if all(piece is not each for each in self.guard)]

    @cached_property
    def macros(self) -> set[str]:
        return {piece.subject for piece in self.body if piece.directive == "define"}


class Library:
    """A unit is a .c file. A shared header means the same in every unit, so it is printed once."""

    def __init__(self, folder: Path) -> None:
        paths = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*.[ch]")}
        self.files = {name: File(name, paths[name].read_text("utf-8")) for name in sorted(paths)}
        self.units = [file for file in self.files.values() if file.name.endswith(".c")]
        self.header = self.files["include/limbsmith.h"]
        self._macros = {name for file in self.files.values() for name in file.macros}
        self._shared: dict[File, bool] = {}

    def stand_in(self, header: str) -> File | None:
        """What a freestanding build has in place of a header."""
        return self.files.get(f"freestanding/{Path(header).name}")

    def is_shared(self, file: File) -> bool:
        if file not in self._shared:
            self._shared[file] = bool(file.guard) and self._is_self_contained(file)
        return self._shared[file]

    def flatten(self, root: File) -> list[tuple[File, Piece]]:
        """Its pieces, with those of the library's headers in place of each include."""
        return list(_Flattening(self).pieces(root))

    def resolve(self, includer: File, name: str) -> File:
        for folder in (includer.name.rpartition("/")[0], *_INCLUDED_FROM):
            if file := self.files.get(f"{folder}/{name}"):
                return file
        raise AmalgamationError(f"{includer.name} includes {name}, which is not in the library")

    def _is_self_contained(self, header: File) -> bool:
        """Whether it includes only shared headers, and tests no macro that an includer may set."""
        arguments = [p.argument.strip() for p in header.body if p.directive == "include"]
        if any(each[0] not in '<"' for each in arguments):
            return False
        included = (self.resolve(header, tokens(a)[0][1:-1]) for a in arguments if a[0] == '"')
        if not all(map(self.is_shared, included)):
            return False
        tests = (piece.argument for piece in header.body if piece.directive in CONDITIONALS)
        own = {piece.subject for _, piece in self.flatten(header) if piece.directive == "define"}
        return self._macros.intersection(tokens(" ".join(tests))) <= own


class _Flattening:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._strings: dict[str, str] = {}
        self._branches: list[object] = []
        self._included: list[tuple[File, list[object]]] = []

    def pieces(self, file: File) -> Iterator[tuple[File, Piece]]:
        for piece in file.pieces:
            if all(piece is not each for each in file.guard):
                self._follow(piece)
            if piece.directive != "include" or piece.subject == "<":
                yield file, piece
                continue
            name = self._strings.get(piece.subject, piece.subject)
            header = self._library.resolve(file, name.strip('"'))
            if not (header.guard and self._is_surely_included(header)):
                self._included.append((header, list(self._branches)))
                yield from self.pieces(header)

    def _follow(self, piece: Piece) -> None:
        if piece.directive in ("elif", "else", "endif"):
            self._branches.pop()
        if piece.directive in CONDITIONALS[:-1]:
            self._branches.append(object())
        if piece.directive == "define":
            self._strings[piece.subject] = tokens(piece.argument)[-1]

    def _is_surely_included(self, header: File) -> bool:
        return any(
            file is header and branches == self._branches[: len(branches)]
            for file, branches in self._included
        )
