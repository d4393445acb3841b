"""The library as two files."""

import re
from functools import cache

from amalgamate.__main__ import header_text, source_text
from amalgamate.files import Library
from amalgamate.selection import select
from support.tools import ROOT, run, tool

LIBRARY = Library(ROOT / "lib")


@cache
def texts(*primitives):
    selection = select(LIBRARY, primitives)
    return {"limbsmith.h": header_text(selection), "limbsmith.c": source_text(LIBRARY, selection)}


def amalgamate(folder, *primitives, wrapped=None):
    """Returns the source. The linker wraps no function in the file that defines it, so the uses
    of `wrapped` are given its wrapper's name here."""
    for name, text in texts(*primitives).items():
        (folder / name).write_text(text)
    source = folder / "limbsmith.c"
    if wrapped:
        uses = rf"\b{wrapped}\b(?!\(.*\)\n\{{)"
        source.write_text(re.sub(uses, f"__wrap_{wrapped}", source.read_text()))
    return source


def declared(header):
    return set(re.findall(r"LIMBSMITH_API [^(#]*?(limbsmith_\w+)\(", header))


def symbols(*arguments):
    lines = run(tool("nm"), *arguments).splitlines()
    return {line.split()[-1] for line in lines if len(line.split()) > 1}


def defined(*arguments):
    return symbols("--defined-only", *arguments)
