"""Prints a selection as limbsmith.c: the shared headers once, and then each unit as if alone."""

from __future__ import annotations

import re
from collections.abc import Iterator

from amalgamate.files import CONDITIONALS, AmalgamationError, File, Library, Piece
from amalgamate.renaming import Renaming
from amalgamate.selection import Selection

_OPENING = """\
#if !__STDC_HOSTED__ && !defined(LIMBSMITH_FREESTANDING)
#define LIMBSMITH_FREESTANDING
#endif

#include "limbsmith.h"

#if defined(__clang__)
/* It would say nothing of an unused inline function in a header. */
#pragma clang diagnostic ignored "-Wunused-function"
#endif
"""
_CALLS = """
/* Wiping the stack below a call relies on there being a call. So no function is inlined into what
 * was another file. */
#if defined(__clang__) || (defined(__GNUC__) && __GNUC__ < 8)
#define LIMBSMITH_APART(f) __attribute__((noinline)) __typeof__(f) f;
#elif defined(__GNUC__)
#define LIMBSMITH_APART(f) __attribute__((noipa)) __typeof__(f) f;
#else
#define LIMBSMITH_APART(f)
#endif
"""
_HARMLESS_PRAGMA = re.compile(r"\s*GCC (unroll|diagnostic)\b")


def source(library: Library, selection: Selection) -> str:
    printer = _Printer(library, selection)
    headers = [f for f in selection.names if library.is_shared(f) and f is not library.header]
    parts = [_OPENING, *printer.system_headers(), *map(printer.header, headers), _CALLS]
    parts += (f"LIMBSMITH_APART({name})\n" for name in _called_across_units(selection))
    return "".join((*parts, *map(printer.unit, selection.units)))


def _called_across_units(selection: Selection) -> list[str]:
    headers = (each for file, each in selection.names.items() if file.name.endswith(".h"))
    declared = {name for each in headers for name in each.prototypes}
    return sorted(declared & {name for each in selection.names.values() for name in each.mentioned})


def _lasts(library: Library, file: File, macro: str) -> bool:
    """Whether a macro may stay defined to the end, since it can clash with nothing."""
    return library.is_shared(file) and macro.startswith("LIMBSMITH_")


class _Printer:
    def __init__(self, library: Library, selection: Selection) -> None:
        self._library = library
        self._renaming = Renaming(library, selection.names)
        targets = library.files["generated/targets.h"].text
        self._targets = sorted(set(re.findall(r"LIMBSMITH_(\w+)_COMPILES", targets)), key=len)

    def system_headers(self) -> Iterator[str]:
        """Those that have a stand-in. The others are included where the library includes them."""
        for name in self._library.files:
            folder, _, header = name.partition("/")
            if folder == "freestanding" and f"generated/{header}" not in self._library.files:
                yield self._either(header, f"#include <{header}>\n")

    def header(self, file: File) -> str:
        text = self._alone(file)
        return self._either(file.name, text) if self._library.stand_in(file.name) else text

    def unit(self, file: File) -> str:
        """A kernel's name ends with its target, which a freestanding build may leave out."""
        text = self._alone(file)
        ending = [each for each in self._targets if file.name.endswith(f"_{each.lower()}.c")]
        return f"\n#if LIMBSMITH_{ending[-1]}_COMPILES{text}#endif\n" if ending else text

    def _either(self, name: str, hosted: str) -> str:
        stand_in = self._library.files[f"freestanding/{name.rpartition('/')[2]}"]
        return f"\n#if defined(LIMBSMITH_FREESTANDING)\n{stand_in.text}#else\n{hosted}#endif\n"

    def _alone(self, root: File) -> str:
        flat = self._library.flatten(root)
        kept = [(file, piece) for file, piece in flat if self._is_printed(root, file, piece)]
        renamed = {
            old: new for file in dict(flat) for old, new in self._renaming.new_names(file).items()
        }
        defined = (
            piece.subject
            for file, piece in kept
            if piece.directive == "define" and not _lasts(self._library, file, piece.subject)
        )
        return "".join(
            (
                f"\n/* ======== lib/{root.name} ======== */\n",
                *(f"#undef {old}\n#define {old} {new}\n" for old, new in renamed.items()),
                self._renaming.with_safe_members("".join(piece.text for _, piece in kept)),
                *(f"#undef {name}\n" for name in dict.fromkeys((*defined, *renamed))),
            )
        )

    def _is_printed(self, root: File, file: File, piece: Piece) -> bool:
        """Of a shared header that was printed before, only the macros that did not last."""
        library = self._library
        if piece.directive == "pragma" and not _HARMLESS_PRAGMA.match(piece.argument):
            raise AmalgamationError(f"{piece.text.strip()} in {file.name} would reach other files")
        if piece.directive == "include" and library.stand_in(piece.argument.strip(" <>")):
            return False
        if not library.is_shared(file):
            return True
        if any(piece is each for each in file.guard):
            return False
        if file is root:
            return True
        if piece.directive in ("define", "undef"):
            return not _lasts(library, file, piece.subject)
        return piece.directive in CONDITIONALS and not all(
            _lasts(library, file, macro) for macro in file.macros
        )
