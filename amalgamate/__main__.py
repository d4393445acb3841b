"""The command behind `make amalgamation` and CMake's LIMBSMITH_PRIMITIVES."""

import argparse
import re
import sys
import textwrap
from pathlib import Path

from amalgamate.files import AmalgamationError, Library
from amalgamate.printing import source
from amalgamate.selection import Selection, select

ROOT = Path(__file__).parents[1]


def _comment(*paragraphs: str) -> str:
    lines = "\n\n".join(paragraphs).splitlines()
    return "/*" + "\n".join(f" * {line}".rstrip() for line in lines)[2:] + "\n */\n"


def _origin(selection: Selection) -> str:
    holds = f"limbsmith, with {', '.join(selection.primitives)}."
    return textwrap.fill(f"{holds} Written by `make amalgamation`. Do not edit.", 97)


def header_text(selection: Selection) -> str:
    return _comment(_origin(selection)) + selection.header


def source_text(library: Library, selection: Selection) -> str:
    usage = (
        "It needs no flags, but is slow and takes much stack unless it is optimised, as by -O2.\n"
        "With -ffreestanding or -DLIMBSMITH_FREESTANDING it needs no operating system."
    )
    choice = (
        "SPDX-License-Identifier: Apache-2.0 OR MIT\n"
        "Use it under the Apache License, Version 2.0 (apache.org/licenses/LICENSE-2.0), or this:"
    )
    licence = (ROOT / "LICENSE-MIT").read_text("utf-8")
    return _comment(_origin(selection), usage, choice, licence) + source(library, selection)


def _write(path: Path, text: str) -> None:
    """A file that would not change keeps its date, and one that does is replaced in one step."""
    data = text.encode()
    if not path.is_file() or path.read_bytes() != data:
        draft = path.with_name(f".{path.name}.draft")
        draft.write_bytes(data)
        draft.replace(path)


def main() -> None:
    parser = argparse.ArgumentParser(
        "python3 -m amalgamate", description="Writes limbsmith.c and limbsmith.h."
    )
    parser.add_argument("primitives", nargs="*", help="such as x25519; by default all")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a folder")
    parser.add_argument(
        "--list-sources", action="store_true", help="list the files in place of writing limbsmith.c"
    )
    options = parser.parse_args()
    try:
        library = Library(ROOT / "lib")
        selection = select(library, re.findall(r"[^\s,;]+", " ".join(options.primitives)))
        texts = {"limbsmith.h": header_text(selection)}
        if not options.list_sources:
            texts["limbsmith.c"] = source_text(library, selection)
        options.output.mkdir(parents=True, exist_ok=True)
        for name, text in texts.items():
            _write(options.output / name, text)
    except (AmalgamationError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    if options.list_sources:
        print(*(unit.name for unit in selection.units), sep="\n")
    else:
        print(f"Wrote limbsmith.c and limbsmith.h in {options.output}:", *selection.primitives)


if __name__ == "__main__":
    main()
