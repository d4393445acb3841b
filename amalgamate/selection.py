"""Finds the primitives in the public header, and the files that some of them need."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from amalgamate.files import AmalgamationError, File, Library, tokens
from amalgamate.names import Names, scan


@dataclass(frozen=True)
class Selection:
    """`names` holds the shared headers, each after those that it includes, and then the units."""

    primitives: list[str]
    header: str
    names: dict[File, Names]

    @property
    def units(self) -> list[File]:
        return [file for file in self.names if file.name.endswith(".c")]


def primitives_of(library: Library) -> list[str]:
    """A primitive is whatever has sizes in the header."""
    found = re.findall(r"#define LIMBSMITH_([A-Z0-9]+)_\w*BYTES\b", library.header.text)
    return sorted({name.lower() for name in found})


def select(library: Library, wanted: Sequence[str]) -> Selection:
    """Those primitives and all that they use; or every one, if none is named."""
    known = primitives_of(library)
    if unknown := [name for name in wanted if name not in known]:
        raise AmalgamationError(
            f"no primitive is called {', '.join(unknown)}; choose from {', '.join(known)}"
        )
    names = {unit: scan(library, unit) for unit in library.units}
    definers = {name: unit for unit in names for name in names[unit].defined}
    public = scan(library, library.header).prototypes
    interface = set(tokens(library.header.text))
    chosen, units, headers = set(wanted or known), set[File](), dict[File, Names]()
    needed = {name for name in public if _owners([name], known) <= chosen}
    while new := {definers[name] for name in needed if name in definers} - units:
        units |= new
        for unit in filter(new.__contains__, library.units):
            _add_headers(library, unit, headers)
            needed |= names[unit].mentioned | names[unit].defined
        needed.update(*(headers[each].mentioned for each in headers if each is not library.header))
        # Whatever brings in a part of a primitive's interface brings in all of it.
        chosen |= _owners(needed & interface, known)
        needed |= {name for name in public if _owners([name], known) <= chosen}

    kept = filter(units.__contains__, library.units)
    paragraphs = library.header.text.split("\n\n")
    header = "\n\n".join(each for each in paragraphs if _owners(tokens(each), known) <= chosen)
    return Selection(sorted(chosen), header, headers | {unit: names[unit] for unit in kept})


def _owners(names: Iterable[str], primitives: Sequence[str]) -> set[str]:
    words = (name.lower().split("_") for name in names)
    return {each[1] for each in words if each[0] == "limbsmith" and each[1:]} & set(primitives)


def _add_headers(library: Library, root: File, headers: dict[File, Names]) -> None:
    for file in dict(library.flatten(root)):
        if file is not root and file not in headers and library.is_shared(file):
            _add_headers(library, file, headers)
            headers[file] = scan(library, file)
